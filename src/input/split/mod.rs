//! Splits a file into pieces. One walk goes down the lines, and at each asks the recognisers what
//! starts there and how far it goes. Text inside other text is cut out and walked in the same way.

mod clean;
mod forms;
mod inline;
mod origin;
mod structured;

use std::ops::Range;
use std::rc::Rc;

use forms::Recogniser;

use super::lines::*;
use super::reading::Pieces;
use super::shell::{Shell, prompt};
use super::{CommandLine, Content, Excerpt, Form, Provenance, Source, characters, documents};

pub fn file(source: &Source, from: &Provenance, pieces: &mut Pieces) {
    let whole = Provenance { in_whole_file: true, ..from.clone() };
    let is_paste = |line: &str| {
        is_fence(line) || prompt::after_prompt(line).is_some() || line.starts_with("apiVersion:")
    };
    if source.name.ends_with("resolv.conf") && !source.text.text().lines().any(is_paste) {
        return pieces.push_text(&whole, Form::ResolvConf, source.text.clone());
    }
    let text = clean::clean(&source.text);
    if structured::is_installer_file(text.text()) {
        return documents::read(&text, &whole, pieces);
    }
    let is_script = source.name.ends_with(".sh")
        && !text.text().lines().any(|line| is_paste(line) && !line.starts_with('a'));
    Walk::new(&text, &whole, is_script, pieces).run();
}

pub fn paste(text: &Excerpt, from: &Provenance, pieces: &mut Pieces) {
    Walk::new(text, from, false, pieces).run();
}

struct Walk<'w, 'f> {
    text: &'w Excerpt,
    pieces: &'w mut Pieces<'f>,
    /// The origin of the text as a whole, and of the lines that are being read.
    outer: Provenance,
    from: Provenance,
    /// Only a form that is all of the text can be a whole file.
    may_be_whole: bool,
    /// Whether the last command's output has begun.
    has_output: bool,
    /// Every line is a command, and `#` starts a comment.
    is_script: bool,
    shell: Shell,
    /// The prompt at which a shell in a pod was opened, until it is seen again.
    prompt_outside_pod: Option<&'w str>,
    /// Where the comments above the current line start.
    comments: Option<usize>,
    /// Lines that nothing recognised, to become one piece.
    loose: Option<(Range<usize>, Form)>,
}

impl<'w, 'f> Walk<'w, 'f> {
    fn new(text: &'w Excerpt, from: &Provenance, is_script: bool, pieces: &'w mut Pieces<'f>) -> Self {
        let outer = Provenance { in_whole_file: false, ..from.clone() };
        Walk {
            text,
            pieces,
            from: outer.clone(),
            outer,
            may_be_whole: from.in_whole_file,
            has_output: false,
            is_script,
            shell: Shell::default(),
            prompt_outside_pod: None,
            comments: None,
            loose: None,
        }
    }

    fn run(mut self) {
        let mut rest = self.text.text();
        while !rest.is_empty() && !self.pieces.is_full() {
            let length = self.step(rest);
            let has_ended_line = length > 0 && rest[..length].ends_with('\n');
            rest = if has_ended_line { &rest[length..] } else { after_line(&rest[length..]) };
        }
        self.end_loose();
    }

    /// Reads what starts at the first line of `rest`, and gives its length. The rest of its last line is dropped.
    fn step(&mut self, rest: &'w str) -> usize {
        let line = first_line(rest);
        let content = line.trim();
        if content.is_empty() {
            return 0;
        }
        self.is_script |= content.starts_with("#!/");
        if is_fence(line) {
            self.is_script = false;
            self.end_output();
            (self.comments, self.may_be_whole) = (None, false);
            return 0;
        }
        if self.is_script && prompt::after_prompt(line).is_none() {
            return self.command(rest, content);
        }
        if let Some(length) = self.wrapped(rest) {
            return length;
        }
        let recogniser = forms::recognise(rest);
        if let Some(typed) =
            prompt::after_prompt(line).or(prompt::command_in(line).filter(|_| recogniser.is_none()))
        {
            return self.command(rest, typed);
        }
        if let Some(recogniser) = recogniser.or_else(|| self.expected_form(content)) {
            return self.form(rest, recogniser);
        }
        if is_filler(line) || content.starts_with(';') {
            self.comments.get_or_insert(self.offset(rest));
            return 0;
        }
        match structured::extent(rest).filter(|_| !forms::is_log_line(line)) {
            Some(length) => {
                let (text, from) = self.take(rest, length);
                documents::read(&text, &from, self.pieces);
                length
            }
            None => self.loose_line(rest),
        }
    }

