//! The step of the walk for lines that start no form. Neighbours become one piece, since an error
//! may be broken over several.

use std::ops::Range;

use super::{Walk, forms, inline};
use crate::input::Form;
use crate::input::lines::{first_line, is_sentence};

pub struct Loose {
    range: Range<usize>,
    has_log_line: bool,
    /// The lines of prose, less the other lines.
    prose_lead: isize,
}

impl<'w> Walk<'w, '_> {
    pub(super) fn loose_line(&mut self, rest: &'w str) -> usize {
        let line = first_line(rest);
        let is_log_line = forms::is_log_line(line);
        let is_prose = !is_log_line && is_prose(line.trim());
        if let Some(process) = inline::process_in(line).filter(|_| !is_log_line && !is_sentence(line)) {
            return self.command(rest, process);
        }
        if is_prose {
            self.end_output();
        }
        (self.comments, self.may_be_whole) = (None, false);
        let range = self.text.range_of(line);
        let loose =
            self.loose.get_or_insert(Loose { range: range.clone(), has_log_line: false, prose_lead: 0 });
        loose.range.end = range.end;
        loose.has_log_line |= is_log_line;
        loose.prose_lead += if is_prose { 1 } else { -1 };
        if !is_log_line {
            for command in inline::commands_in(self.text, line) {
                self.statement(&command, command.text(), None);
            }
        }
        0
    }

    pub(super) fn end_loose(&mut self) {
        let Some(Loose { range, has_log_line, prose_lead }) = self.loose.take() else { return };
        let form = match (has_log_line, prose_lead >= 0) {
            (true, _) => Form::LogLine,
            (false, true) => Form::Prose,
            (false, false) => Form::Unknown,
        };
        self.pieces.push_text(&self.from, form, self.text.slice(range));
    }
}

fn is_prose(line: &str) -> bool {
    let is_punctuated = line.starts_with(char::is_uppercase) && line.ends_with(['.', '!', '?', ',']);
    is_sentence(line)
        || is_punctuated
        || line.ends_with(':')
        || line.starts_with(['-', '*'])
        || line.contains('`')
}
