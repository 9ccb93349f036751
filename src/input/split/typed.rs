//! The steps of the walk that read what was typed, and note whose output follows.

use std::rc::Rc;

use super::{Splitter, code, origin};
use crate::base::among;
use crate::input::host::{self, Heading};
use crate::input::line::Line;
use crate::input::lines::{after_line, first_line};
use crate::input::{CommandLine, Content, Excerpt, Form, Provenance, characters, limits};

impl<'w> Splitter<'w, '_> {
    /// Reads the statement that starts at `typed`, a part of `line`.
    pub(super) fn command(&mut self, line: Line<'w>, typed: &str) {
        let prompt = line.text[..self.offset(typed) - self.offset(line.text)].trim();
        let logs_out = among("exit logout", typed.trim());
        if self.prompt_outside_pod == Some(prompt) || logs_out {
            self.prompt_outside_pod = None;
        }
        if logs_out {
            self.session_host = None;
        }
        // What stands before a unit's command is its key.
        let is_at_prompt = !prompt.is_empty() && !prompt.contains('=');
        let typed_at = if self.is_printing && !is_at_prompt {
            self.from.host.clone()
        } else {
            host::of_prompt(prompt).map(str::to_owned).or(self.session_host.clone())
        };
        let end = self.statement(self.text, &self.text.text()[self.offset(typed)..], typed_at);
        self.skip_to(end);
        if is_at_prompt {
            self.is_printing = !typed.is_empty();
        }
        let Some(command) = self.from.command.clone() else { return };
        if origin::enters_pod(&command) && origin::opens_shell(&command) {
            self.prompt_outside_pod = Some(prompt);
        }
        if host::logs_in(&command) {
            self.session_host.clone_from(&self.from.host);
        }
        let shows_whole_file =
            command.program() == "cat" && self.from.shows_resolv_conf() && !self.from.is_cut;
        if shows_whole_file && is_back_at(prompt, after_line(&self.text.text()[end..])) {
            self.pieces.push_text(&self.from, Form::ResolvConf, self.text.slice(end..end));
        }
    }

    /// Reads a command that `ps` or `systemctl status` shows. What stands before it is no prompt.
    pub(super) fn process(&mut self, line: Line<'w>, command: &str) {
        let rest = &line.rest[self.offset(command) - self.offset(line.rest)..];
        let host = self.from.host.clone();
        let end = self.statement(self.text, rest, host);
        self.skip_to(end);
    }

    pub(super) fn heading(&mut self, heading: Heading) {
        self.end_unclassified();
        self.interrupt();
        self.has_output = false;
        self.is_printing = true;
        if let Some(path) = heading.path {
            self.from.path = Some(origin::shortened(path));
        }
        if let Some(host) = heading.host {
            self.from.host = Some(host.to_owned());
        }
    }

    /// Gives the offset in `text` at which the statement ends.
    pub(super) fn statement(&mut self, text: &Excerpt, rest: &str, typed_at: Option<String>) -> usize {
        self.end_unclassified();
        self.interrupt();
        self.has_output = false;
        let here = Provenance { host: typed_at.or(self.outer.host.clone()), ..self.outer.clone() };
        let mut statement = self.shell.statement(text, rest);
        let start = text.range_of(rest).start;
        characters::check_command(text, start..statement.line_end, self.pieces.findings);
        if let Some(message) = statement.over_limit {
            limits::report(self.pieces.findings, text.span(start..start), message);
        }
        let commands: Vec<Rc<CommandLine>> = statement.commands.drain(..).map(Rc::new).collect();
        for command in &commands {
            self.pieces.push(&here, command.span(), Content::Command(command.clone()));
        }
        let pipeline = &commands[statement.last_pipeline..];
        self.from = self.outer.clone();
        if let Some(body) = &statement.here_document {
            let mut from = origin::of_here_document(statement.target.as_deref(), pipeline, &here);
            let tee_appends =
                |command: &Rc<CommandLine>| command.program() == "tee" && command.flag("-a").is_some();
            from.is_cut |= statement.appends || pipeline.iter().any(tee_appends);
            self.pieces.unwrap(body, &from, code);
        } else if statement.target.is_none() {
            self.from = origin::of_output(pipeline, &here, self.prompt_outside_pod.is_some());
        }
        statement.end
    }
}

/// The same prompt on the next line shows that nothing was printed. A list of commands has `$` too.
fn is_back_at(prompt: &str, below: &str) -> bool {
    let next = below.trim_start();
    (prompt.len() > 1 && next.starts_with(prompt)) || (prompt == "$" && first_line(next).trim() == prompt)
}
