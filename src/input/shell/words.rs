//! Cuts shell text into words and operators. It is lenient where pasting does damage: lost
//! backslashes, typographic quotes and `<placeholders>`.

use super::prompt::{VIEWERS, has_prompt};
use super::variables::Variables;
use crate::base::among;
use crate::input::Excerpt;
use crate::input::blank::bracketed_blank;
use crate::input::command::starts_with_flag;
use crate::input::lines::{after_line, first_line, is_fence};

/// Longer ones first, since the first match counts.
const OPERATORS: &[&str] =
    &["<<<", "<<-", "<<", ">>", ">&", "&>", "&&", "||", "|&", "|", ";", "&", "(", ")", "<", ">"];

pub enum Item {
    Word(Excerpt),
    Operator(&'static str),
}

pub struct Lexer<'t> {
    pub text: &'t Excerpt,
    pub rest: &'t str,
    /// The last item was an operator that needs a command after it.
    awaits_command: bool,
    /// A flag on the next line is this command's, with its backslash lost, and not its output.
    joins_flags: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t Excerpt, rest: &'t str) -> Self {
        Lexer { text, rest, awaits_command: false, joins_flags: true }
    }

    /// `None` at the end of the logical line, whose line feed is left in `rest`.
    pub fn next(&mut self, variables: &Variables) -> Option<Item> {
        self.skip_space();
        if self.rest.is_empty() || self.rest.starts_with('\n') {
            return None;
        }
        let operator = self.operator();
        self.awaits_command = matches!(operator, Some("|" | "&&" | "||"));
        if let Some(operator) = operator {
            return Some(Item::Operator(operator));
        }
        let word = self.word(variables);
        self.joins_flags &= !among(VIEWERS, word.text());
        Some(Item::Word(word))
    }

    fn skip_space(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t']);
            if self.rest.starts_with('#') {
                self.rest = &self.rest[first_line(self.rest).len()..];
            }
            let after_backslash = continuation(self.rest).or_else(|| windows_continuation(self.rest));
            self.rest = after_backslash.unwrap_or(self.rest);
            let Some(next) = self.rest.strip_prefix('\n') else {
                if after_backslash.is_some() {
                    continue;
                }
                return;
            };
            let is_continued = after_backslash.is_some()
                || self.awaits_command
                || (self.joins_flags && starts_with_flag(next));
            if !is_continued || is_fence(next) || has_prompt(first_line(next)) {
                return;
            }
            // A terminal shows `> ` in front of each further line.
            self.rest = next.strip_prefix("> ").unwrap_or(next);
            self.awaits_command = false;
        }
    }

    fn operator(&mut self) -> Option<&'static str> {
        let rest =
            self.rest.strip_prefix(['1', '2']).filter(|rest| rest.starts_with('>')).unwrap_or(self.rest);
        let operator = OPERATORS
            .iter()
            .find(|operator| rest.starts_with(**operator) && placeholder_length(rest).is_none())?;
        self.rest = &rest[operator.len()..];
        Some(operator)
    }

    fn word(&mut self, variables: &Variables) -> Excerpt {
        let mut word = self.text.empty_like();
        self.copy(0, &mut word);
        if let Some(dash) = typographic_dash(self.rest) {
            self.put(dash, "--", &mut word);
        }
        while let Some(next) = self.rest.chars().next() {
            if let Some(length) = placeholder_length(self.rest) {
                self.copy(length, &mut word);
            } else if " \t\n|&;()<>".contains(next) || self.ends_at_backslash() {
                break;
            } else if let Some((inside, after)) = quoted(self.rest, next) {
                self.rest = inside;
                self.copy_quoted(next == '\'', variables, &mut word);
                self.rest = after;
            } else {
                self.copy_one(|_| true, variables, &mut word);
            }
        }
        word
    }

    /// A backslash joins lines inside a word too, but hardly anyone means it to join a flag on.
    fn ends_at_backslash(&self) -> bool {
        continuation(self.rest).is_some_and(|after| {
            let next = after.strip_prefix('\n').unwrap_or(after);
            next.is_empty() || next.starts_with([' ', '\t', '\n', '-', '`', '>']) || next.len() == after.len()
        }) && !self.rest.strip_prefix("\\ ").is_some_and(|next| next.starts_with(char::is_alphanumeric))
    }

    fn copy_quoted(&mut self, is_literal: bool, variables: &Variables, word: &mut Excerpt) {
        if is_literal {
            return self.copy(self.rest.len(), word);
        }
        while !self.rest.is_empty() {
            self.copy_one(|escaped| "\"\\$`\n".contains(escaped), variables, word);
        }
    }

    /// The body of a here-document as the shell passes it on.
    pub fn expanded(mut self, variables: &Variables) -> Excerpt {
        let mut body = self.text.empty_like();
        while !self.rest.is_empty() {
            self.copy_one(|escaped| "\\$`".contains(escaped), variables, &mut body);
        }
        body
    }

    /// Takes one character, escape or expansion.
    fn copy_one(&mut self, can_escape: fn(char) -> bool, variables: &Variables, word: &mut Excerpt) {
        if let Some(length) = expansion(self.rest) {
            let value = variables.expand(&self.rest[..length]);
            return self.put(length, &value, word);
        }
        if let Some(escaped) = self.rest.strip_prefix('\\').filter(|next| next.starts_with(can_escape)) {
            self.rest = escaped;
            if escaped.starts_with('\n') {
                self.rest = after_line(escaped);
                return;
            }
        }
        self.copy(self.rest.chars().next().map_or(0, char::len_utf8), word);
    }

    fn copy(&mut self, length: usize, word: &mut Excerpt) {
        let (part, rest) = self.rest.split_at(length);
        word.push_slice(self.text, self.text.range_of(part));
        self.rest = rest;
    }

    fn put(&mut self, length: usize, text: &str, word: &mut Excerpt) {
        let (part, rest) = self.rest.split_at(length);
        word.push_text(text, self.text.span(self.text.range_of(part)));
        self.rest = rest;
    }
}

