//! Small judgements of one line, and cutting the margin off several.
//!
//! These run on every line, often more than once. Built for size, the standard string searches take
//! a call for each character, so the usual line is dealt with by looking at bytes.

use std::ops::Range;

use super::Excerpt;
use crate::base::among;

/// What an elision becomes: a comment in every format that is read.
pub const ELISION: &str = "#...";

/// Each elision looks ahead too, so a long run of them must not be passed again and again.
const ELISIONS_PASSED: usize = 12;

/// Each slice of an excerpt has a copy of its margin. Behind a wider one no lines are added.
const WIDEST_MARGIN: usize = 100;

/// Words of running text, which commands and settings hardly ever hold.
const COMMON_WORDS: &str = "the is are was and but my our this that it i we with when then on in to of from \
    not has have here after for by so as because which shows gives fails returns";

pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

pub fn first_line(text: &str) -> &str {
    &text[..line_length(text)]
}

pub fn after_line(text: &str) -> &str {
    &text[(line_length(text) + 1).min(text.len())..]
}

fn line_length(text: &str) -> usize {
    let (bytes, mut length) = (text.as_bytes(), 0);
    while length < bytes.len() && bytes[length] != b'\n' {
        length += 1;
    }
    length
}

/// The lines of a text that has been cleaned of CRLF.
pub fn lines_of(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(line_length(text)))?;
        text = rest.get(1..).unwrap_or(rest);
        Some(line)
    })
}

/// Whether a line is a word, a key or an item with no mark of any kind: no comment, quote or bracket.
pub fn is_unmarked(line: &str) -> bool {
    let content = line.trim_ascii_start().as_bytes();
    let mut rest = content.strip_prefix(b"- ").unwrap_or(content);
    if !rest.first().is_some_and(u8::is_ascii_alphanumeric) {
        return false;
    }
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b':' | b' ' | b'_' | b'=', more @ ..] = rest {
        rest = more;
    }
    rest.is_empty() && content.last() != Some(&b'.')
}

/// The text from the start of each line on.
pub fn tails(text: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(text), |tail| Some(after_line(tail))).take_while(|tail| !tail.is_empty())
}

/// The next line after the first that holds more than a comment or an elision, or else `""`.
pub fn next_content(text: &str) -> &str {
    let mut elisions = 0;
    for line in lines_of(text).skip(1) {
        if !is_filler(line) {
            return line;
        }
        elisions += usize::from(is_elision(line));
        if elisions == ELISIONS_PASSED {
            break;
        }
    }
    ""
}

/// The line that holds an offset, without its end.
pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)..offset + first_line(&text[offset..]).len()
}

pub fn indent(line: &str) -> usize {
    let mut rest = line.as_bytes();
    while let [b' ' | b'\t', more @ ..] = rest {
        rest = more;
    }
    line.len() - rest.len()
}

pub fn is_filler(line: &str) -> bool {
    match line.as_bytes().get(indent(line)) {
        None | Some(b'#') => true,
        Some(b'!'..=b'~') => is_elision(line),
        Some(_) => line.trim().is_empty() || line.trim_start().starts_with('#') || is_elision(line),
    }
}

/// A line of YAML up to any comment after its value.
pub fn before_comment(line: &str) -> &str {
    let (bytes, mut at) = (line.as_bytes(), 1);
    while at < bytes.len() {
        if bytes[at] == b'#' && bytes[at - 1] == b' ' {
            return &line[..at - 1];
        }
        at += 1;
    }
    line
}

pub fn is_fence(line: &str) -> bool {
    !line.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
        && starts_with_any(line.trim_start(), &["```", "~~~", "<pre>", "</pre>", "<details>", "</details>"])
}

