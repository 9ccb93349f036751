//! Shell text as simple commands. Nothing is run: a value that only running would give is a blank.

pub mod prompt;
mod simple;
mod words;

use words::{Item, Lexer};
pub use words::{closing_quote, starts_with_flag, typographic_dash};

use super::limits::MAX_WORDS;
use super::lines::{after_line, first_line, is_fence, tails, without_margin};
use super::{CommandLine, Excerpt};
use crate::base::{Index, Token, among};

/// One logical line: a pipeline or a list.
#[derive(Default)]
pub struct Statement {
    pub commands: Vec<CommandLine>,
    /// The position in `commands` of the first command of the last pipeline.
    pub last_pipeline: usize,
    /// The file that its output goes to.
    pub target: Option<String>,
    pub here_document: Option<Excerpt>,
    /// It is past the limit on words, and so has no commands.
    pub is_too_long: bool,
    /// Where it ends in the text, without and with its here-document.
    pub line_end: usize,
    pub end: usize,
}

/// What earlier lines of a script or session leave behind.
#[derive(Default)]
pub struct Shell {
    variables: Variables,
    exported: Vec<Token>,
    open_ifs: usize,
}

impl Shell {
    /// Reads the statement at the start of `rest`, a slice of `text`.
    pub fn statement(&mut self, text: &Excerpt, rest: &str) -> Statement {
        let mut lexer = Lexer::new(text, rest);
        let mut statement = Statement::default();
        let (mut words, mut before, mut delimiter) = (Vec::new(), ";", None);
        let mut list_start = 0;
        for count in 0.. {
            if count == MAX_WORDS {
                while lexer.next(&mut self.variables).is_some() {}
                let end = text.range_of(lexer.rest).start;
                return Statement { is_too_long: true, line_end: end, end, ..Statement::default() };
            }
            let operator = match lexer.next(&mut self.variables) {
                Some(Item::Word(word)) => {
                    words.push(word);
                    continue;
                }
                Some(Item::Operator(operator)) => operator,
                None => "\n",
            };
            if operator.contains(['<', '>']) {
                let is_quoted = lexer.rest.trim_start_matches(' ').starts_with(['\'', '"', '\\']);
                let Some(Item::Word(operand)) = lexer.next(&mut self.variables) else { continue };
                match operator {
                    "<<" | "<<-" => delimiter = Some((operand.text().to_owned(), is_quoted)),
                    ">" | ">>" if operand.text() != "/dev/null" => {
                        statement.target = Some(operand.text().to_owned())
                    }
                    _ => {}
                }
                continue;
            }
            self.add(std::mem::take(&mut words), before, &mut list_start, &mut statement);
            before = operator;
            if operator == "\n" {
                break;
            }
        }
        statement.line_end = text.range_of(lexer.rest).start;
        statement.end = statement.line_end;
        if let Some((delimiter, is_literal)) = delimiter {
            self.here_document(text, after_line(lexer.rest), &delimiter, is_literal, &mut statement);
        }
        statement
    }

    /// Adds the command that follows the operator `before`.
    fn add(&mut self, words: Vec<Excerpt>, before: &str, list_start: &mut usize, statement: &mut Statement) {
        let Statement { commands, last_pipeline, .. } = statement;
        let added = self.commands_of(&words);
        if added.is_empty() {
            return;
        }
        let is_piped = matches!(before, "|" | "|&");
        if before == "||" && !among("exit return die false", added[0].program()) {
            commands[*list_start..].iter_mut().for_each(|earlier| earlier.failure_is_handled = true);
        }
        if !is_piped {
            *last_pipeline = commands.len();
            if before != "&&" {
                *list_start = commands.len();
            }
        }
        for mut command in added {
            command.is_conditional |= before == "||";
            command.failure_is_handled |= before == "||";
            if let Some(source) = commands.last().filter(|_| is_piped) {
                command.piped_from.clone_from(&source.words);
            }
            commands.push(command);
        }
    }

    fn here_document(
        &mut self,
        text: &Excerpt,
        rest: &str,
        delimiter: &str,
        is_literal: bool,
        to: &mut Statement,
    ) {
        let is_end = |line: &str| line.trim_start_matches("> ").trim() == delimiter;
        let last = tails(rest)
            .map(first_line)
            .find(|line| is_end(line) || (is_fence(line) && !line.starts_with(' ')));
        let last = last.unwrap_or(&rest[rest.len()..]);
        to.end = if is_end(last) { text.range_of(last).end } else { text.range_of(last).start };
        let lines = text.range_of(rest).start..text.range_of(last).start;
        let body = without_margin(text, lines, &|line| if line.starts_with("> ") { 2 } else { 0 });
        let expand = !is_literal && body.text().contains(['$', '\\']);
        to.here_document =
            Some(if expand { Lexer::new(&body, body.text()).expanded(&mut self.variables) } else { body });
    }
}

/// Variables that were set to one plain word.
#[derive(Default)]
pub struct Variables {
    names: Index,
    values: Vec<String>,
}

impl Variables {
    /// Room for any address range or host name that is likely, while expansion stays linear.
    const LONGEST_VALUE: usize = 64;

    fn set(&mut self, name: &str, value: &str) {
        let is_plain = (1..=Self::LONGEST_VALUE).contains(&value.len())
            && !value.starts_with('-')
            && !value.contains(char::is_whitespace);
        self.names.insert(name.to_owned(), self.values.len());
        self.values.push(if is_plain { value.to_owned() } else { String::new() });
    }

    /// The value of an expansion, or else the expansion in the braces that make it a blank.
    fn expand(&self, spelt: &str) -> String {
        let known = self.names.get(spelt.trim_matches(['$', '{', '}'])).map(|&index| &self.values[index]);
        known.filter(|value| !value.is_empty()).cloned().unwrap_or_else(|| format!("{{{{{spelt}}}}}"))
    }
}
