//! Splits a file into pieces. A file that is YAML as a whole goes straight to the YAML reader. Down
//! any other text goes one walk, which acts on the kind of each line. Text inside other text is cut
//! out and walked in the same way.

mod clean;
mod cut_off;
mod forms;
mod inline;
mod json;
mod margins;
pub mod origin;
mod typed;
mod unclassified;
mod whole;
mod yaml;

use unclassified::Unclassified;

use super::collector::Pieces;
use super::line::{Known, Line, LineKind, Lines};
use super::lines::{indent, is_elision, is_filler, lines_of, without_margin};
use super::shell::Shell;
use super::{Excerpt, Form, Provenance, Source, Vocabulary, documents, templates, terraform};

pub fn file(source: &Source, from: &Provenance, pieces: &mut Pieces) {
    let vocabulary = pieces.vocabulary;
    let rendered_name = templates::rendered_name(&source.name);
    let mut from = Provenance {
        file_name: source.name.as_str().into(),
        is_found: source.is_found,
        is_template: rendered_name.is_some(),
        in_whole_file: true,
        ..from.clone()
    };
    let name = rendered_name.unwrap_or(&source.name);
    if whole::is_resolv_conf(&source.name, source.text.text()) {
        return pieces.push_text(&from, Form::ResolvConf, source.text.clone());
    }
    if terraform::is_hcl_file(&source.name) && !terraform::is_wrapped(source.text.text()) {
        return terraform::add_file(source, &from, pieces);
    }
    let mut text = clean::clean(&source.text);
    if let Some(uncommented) = templates::without_long_comments(&text) {
        from.is_template = true;
        if lines_of(uncommented.text()).all(is_filler) {
            return pieces.push_text(&from, Form::Unknown, text);
        }
        text = uncommented;
    }
    if whole::is_corefile(name, text.text()) {
        return pieces.push_text(&from, Form::Corefile, text);
    }
    if let Some(file) = whole::as_yaml(name, text.text(), from.is_found, vocabulary) {
        return documents::read(&text, &Provenance { in_whole_file: !file.has_elision, ..from }, pieces);
    }
    let mut walk = Splitter::new(&text, &from, pieces);
    if whole::is_named_as_code(name) && !whole::is_wrapped(text.text()) {
        walk.is_code = true;
        if name.ends_with(".sh") {
            walk.script = Script::File;
        }
    }
    walk.run();
}

pub fn paste(text: &Excerpt, from: &Provenance, pieces: &mut Pieces) {
    let mut walk = Splitter::new(text, from, pieces);
    // What was cut out of a file is no prose.
    walk.is_code = from.is_cut;
    walk.run();
}

/// Reads text that is known to hold no prose, such as a here-document.
pub fn code(text: &Excerpt, from: &Provenance, pieces: &mut Pieces) {
    let mut walk = Splitter::new(text, from, pieces);
    walk.is_code = true;
    walk.run();
}

/// In a script every line is a command, and `#` starts a comment.
#[derive(Clone, Copy, PartialEq)]
enum Script {
    No,
    /// From a `#!` line up to whatever shows that it has ended.
    Pasted,
    File,
}

struct Splitter<'w, 'f> {
    text: &'w Excerpt,
    lines: Lines<'w>,
    vocabulary: &'w Vocabulary,
    pieces: &'w mut Pieces<'f>,
    /// The origin of the text as a whole, and of the lines that are being read.
    outer: Provenance,
    from: Provenance,
    /// Only a form that is all of the text can be a whole file.
    may_be_whole: bool,
    /// Whether the last command's output has begun.
    has_output: bool,
    /// Three signs that a line is no prose, whatever its words: all of the text is a file, a fence
    /// is open, or a command that was typed at a prompt is still printing.
    is_code: bool,
    in_fence: bool,
    is_printing: bool,
    follows_blank: bool,
    /// The line above is the last of a document or a form.
    follows_piece: bool,
    script: Script,
    shell: Shell<'w>,
    /// The prompt at which a shell in a pod was opened, until it is seen again.
    prompt_outside_pod: Option<&'w str>,
    /// The machine that was logged in to, for prompts that name none.
    session_host: Option<String>,
    /// Where the comments above the current line start.
    comments: Option<usize>,
    unclassified: Option<Unclassified>,
}

impl<'w, 'f> Splitter<'w, 'f> {
    fn new(text: &'w Excerpt, from: &Provenance, pieces: &'w mut Pieces<'f>) -> Self {
        let outer = Provenance { in_whole_file: false, ..from.clone() };
        let vocabulary = pieces.vocabulary;
        Splitter {
            text,
            lines: Lines::new(
                text.text(),
                vocabulary,
                if from.is_found { Known::Found } else { Known::Nothing },
            ),
            vocabulary,
            shell: Shell::new(vocabulary, pieces.expansion_budget.clone()),
            pieces,
            from: outer.clone(),
            outer,
            may_be_whole: from.in_whole_file,
            has_output: false,
            is_code: false,
            in_fence: false,
            is_printing: false,
            follows_blank: false,
            follows_piece: false,
            script: Script::No,
            prompt_outside_pod: None,
            session_host: None,
            comments: None,
            unclassified: None,
        }
    }

