//! The command that creates a cluster, with its flags as settings.

use super::Setting;
use crate::base::{Place, Span, Token, among};
use crate::input::{CommandLine, Piece, is_blank};

pub struct Command<'p> {
    pub line: &'p CommandLine,
    /// From the program to the end of its subcommand.
    pub head: Span,
    /// The words after that.
    arguments: &'p [Token],
    /// It may have flags that the input does not show.
    pub is_partial: bool,
}

impl<'p> Command<'p> {
    /// Global flags and a release track may stand before and between the words of its subcommand.
    pub fn of(piece: &'p Piece, program: &str, subcommand: &[&str]) -> Option<Command<'p>> {
        let line = piece.command().filter(|line| line.program().trim_end_matches(".exe") == program)?;
        if line.flag("--help").or(line.flag("-h")).is_some() {
            return None;
        }
        let end = end_of_subcommand(&line.words, subcommand)?;
        let head = line.words[0].place.span.to(line.words[end - 1].place.span);
        let arguments = &line.words[end..];
        Some(Command { line, head, arguments, is_partial: line.is_partial && may_hide_flags(arguments) })
    }

    /// The last value of a flag.
    pub fn get(&self, name: &str) -> Setting {
        match self.line.values(name).pop() {
            Some(value) if is_blank(&value.text) => Setting::Unknown,
            Some(value) if !value.text.is_empty() => Setting::one(value.into()),
            _ => self.missing(name),
        }
    }

    /// The items of a flag that may be repeated, and may join several with commas. Blanks are kept.
    pub fn list(&self, name: &str) -> Setting {
        let mut items = self.line.items(name);
        items.retain(|item| !item.text.is_empty());
        if items.is_empty() { self.missing(name) } else { Setting::Given(super::values(items)) }
    }

    /// A flag that needs no value, as `true` or as what follows its `=`.
    pub fn switch(&self, name: &str) -> Setting {
        let Some(word) = self.line.flag(name) else { return self.missing(name) };
        let value = word.text.split_once('=').map_or("true", |(_, value)| value);
        Setting::one(Token::new(value, Place::named(word.place.span, name)).into())
    }

    /// The word right after the subcommand, which names the cluster. Further on it could be a flag's value.
    pub fn operand(&self) -> Setting {
        match self.arguments.first() {
            Some(word) if is_blank(&word.text) => Setting::Unknown,
            Some(word) if !word.text.starts_with('-') => Setting::one(word.clone().into()),
            _ if self.has_stray_word() => Setting::Unknown,
            _ => self.missing(""),
        }
    }

    fn has_stray_word(&self) -> bool {
        self.arguments.windows(2).any(|pair| !pair[1].text.starts_with('-') && !awaits_value(&pair[0]))
    }

    fn missing(&self, name: &str) -> Setting {
        if self.is_partial { Setting::Unknown } else { Setting::Unset(Some(Place::named(self.head, name))) }
    }
}

/// A word that follows a flag may be its value. Any other word ends the subcommand.
fn end_of_subcommand(words: &[Token], subcommand: &[&str]) -> Option<usize> {
    let mut matched = 0;
    for (index, pair) in words.windows(2).enumerate() {
        let word = pair[1].text.as_str();
        if word == subcommand[matched] {
            matched += 1;
            if matched == subcommand.len() {
                return Some(index + 2);
            }
        } else if !(word.starts_with('-')
            || awaits_value(&pair[0])
            || among("alpha beta", word)
            || is_blank(word))
        {
            return None;
        }
    }
    None
}

fn awaits_value(word: &Token) -> bool {
    word.text.starts_with('-') && !word.text.contains('=')
}

/// A variable that stands for the cluster's name or for one flag's value hides nothing else.
fn may_hide_flags(arguments: &[Token]) -> bool {
    arguments.iter().enumerate().any(|(index, word)| {
        if !word.text.starts_with("{{") {
            return word.text.contains("...") || word.text.contains('…');
        }
        let is_one_value = index == 0 || awaits_value(&arguments[index - 1]);
        let name = word.text.split("}}").next().unwrap_or("").to_ascii_uppercase();
        !is_one_value
            || ["ARG", "OPT", "FLAG", "PARAM", "EXTRA", "@", "*"].iter().any(|sign| name.contains(sign))
    })
}