    fn offset(&self, part: &str) -> usize {
        self.text.range_of(part).start
    }

    /// Reads lines behind a margin that is no part of them: a quotation's, or grep's labels.
    fn wrapped(&mut self, rest: &'w str) -> Option<usize> {
        let line = first_line(rest);
        let is_output =
            |line: &str| !is_fence(line) && prompt::command_in(line).is_none() && !line.trim().is_empty();
        let (margin, belongs): (fn(&str) -> usize, &dyn Fn(&str) -> bool) = if quote_length(line) > 0 {
            (quote_length, &|line| quote_length(line) > 0)
        } else if self.from.command.is_some()
            && !self.has_output
            && origin::label_length(line) > 0
            && is_output(line)
            && origin::labels_lines(&self.from)
        {
            (origin::label_length, &is_output)
        } else {
            let code = line.trim().strip_prefix('`')?.strip_suffix('`').filter(|code| !code.contains('`'))?;
            prompt::command_in(code).is_none().then_some(())?;
            return Some(self.read_inner(&self.text.slice(self.text.range_of(code)), 0));
        };
        let length = tails(rest)
            .find(|tail| !belongs(first_line(tail)))
            .map_or(rest.len(), |tail| rest.len() - tail.len());
        Some(
            self.read_inner(&without_margin(self.text, self.text.range_of(&rest[..length]), &margin), length),
        )
    }

    fn read_inner(&mut self, inner: &Excerpt, length: usize) -> usize {
        self.end_loose();
        self.pieces.unwrap(inner, &self.from, paste);
        (self.comments, self.may_be_whole, self.has_output) = (None, false, true);
        length
    }

