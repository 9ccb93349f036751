//! The values of a Secret object, whatever their keys are called.

use super::{Found, block, margin, quoted};
use crate::input::documents::scan::key_and_value;

const WHAT: &str = "value of a Secret";

/// How many lines from its data an object's `kind` is looked for.
const KIND_WITHIN: usize = 100;

pub fn find(found: &mut Found) {
    let text = found.text;
    let mut read_to = 0;
    for line in text.lines() {
        if line.contains("\"kind\":\"Secret\"") {
            in_one_line(line, found);
        }
        if found.offset(line) < read_to || !matches!(entry(line), Some(("data" | "stringData", _))) {
            continue;
        }
        let values = block(found.below(line), depth(line));
        read_to = found.offset(values) + values.len();
        let kind = kind_among(
            &mut text[read_to..].lines().take_while(|next| !matches!(entry(next), Some(("apiVersion", _)))),
            depth(line),
        )
        .or_else(|| kind_among(&mut text[..found.offset(line)].lines().rev(), depth(line)));
        if kind == Some("Secret") {
            in_one_line(line, found);
            add_values(&text[found.offset(found.below(line))..read_to], found);
        }
    }
}

/// The column of a line's key, which in a list follows a dash.
fn depth(line: &str) -> usize {
    margin(line) + if line[margin(line)..].starts_with("- ") { 2 } else { 0 }
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = key_and_value(line[depth(line)..].trim_end())?;
    Some((key.trim_matches('"'), quoted(value).unwrap_or(value)))
}

/// The `kind` among the siblings on one side.
fn kind_among<'t>(lines: &mut dyn Iterator<Item = &'t str>, column: usize) -> Option<&'t str> {
    let near = lines.take(KIND_WITHIN).filter(|line| !line.trim().is_empty() && depth(line) <= column);
    let siblings =
        near.take_while(|line| depth(line) == column && !line.contains("---") && !line.contains("```"));
    let mut entries = siblings.filter_map(entry);
    entries.find(|(key, _)| *key == "kind").map(|(_, kind)| kind)
}

fn add_values(lines: &str, found: &mut Found) {
    let mut read_to = 0;
    for line in lines.lines() {
        let Some((_, value)) = entry(line).filter(|_| found.offset(line) >= read_to) else { continue };
        let value = if value.starts_with(['|', '>']) { block(found.below(line), depth(line)) } else { value };
        read_to = found.offset(value) + value.len();
        found.add(value, WHAT);
    }
}

/// Data in braces, as in the annotation in which `kubectl apply` keeps a copy of the object.
fn in_one_line(line: &str, found: &mut Found) {
    for (at, opening) in line.match_indices('{') {
        let key = line[..at].trim_end_matches([' ', ':', '"']);
        if !matches!(key.rsplit([' ', '"']).next(), Some("data" | "stringData")) {
            continue;
        }
        let members = line[at + opening.len()..].split(['{', '}']).next().unwrap_or("");
        for (_, value) in members.split(',').filter_map(|member| key_and_value(member.trim())) {
            found.add(quoted(value).unwrap_or(value), WHAT);
        }
    }
}