/// `...` in its usual spellings, or the `--` that grep prints between matches.
pub fn is_elision(line: &str) -> bool {
    if !may_be_elision(line) {
        return false;
    }
    let line = line.trim();
    let bare =
        line.trim_start_matches(['#', '-', ' ']).trim_matches(['[', ']', '(', ')', '<', '>', ',', ' ']);
    let word = bare.trim_matches(['.', '…', ' ']);
    let is_marked = word.len() < line.trim_start_matches(['#', '-', ' ']).len();
    line == "--"
        || (word.is_empty() && bare.len() >= 2)
        || (is_marked && among("snip snipped omitted truncated cut", word))
        || (line.starts_with("... ") && line.ends_with(" ..."))
}

/// After its marks an elision has a dot, nothing, or one word alone.
fn may_be_elision(line: &str) -> bool {
    let mut rest = line.as_bytes();
    while let [b' ' | b'#' | b'-' | b'[' | b']' | b'(' | b')' | b'<' | b'>' | b',' | b'\t', more @ ..] = rest
    {
        rest = more;
    }
    if !matches!(rest, [b'!'..=b'-' | b'/'..=b'~', ..]) {
        return true;
    }
    while let [b'a'..=b'z', more @ ..] = rest {
        rest = more;
    }
    while let [b' ', more @ ..] = rest {
        rest = more;
    }
    let is_closed =
        matches!(rest, [b'.' | b']' | b')' | b'>' | b'[' | b'(' | b'<' | b',' | ..b' ' | 0x80.., ..]);
    (rest.is_empty() || is_closed) && !is_unmarked(line)
}

fn is_common_word(word: &str) -> bool {
    let word = word.trim_end_matches([',', '.', ':', '?', '!']);
    word.len() <= 7 && among(COMMON_WORDS, &word.to_ascii_lowercase())
}

/// Whether a line is running text, leaving aside what it quotes and any comment.
pub fn is_sentence(line: &str) -> bool {
    let is_aside = |word: &str| {
        let opens_string = |pair: &[u8]| matches!(pair, [b'=', b'"' | b'\'']);
        matches!(word.as_bytes(), [b'#' | b';' | b'"' | b'\'', ..])
            || word.as_bytes().windows(2).any(opens_string)
    };
    line.split_whitespace().take_while(|word| !is_aside(word)).any(is_common_word)
}

/// Lines without their first `margin(line)` bytes. Edits put the first margin back on new lines.
pub fn without_margin(text: &Excerpt, range: Range<usize>, margin: &dyn Fn(&str) -> usize) -> Excerpt {
    let mut cut = text.empty_like();
    let lines = &text.text()[range.clone()];
    let first_margin = &lines[..margin(first_line(lines))];
    cut.line_break = match cut.line_break {
        Some(end) if first_margin.len() <= WIDEST_MARGIN => Some(end + first_margin),
        _ => None,
    };
    cut.push_slice(text, range.start..range.start);
    let mut line_end = None;
    for line in lines.split('\n') {
        let whole = text.range_of(line);
        let start = whole.start + margin(line);
        if let Some(end) = line_end {
            cut.push_text("\n", text.span(end..start));
        }
        cut.push_slice(text, start..whole.end);
        line_end = Some(whole.end);
    }
    cut
}

/// Builds a changed copy of an excerpt from front to back.
pub struct Rewriter<'t> {
    from: &'t Excerpt,
    to: Excerpt,
    copied: usize,
}

impl<'t> Rewriter<'t> {
    pub fn new(from: &'t Excerpt) -> Self {
        Rewriter { from, to: from.empty_like(), copied: 0 }
    }

    /// Puts `text` for `part`, a slice of the original. One that overlaps an earlier part is left.
    pub fn put(&mut self, part: &str, text: &str) {
        let range = self.from.range_of(part);
        if range.start >= self.copied {
            self.to.push_slice(self.from, self.copied..range.start);
            self.copied = range.end;
            self.to.push_text(text, self.from.span(range));
        }
    }

    pub fn finish(mut self) -> Excerpt {
        self.to.push_slice(self.from, self.copied..self.from.text().len());
        self.to
    }
}
