//! Applying a fix to the text that it was made for.

use serde::{Deserialize, Serialize};

use super::{TextPosition, TextRange};
use crate::base::sorted_by;
use crate::request::RequestError;

/// Replaces a range with a text.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Edit {
    pub range: TextRange,
    pub text: String,
}

/// Everything outside the edits stays as it is, line ends included. Overlapping edits are an error.
pub fn apply_edits(text: &str, edits: &[Edit]) -> Result<String, RequestError> {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut edited = text[..text.len() - body.len()].to_owned();
    let mut reader = Reader { rest: body, position: TextPosition { line: 1, column: 1 } };
    let key = |index: usize| (edits[index].range.start, edits[index].range.end);
    for index in sorted_by((0..edits.len()).collect(), |&a, &b| key(a).cmp(&key(b))) {
        let refuse = |problem: &str| RequestError {
            field: format!("edits[{index}].range"),
            problem: problem.to_owned(),
        };
        let Edit { range, text } = &edits[index];
        if range.start < reader.position {
            return Err(refuse("overlaps another edit, or lies outside the text"));
        }
        edited += reader.take_to(range.start).ok_or_else(|| refuse("starts outside the text"))?;
        edited += text;
        reader.take_to(range.end).ok_or_else(|| refuse("ends outside the text, or before its start"))?;
    }
    Ok(edited + reader.rest)
}

struct Reader<'t> {
    rest: &'t str,
    position: TextPosition,
}

impl<'t> Reader<'t> {
    fn take_to(&mut self, target: TextPosition) -> Option<&'t str> {
        let mut characters = self.rest.chars();
        while self.position < target {
            self.position = match characters.next()? {
                '\n' => TextPosition { line: self.position.line + 1, column: 1 },
                other => {
                    TextPosition { column: self.position.column + other.len_utf16() as u32, ..self.position }
                }
            };
        }
        let (taken, rest) = self.rest.split_at(self.rest.len() - characters.as_str().len());
        self.rest = rest;
        (self.position == target).then_some(taken)
    }
}
