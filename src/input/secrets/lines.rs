//! Where a value ends, in text that no parser has read.

use super::randomness::{SHORTEST, changes_of_class};
use crate::input::lines::{after_line, before_comment};

/// A line without its indentation, or the marks of a quotation or a comment.
pub fn content(line: &str) -> &str {
    let mut rest = line.as_bytes();
    while let [b' ' | b'\t' | b'>' | b'#', more @ ..] = rest {
        rest = more;
    }
    line[line.len() - rest.len()..].trim_end()
}

pub fn is_encoded(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte))
}

/// The further lines of an encoded value that a terminal has wrapped. `after` follows its first.
pub fn wrapped<'t>(first: &str, after: &'t str) -> Vec<&'t str> {
    let mut lines = Vec::new();
    if !after.starts_with('\n') || changes_of_class(first) * 8 < first.len().min(64) && first.len() < 40 {
        return lines;
    }
    let mut previous = first;
    for line in after_line(after).lines().map(content) {
        let is_random = changes_of_class(line) * 5 >= line.len().max(6);
        let is_last = line.ends_with('=') && !line.contains('_');
        let is_assignment = line.trim_end_matches('=').contains('=');
        let may_go_on = previous.len() >= SHORTEST && !previous.ends_with('=');
        if !may_go_on || !is_encoded(line) || is_assignment || !(is_random || is_last) {
            break;
        }
        lines.push(line);
        previous = line;
    }
    lines
}

/// The lines below a key that stand deeper than it, without their margins. `margin` is what stands
/// in front of the key, so line numbers and the marks of a quotation or a diff count as indentation.
pub fn block<'t>(margin: &str, below: &'t str) -> Vec<&'t str> {
    let is_margin = |mark: char| !mark.is_alphabetic() && (mark != '#' || margin.contains('#'));
    let mut lines = Vec::new();
    for line in below.lines() {
        match line.split_at_checked(margin.len()) {
            _ if line.trim_matches([' ', '\t', '>']).is_empty() => {}
            Some((marks, text)) if text.starts_with([' ', '\t']) && marks.chars().all(is_margin) => {
                lines.push(text)
            }
            _ => break,
        }
    }
    lines
}

/// Whether a value is the `|` or `>` that opens a block of text.
pub fn opens_block(value: &str) -> bool {
    value.starts_with(['|', '>']) && value[1..].bytes().all(|byte| b"+-123456789".contains(&byte))
}

/// The inside of the quoted string that starts `line`, if one does. An open one ends with the line.
pub fn quoted(line: &str) -> Option<&str> {
    let escapes = line.len() - line.trim_start_matches('\\').len();
    let quote = *line.as_bytes().get(escapes).filter(|first| b"\"'".contains(first))?;
    let inside = &line[escapes + 1..];
    let (bytes, mut at, mut backslashes) = (inside.as_bytes(), 0, 0);
    while let Some(&byte) = bytes.get(at) {
        // A string inside a string ends at a quote with as many backslashes as it opened with.
        let is_escaped = quote == b'"' && backslashes % (2 * escapes + 2) != escapes;
        if byte == quote && quote == b'\'' && bytes.get(at + 1) == Some(&quote) {
            at += 1;
        } else if byte == quote && !is_escaped {
            return Some(&inside[..at - escapes.min(backslashes)]);
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        at += 1;
    }
    Some(inside)
}

/// The quoted string or the word that starts `line`. Punctuation ends a word only where it could not
/// be a part of a password: before a space, more punctuation, or the next `name=`.
pub fn word(line: &str) -> &str {
    if let Some(inside) = quoted(line) {
        return inside;
    }
    let bytes = line.as_bytes();
    let ends_at = |at: usize| {
        let after = &bytes[at + 1..];
        let next = after.first().copied().unwrap_or(b' ');
        match bytes[at] {
            b' ' | b'\t' | b'\n' | b'`' => true,
            b'\\' => b" n\"".contains(&next),
            b'"' | b'\'' => !next.is_ascii_alphanumeric(),
            b'<' => next == b'/',
            b'&' | b';' | b',' | b'|' | b')' | b']' | b'}' => {
                let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-. ".contains(byte);
                let name = after.iter().take(40).take_while(is_name).count();
                b" \t\n\"'&|,;)]}".contains(&next) || (name > 0 && after.get(name) == Some(&b'='))
            }
            _ => false,
        }
    };
    &line[..(0..bytes.len()).find(|&at| ends_at(at)).unwrap_or(bytes.len())]
}

/// The quoted string that starts `line`, or all of it up to a comment.
pub fn rest_of_line(line: &str) -> &str {
    let bare = || if line.starts_with('#') { "" } else { before_comment(line) };
    quoted(line).unwrap_or_else(|| &line[..bare().trim_end_matches([' ', '\t', ',']).len()])
}
