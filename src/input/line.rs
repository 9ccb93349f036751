//! What a line is. It is decided once, in `classify`, and grammar comes before prose: a list of
//! English words is asked only about a line that nothing else has taken.

use super::host::{self, Heading};
use super::lines::{after_line, first_line, indent, is_elision, is_fence, is_sentence};
use super::scan::{is_separator, key_and_value};
use super::shell::prompt::{after_prompt, without_prompt};
use super::{Recogniser, Vocabulary, log_line};

#[derive(Clone, Copy)]
pub struct Line<'t> {
    /// The text from the start of the line on.
    pub rest: &'t str,
    /// The line without its end, and then without the white space around it.
    pub text: &'t str,
    pub content: &'t str,
    pub indent: usize,
    pub kind: LineKind<'t>,
}

#[derive(Clone, Copy)]
pub enum LineKind<'t> {
    Blank,
    Fence,
    /// Behind Markdown's `>`.
    Quotation,
    /// What was typed at a prompt that cannot be anything else.
    Prompt(&'t str),
    /// A tool's title for a file or a machine.
    Heading(Heading<'t>),
    Elision,
    /// Behind `#`, with the command that it holds if that is a root prompt instead.
    Comment(Option<&'t str>),
    /// YAML's `---`.
    Separator,
    /// The first line of this form, or a line that could be.
    Form(&'static Recogniser),
    /// A command with no prompt, or with a doubtful one.
    Command(&'t str),
    Log,
    /// `key: value`.
    Entry {
        key: &'t str,
        value: &'t str,
    },
    /// `- item`.
    Item,
    Sentence,
    Other,
}

impl<'t> Line<'t> {
    fn new(rest: &'t str, vocabulary: &Vocabulary, known: Known) -> Self {
        let text = first_line(rest);
        let (content, indent) = (text.trim(), indent(text));
        let kind = known.kind_of(content).unwrap_or_else(|| classify(content, &rest[indent..], vocabulary));
        Line { rest, text, content, indent, kind }
    }

    /// The text from its first word on.
    pub fn onwards(&self) -> &'t str {
        &self.rest[self.indent..]
    }

    pub fn is_blank_or_comment(&self) -> bool {
        matches!(self.kind, LineKind::Blank | LineKind::Comment(_))
    }

    /// Whether it belongs to the terminal or the page, and so ends whatever stands above it.
    pub fn is_frame(&self) -> bool {
        matches!(self.kind, LineKind::Fence | LineKind::Prompt(_) | LineKind::Heading(_))
    }
}

/// What is known of a text before its lines are looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Nothing,
    /// It was found in a folder, so it is no transcript, and `#` is never a prompt.
    Found,
    /// Its name also says that it is YAML.
    FoundYaml,
}

impl Known {
    /// Most lines of a repository are settled here, which spares them every test for a command or a form.
    fn kind_of(self, content: &str) -> Option<LineKind<'_>> {
        match (self, content.as_bytes()) {
            (Known::Nothing, _) => None,
            (_, [b'#', ..]) if !is_elision(content) => Some(LineKind::Comment(None)),
            (Known::FoundYaml, [b'-', b' ', b'a'..=b'z', ..]) if !is_elision(content) => Some(LineKind::Item),
            (Known::FoundYaml, [b'a'..=b'z', ..]) => {
                key_and_value(content).map(|(key, value)| LineKind::Entry { key, value })
            }
            _ => None,
        }
    }
}

fn classify<'t>(content: &'t str, onwards: &'t str, vocabulary: &Vocabulary) -> LineKind<'t> {
    if content.is_empty() {
        LineKind::Blank
    } else if is_fence(content) {
        LineKind::Fence
    } else if content.starts_with('>') {
        LineKind::Quotation
    } else if let Some(typed) = after_prompt(content, vocabulary) {
        LineKind::Prompt(typed)
    } else if let Some(heading) = host::heading(content) {
        LineKind::Heading(heading)
    } else if is_elision(content) {
        LineKind::Elision
    } else if content.starts_with('#') {
        LineKind::Comment(without_prompt(content, vocabulary))
    } else if is_separator(content) {
        LineKind::Separator
    } else if let Some(recogniser) = vocabulary.form_at(onwards) {
        LineKind::Form(recogniser)
    } else if let Some(typed) = without_prompt(content, vocabulary) {
        LineKind::Command(typed)
    } else if log_line::is_log_line(content) {
        LineKind::Log
    } else if let Some((key, value)) = key_and_value(content) {
        LineKind::Entry { key, value }
    } else if content == "-" || content.starts_with("- ") {
        LineKind::Item
    } else if is_sentence(content) {
        LineKind::Sentence
    } else {
        LineKind::Other
    }
}

/// Goes down a text. A copy looks further ahead.
#[derive(Clone)]
pub struct Lines<'t> {
    vocabulary: &'t Vocabulary,
    known: Known,
    rest: &'t str,
    /// The first line of `rest`, once it has been classified.
    peeked: Option<Line<'t>>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str, vocabulary: &'t Vocabulary, known: Known) -> Self {
        Lines { vocabulary, known, rest: text, peeked: None }
    }

    /// The text from the next line on.
    pub fn rest(&self) -> &'t str {
        self.rest
    }

    pub fn peek(&mut self) -> Option<Line<'t>> {
        if self.peeked.is_none() && !self.rest.is_empty() {
            self.peeked = Some(Line::new(self.rest, self.vocabulary, self.known));
        }
        self.peeked
    }

    /// Passes the next line without asking what it is.
    pub fn skip_line(&mut self) {
        self.peeked = None;
        self.rest = after_line(self.rest);
    }

    /// Passes lines until no more than `remaining` bytes are left.
    pub fn skip_until(&mut self, remaining: usize) {
        while self.rest.len() > remaining {
            self.skip_line();
        }
    }
}

impl<'t> Iterator for Lines<'t> {
    type Item = Line<'t>;

    fn next(&mut self) -> Option<Line<'t>> {
        let line = self.peek()?;
        self.skip_line();
        Some(line)
    }
}
