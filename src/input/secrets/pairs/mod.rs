//! Names with their values in text of any format: `name: value`, `name=value`, `--name value`,
//! `name value` and `<name>value</name>`.

mod commands;
mod labels;

use std::cell::Cell;
use std::collections::BTreeSet;

use super::Found;
use super::arguments::Program;
use super::lines::{block, is_encoded, opens_block, quoted, rest_of_line, word, wrapped};
use super::names::{Name, classify};
use super::values::{is_unlike_words, secret_under};
use crate::base::set_of;
use crate::input::lines::{after_line, first_line, lines_of, starts_with_any};
use crate::input::scan::key_and_value;

/// What the text is.
#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    File,
    /// One line of a document's string, where `name:value` may as well be an image and its tag.
    Value,
}

/// How a value starts that is a collection, or an expression of Terraform.
const NO_LITERALS: &[&str] = &["{", "[", "<", "(", "var.", "local.", "data.", "module.", "each.", "random_"];

/// How often a line may be read over in the search for the ends of its values.
const MOST_READINGS: usize = 32;

pub fn find(found: &mut Found, within: Within) {
    let text = found.text;
    let mut scan = Scan {
        found,
        within,
        line: "",
        number: 0,
        read_to: 0,
        bytes_read: Cell::new(0),
        program: Program::Other,
        label: None,
        unlabelled: None,
        anchors: None,
    };
    for line in lines_of(text) {
        if !scan.line.ends_with(['\\', ',']) && !line.trim_ascii_start().starts_with('-') {
            scan.program = Program::Other;
        }
        scan.line = line;
        scan.number += 1;
        scan.bytes_read.set(0);
        scan.read_line();
    }
}

struct Scan<'s, 't> {
    found: &'s mut Found<'t>,
    within: Within,
    line: &'t str,
    number: usize,
    /// The text up to this offset is a value that has been dealt with.
    read_to: usize,
    bytes_read: Cell<usize>,
    program: Program,
    /// The last `name: DB_PASSWORD` or `variable "db_password"`, and the last `value`, with their lines.
    label: Option<(Name, usize)>,
    unlabelled: Option<(&'t str, usize)>,
    anchors: Option<BTreeSet<&'t str>>,
}

impl<'t> Scan<'_, 't> {
    fn read_line(&mut self) {
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
        let (line, mut at, mut starts_line) = (self.line, 0, true);
        let offset = self.found.range_of(line).start;
        loop {
            at = at.max(self.read_to.saturating_sub(offset));
            let Some(rest) = line.get(at..) else { return };
            if self.bytes_read.get() > MOST_READINGS * (line.len() + 100) {
                return self.found.add(rest, "text that is too dense to search");
            }
            let Some(start) = rest.bytes().position(is_name_byte) else { return };
            let end = start + rest[start..].bytes().take_while(|&byte| is_name_byte(byte)).count();
            at += end;
            let name = &rest[start..end];
            if name.bytes().any(|byte| byte.is_ascii_alphabetic()) {
                self.read_name(name, &rest[end..], std::mem::take(&mut starts_line));
            }
        }
    }

    fn read_name(&mut self, name: &'t str, after: &'t str, starts_line: bool) {
        if name.starts_with('-') && !after.starts_with(':') {
            return self.flag(name, after);
        }
        if !after.starts_with([':', '=']) {
            self.program.notice(name);
        }
        match name {
            "name" | "Name" | "variable" | "output" => self.read_label(after),
            "value" | "Value" | "default" => self.read_labelled(after),
            "Bearer" | "bearer" | "Basic" => self.credentials(after, name != "Basic"),
            "echo" | "printf" => self.piped_password(after),
            // `kubectl describe` parts the words of a name with spaces.
            "Key" if after.starts_with(':') && !starts_line => {
                let first =
                    self.found.before(name).trim_end_matches(' ').trim_end_matches(char::is_alphabetic);
                let kind = classify(&self.found.text[first.len()..self.found.range_of(name).end]);
                self.pair(name, kind, after, false);
            }
            _ => {
                if let kind @ (Name::Secret(_) | Name::Doubtful) = classify(name) {
                    self.pair(name, kind, after, starts_line);
                }
            }
        }
    }

