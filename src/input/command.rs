//! One simple command, as words with their places.

use super::is_blank;
use super::yaml::{Kind, Node};
use crate::base::{Place, Span, Token, among};

/// A pipeline or list gives one of these for each of its commands.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    /// `NAME=value` words in front of the program.
    pub environment: Vec<Token>,
    /// The program and its arguments, unquoted, without a leading `sudo`.
    pub words: Vec<Token>,
    /// The words of the command that is piped into this one.
    pub piped_from: Vec<Token>,
    /// A failure is provided for: the command stands on either side of `||`, or is a condition.
    pub failure_is_handled: bool,
    /// Some of its words may be missing: a `$VARIABLE` or `...` stands among them, or only flags were pasted.
    pub is_partial: bool,
    /// It runs only after another command has failed, or inside an `if`.
    pub is_conditional: bool,
    /// Its program is an installer or a part of Kubernetes, so its flags describe a cluster.
    pub is_cluster_program: bool,
    /// The values of words such as `--name="value"`, in order, since quotes hide where they stand.
    pub quoted_values: Vec<Token>,
}

impl CommandLine {
    /// A container's `command` and `args`. Each word's path is its list item.
    pub fn of_container(container: Node) -> CommandLine {
        let items = || container.get("command").items().chain(container.get("args").items());
        let has_blank = items().any(|item| item.kind() == Kind::Blank || is_blank(item.str()));
        let words = items().filter_map(Node::token).collect();
        CommandLine { words, is_partial: has_blank || container.tree().is_fragment, ..Self::default() }
    }

    /// The program's name without its directory; `""` where only flags were pasted.
    pub fn program(&self) -> &str {
        let first = self.words.first().filter(|word| !word.text.starts_with('-'));
        first.map_or("", |word| program_name(&word.text))
    }

    /// Its words, also those that it hands to another shell as one.
    pub fn all_words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.words.iter().flat_map(|word| word.text.split_whitespace())
    }

    /// Whether it runs one of these programs, itself or through `kubectl exec`, `ssh` or the like.
    pub fn runs(&self, programs: &str) -> bool {
        self.all_words().any(|word| among(programs, program_name(word)))
    }

    pub fn span(&self) -> Span {
        // Exported variables stand on other lines.
        let words = if self.words.is_empty() { &self.environment } else { &self.words };
        let mut all = words.iter().map(|word| word.place.span);
        let first = all.next().unwrap_or_default();
        first.to(all.next_back().unwrap_or(first))
    }

    /// Every value of `--name=value` and `--name value`, blanks included. `name` has its dashes.
    pub fn values(&self, name: &str) -> Vec<Token> {
        let mut values = Vec::new();
        for (index, word) in self.words.iter().enumerate() {
            let value = match word.text.strip_prefix(name) {
                Some("") => self.words.get(index + 1).filter(|next| !next.text.starts_with('-')).cloned(),
                Some(rest) if rest.starts_with('=') => self.value_in(word),
                _ => None,
            };
            if let Some(mut value) = value {
                if value.place.path.is_none() {
                    value.place = Place::named(value.place.span, name);
                }
                values.push(value);
            }
        }
        values
    }

    /// The items of a flag that may be repeated, and may join several with commas. Empty ones are kept.
    pub fn items(&self, name: &str) -> Vec<Token> {
        self.values(name).iter().flat_map(|value| value.split(',')).collect()
    }

    /// What follows the first `=` in one of its words or variables.
    pub fn value_in(&self, word: &Token) -> Option<Token> {
        let value = word.part(word.text.find('=')? + 1..word.text.len());
        let next =
            self.quoted_values.partition_point(|quoted| quoted.place.span.start < word.place.span.start);
        let quoted =
            self.quoted_values.get(next).filter(|quoted| word.place.span.contains(quoted.place.span));
        Some(quoted.cloned().unwrap_or(value))
    }

    /// The value of a variable in its environment.
    pub fn variable(&self, name: &str) -> Option<Token> {
        self.value_in(self.environment.iter().rfind(|word| word.text.split('=').next() == Some(name))?)
    }

    /// The last value of a flag, unless that is blanked out.
    pub fn value(&self, name: &str) -> Option<Token> {
        self.values(name).pop().filter(|value| !is_blank(&value.text))
    }

    /// The last word that is this flag, with or without a value.
    pub fn flag(&self, name: &str) -> Option<&Token> {
        self.words.iter().rfind(|word| word.text.split('=').next() == Some(name))
    }

    /// The arguments that are no flags. `with_value` names the flags that take the next word.
    pub fn operands(&self, with_value: &[&str]) -> Vec<&Token> {
        let pairs = self.words.iter().zip(self.words.iter().skip(1));
        pairs
            .filter(|(before, word)| {
                !word.text.starts_with('-') && !with_value.contains(&before.text.as_str())
            })
            .map(|(_, word)| word)
            .collect()
    }
}

pub fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

pub fn starts_with_flag(text: &str) -> bool {
    let name = text.trim_start_matches([' ', '\t']).strip_prefix("--");
    name.is_some_and(|name| name.starts_with(|first: char| first.is_ascii_lowercase()))
}
