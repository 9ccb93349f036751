//! Text that is fit to be shared.

use serde::Serialize;

use super::location::Locator;
use super::{TextPosition, TextRange};
use crate::base::Span;
use crate::input::Sources;
use crate::input::secrets::Secret;
use crate::request::File;

/// The analysis takes it for unknown.
pub(super) const BLANK: &str = "REDACTED";

/// It is no blank, so whatever refused the secret refuses it too.
const MALFORMED: &str = "REDACTED-MALFORMED";

/// A text with its keys, tokens and passwords blanked out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Redaction {
    /// It has the same lines as the original.
    pub text: String,
    pub blanked: Vec<Blanked>,
}

/// One secret that was taken out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Blanked {
    /// Such as "private key" or "token". Never the value.
    pub what: String,
    /// Its first line.
    pub line: usize,
    /// Its last line.
    pub end_line: usize,
}

/// `refused` holds the places of what the real programs refuse in the text, in order.
pub(crate) fn blank_out(text: &str, secrets: &[Secret], refused: &[TextRange]) -> Redaction {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let sources = Sources::new(&[File::new("", text)]);
    let locator = Locator::new(&sources);
    let stand_in = |span: Span| {
        let range = locator.range(span);
        let is_refused = is_among(range, refused);
        let is_number = body[span.start..span.end].bytes().all(|byte| byte.is_ascii_digit());
        let before = body[..span.start].trim_end_matches(' ');
        if is_number && (before.ends_with("\":") || (is_refused && before.ends_with(':'))) {
            "0"
        } else if is_refused {
            MALFORMED
        } else {
            BLANK
        }
    };
    let mut blanked: Vec<Blanked> = Vec::new();
    for secret in secrets {
        let TextRange { start, end } = locator.range(secret.span);
        let (line, end_line) = (start.line as usize, end.line as usize);
        match blanked.last_mut() {
            Some(last) if secret.continues => last.end_line = end_line,
            _ => blanked.push(Blanked { what: secret.what.to_owned(), line, end_line }),
        }
    }
    let mark = &text[..text.len() - body.len()];
    Redaction { text: mark.to_owned() + &replaced(body, 0, secrets, &stand_in), blanked }
}

/// `text`, whose first byte has the offset `start`, with a word in the place of each secret.
pub(super) fn replaced(
    text: &str,
    start: usize,
    secrets: &[Secret],
    stand_in: &dyn Fn(Span) -> &'static str,
) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for Secret { span, .. } in secrets {
        result.extend([&text[copied..span.start - start], stand_in(*span)]);
        copied = span.end - start;
    }
    result + &text[copied..]
}

/// Whether one of `ranges` is this one, with or without quotes around it.
fn is_among(range: TextRange, ranges: &[TextRange]) -> bool {
    let quoted_start = TextPosition { column: range.start.column - 1, ..range.start };
    let near = &ranges[ranges.partition_point(|other| other.start < quoted_start)..];
    let mut from_here = near.iter().take_while(|other| other.start <= range.start);
    from_here
        .any(|other| other.end.line == range.end.line && other.end.column.abs_diff(range.end.column) <= 1)
}
