//! Finds keys, tokens and passwords. What the readers have understood is searched by its structure.
//! All other text is searched by its lines, since a secret in a comment or a broken file is as secret.

mod arguments;
mod lines;
mod looks;
mod names;
mod objects;
mod pairs;
mod pieces;
mod printed;
mod randomness;
mod terraform;
mod urls;
mod values;

use std::ops::Range;

use super::characters::{is_odd_space, is_zero_width};
use super::lines::Rewriter;
use super::{Excerpt, Piece, Vocabulary, read};
use crate::base::{Findings, Span, sorted_by};
use crate::request::File;

/// A secret, or one line of it. It holds no line end, margin or enclosing quote, so a word can take
/// its place without changing the structure around it.
#[derive(Clone, Copy)]
pub struct Secret {
    pub span: Span,
    /// Such as "private key" or "token". Never the value.
    pub what: &'static str,
    /// It is a further line of the one before.
    pub continues: bool,
}

/// The secrets of a text, by their offsets after any byte order mark. In order, and not overlapping.
pub fn find(text: &str, vocabulary: &Vocabulary) -> Vec<Secret> {
    find_nested(text, 0, vocabulary)
}

/// The same for a file or a document that has been read, given its pieces.
pub fn find_in(text: &Excerpt, pieces: &[Piece], vocabulary: &Vocabulary) -> Vec<Secret> {
    search(text, pieces, 0, vocabulary)
}

/// `depth` counts the strings that the text stands in.
fn find_nested(text: &str, depth: usize, vocabulary: &Vocabulary) -> Vec<Secret> {
    let (_, pieces) = read(&[File::new("", text)], vocabulary, &mut Findings::default());
    // Past the limit on size there are no pieces, and the sources lack the text.
    let bare = text.strip_prefix('\u{feff}').unwrap_or(text);
    search(&Excerpt::of_file(bare.to_owned(), 0), &pieces, depth, vocabulary)
}

fn search(text: &Excerpt, pieces: &[Piece], depth: usize, vocabulary: &Vocabulary) -> Vec<Secret> {
    let pieces::Outcome { mut secrets, scalars } = pieces::find(pieces, depth, vocabulary);
    let plain = without_decoration(text);
    let plain = plain.as_ref().unwrap_or(text);
    let mut found = Found::new(plain.text());
    pairs::find(&mut found, pairs::Within::File);
    objects::find(&mut found);
    terraform::find(&mut found);
    printed::find(&mut found);
    urls::find(&mut found);
    looks::find(&mut found, names::Name::Other);
    if !found.list.is_empty() {
        // The parser knows better where a value ends, and each one has been searched on its own.
        let scalars = sorted_by(scalars, Span::cmp);
        let is_in_a_scalar = |span: Span| {
            let next = scalars.partition_point(|scalar| scalar.end <= span.start);
            scalars.get(next).is_some_and(|scalar| scalar.start < span.end)
        };
        secrets.extend(placed(found.list, plain).filter(|secret| !is_in_a_scalar(secret.span)));
    }
    merged(secrets)
}

/// The text without colour codes and invisible characters; `None` if it has none.
fn without_decoration(text: &Excerpt) -> Option<Excerpt> {
    let all = text.text();
    if all.is_ascii() && !all.as_bytes().contains(&0x1b) && !all.as_bytes().contains(&b'\r') {
        return None;
    }
    let mut plain = Rewriter::new(text);
    for (at, found) in all.match_indices(|character: char| !matches!(character, ' '..='~' | '\n')) {
        let rest = &all[at..];
        if let Some(code) = rest.strip_prefix("\x1b[") {
            let after = code.trim_start_matches(|character| matches!(character, '0'..='9' | ';' | '?'));
            let after = after.strip_prefix(|last: char| last.is_ascii_alphabetic()).unwrap_or(after);
            plain.put(&rest[..rest.len() - after.len()], "");
        } else if found == "\r" {
            plain.put(found, if rest[1..].starts_with(['\r', '\n']) { "" } else { "\n" });
        } else if found.starts_with(is_zero_width) {
            plain.put(found, "");
        } else if found.starts_with(is_odd_space) {
            plain.put(found, " ");
        } else if found.starts_with(['“', '”', '‘', '’']) {
            plain.put(found, if found.starts_with(['“', '”']) { "\"" } else { "'" });
        } else if found.starts_with(['–', '—']) {
            plain.put(found, "--");
        }
    }
    Some(plain.finish())
}

/// From offsets in an excerpt's text to offsets in what it was cut from.
fn placed(secrets: Vec<Secret>, text: &Excerpt) -> impl Iterator<Item = Secret> {
    secrets.into_iter().map(|secret| Secret { span: text.span(secret.span.start..secret.span.end), ..secret })
}

fn merged(secrets: Vec<Secret>) -> Vec<Secret> {
    let mut merged: Vec<Secret> = Vec::new();
    for secret in sorted_by(secrets, |a, b| a.span.start.cmp(&b.span.start)) {
        match merged.last_mut() {
            Some(last) if secret.span.start < last.span.end => {
                last.span.end = last.span.end.max(secret.span.end);
                last.continues |= secret.continues;
            }
            _ if secret.span.start < secret.span.end => merged.push(secret),
            _ => {}
        }
    }
    merged
}

/// A text, and the secrets that have been found in it so far.
struct Found<'t> {
    text: &'t str,
    list: Vec<Secret>,
}

impl<'t> Found<'t> {
    fn new(text: &'t str) -> Self {
        Found { text, list: Vec::new() }
    }

    /// `value` is a slice of the text.
    fn add(&mut self, value: &str, what: &'static str) {
        self.add_lines(value.lines(), what);
    }

    fn add_lines<'v>(&mut self, lines: impl IntoIterator<Item = &'v str>, what: &'static str) {
        let first = self.list.len();
        for line in lines.into_iter().map(str::trim) {
            if !line.is_empty() && !values::is_stand_in(line) {
                let Range { start, end } = self.range_of(line);
                self.list.push(Secret {
                    span: Span { start, end },
                    what,
                    continues: self.list.len() > first,
                });
            }
        }
    }

    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        start..start + part.len()
    }

    fn before(&self, part: &str) -> &'t str {
        &self.text[..self.range_of(part).start]
    }

    fn after(&self, part: &str) -> &'t str {
        &self.text[self.range_of(part).end..]
    }
}