    fn run(mut self) {
        while let Some(line) = self.lines.next() {
            if self.pieces.is_full() {
                break;
            }
            self.follows_piece = self.step(line);
            self.follows_blank = matches!(line.kind, LineKind::Blank);
        }
        self.end_unclassified();
    }

    /// Reads what starts at `line`, and passes the further lines of that. Tells whether it was a
    /// document or a form.
    fn step(&mut self, line: Line<'w>) -> bool {
        self.follow_script(line);
        match line.kind {
            LineKind::Blank => {}
            LineKind::Fence => self.fence(line),
            LineKind::Prompt(typed) => self.command(line, typed),
            _ if self.script != Script::No => self.command(line, line.content),
            LineKind::Quotation => self.quotation(line),
            LineKind::Heading(heading) => self.heading(heading),
            _ if self.is_labelled(line) => self.labelled_lines(line),
            LineKind::Command(typed) | LineKind::Comment(Some(typed)) => self.command(line, typed),
            _ => return self.content(line),
        }
        false
    }

    /// The step for a line that is neither a command nor a part of the page or terminal.
    fn content(&mut self, line: Line<'w>) -> bool {
        if self.code_span(line) {
            return false;
        }
        if let Some(recogniser) = self.form_at(line) {
            self.form(line, recogniser);
            return true;
        }
        if matches!(line.kind, LineKind::Comment(_) | LineKind::Elision) {
            self.comments.get_or_insert(self.offset(line.rest));
        } else if line.content.starts_with(';') {
            self.comments = None;
        } else if let Some(length) = self.document_at(line) {
            let (text, from) = self.take(line, length);
            if self.is_cut_off() && !json::is_closed(text.text()) {
                cut_off::read(&text, line.rest.len() > length, &from, self.pieces);
            } else {
                documents::read(&text, &from, self.pieces);
            }
            return true;
        } else {
            self.unclassified_line(line);
        }
        false
    }

    /// Passes the YAML or JSON that starts at `line`, if any does, and gives its length.
    fn document_at(&mut self, line: Line<'w>) -> Option<usize> {
        if json::starts_at(line) {
            return Some(json::extent(line, &mut self.lines));
        }
        if !yaml::starts_at(line) {
            return None;
        }
        let is_one_file = self.from.path.is_some() && self.is_printing;
        let setting = if is_one_file { yaml::Setting::ShownFile } else { yaml::Setting::Paste };
        Some(yaml::extent(line, &mut self.lines, setting))
    }

    fn follow_script(&mut self, line: Line) {
        let is_other_text = match line.kind {
            LineKind::Fence | LineKind::Prompt(_) | LineKind::Heading(_) => true,
            LineKind::Form(_) | LineKind::Entry { .. } => self.follows_blank && line.indent == 0,
            _ => false,
        };
        match self.script {
            Script::No if line.content.starts_with("#!/") => self.script = Script::Pasted,
            Script::Pasted if is_other_text => self.script = Script::No,
            _ => {}
        }
    }

    fn fence(&mut self, line: Line) {
        self.end_output();
        self.end_unclassified();
        self.interrupt();
        self.is_printing = false;
        // Only an opening fence names a language.
        let names_language = line.content.ends_with(char::is_alphanumeric);
        self.in_fence = !line.content.contains("details>") && (names_language || !self.in_fence);
    }

    /// Whether the text ends here, in a fence that is still open.
    fn is_cut_off(&self) -> bool {
        self.in_fence && self.lines.rest().trim_start().is_empty()
    }

    /// What stands here parts the comments above from the next form, which is then no whole file.
    fn interrupt(&mut self) {
        self.comments = None;
        self.may_be_whole = false;
    }

    fn offset(&self, part: &str) -> usize {
        self.text.range_of(part).start
    }

    /// Goes on with the first line that starts at or after `offset`.
    fn skip_to(&mut self, offset: usize) {
        self.lines.skip_until(self.text.text().len() - offset);
    }

    /// Cuts out a form with the comments above it, and without its indentation.
    fn take(&mut self, first: Line, length: usize) -> (Excerpt, Provenance) {
        self.end_unclassified();
        let start = self.offset(first.rest);
        let range = self.comments.take().unwrap_or(start)..start + length;
        let text = without_margin(self.text, range, &|line| indent(line).min(first.indent));
        let in_whole_file = std::mem::take(&mut self.may_be_whole)
            && first.indent == 0
            && self.has_only_comments_left()
            && !lines_of(text.text()).any(is_elision);
        self.has_output = true;
        (text, Provenance { in_whole_file, ..self.from.clone() })
    }

    fn has_only_comments_left(&self) -> bool {
        let is_comment = |line: Line| matches!(line.kind, LineKind::Blank | LineKind::Comment(None));
        self.lines.clone().all(is_comment)
    }

    /// Text after a command's output is no longer that command's.
    fn end_output(&mut self) {
        if self.has_output {
            self.end_unclassified();
            self.from = self.outer.clone();
            self.has_output = false;
        }
    }
}
