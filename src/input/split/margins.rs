//! The steps of the walk for text behind marks that are no part of it: a quotation's `>`, the labels
//! that grep prints, or backticks around a whole line.

use super::{Splitter, code, paste};
use crate::input::collector::Pieces;
use crate::input::line::{Line, LineKind};
use crate::input::lines::{first_line, without_margin};
use crate::input::shell::prompt::command_in;
use crate::input::{Excerpt, Provenance};

impl<'w> Splitter<'w, '_> {
    pub(super) fn quotation(&mut self, first: Line<'w>) {
        while first_line(self.lines.rest()).trim_start().starts_with('>') {
            self.lines.skip_line();
        }
        self.walk_inside(&self.passed_since(first, quote_length), paste);
    }

    /// Whether a command's output starts here, behind a file name or a line number.
    pub(super) fn is_labelled(&self, line: Line) -> bool {
        !self.has_output && labels_lines(&self.from) && label_length(line.text) > 0 && is_output(line)
    }

    pub(super) fn labelled_lines(&mut self, first: Line<'w>) {
        while self.lines.peek().is_some_and(is_output) {
            self.lines.skip_line();
        }
        self.walk_inside(&self.passed_since(first, label_length), code);
    }

    /// Reads a line that stands in backticks and is no command. Tells whether it was one such.
    pub(super) fn code_span(&mut self, line: Line) -> bool {
        let Some(inside) = line.content.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) else {
            return false;
        };
        if inside.contains('`') || command_in(inside, self.vocabulary).is_some() {
            return false;
        }
        self.walk_inside(&self.text.slice(self.text.range_of(inside)), paste);
        true
    }

    /// The lines from `first` up to the walk's next, without their margins.
    fn passed_since(&self, first: Line, margin: fn(&str) -> usize) -> Excerpt {
        let lines = &first.rest[..first.rest.len() - self.lines.rest().len()];
        without_margin(self.text, self.text.range_of(lines), &margin)
    }

    fn walk_inside(&mut self, inner: &Excerpt, read: fn(&Excerpt, &Provenance, &mut Pieces)) {
        self.end_unclassified();
        let is_code = self.is_code || self.in_fence || self.is_printing;
        self.pieces.unwrap(inner, &self.from, if is_code { code } else { read });
        self.interrupt();
        self.has_output = true;
    }
}

fn quote_length(line: &str) -> usize {
    let Some(quoted) = line.trim_start().strip_prefix('>') else { return 0 };
    line.len() - quoted.strip_prefix(' ').unwrap_or(quoted).len()
}

fn is_output(line: Line) -> bool {
    !line.is_frame()
        && !matches!(line.kind, LineKind::Blank | LineKind::Command(_) | LineKind::Comment(Some(_)))
}

/// Whether each line of the output may stand behind a file name or a line number.
fn labels_lines(from: &Provenance) -> bool {
    let numbers_lines = from
        .command
        .as_ref()
        .is_some_and(|command| command.program() == "cat" && command.flag("-n").is_some());
    from.is_cut || numbers_lines
}

/// The length of the `path:` and `12:` that grep puts in front of a line, or of `cat -n`'s number.
fn label_length(line: &str) -> usize {
    line.len() - without_number(without_path(line)).len()
}

fn without_path(line: &str) -> &str {
    let Some((path, rest)) = line.split_once(':') else { return line };
    let is_path = path.contains('/') && !path.contains([' ', '"']);
    let is_key = rest.is_empty() || (rest.starts_with(' ') && !line.starts_with(['/', '.']));
    if is_path && !is_key { rest } else { line }
}

fn without_number(line: &str) -> &str {
    let number = line.trim_start_matches(' ');
    let after = number.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let Some(text) = after.strip_prefix([':', '-', '\t']) else { return line };
    let is_interface = after.starts_with(": ") && after.contains(": <");
    let is_date = text.starts_with(|digit: char| digit.is_ascii_digit());
    if after.len() == number.len() || is_interface || is_date { line } else { text }
}