    /// The form that the command above promises, for a first line that would not show it.
    fn expected_form(&self, line: &str) -> Option<&'static Recogniser> {
        if self.has_output {
            None
        } else if origin::shows_resolv_conf(&self.from) {
            line.starts_with(['#', ';']).then_some(&forms::RESOLV_CONF)
        } else {
            let starts_with_address =
                line.split_whitespace().next().is_some_and(|word| word.parse::<std::net::IpAddr>().is_ok());
            (starts_with_address && origin::shows_lookup(&self.from)).then_some(&forms::LOOKUP)
        }
    }

    fn form(&mut self, rest: &str, recogniser: &Recogniser) -> usize {
        let length = recogniser.extent(rest);
        if !matches!(recogniser.form, Form::ResolvConf | Form::Corefile) {
            self.comments = None;
        }
        let (text, mut from) = self.take(rest, length);
        let mut marked = Rewriter::new(&text);
        // A comment with dots in it stands for other comments.
        for line in text.text().lines().filter(|line| is_elision(line) && !line.starts_with("# ")) {
            from.is_cut = true;
            marked.put(line.trim(), ELISION);
        }
        self.pieces.push_text(&from, recogniser.form, marked.finish());
        length
    }

    /// Cuts out a form with the comments above it, and without its indentation.
    fn take(&mut self, rest: &str, length: usize) -> (Excerpt, Provenance) {
        self.end_loose();
        let range = self.comments.take().unwrap_or(self.offset(rest))..self.offset(rest) + length;
        let margin = indent(rest);
        let is_comment =
            |line: &str| is_filler(line) && !is_elision(line) && prompt::command_in(line).is_none();
        let in_whole_file =
            std::mem::take(&mut self.may_be_whole) && margin == 0 && rest[length..].lines().all(is_comment);
        let text = without_margin(self.text, range, &|line| indent(line).min(margin));
        let in_whole_file = in_whole_file && !text.text().lines().any(is_elision);
        self.has_output = true;
        (text, Provenance { in_whole_file, ..self.from.clone() })
    }

    /// Reads the statement that starts at `typed`, a part of the first line of `rest`.
    fn command(&mut self, rest: &'w str, typed: &str) -> usize {
        let prompt = rest[..self.offset(typed) - self.offset(rest)].trim();
        if self.prompt_outside_pod == Some(prompt) || typed.trim() == "exit" {
            self.prompt_outside_pod = None;
        }
        let end = self.statement(self.text, &self.text.text()[self.offset(typed)..]);
        let Some(command) = self.from.command.clone() else { return end - self.offset(rest) };
        if origin::enters_pod(&command) && origin::opens_shell(&command) {
            self.prompt_outside_pod = Some(prompt);
        }
        // The same prompt on the next line shows that the file is empty.
        let next = after_line(&self.text.text()[end..]).trim_start_matches(' ');
        let is_empty_file = prompt.len() > 1 && next.starts_with(prompt) && command.program() == "cat";
        if is_empty_file && origin::shows_resolv_conf(&self.from) && !self.from.is_cut {
            self.pieces.push_text(&self.from, Form::ResolvConf, self.text.slice(end..end));
        }
        end - self.offset(rest)
    }

    /// Gives the offset in `text` at which the statement ends.
    fn statement(&mut self, text: &Excerpt, rest: &str) -> usize {
        self.end_loose();
        (self.comments, self.may_be_whole, self.has_output) = (None, false, false);
        let mut statement = self.shell.statement(text, rest);
        characters::check_command(text, text.range_of(rest).start..statement.line_end, self.pieces.findings);
        let commands: Vec<Rc<CommandLine>> = statement.commands.drain(..).map(Rc::new).collect();
        for command in &commands {
            self.pieces.push(&self.outer, command.span(), Content::Command(command.clone()));
        }
        let pipeline = &commands[statement.last_pipeline..];
        self.from = self.outer.clone();
        if let Some(body) = &statement.here_document {
            self.pieces.unwrap(body, &origin::of_here_document(&statement, pipeline, &self.outer), paste);
        } else if statement.target.is_none() {
            self.from = origin::of_output(pipeline, &self.outer, self.prompt_outside_pod.is_some());
        }
        statement.end
    }

    fn loose_line(&mut self, rest: &'w str) -> usize {
        let line = first_line(rest);
        let is_prose = is_sentence(line) || line.trim_end().ends_with(':') || line.contains('`');
        let form = match () {
            () if forms::is_log_line(line) => Form::LogLine,
            () if is_prose => Form::Prose,
            () => Form::Unknown,
        };
        if let Some(process) = inline::process_in(line).filter(|_| form == Form::Unknown) {
            return self.statement(self.text, &self.text.text()[self.offset(process)..]) - self.offset(rest);
        }
        if form == Form::Prose {
            self.end_output();
        }
        (self.comments, self.may_be_whole) = (None, false);
        let line_range = self.text.range_of(line);
        let (range, known) = self.loose.get_or_insert((line_range.clone(), form));
        range.end = line_range.end;
        if *known == Form::Unknown || form == Form::LogLine {
            *known = form;
        }
        if form != Form::LogLine {
            for command in inline::commands_in(self.text, line) {
                self.statement(&command, command.text());
            }
        }
        0
    }

    /// Text after a command's output is no longer that command's.
    fn end_output(&mut self) {
        if self.has_output {
            self.end_loose();
            self.from = self.outer.clone();
            self.has_output = false;
        }
    }

    fn end_loose(&mut self) {
        if let Some((range, form)) = self.loose.take() {
            self.pieces.push_text(&self.from, form, self.text.slice(range));
        }
    }
}

/// The length of the `> ` in front of a quoted line.
fn quote_length(line: &str) -> usize {
    let Some(quoted) = line.trim_start_matches(' ').strip_prefix('>') else { return 0 };
    line.len() - quoted.strip_prefix(' ').unwrap_or(quoted).len()
}
