//! Go's regular expressions, matched in linear time by `regex-lite`.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::loader::Loader;
use super::rules::INVALID_SETTING;
use crate::base::wording::quote;
use crate::input::corefile::{Word, is_placeholder};

const LARGEST_PROGRAM: usize = 32 * 1024;

pub struct Pattern(Option<Regex>);

pub enum Match<'n> {
    Yes(Captures<'n>),
    No,
    /// The pattern uses something that is not modelled, such as a Unicode class.
    Unknown,
}

impl Pattern {
    pub fn read(word: &Word, loader: &mut Loader) -> Pattern {
        let text = word.text();
        if is_placeholder(text) {
            return Pattern(None);
        }
        match respell(text) {
            Ok(spelling) if loader.mounts.afford_pattern() => {
                Pattern(RegexBuilder::new(&spelling).size_limit(LARGEST_PROGRAM).build().ok())
            }
            Ok(_) => Pattern(None),
            Err(why) => {
                let fault = format!("{} is no regular expression to Go: {why}", quote(text));
                loader.refuse(&INVALID_SETTING, word.place(), &fault);
                Pattern(None)
            }
        }
    }

    pub fn groups(&self) -> Option<usize> {
        Some(self.0.as_ref()?.captures_len() - 1)
    }

    /// `name` has its final dot.
    pub fn find<'n>(&self, name: &'n str) -> Match<'n> {
        match &self.0 {
            Some(regex) => regex.captures(name).map_or(Match::No, Match::Yes),
            None => Match::Unknown,
        }
    }
}

/// Escapes what is plain text to Go and special to `regex-lite`, or says why Go refuses the pattern.
fn respell(pattern: &str) -> Result<String, &'static str> {
    let mut spelling = String::new();
    let (mut depth, mut in_class, mut has_operand) = (0_usize, false, false);
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        let after = &rest[length..];
        match character {
            '\\' => match after.chars().next() {
                None => return Err("it ends in a backslash"),
                Some('1'..='9') => return Err("there are no back-references"),
                Some('Q') => return Ok("\\Q".to_owned()),
                Some(escaped) => length += escaped.len_utf8(),
            },
            '[' if in_class && after.starts_with(':') => {
                length = after.bytes().take(12).position(|byte| byte == b']').map_or(1, |end| end + 2)
            }
            '[' | '&' | '~' if in_class => spelling.push('\\'),
            ']' if in_class => {
                in_class = spelling.ends_with("[^") || (spelling.ends_with('[') && !spelling.ends_with("\\["))
            }
            _ if in_class => {}
            '[' => in_class = true,
            '(' if ["?=", "?!", "?<=", "?<!"].iter().any(|look| after.starts_with(look)) => {
                return Err("there is no look-ahead or look-behind");
            }
            '(' => {
                depth += 1;
                length += usize::from(after.starts_with('?'));
            }
            ')' => depth = depth.checked_sub(1).ok_or("a `)` has no `(`")?,
            '*' | '+' | '?' if !has_operand => {
                return Err("a repeat has nothing before it; any text is `.*`");
            }
            '{' if !after.starts_with(|next: char| next.is_ascii_digit()) => spelling.push('\\'),
            _ => {}
        }
        has_operand = in_class || !matches!(character, '(' | '|');
        spelling.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    match (depth, in_class) {
        (0, false) => Ok(spelling),
        (_, true) => Err("a `[` is not closed"),
        _ => Err("a `(` is not closed"),
    }
}
