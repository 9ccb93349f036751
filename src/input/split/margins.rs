//! The step of the walk for text behind marks that are no part of it: a quotation's `>`, the labels
//! that grep prints, or backticks around a whole line.

use super::{Walk, paste};
use crate::input::lines::{first_line, is_fence, tails, without_margin};
use crate::input::shell::prompt::command_in;
use crate::input::{Excerpt, Provenance};

impl Walk<'_, '_> {
    pub(super) fn marked_lines(&mut self, rest: &str) -> Option<usize> {
        let line = first_line(rest);
        if is_quoted(line) {
            return Some(self.behind_margin(rest, is_quoted, quote_length));
        }
        if !self.has_output && labels_lines(&self.from) && label_length(line) > 0 && is_output(line) {
            return Some(self.behind_margin(rest, is_output, label_length));
        }
        let code = line.trim().strip_prefix('`')?.strip_suffix('`')?;
        (!code.contains('`') && command_in(code).is_none()).then(|| {
            self.walk_inside(&self.text.slice(self.text.range_of(code)));
            line.len()
        })
    }

    fn behind_margin(&mut self, rest: &str, belongs: fn(&str) -> bool, margin: fn(&str) -> usize) -> usize {
        let after = tails(rest).find(|tail| !belongs(first_line(tail))).unwrap_or("");
        let lines = &rest[..rest.len() - after.len()];
        self.walk_inside(&without_margin(self.text, self.text.range_of(lines), &margin));
        lines.len()
    }

    fn walk_inside(&mut self, inner: &Excerpt) {
        self.end_loose();
        self.pieces.unwrap(inner, &self.from, paste);
        (self.comments, self.may_be_whole, self.has_output) = (None, false, true);
    }
}

pub fn is_quoted(line: &str) -> bool {
    quote_length(line) > 0
}

fn quote_length(line: &str) -> usize {
    let Some(quoted) = line.trim_start_matches(' ').strip_prefix('>') else { return 0 };
    line.len() - quoted.strip_prefix(' ').unwrap_or(quoted).len()
}

fn is_output(line: &str) -> bool {
    !is_fence(line) && command_in(line).is_none() && !line.trim().is_empty()
}

/// Whether each line of the output may stand behind a file name or a line number.
fn labels_lines(from: &Provenance) -> bool {
    from.is_cut
        || from
            .command
            .as_ref()
            .is_some_and(|command| command.program() == "cat" && command.flag("-n").is_some())
}

/// The length of the `path:` and `12:` that grep puts in front of a line, or of `cat -n`'s number.
fn label_length(line: &str) -> usize {
    let path = line.split_once(':').filter(|(path, _)| path.contains('/') && !path.contains([' ', '"']));
    let is_key = |rest: &str| rest.is_empty() || (rest.starts_with(' ') && !line.starts_with(['/', '.']));
    let rest = path.filter(|(_, rest)| !is_key(rest)).map_or(line, |(_, rest)| rest);
    let number = rest.trim_start_matches(' ');
    let after = number.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let is_interface = after.starts_with(": ") && after.contains(": <");
    let text = after.strip_prefix([':', '-', '\t']).filter(|_| after.len() < number.len() && !is_interface);
    let is_date = text.is_some_and(|text| text.starts_with(|digit: char| digit.is_ascii_digit()));
    line.len() - text.filter(|_| !is_date).unwrap_or(rest).len()
}