    fn pair(&mut self, name: &'t str, kind: Name, after: &'t str, starts_line: bool) {
        let closed = after.trim_start_matches(['\\', '"', '\'', '*', '`', ']']);
        let spaced = closed.trim_ascii_start();
        if let Some(text) = [":=", "=>", "== ", "="].iter().find_map(|sign| spaced.strip_prefix(sign)) {
            let is_setting = spaced.len() < closed.len();
            let text = if is_setting { text.trim_ascii_start() } else { text };
            let value = if is_setting && starts_line { rest_of_line(text) } else { self.word(text) };
            self.literal(kind, text, value);
            // A plan of Terraform shows the old value and the new.
            if let Some(new) = self.rest_after(value).strip_prefix("\" -> ") {
                self.literal(kind, new, self.word(new));
            }
        } else if let Some(text) = spaced.strip_prefix(':') {
            self.after_colon(name, kind, text.strip_prefix("** ").unwrap_or(text), starts_line);
        } else if let Some(text) = after.strip_prefix('>')
            && self.found.before(name).ends_with('<')
        {
            self.literal(kind, text, text.split('<').next().unwrap_or(text));
        } else if spaced.len() < closed.len() {
            self.after_space(name, kind, spaced, starts_line);
        }
    }

    fn after_colon(&mut self, name: &'t str, kind: Name, after: &'t str, starts_line: bool) {
        let text = after.trim_ascii_start();
        if name.ends_with("uthorization") {
            let header = quoted(text).unwrap_or(text);
            if let Some(credentials) = header[self.word(header).len()..].strip_prefix(' ') {
                return self.credentials(credentials, true);
            }
        }
        let is_spaced = text.len() < after.len() || text.is_empty();
        if starts_line && (is_spaced || self.within == Within::File) {
            return self.entry(name, kind, text);
        }
        // In the middle of a line, a colon is as likely to go on with a sentence.
        let value = self.word(text);
        let rest = self.rest_after(value).trim_ascii_start();
        let is_last = rest.is_empty() || rest.starts_with([',', '}', '"', '\'', '\\', '#', '`']);
        let is_plainly_a_value = quoted(text).is_some() || (is_spaced && is_last);
        self.literal(if is_plainly_a_value { kind } else { Name::Doubtful }, text, value);
    }

    /// A line of YAML, whose value may stand on the lines below.
    fn entry(&mut self, name: &'t str, kind: Name, mut text: &'t str) {
        if text.starts_with(['&', '!'])
            && let Some((_, value)) = text.split_once(' ')
        {
            text = value.trim_ascii_start();
        }
        let value = rest_of_line(text);
        let is_bare = quoted(text).is_none();
        if is_bare && value.strip_prefix('*').is_some_and(|alias| self.is_anchor(alias)) {
            return;
        }
        let margin = self.line[..self.found.range_of(name).start - self.found.range_of(self.line).start]
            .trim_end_matches(['"', '\'']);
        let below = after_line(self.found.after(self.line));
        let next = block(margin, first_line(below)).pop().map(str::trim);
        let opens_collection =
            next.is_some_and(|next| next.starts_with(['-', '#', '{', '[']) || key_and_value(next).is_some());
        if is_bare && (opens_block(value) || (value.is_empty() && !opens_collection)) {
            let lines = block(margin, below);
            if let Some(what) = lines.first().and_then(|first| secret_under(kind, first)) {
                self.pass_over(lines[lines.len() - 1]);
                self.found.add_lines(lines.into_iter().map(|line| quoted(line.trim()).unwrap_or(line)), what);
            }
        } else if is_bare && value.starts_with(['*', '&', '!', '@', '%', '`']) && !value.starts_with("**") {
            // The first character stays, since it is what YAML refuses or misreads.
            if !opens_collection {
                self.literal(kind, &value[1..], value[1..].trim_end_matches('`'));
            }
        } else {
            self.literal(kind, text, value);
        }
    }

