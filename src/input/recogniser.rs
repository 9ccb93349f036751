//! How a form of text other than YAML and commands tells the splitter where it starts and ends.

use super::line::{Line, LineKind};
use super::{Excerpt, Form, Provenance};

/// Lies beside the form's parser. End one with `..Recogniser::BARE`.
pub struct Recogniser {
    pub form: Form,
    /// Given the text from the first word of a line on. It may look a few lines ahead.
    pub starts: fn(&str) -> bool,
    /// Asked of each further line. Fences, prompts, blank lines, comments and elisions never come here.
    pub continues: fn(&Next) -> bool,
    /// Whether the command above promises this form, for a first line that does not show it.
    pub is_promised: fn(&str, &Provenance) -> bool,
    /// The characters that start a comment. Programs' output has none.
    pub comment_marks: &'static [char],
    /// Undoes damage that only this form suffers when it is pasted.
    pub repair: fn(Excerpt, &Provenance) -> Excerpt,
    /// Texts that are one whole piece of this form, and look-alikes that hold none.
    #[cfg(test)]
    pub own: &'static [&'static str],
    #[cfg(test)]
    pub not_own: &'static [&'static str],
}

impl Recogniser {
    pub const BARE: Recogniser = Recogniser {
        form: Form::Unknown,
        starts: |_| false,
        continues: |_| false,
        is_promised: |_, _| false,
        comment_marks: &[],
        repair: |text, _| text,
        #[cfg(test)]
        own: &[],
        #[cfg(test)]
        not_own: &[],
    };
}

/// A line that may go on with a form.
pub struct Next<'t> {
    pub line: Line<'t>,
    /// The form's text so far, from its first word on. Searching all of it for each line is quadratic.
    pub so_far: &'t str,
    /// The last line of that, trimmed.
    pub previous: &'t str,
    /// It is indented further than the form's first line.
    pub is_indented: bool,
    pub follows_blank: bool,
    pub open_braces: isize,
}

impl Next<'_> {
    /// Whether the line would start this form if it stood alone.
    pub fn starts(&self, form: Form) -> bool {
        matches!(self.line.kind, LineKind::Form(recogniser) if recogniser.form == form)
    }

    pub fn starts_any_form(&self) -> bool {
        matches!(self.line.kind, LineKind::Form(_))
    }

    /// Whether no grammar took the line, and it has the words of running text.
    pub fn is_sentence(&self) -> bool {
        matches!(self.line.kind, LineKind::Sentence)
    }

    /// A block that was cut off never closes, so other text at the margin ends it.
    pub fn is_in_braces(&self) -> bool {
        let content = self.line.content;
        let is_other = !matches!(self.line.kind, LineKind::Other | LineKind::Item)
            || content.ends_with(':')
            || content.contains(": ");
        self.open_braces > 0 && (self.is_indented || content.ends_with(['{', '}']) || !is_other)
    }
}
