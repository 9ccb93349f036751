//! Lines and columns, and values with their reasons.

use std::cell::OnceCell;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::base::{Origin, Place, Sourced, Span};
use crate::input::Sources;

/// Lines and columns count from 1, columns in UTF-16 units.
#[derive(Copy, Eq, PartialOrd, Ord, Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TextPosition {
    pub line: u32,
    pub column: u32,
}

/// In the text as it was pasted, after decoding and not counting a byte order mark. `end` is exclusive.
#[derive(Copy, Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TextRange {
    pub start: TextPosition,
    pub end: TextPosition,
}

/// A place in one of the request's files.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SourceLocation {
    pub file: String,
    /// As the user's own document spells it: `spec.subnets[0].cidr`. A missing field's own path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// For a missing field, the key of the nearest parent that is there.
    pub range: TextRange,
}

/// A value and the reason for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Fact<T> {
    pub value: T,
    pub origin: Origin,
    pub because: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SourceLocation>,
}

/// Turns the model's spans into the report's locations.
pub(crate) struct Locator<'s> {
    pub sources: &'s Sources,
    /// For each file, offsets with their positions: every line's start, and some along long lines.
    marks: Vec<OnceCell<Vec<(usize, TextPosition)>>>,
}

/// Without marks along a line, a file of minified JSON would cost its whole length for each location.
const MARK_EVERY: usize = 256;

const START: TextPosition = TextPosition { line: 1, column: 1 };

impl<'s> Locator<'s> {
    pub fn new(sources: &'s Sources) -> Self {
        Locator { sources, marks: vec![OnceCell::new(); sources.files.len()] }
    }

    pub fn location(&self, place: &Place) -> SourceLocation {
        let path = place.path.as_deref().map(str::to_owned);
        SourceLocation { file: self.file(place.span), path, range: self.range(place.span) }
    }

    pub fn file(&self, span: Span) -> String {
        self.sources.files.get(self.sources.file_of(span)).map(|file| file.name.clone()).unwrap_or_default()
    }

    pub fn range(&self, span: Span) -> TextRange {
        let file = self.sources.file_of(span);
        TextRange {
            start: self.position(file, span.start),
            end: self.position(file, span.end.max(span.start)),
        }
    }

    pub fn fact<T: Display>(&self, sourced: &Sourced<T>) -> Fact<String> {
        self.fact_of(sourced.value.to_string(), sourced)
    }

    /// Several values of one setting as one fact; none if the list is empty.
    pub fn list_fact<T: Display>(&self, list: &[Sourced<T>]) -> Option<Fact<Vec<String>>> {
        let mut fact = self.fact_of(list.iter().map(|item| item.value.to_string()).collect(), list.first()?);
        for item in list.iter().skip(1).take(3) {
            if !fact.because.contains(&*item.because) {
                fact.because = format!("{} {}", fact.because, item.because);
            }
        }
        Some(fact)
    }

    fn fact_of<T, U>(&self, value: T, sourced: &Sourced<U>) -> Fact<T> {
        let location = sourced.place.as_ref().map(|place| self.location(place));
        Fact { value, origin: sourced.origin, because: sourced.because.to_string(), location }
    }

    fn position(&self, file: usize, offset: usize) -> TextPosition {
        let Some(source) = self.sources.files.get(file) else { return START };
        let offset = offset.saturating_sub(source.span.start);
        let marks = self.marks[file].get_or_init(|| marks(source.text.text()));
        let (mark, position) = marks[marks.partition_point(|&(mark, _)| mark <= offset) - 1];
        let bytes = source.text.text().as_bytes();
        TextPosition {
            column: position.column + utf16_length(&bytes[mark..offset.min(bytes.len())]),
            ..position
        }
    }
}

/// Only a line feed ends a line, as for the kubelet; the CR of a CRLF is the line's last column.
fn marks(text: &str) -> Vec<(usize, TextPosition)> {
    let mut marks = vec![(0, START)];
    let (bytes, mut position, mut last) = (text.as_bytes(), START, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'\n' {
            position = TextPosition { line: position.line + 1, column: 1 };
            last = at + 1;
            marks.push((last, position));
        } else if at - last >= MARK_EVERY && text.is_char_boundary(at) {
            position.column += utf16_length(&bytes[last..at]);
            last = at;
            marks.push((last, position));
        }
    }
    marks
}

/// A character's first byte tells its length in UTF-16.
fn utf16_length(utf8: &[u8]) -> u32 {
    utf8.iter().map(|&byte| u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0)).sum()
}
