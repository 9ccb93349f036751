//! Secrets that are known by the key, flag or variable in front of them.

use super::{Found, block, quoted};
use crate::base::among;

/// How a name ends, in lower case and without separators, and what it then holds.
const ENDINGS: &[(&str, &str)] = &[
    ("token", "token"),
    ("ticket", "token"),
    ("password", "password"),
    ("passwd", "password"),
    ("passphrase", "password"),
    ("secret", "secret"),
    ("vpnauth", "secret"),
    ("certificatekey", "certificate key"),
    ("privatekey", "private key"),
    ("keydata", "private key"),
    ("certificatedata", "kubeconfig data"),
    ("authoritydata", "kubeconfig data"),
    ("secretkey", "key"),
    ("accesskey", "key"),
    ("presharedkey", "key"),
    ("apikey", "key"),
];

/// Names that are too common to go by, unless the value is long and encoded.
const PLAIN_NAMES: &str = "key id auth";
const SHORTEST_ENCODED: usize = 24;

pub fn find(found: &mut Found) {
    // What the `value` of a `name` and `value` pair holds.
    let mut pair = None;
    let mut block_end = 0;
    for line in found.text.lines() {
        let mut rest = if found.offset(line) < block_end { "" } else { line };
        let mut is_first = true;
        while let Some(start) = rest.find(is_name_character) {
            let name = rest[start..].split(|character| !is_name_character(character)).next().unwrap_or("");
            rest = &rest[start + name.len()..];
            let starts_line = is_first;
            is_first &= name == "-";
            let what = if name == "value" { pair.take() } else { held_by(name, line) };
            if what.is_none() && !among(PLAIN_NAMES, name) && name != "name" {
                continue;
            }
            let Some(value) = value_after(name, rest, starts_line) else { continue };
            rest = &line[found.offset(value) + value.len() - found.offset(line)..];
            if name == "name" {
                pair = held_by(value, "");
            } else if let Some(what) = what.filter(|_| value.starts_with(['|', '>']) && value.len() <= 2) {
                let lines = block(found.below(line), found.offset(name) - found.offset(line));
                block_end = found.offset(lines) + lines.len();
                found.add(lines, what);
            } else if let Some(what) =
                what.or(is_encoded(value).then_some("key")).filter(|_| is_literal(value))
            {
                found.add(value, what);
            }
        }
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

fn held_by(name: &str, line: &str) -> Option<&'static str> {
    if name == "-t" {
        let opening = &line[..line.floor_char_boundary(200)];
        return (opening.contains(" agent ") || opening.contains(" server ")).then_some("token");
    }
    let letters =
        || name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase());
    ENDINGS
        .iter()
        .find(|(ending, _)| letters().take(ending.len()).eq(ending.bytes().rev()))
        .map(|(_, what)| *what)
}

/// The value of `name: value`, `name=value` or `--name value`, given the rest of the line.
fn value_after<'t>(name: &str, rest: &'t str, starts_line: bool) -> Option<&'t str> {
    let after = rest.trim_start_matches(['\\', '"', '\'']);
    let spaces = [' ', '\t', '\u{a0}'];
    if let Some(value) = after.strip_prefix(':') {
        let text = value.trim_start_matches(spaces);
        if quoted(text).is_some() || text.len() == value.len() {
            return quoted(text);
        }
        if starts_line {
            return text.split(" #").next().map(str::trim_end);
        }
        // In the middle of a line, only the last word of it or of a flow entry: the rest is a sentence.
        let (word, more) = text.split_at(text.find([' ', ',', '}']).unwrap_or(text.len()));
        return (more.trim_start().is_empty() || more.trim_start().starts_with([',', '}'])).then_some(word);
    }
    let spaced = after
        .strip_prefix(spaces)
        .filter(|_| name.starts_with('-'))
        .map(|text| text.trim_start_matches(spaces));
    let text = after
        .strip_prefix('=')
        .or(after.strip_prefix(" = "))
        .or(spaced.filter(|text| !text.starts_with('-')))?;
    quoted(text).or(text.split([' ', '\t', '"', '\'', '`', '&', ';']).next())
}

/// Whether it is a value, and no switch, path, variable or collection.
fn is_literal(value: &str) -> bool {
    let is_variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.starts_with(['{', '(']) || !name.contains(char::is_lowercase));
    let is_path = value.starts_with('/') && value.contains(['.', '-']);
    !among("true false True False yes no null ~ \\ \"\"", value)
        && !is_variable
        && !is_path
        && !value.starts_with(['{', '[', '<'])
}

fn is_encoded(value: &str) -> bool {
    value.len() >= SHORTEST_ENCODED
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        && (value.ends_with('=') || value.contains(char::is_numeric))
}
