//! What a line of YAML or JSON holds, told without the parser, and so also in a broken document.

use crate::input::lines::{before_comment, indent, is_unmarked, lines_of};

pub fn is_separator(line: &str) -> bool {
    matches!(line.as_bytes(), [b'-', b'-', b'-', ..]) && {
        let rest = &line[3..];
        rest.trim().is_empty()
            || rest.starts_with([' ', '\t']) && rest.trim_start().starts_with(['#', '{', '!', '&'])
    }
}

/// The two halves of a trimmed `key: value` line, without any comment. A key has no spaces unless quoted.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let end = match line.chars().next()? {
        quote @ ('"' | '\'') => line[1..].find(quote)? + 2,
        '#' | '[' | '{' | '`' | '(' | '*' => return None,
        _ => plain_key_length(line.as_bytes()),
    };
    let value = line[end..].trim_start_matches(' ').strip_prefix(':')?;
    let is_spaced = value.is_empty() || value.starts_with([' ', '\t']) || line.starts_with('"');
    (end > 0 && is_spaced).then(|| (&line[..end], before_comment(value).trim()))
}

/// The first word, less the colons at its end.
fn plain_key_length(line: &[u8]) -> usize {
    let mut end = 0;
    while end < line.len() && !matches!(line[end], b' ' | b'\t') {
        end += 1;
    }
    while end > 0 && line[end - 1] == b':' {
        end -= 1;
    }
    end
}

/// Whether a trimmed line starts members of a JSON object that were pasted without its braces.
pub fn is_json_members(line: &str) -> bool {
    line.starts_with('"') && line.ends_with([',', '[', '{']) && key_and_value(line).is_some()
}

/// The brackets and braces of a line of JSON that stand outside its strings.
pub fn brackets(line: &str) -> impl Iterator<Item = u8> {
    let (mut in_string, mut is_escaped) = (false, false);
    line.bytes().filter(move |&byte| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        !in_string && b"[]{}".contains(&byte)
    })
}

pub fn bracket_balance(line: &str) -> isize {
    brackets(line).map(|bracket| if b"[{".contains(&bracket) { 1 } else { -1 }).sum()
}

/// Each line with its value, which is `None` inside a block of text, where YAML's rules do not hold.
/// The value is left empty where the line has no mark that could need attention.
pub fn values(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut block_parent = None;
    lines_of(text).map(move |line| {
        let content = line.trim_ascii();
        if block_parent.is_some_and(|parent| content.is_empty() || indent(line) > parent) {
            return (line, None);
        }
        if is_unmarked(line) {
            block_parent = None;
            return (line, Some(&content[..0]));
        }
        let mut item = content;
        while let Some(inner) = item.strip_prefix("- ") {
            item = inner.trim_start();
        }
        let entry = key_and_value(item);
        let value = entry.map_or_else(|| before_comment(item), |(_, value)| value);
        let opens_block = matches!(value.as_bytes(), [b'|' | b'>', ..]) && value.len() <= 3;
        let dashes = if entry.is_some() { content.len() - item.len() } else { 0 };
        block_parent = opens_block.then(|| indent(line) + dashes);
        (line, Some(if content.starts_with('#') { &value[..0] } else { value }))
    })
}
