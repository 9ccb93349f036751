//! Where something stands in the user's text.

use std::ops::Range;
use std::rc::Rc;

use super::Replacement;

/// A stretch of bytes. All files of a request share one offset space, so a span also names its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.start) }
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// A span, and the field or flag that it belongs to as the user spells it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub span: Span,
    pub path: Option<Rc<str>>,
    /// Where the value is written, if the span holds only an expression that gives it.
    pub value_from: Option<Span>,
}

/// Tells one value from another. Missing fields share a span, and differ in their paths.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlaceKey {
    start: usize,
    path: Option<Rc<str>>,
}

impl Place {
    pub fn key(&self) -> PlaceKey {
        PlaceKey { start: self.span.start, path: self.path.clone() }
    }

    pub fn named(span: Span, path: &str) -> Place {
        Place { span, path: (!path.is_empty()).then(|| path.into()), value_from: None }
    }

    /// Whether the input has this text here, byte for byte.
    pub fn spells(&self, text: &str) -> bool {
        self.value_from.is_none() && self.span.len() == text.len()
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Place {
        Place { span, path: None, value_from: None }
    }
}

/// A word of the input with its place: a YAML scalar, a flag's value, a search domain.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub text: String,
    pub place: Place,
}

impl Token {
    pub fn new(text: &str, place: Place) -> Token {
        Token { text: text.to_owned(), place }
    }

    /// Whether the input spells this text byte for byte, with no escapes or folded lines.
    pub fn is_verbatim(&self) -> bool {
        self.place.spells(&self.text)
    }

    /// An edit that puts a word in its place. The word must need no quoting in any syntax around it.
    pub fn replace(&self, word: &str) -> Option<Replacement> {
        let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-_:,=".contains(&byte));
        (self.is_verbatim() && is_plain).then(|| Replacement { span: self.place.span, text: word.to_owned() })
    }

    /// A part of the text. It keeps the whole place unless the token is verbatim.
    pub fn part(&self, range: Range<usize>) -> Token {
        let mut place = self.place.clone();
        if self.is_verbatim() {
            place.span = Span { start: place.span.start + range.start, end: place.span.start + range.end };
        }
        Token::new(&self.text[range], place)
    }

    /// What stands before any `=`, as in a flag or an assignment.
    pub fn name(&self) -> Token {
        self.part(0..self.text.find('=').unwrap_or(self.text.len()))
    }

    /// The parts between separators, untrimmed and including empty ones.
    pub fn split(&self, separator: char) -> Vec<Token> {
        let mut start = 0;
        let mut parts = Vec::new();
        for part in self.text.split(separator) {
            parts.push(self.part(start..start + part.len()));
            start += part.len() + separator.len_utf8();
        }
        parts
    }
}
