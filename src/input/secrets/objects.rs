//! The values of a Secret object that does not parse, whatever their keys are called.

use super::Found;
use super::lines::{block, content, opens_block, quoted, rest_of_line, word};
use super::names::Name;
use super::values::secret_under;
use crate::input::lines::{after_line, indent, lines_of};
use crate::input::scan::key_and_value;

pub const WHAT: &str = "value of a Secret";

pub fn find(found: &mut Found) {
    let text = found.text;
    if !text.contains("Secret") && !text.contains("Opaque") {
        return;
    }
    // kubectl prints `data` above `kind`, so an object is judged when it has ended.
    let (mut is_secret, mut data_lines) = (false, Vec::new());
    for line in lines_of(text).chain(["---"]) {
        let entry = entry(line);
        let bare = line.trim_start_matches([' ', '>']);
        if bare.starts_with("---") || bare.starts_with("```") || matches!(entry, Some(("apiVersion", _))) {
            if is_secret {
                add_data(&data_lines, found);
            }
            // `kind` may also stand above `apiVersion`.
            is_secret &= data_lines.is_empty() && entry.is_some();
            data_lines.clear();
        }
        match entry {
            Some(("kind", kind)) if !is_secret || data_lines.is_empty() => is_secret = kind == "Secret",
            Some(("type", "Opaque")) => is_secret = true,
            Some(("data" | "stringData", _)) => data_lines.push(line),
            _ => {}
        }
        if line.contains("kind\":\"Secret\"") || line.contains("kind\\\":\\\"Secret\\\"") {
            in_braces(line, found);
        }
    }
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = key_and_value(content(line).trim_start_matches(['-', '+', ' ']))?;
    Some((key.trim_matches('"'), rest_of_line(value)))
}

fn add_data(data_lines: &[&str], found: &mut Found) {
    let mut read_to = 0;
    for line in data_lines {
        if found.range_of(line).start < read_to {
            continue;
        }
        in_braces(line, found);
        let margin = &line[..line.find(|mark: char| mark.is_alphabetic() || mark == '"').unwrap_or(0)];
        let lines = block(margin, after_line(found.after(line)));
        let depth = lines.first().map_or(0, |first| indent(first));
        let mut is_in_text = false;
        for line in lines {
            read_to = found.range_of(line).end;
            let value = match key_and_value(line.trim()) {
                Some((_, value)) if indent(line) <= depth || !is_in_text => {
                    is_in_text = opens_block(value);
                    if is_in_text { &value[..0] } else { rest_of_line(value) }
                }
                _ if !is_in_text && line.trim_start().starts_with('#') => continue,
                _ => line,
            };
            add(value, found);
        }
    }
}

/// Data on one line, as in the annotation in which `kubectl apply` keeps a copy of the object.
fn in_braces(line: &str, found: &mut Found) {
    let mut before = "";
    for part in line.split('{') {
        let key = before.trim_end_matches([' ', ':', '"', '\\']);
        if key.ends_with("stringData") || (key.ends_with("data") && !key.ends_with("metadata")) {
            let mut members = part.split('}').next().unwrap_or(part);
            while let Some((_, text)) = members.split_once(':') {
                let text = text.trim_start();
                let value = quoted(text).unwrap_or_else(|| word(text));
                add(value, found);
                members = &text[found.range_of(value).end - found.range_of(text).start..];
            }
        }
        before = part;
    }
}

fn add(value: &str, found: &mut Found) {
    if secret_under(Name::Secret(WHAT), value).is_some() {
        found.add(value, WHAT);
    }
}
