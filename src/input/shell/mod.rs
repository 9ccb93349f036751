//! Shell text as simple commands. Nothing is run: a value that only running would give is a blank.

mod echo;
pub mod prompt;
mod simple;
mod variables;
mod words;

pub use variables::ExpansionBudget;
use variables::Variables;
pub use variables::is_assignment;
use words::{Item, Lexer};
pub use words::{placeholder_length, typographic_dash};

use super::limits::MAX_WORDS;
use super::lines::{after_line, first_line, is_fence, tails, without_margin};
use super::{CommandLine, Excerpt, Vocabulary};
use crate::base::among;

/// One logical line: a pipeline or a list.
#[derive(Default)]
pub struct Statement {
    pub commands: Vec<CommandLine>,
    /// The position in `commands` of the first command of the last pipeline.
    pub last_pipeline: usize,
    /// The file that its output goes to.
    pub target: Option<String>,
    /// It adds to that file, and so shows only a part of it.
    pub appends: bool,
    /// The text that it writes out or passes on, from a here-document or from `echo`.
    pub here_document: Option<Excerpt>,
    /// What to tell the user, if it reached a limit.
    pub over_limit: Option<&'static str>,
    /// Where it ends in the text, without and with its here-document.
    pub line_end: usize,
    pub end: usize,
}

/// What earlier lines of a script or session leave behind.
pub struct Shell<'v> {
    vocabulary: &'v Vocabulary,
    variables: Variables,
    open_ifs: usize,
}

impl<'v> Shell<'v> {
    pub fn new(vocabulary: &'v Vocabulary, budget: ExpansionBudget) -> Self {
        Shell { vocabulary, variables: Variables::new(budget), open_ifs: 0 }
    }

    /// Reads the statement at the start of `rest`, a slice of `text`.
    pub fn statement(&mut self, text: &Excerpt, rest: &str) -> Statement {
        let had_budget = !self.variables.budget.is_spent();
        let mut statement = self.read_statement(text, rest);
        if had_budget && self.variables.budget.is_spent() {
            statement.over_limit = Some(
                "The shell variables in the input expand to more than 16 MiB, so from here on they are unknown.",
            );
        }
        statement
    }

    fn read_statement(&mut self, text: &Excerpt, rest: &str) -> Statement {
        let mut lexer = Lexer::new(text, rest);
        let mut statement = Statement::default();
        let (mut words, mut before, mut delimiter) = (Vec::new(), ";", None);
        let mut list_start = 0;
        for count in 0.. {
            if count == MAX_WORDS {
                while lexer.next(&self.variables).is_some() {}
                let end = text.range_of(lexer.rest).start;
                let over_limit = Some("This command has more than 10,000 words, so it was not read.");
                return Statement { over_limit, line_end: end, end, ..Statement::default() };
            }
            let operator = match lexer.next(&self.variables) {
                Some(Item::Word(word)) => {
                    words.push(word);
                    continue;
                }
                Some(Item::Operator(operator)) => operator,
                None => "\n",
            };
            if operator.contains(['<', '>']) {
                let is_quoted = lexer.rest.trim_start_matches(' ').starts_with(['\'', '"', '\\']);
                let Some(Item::Word(operand)) = lexer.next(&self.variables) else { continue };
                match operator {
                    "<<" | "<<-" => delimiter = Some((operand.text().to_owned(), is_quoted)),
                    ">" | ">>" if operand.text() != "/dev/null" => {
                        statement.target = Some(operand.text().to_owned());
                        statement.appends = operator == ">>";
                    }
                    _ => {}
                }
                continue;
            }
            if (operator == "|" || statement.target.is_some()) && statement.here_document.is_none() {
                statement.here_document = echo::printed_lines(&words);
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
            if is_piped && let Some(source) = commands.last() {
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
            Some(if expand { Lexer::new(&body, body.text()).expanded(&self.variables) } else { body });
    }
}
