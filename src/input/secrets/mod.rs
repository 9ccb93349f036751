//! Finds keys, tokens and passwords, so that they can be blanked before text is shared. It reads the
//! raw text and not its pieces, since a secret in text that was not understood is as secret.

mod named;
mod objects;
mod shapes;

use std::ops::Range;

use super::is_blank;
use super::shell::closing_quote;
use crate::base::sorted_by;

pub struct Secret {
    pub range: Range<usize>,
    /// Such as "private key" or "token". Never the value.
    pub what: &'static str,
}

/// In order, and not overlapping.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found = Found { text, list: Vec::new() };
    shapes::find(&mut found);
    named::find(&mut found);
    objects::find(&mut found);
    let mut secrets: Vec<Secret> = Vec::new();
    for secret in sorted_by(found.list, |a, b| a.range.start.cmp(&b.range.start)) {
        match secrets.last_mut() {
            Some(last) if secret.range.start < last.range.end => {
                last.range.end = last.range.end.max(secret.range.end)
            }
            _ => secrets.push(secret),
        }
    }
    secrets
}

struct Found<'t> {
    text: &'t str,
    list: Vec<Secret>,
}

impl<'t> Found<'t> {
    /// `value` is a slice of the text.
    fn add(&mut self, value: &str, what: &'static str) {
        let value = value.trim();
        if !value.is_empty() && !is_blank(value) {
            let start = self.offset(value);
            self.list.push(Secret { range: start..start + value.len(), what });
        }
    }

    fn offset(&self, part: &str) -> usize {
        part.as_ptr() as usize - self.text.as_ptr() as usize
    }

    /// The text from the line after the one that `part` ends on.
    fn below(&self, part: &str) -> &'t str {
        super::lines::after_line(&self.text[self.offset(part) + part.len()..])
    }
}

/// The width of a line's indentation, with any quotation marks of Markdown.
fn margin(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t', '>', '\u{a0}']).len()
}

/// The first lines of `text`, as far as they are deeper than `parent`.
fn block(text: &str, parent: usize) -> &str {
    let is_inside = |line: &&str| line.trim().is_empty() || margin(line) > parent;
    let lines = &text[..text.split_inclusive('\n').take_while(is_inside).map(str::len).sum()];
    &lines[margin(lines)..]
}

/// The inside of the quoted string that starts `text`, if one does. An open one ends with the text.
fn quoted(text: &str) -> Option<&str> {
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| text.starts_with(quote))?;
    let inside = &text[quote.len()..];
    let end = if quote == "\"" { closing_quote(inside) } else { inside.find(quote) };
    Some(&inside[..end.unwrap_or(inside.len())])
}