/// The length of the en or em dash that an editor made of a flag's two hyphens.
pub fn typographic_dash(text: &str) -> Option<usize> {
    let name = text.strip_prefix(['–', '—'])?;
    let name = name.strip_prefix('-').unwrap_or(name);
    name.starts_with(|first: char| first.is_ascii_lowercase()).then_some(text.len() - name.len())
}

/// What follows a backslash that ends a line, or that did before the lines were joined.
fn continuation(text: &str) -> Option<&str> {
    let after = text.strip_prefix("\\\\").or(text.strip_prefix('\\'))?;
    (after.is_empty() || after.starts_with([' ', '\t', '\n'])).then(|| after.trim_start_matches([' ', '\t']))
}

/// The same for PowerShell's backtick and cmd's caret, which count only before a further flag.
fn windows_continuation(text: &str) -> Option<&str> {
    let after = text.strip_prefix(['`', '^'])?.trim_start_matches([' ', '\t']);
    let next_line = after.strip_prefix('\n')?.trim_start_matches([' ', '\t', '>']);
    if next_line.starts_with('-') { Some(after) } else { None }
}

/// The length of a placeholder or `{{ expression }}`, which is one word whatever it holds.
pub fn placeholder_length(text: &str) -> Option<usize> {
    if !text.starts_with("{{") {
        return bracketed_blank(text);
    }
    let is_end = |pair: &[u8]| matches!(pair, b"}}" | b"{{" | [b'\n', _]);
    let end = 2 + text.as_bytes()[2..].windows(2).position(is_end)?;
    if text[end..].starts_with("}}") { Some(end + 2) } else { None }
}

/// The offset of the first of these characters on the first line.
fn find_on_line(text: &str, wanted: &[char]) -> Option<usize> {
    let at = text.find(|character| character == '\n' || wanted.contains(&character))?;
    if text[at..].starts_with('\n') { None } else { Some(at) }
}

/// What stands between the quote that starts `text` and its partner, and what follows that.
fn quoted(text: &str, quote: char) -> Option<(&str, &str)> {
    let inside = &text[quote.len_utf8()..];
    let end = match quote {
        '\'' => inside.find('\'')?,
        '"' => closing_quote(inside)?,
        '“' | '”' => find_on_line(inside, &['“', '”', '"'])?,
        '‘' | '’' => find_on_line(inside, &['‘', '’', '\''])?,
        _ => return None,
    };
    let mut after = inside[end..].chars();
    after.next();
    // A stray apostrophe must not take in the rest of a transcript.
    let is_stray = inside[..end].lines().skip(1).any(|line| is_fence(line) || has_prompt(line));
    (!is_stray).then_some((&inside[..end], after.as_str()))
}

/// The offset of the first double quote that no backslash escapes.
fn closing_quote(inside: &str) -> Option<usize> {
    let mut is_escaped = false;
    inside.bytes().position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    })
}

/// The length of the `$NAME`, `${...}` or command substitution that starts `text`.
fn expansion(text: &str) -> Option<usize> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match text.as_bytes() {
        [b'$', b'{', ..] => Some(up_to_partner(text, b'{', b'}')),
        [b'$', b'(', ..] => Some(up_to_partner(text, b'(', b')')),
        [b'`', ..] => find_on_line(&text[1..], &['`']).map(|end| end + 2),
        [b'$', b'@' | b'*', ..] => Some(2),
        [b'$', name @ ..] if name.first().is_some_and(is_name) => {
            Some(1 + name.iter().take_while(|byte| is_name(byte)).count())
        }
        _ => None,
    }
}

/// The length up to the partner of the first bracket. Without one, all the rest of the line is inside.
fn up_to_partner(text: &str, opening: u8, closing: u8) -> usize {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'\n' {
            return at;
        }
        depth += i32::from(byte == opening) - i32::from(byte == closing);
        if byte == closing && depth == 0 {
            return at + 1;
        }
    }
    text.len()
}
