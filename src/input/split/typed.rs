//! The steps of the walk that read what was typed, and note whose output follows.

use std::rc::Rc;

use super::{Walk, host, origin, paste};
use crate::base::among;
use crate::input::lines::{after_line, first_line};
use crate::input::{CommandLine, Content, Excerpt, Form, Provenance, characters, limits};

impl<'w> Walk<'w, '_> {
    /// Reads the statement that starts at `typed`, a part of the first line of `rest`.
    pub(super) fn command(&mut self, rest: &'w str, typed: &str) -> usize {
        let prompt = rest[..self.offset(typed) - self.offset(rest)].trim();
        if self.prompt_outside_pod == Some(prompt) || typed.trim() == "exit" {
            self.prompt_outside_pod = None;
        }
        if among("exit logout", typed.trim()) {
            self.session_host = None;
        }
        let typed_at = host::of_prompt(prompt).map(str::to_owned).or(self.session_host.clone());
        let end = self.statement(self.text, &self.text.text()[self.offset(typed)..], typed_at);
        let Some(command) = self.from.command.clone() else { return end - self.offset(rest) };
        if origin::enters_pod(&command) && origin::opens_shell(&command) {
            self.prompt_outside_pod = Some(prompt);
        }
        if host::logs_in(&command) {
            self.session_host.clone_from(&self.from.host);
        }
        // The same prompt on the next line shows that the file is empty. A list of commands has `$` too.
        let next = after_line(&self.text.text()[end..]).trim_start();
        let is_at_prompt = (prompt.len() > 1 && next.starts_with(prompt))
            || (prompt == "$" && first_line(next).trim() == prompt);
        let is_empty_file = is_at_prompt && command.program() == "cat";
        if is_empty_file && origin::shows_resolv_conf(&self.from) && !self.from.is_cut {
            self.pieces.push_text(&self.from, Form::ResolvConf, self.text.slice(end..end));
        }
        end - self.offset(rest)
    }

    /// Gives the offset in `text` at which the statement ends.
    pub(super) fn statement(&mut self, text: &Excerpt, rest: &str, typed_at: Option<String>) -> usize {
        self.end_loose();
        let here = Provenance { host: typed_at.or(self.outer.host.clone()), ..self.outer.clone() };
        (self.comments, self.may_be_whole, self.has_output) = (None, false, false);
        let mut statement = self.shell.statement(text, rest);
        characters::check_command(text, text.range_of(rest).start..statement.line_end, self.pieces.findings);
        if statement.is_too_long {
            let span = text.span(text.range_of(&rest[..0]));
            limits::report(
                self.pieces.findings,
                span,
                "This command has more than 10,000 words, so it was not read.",
            );
        }
        let commands: Vec<Rc<CommandLine>> = statement.commands.drain(..).map(Rc::new).collect();
        for command in &commands {
            self.pieces.push(&here, command.span(), Content::Command(command.clone()));
        }
        let pipeline = &commands[statement.last_pipeline..];
        self.from = self.outer.clone();
        if let Some(body) = &statement.here_document {
            self.pieces.unwrap(
                body,
                &origin::of_here_document(statement.target.as_deref(), pipeline, &here),
                paste,
            );
        } else if statement.target.is_none() {
            self.from = origin::of_output(pipeline, &here, self.prompt_outside_pod.is_some());
        }
        statement.end
    }
}
