//! Text cut out of a file, which still knows where each byte came from.

use std::ops::Range;

use crate::base::{Replacement, Span, Token};

/// Readers work on an excerpt's clean text, and ask it for spans in the original paste.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    text: String,
    runs: Vec<Run>,
    /// What the original has between two lines: its line end, then any margin that was cut off.
    /// `None` inside a quoted string, where lines cannot be edited.
    pub line_break: Option<String>,
}

/// From `offset` up to the next run, the text stands for `span`: byte for byte if equally long.
#[derive(Clone, Copy, Debug)]
struct Run {
    offset: usize,
    span: Span,
}

impl Excerpt {
    /// A whole file, whose first byte has the offset `start`.
    pub fn of_file(text: String, start: usize) -> Excerpt {
        let crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let runs = vec![Run { offset: 0, span: Span { start, end: start + text.len() } }];
        Excerpt { text, runs, line_break: Some(if crlf { "\r\n" } else { "\n" }.to_owned()) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, range: Range<usize>) -> Excerpt {
        let mut slice = self.empty_like();
        slice.push_slice(self, range);
        slice
    }

    /// The start of a new excerpt that is to be put together from parts of this one.
    pub fn empty_like(&self) -> Excerpt {
        Excerpt { line_break: self.line_break.clone(), ..Excerpt::default() }
    }

    pub fn push_slice(&mut self, from: &Excerpt, range: Range<usize>) {
        let mut start = range.start;
        loop {
            let end = from.run_at(start).map_or(range.end, |(_, run)| run.end.clamp(start, range.end));
            self.push_text(&from.text[start..end], from.span(start..end));
            if end == range.end || end == start {
                return;
            }
            start = end;
        }
    }

    /// Adds text that stands for something else in the original, such as a decoded escape.
    pub fn push_text(&mut self, text: &str, span: Span) {
        let offset = self.text.len();
        self.text.push_str(text);
        match self.runs.last_mut() {
            Some(_) if text.is_empty() => {}
            Some(last)
                if last.span.end == span.start
                    && last.span.len() == offset - last.offset
                    && span.len() == text.len() =>
            {
                last.span.end = span.end;
            }
            _ => self.runs.push(Run { offset, span }),
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let start = self.original(range.start, range.start).start;
        if range.is_empty() {
            return Span { start, end: start };
        }
        Span { start, end: self.original(range.end - 1, range.end).end.max(start) }
    }

    /// The span of all the text, less the white space around it.
    pub fn whole(&self) -> Span {
        self.span(self.range_of(self.text.trim()))
    }

    /// Where a slice of `self.text()` stands in it.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        debug_assert!(part.is_empty() || start + part.len() <= self.text.len(), "not a slice of this text");
        start.min(self.text.len())..start.saturating_add(part.len()).min(self.text.len())
    }

    /// A slice of `self.text()` as a token.
    pub fn token(&self, part: &str) -> Token {
        Token::new(part, self.span(self.range_of(part)).into())
    }

    /// An edit of the original. Line feeds in `text` become its line ends and margin.
    pub fn replace(&self, range: Range<usize>, text: &str) -> Option<Replacement> {
        let text = match &self.line_break {
            Some(line_break) => text.replace('\n', line_break),
            None if text.contains(['\n', '"', '\'', '\\']) => return None,
            None => text.to_owned(),
        };
        Some(Replacement { span: self.span(range), text })
    }

    /// The original's offsets for the boundary `at`, read in the run that holds `byte`.
    fn original(&self, byte: usize, at: usize) -> Span {
        let Some((span, run)) = self.run_at(byte) else { return Span::default() };
        if run.len() == span.len() {
            let offset = span.start + (at - run.start).min(run.len());
            Span { start: offset, end: offset }
        } else if byte >= run.end {
            Span { start: span.end, end: span.end }
        } else {
            span
        }
    }

    fn run_at(&self, byte: usize) -> Option<(Span, Range<usize>)> {
        let next = self.runs.partition_point(|run| run.offset <= byte);
        let run = self.runs.get(next.checked_sub(1)?)?;
        Some((run.span, run.offset..self.runs.get(next).map_or(self.text.len(), |next| next.offset)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_point_into_the_original_through_two_cuts() {
        let file = Excerpt::of_file("> one\n> t\u{a0}wo\n".to_owned(), 100);
        let mut clean = file.slice(2..6);
        clean.push_slice(&file, 8..9);
        clean.push_text(" ", file.span(9..11));
        clean.push_slice(&file, 11..14);
        assert_eq!(clean.text(), "one\nt wo\n");
        let second = clean.slice(4..8);
        assert_eq!(second.span(0..2), Span { start: 108, end: 111 });
        assert_eq!(second.token(&second.text()[2..]).place.span, Span { start: 111, end: 113 });
    }
}
