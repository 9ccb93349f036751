//! The step of the walk for a form that has a recogniser.

use super::Splitter;
use crate::input::line::{Line, LineKind};
use crate::input::lines::{ELISION, Rewriter, is_elision, lines_of};
use crate::input::shell::prompt::shows_file;
use crate::input::{Next, Recogniser};

impl<'w> Splitter<'w, '_> {
    /// The form that a line starts, by its own words or by the command above it.
    pub(super) fn form_at(&self, line: Line) -> Option<&'static Recogniser> {
        let own = match line.kind {
            LineKind::Form(recogniser) => Some(recogniser),
            _ => self.form_in_heading(line),
        };
        if own.is_some() || self.has_output {
            return own;
        }
        self.vocabulary.forms().find(|recogniser| (recogniser.is_promised)(line.content, &self.from))
    }

    /// An error line may be a Markdown heading, which looks like a comment.
    fn form_in_heading(&self, line: Line) -> Option<&'static Recogniser> {
        if matches!(line.kind, LineKind::Comment(_)) { self.vocabulary.form_at(line.onwards()) } else { None }
    }

    pub(super) fn form(&mut self, first: Line<'w>, recogniser: &Recogniser) {
        let length = self.extent(first, recogniser);
        if recogniser.comment_marks.is_empty() {
            self.comments = None;
        }
        let (text, mut from) = self.take(first, length);
        from.is_cut |= self.is_cut_off() && lines_of(text.text()).map(brace_balance).sum::<isize>() > 0;
        let mut marked = Rewriter::new(&text);
        // A comment with dots in it stands for other comments.
        for line in lines_of(text.text()).filter(|line| is_elision(line) && !line.starts_with("# ")) {
            from.is_cut = true;
            marked.put(line.trim(), ELISION);
        }
        let text = (recogniser.repair)(marked.finish(), &from);
        self.pieces.push_text(&from, recogniser.form, text);
    }

    /// Passes the form's further lines and gives its length. Comments after its last line are left.
    fn extent(&mut self, first: Line<'w>, recogniser: &Recogniser) -> usize {
        let mut last = first;
        let mut open_braces = brace_balance(first.content);
        self.lines.peek();
        let mut ahead = self.lines.clone();
        let mut follows_blank = false;
        let length_to = |last: Line| first.rest.len() - last.rest.len() + last.text.len();
        while let Some(line) = ahead.next() {
            let is_indented = line.indent > first.indent;
            if line.is_frame() || (!is_indented && is_command_after(line, recogniser)) {
                break;
            }
            if recogniser.comment_marks.is_empty() && self.form_in_heading(line).is_some() {
                break;
            }
            let is_elision = matches!(line.kind, LineKind::Elision);
            if line.is_blank_or_comment()
                || (line.content.starts_with(recogniser.comment_marks) && !is_elision)
            {
                follows_blank |= line.content.is_empty();
                continue;
            }
            let so_far = &first.rest[first.indent..length_to(last)];
            let next = Next { line, so_far, previous: last.content, is_indented, follows_blank, open_braces };
            if !is_elision && !(recogniser.continues)(&next) {
                break;
            }
            ahead.peek();
            self.lines = ahead.clone();
            follows_blank = false;
            open_braces += brace_balance(line.content);
            last = line;
        }
        length_to(last)
    }
}

fn is_command_after(line: Line, recogniser: &Recogniser) -> bool {
    match line.kind {
        LineKind::Comment(Some(typed)) => recogniser.comment_marks.is_empty() || shows_file(typed),
        // `route 10.0.0.0/8 {` would pass for a command.
        LineKind::Command(_) => !line.content.ends_with(['{', '}']),
        _ => false,
    }
}

fn brace_balance(line: &str) -> isize {
    line.bytes()
        .take_while(|&byte| byte != b'#')
        .map(|byte| isize::from(byte == b'{') - isize::from(byte == b'}'))
        .sum()
}
