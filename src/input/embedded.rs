//! The text of a YAML string that holds another file.

use super::Excerpt;
use super::lines::{after_line, indent, without_margin};
use super::yaml::Node;

/// A string's value, in which every byte still has its place in the paste.
pub fn embedded(node: Node) -> Option<Excerpt> {
    let value = node.raw_text()?;
    let outer = &node.tree().text;
    let spelt = outer.text().get(node.range())?;
    if spelt.starts_with('|') {
        let body = after_line(spelt);
        let margin = body.lines().find(|line| !line.trim().is_empty()).map_or(0, indent);
        return Some(without_margin(outer, outer.range_of(body), &|line| indent(line).min(margin)));
    }
    Some(aligned(value, spelt, outer))
}

/// Walks the value and its spelling together. Escapes and folded white space are where they differ.
fn aligned(value: &str, spelt: &str, outer: &Excerpt) -> Excerpt {
    let quote = spelt.chars().next().filter(|first| matches!(first, '"' | '\''));
    let mut rest = match quote {
        Some(_) => &spelt[1..],
        None if spelt.starts_with('>') => after_line(spelt),
        None => spelt,
    };
    let mut text = Excerpt::default();
    text.push_text("", outer.span(outer.range_of(&rest[..0])));
    for character in value.chars() {
        if !character.is_ascii_whitespace() {
            rest = rest.trim_ascii_start();
        }
        while quote == Some('"')
            && let Some(next_line) = rest.strip_prefix("\\\n")
        {
            rest = next_line.trim_ascii_start();
        }
        let (spelling, after) = rest.split_at(spelling_length(character, rest, quote));
        text.push_text(character.encode_utf8(&mut [0; 4]), outer.span(outer.range_of(spelling)));
        rest = after;
    }
    text
}

fn spelling_length(character: char, rest: &str, quote: Option<char>) -> usize {
    let characters = match (quote, rest.as_bytes()) {
        (Some('"'), [b'\\', b'x', ..]) => 4,
        (Some('"'), [b'\\', b'u', ..]) => 6,
        (Some('"'), [b'\\', b'U', ..]) => 10,
        (Some('"'), [b'\\', ..]) | (Some('\''), [b'\'', b'\'', ..]) => 2,
        (_, [next, ..]) if character.is_ascii_whitespace() && !next.is_ascii_whitespace() => 0,
        _ => 1,
    };
    rest.chars().take(characters).map(char::len_utf8).sum()
}