    /// A directive of a Corefile or redis.conf, a row of a table, or a sentence.
    fn after_space(&mut self, name: &'t str, kind: Name, text: &'t str, starts_line: bool) {
        let Name::Secret(what) = kind else { return };
        let text = ["is ", "| "].iter().find_map(|filler| text.strip_prefix(filler)).unwrap_or(text);
        let value = self.word(text.trim_ascii_start());
        let rest = self.rest_after(value).trim_ascii_start();
        let is_directive =
            starts_line && self.within == Within::File && !name.starts_with(char::is_uppercase);
        let is_like_a_password = (what == "password" || name.contains('_'))
            && value.len() >= 6
            && value.contains(char::is_numeric);
        let is_only_argument = is_directive
            && (rest.len() <= 1 || rest.starts_with('#'))
            && !self.line.trim_ascii_start().starts_with(['#', '-']);
        let is_jumbled = is_unlike_words(value) && !value.contains(['-', '/', '=', ':']);
        if is_directive && matches!(name, "aws_access_key" | "credentials") && !rest.is_empty() {
            // CoreDNS's plugins take a user or a key's id first.
            self.literal(kind, rest, self.word(rest));
        } else if is_only_argument || is_like_a_password || is_jumbled {
            self.literal(kind, text, value);
        }
    }

    /// What follows the scheme in an `Authorization` header.
    fn credentials(&mut self, after: &'t str, is_certain: bool) {
        let value = self.word(after.trim_ascii_start());
        let is_encoded = is_encoded(value) && is_unlike_words(value);
        if is_encoded
            || (is_certain && value.len() >= 6 && !value.bytes().all(|byte| byte.is_ascii_alphabetic()))
        {
            self.literal(Name::Secret("token"), value, value);
        }
    }

    /// Adds `value`, which was read from the start of `text`, if it is a secret.
    fn literal(&mut self, kind: Name, text: &'t str, value: &'t str) {
        let is_quoted = quoted(text).is_some();
        let is_call = value.split_once('(').is_some_and(|(function, _)| {
            function.bytes().all(|byte| byte.is_ascii_lowercase() || b"_.46".contains(&byte))
        });
        if let Some((_, default)) = value.strip_prefix("${").and_then(|inside| inside.split_once(":-")) {
            if let Some(what) = secret_under(kind, default.trim_end_matches('}')) {
                self.add(default.trim_end_matches('}'), what);
            }
        } else if !is_quoted && (is_call || starts_with_any(value, NO_LITERALS)) {
            self.pass_over(&value[..value.find(['{', '[', '(', '<']).unwrap_or(value.len())]);
        } else if let Some(what) = secret_under(kind, value) {
            self.add(value, what);
        } else if !is_quoted && !value.contains(' ') && !value.contains("://") {
            self.pass_over(value);
        }
    }

    fn add(&mut self, value: &'t str, what: &'static str) {
        let mut lines = vec![value];
        lines.extend(wrapped(value, self.found.after(value)));
        self.pass_over(lines[lines.len() - 1]);
        self.found.add_lines(lines, what);
    }

    fn word(&self, text: &'t str) -> &'t str {
        let value = word(text);
        self.bytes_read.set(self.bytes_read.get() + value.len());
        value
    }

    fn pass_over(&mut self, value: &str) {
        self.read_to = self.read_to.max(self.found.range_of(value).end);
    }

    /// The rest of the current line, after a part of it.
    fn rest_after(&self, part: &str) -> &'t str {
        &self.found.text[self.found.range_of(part).end..self.found.range_of(self.line).end]
    }

    fn is_anchor(&mut self, name: &str) -> bool {
        let words = self.found.text.split_ascii_whitespace();
        self.anchors
            .get_or_insert_with(|| set_of(words.filter_map(|word| word.strip_prefix('&'))))
            .contains(name)
    }
}
