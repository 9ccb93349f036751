//! The flags of a command that no reader has split into words, and what it is given through `echo`.

use super::Scan;
use crate::input::lines::{after_line, first_line};
use crate::input::secrets::lines::content;
use crate::input::secrets::names::{Name, classify_path};
use crate::input::secrets::values::password_of;

impl<'t> Scan<'_, 't> {
    pub(super) fn flag(&mut self, flag: &'t str, after: &'t str) {
        let with_rest = &self.line[self.line.len() - after.len() - flag.len()..];
        if let Some(password) = self.program.joined_password(with_rest) {
            return self.add(password, "password");
        }
        if !self.program.may_take_secret(flag) {
            return;
        }
        let Some(text) = after.strip_prefix('=').or_else(|| self.next_argument(after)) else { return };
        let value = match (self.word(text), text.split_once('=')) {
            // The quotes of `--from-literal=key="a b"` open in the middle of the word.
            (bare, Some((key, literal))) if flag == "--from-literal" && key.len() < bare.len() => {
                let end = self.found.range_of(self.word(literal)).end;
                &self.found.text[self.found.range_of(bare).start..end.max(self.found.range_of(bare).end)]
            }
            (bare, _) => bare,
        };
        match self.program.secret_of(flag, value) {
            Some((secret, what)) => self.add(secret, what),
            None => self.pass_over(value),
        }
    }

    /// The text from the word after a flag on, which may be on a continued line or be a list's next item.
    fn next_argument(&self, after: &'t str) -> Option<&'t str> {
        let unquoted = after.strip_prefix("\\\"").or(after.strip_prefix(['"', '\''])).unwrap_or(after);
        let spaced = unquoted.strip_prefix(',').unwrap_or(unquoted);
        let mut text = spaced.trim_ascii_start();
        if text.trim_ascii_end() == "\\" || text.is_empty() {
            let below = content(first_line(after_line(self.found.after(self.line))));
            // `kubectl describe` prints one word to a line.
            let is_word_list = content(self.line).starts_with("--")
                && ![content(self.line), below].iter().any(|line| line.contains(' ') || line.ends_with(':'));
            let goes_on = !text.is_empty() || spaced.len() < unquoted.len() || is_word_list;
            text = if goes_on { below } else { below.strip_prefix("- ")? };
        } else if text.len() == unquoted.len() {
            return None;
        }
        if text.trim_start_matches(['"', '\'', '\\']).starts_with(['-', '|', '>', '<', '#']) {
            None
        } else {
            Some(text)
        }
    }

    /// `echo` into a program that reads a password, or into a file that is named like a secret.
    pub(super) fn piped_password(&mut self, after: &'t str) {
        let text = after.trim_ascii_start();
        let value = self.word(text.strip_prefix("-n ").unwrap_or(text));
        let rest = self.rest_after(value);
        let reader = &rest[..rest.floor_char_boundary(200)];
        if reader.contains("chpasswd") {
            self.literal(Name::Secret("password"), value, password_of(value).unwrap_or(&value[..0]));
        } else if ["password-stdin", "passwd --stdin", "sudo -S"].iter().any(|sign| reader.contains(sign)) {
            self.literal(Name::Secret("password"), value, value);
        } else if let Some((_, target)) = reader.split_once('>').or(reader.split_once(" tee "))
            && let kind @ Name::Secret(_) = classify_path(self.word(target.trim_start_matches(['>', ' '])))
            && !value.contains([' ', '='])
        {
            self.literal(kind, value, value);
        }
    }
}
