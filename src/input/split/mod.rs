//! Splits a file into pieces. One walk goes down the lines, and at each asks the recognisers what
//! starts there and how far it goes. Text inside other text is cut out and walked in the same way.

mod clean;
mod forms;
mod host;
mod inline;
mod loose;
mod margins;
mod origin;
mod structured;
mod typed;

use forms::Recogniser;
use loose::Loose;

use super::lines::{
    ELISION, Rewriter, after_line, first_line, indent, is_elision, is_fence, is_filler, without_margin,
};
use super::reading::Pieces;
use super::shell::{Shell, prompt};
use super::{Excerpt, Form, Provenance, Source, documents};
use crate::base::among;

pub fn file(source: &Source, from: &Provenance, pieces: &mut Pieces) {
    let whole = Provenance { in_whole_file: true, ..from.clone() };
    let saved = source.text.text();
    if source.name.ends_with("resolv.conf") && !is_paste(saved) && !saved.contains("apiVersion:") {
        return pieces.push_text(&whole, Form::ResolvConf, source.text.clone());
    }
    let text = clean::clean(&source.text);
    if structured::is_installer_file(text.text()) {
        return documents::read(&text, &whole, pieces);
    }
    let is_script = source.name.ends_with(".sh") && !is_paste(text.text());
    Walk::new(&text, &whole, is_script, pieces).run();
}

/// A file's name says how to read it, unless it was wrapped in something.
fn is_paste(text: &str) -> bool {
    margins::is_quoted(text)
        || text.lines().any(|line| is_fence(line) || prompt::after_prompt(line).is_some())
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
    in_unit: bool,
    shell: Shell,
    /// The prompt at which a shell in a pod was opened, until it is seen again.
    prompt_outside_pod: Option<&'w str>,
    /// The machine that was logged in to, for prompts that name none.
    session_host: Option<String>,
    /// Where the comments above the current line start.
    comments: Option<usize>,
    /// Lines that nothing recognised, to become one piece.
    loose: Option<Loose>,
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
            in_unit: false,
            shell: Shell::default(),
            prompt_outside_pod: None,
            session_host: None,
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

    /// Reads what starts at the first line of `rest` and gives its length. The walk goes on at the next line.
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
        if let Some(length) = self.marked_lines(rest) {
            return length;
        }
        if let Some(heading) = host::heading(content) {
            self.end_loose();
            (self.comments, self.may_be_whole, self.has_output) = (None, false, false);
            self.from.host = heading.host.map(str::to_owned).or(self.from.host.take());
            self.from.path = heading.path.and_then(origin::kept).or(self.from.path.take());
            return 0;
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
        if self.is_unit_setting(content) {
            return 0;
        }
        if content.starts_with(';') {
            self.comments = None;
            return 0;
        }
        if is_filler(line) {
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

    /// Passes over the lines of a systemd unit that hold no command.
    fn is_unit_setting(&mut self, line: &str) -> bool {
        let is_setting = line
            .split_once('=')
            .is_some_and(|(key, _)| key.starts_with(char::is_uppercase) && !key.contains(' '));
        let is_heading = ["[Unit]", "[Service]", "[Install]"].contains(&line);
        self.in_unit = is_heading || (self.in_unit && (is_setting || is_filler(line)));
        is_heading || (self.in_unit && is_setting)
    }

    fn offset(&self, part: &str) -> usize {
        self.text.range_of(part).start
    }

    /// The form that the command above promises, for a first line that would not show it.
    fn expected_form(&self, line: &str) -> Option<&'static Recogniser> {
        if self.has_output {
            None
        } else if origin::shows_resolv_conf(&self.from) {
            let is_misspelt =
                line.split_whitespace().count() == 2 && !line.contains(": ") && !line.ends_with(':');
            (line.starts_with(['#', ';']) || is_misspelt).then_some(&forms::RESOLV_CONF)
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
        for line in text.text().lines() {
            // A comment with dots in it stands for other comments.
            if is_elision(line) && !line.starts_with("# ") {
                from.is_cut = true;
                marked.put(line.trim(), ELISION);
            } else if line.contains(".svc.") && line.contains(" ndots:") {
                // Markdown shows a pod's resolv.conf with no fence around it as one line.
                let keywords =
                    line.split(' ').skip(1).filter(|word| among("nameserver search options", word));
                keywords.for_each(|keyword| marked.put(&keyword[..0], "\n"));
            }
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

    /// Text after a command's output is no longer that command's.
    fn end_output(&mut self) {
        if self.has_output {
            self.end_loose();
            self.from = self.outer.clone();
            self.has_output = false;
        }
    }
}
