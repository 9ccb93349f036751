//! The step of the walk for lines that start no form. Neighbours become one piece, since an error
//! may be broken over several.
//!
//! The report does not list prose. So a line of a file or of a command's output is never prose,
//! whatever its words.

use std::ops::Range;

use super::{Splitter, inline, yaml};
use crate::input::Form;
use crate::input::line::{Line, LineKind};
use crate::input::lines::is_sentence;

pub struct Unclassified {
    range: Range<usize>,
    is_code: bool,
    has_log_line: bool,
    /// The lines of prose, less the other lines.
    prose_lead: isize,
}

impl<'w> Splitter<'w, '_> {
    pub(super) fn unclassified_line(&mut self, line: Line<'w>) {
        let is_log_line = matches!(line.kind, LineKind::Log);
        if !is_log_line
            && !is_sentence(line.content)
            && let Some(process) = inline::process_in(line.content, self.vocabulary)
        {
            return self.process(line, process);
        }
        let reads_as_prose = !is_log_line && reads_as_prose(line);
        if reads_as_prose && self.follows_blank && !self.in_fence {
            self.is_printing = false;
        }
        let is_code = self.is_code || self.in_fence || self.is_printing || self.is_amid_settings(line);
        if reads_as_prose && (!self.is_printing || is_label(line)) {
            self.end_output();
        }
        if self.unclassified.as_ref().is_some_and(|run| run.is_code != is_code) {
            self.end_unclassified();
        }
        let mut range = self.text.range_of(line.text);
        // Above prose, `#` starts a heading, and a report's title often has the error.
        if reads_as_prose && !is_code && self.follows_blank {
            range.start = self.comments.unwrap_or(range.start);
        }
        self.interrupt();
        let fresh = Unclassified { range: range.clone(), is_code, has_log_line: false, prose_lead: 0 };
        let run = self.unclassified.get_or_insert(fresh);
        run.range.end = range.end;
        run.has_log_line |= is_log_line;
        run.prose_lead += if reads_as_prose { 1 } else { -1 };
        if !is_log_line {
            for command in inline::commands_in(self.text, line.text, self.vocabulary) {
                self.statement(&command, command.text(), None);
            }
        }
    }

    /// Whether settings stand directly above and below a line that is no label for those below.
    fn is_amid_settings(&mut self, line: Line) -> bool {
        let starts_settings = |below: Line| matches!(below.kind, LineKind::Form(_)) || yaml::starts_at(below);
        self.follows_piece && !is_label(line) && self.lines.peek().is_some_and(starts_settings)
    }

    pub(super) fn end_unclassified(&mut self) {
        let Some(run) = self.unclassified.take() else { return };
        let form = if run.has_log_line {
            Form::LogLine
        } else if run.is_code || run.prose_lead < 0 {
            Form::Unknown
        } else {
            Form::Prose
        };
        self.pieces.push_text(&self.from, form, self.text.slice(run.range));
    }
}

fn is_label(line: Line) -> bool {
    line.content.ends_with(':')
}

fn reads_as_prose(line: Line) -> bool {
    let content = line.content;
    let is_punctuated = content.starts_with(char::is_uppercase) && content.ends_with(['.', '!', '?', ',']);
    let has_common_word = match line.kind {
        LineKind::Sentence => true,
        LineKind::Other => false,
        _ => is_sentence(content),
    };
    has_common_word
        || is_punctuated
        || is_label(line)
        || content.starts_with(['-', '*'])
        || content.contains('`')
}
