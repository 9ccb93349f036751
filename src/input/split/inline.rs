//! Commands that stand inside another line: in a sentence, or in the output of `ps`.

use crate::input::Excerpt;
use crate::input::lines::{among, is_common_word};
use crate::input::shell::prompt::{command_in, is_cluster_program};
use crate::input::shell::starts_with_flag;

const SUBCOMMANDS: &str = "init join server agent create cluster install genusb ssh gen config";

/// Where a program with flags starts in a line of `ps` or `systemctl status`.
pub fn process_in(line: &str) -> Option<&str> {
    let program = line
        .split_whitespace()
        .take_while(|word| !among("grep egrep", word))
        .find(|word| is_cluster_program(word))?;
    let command = &line[program.as_ptr() as usize - line.as_ptr() as usize..];
    let first_argument = command
        .split_whitespace()
        .skip(1)
        .find(|word| !among(SUBCOMMANDS, word) && !is_cluster_program(word))?;
    first_argument.starts_with("--").then_some(command)
}

/// The commands that a sentence quotes, in backticks or bare.
pub fn commands_in(text: &Excerpt, line: &str) -> Vec<Excerpt> {
    let spans = line.split('`').skip(1).step_by(2).filter_map(command_in);
    // A mere mention, such as `kubeadm init`, does not say how the program was run.
    let is_telling = |typed: &&str| typed.contains("--") || !typed.split_whitespace().any(is_cluster_program);
    let quoted: Vec<&str> = spans.filter(is_telling).collect();
    if quoted.iter().all(|typed| starts_with_flag(typed))
        && let Some(bare) = bare_command(text, line)
    {
        return vec![bare];
    }
    quoted
        .into_iter()
        .filter(|typed| !starts_with_flag(typed))
        .map(|typed| text.slice(text.range_of(typed)))
        .collect()
}

/// The program, subcommands and flags of a sentence, without the words between them.
fn bare_command(text: &Excerpt, line: &str) -> Option<Excerpt> {
    let mut command = text.empty_like();
    let (mut has_value, mut previous) = (false, "");
    for spelt in line.split_whitespace() {
        let word = spelt
            .trim_start_matches(['`', '"', '\'', '('])
            .trim_end_matches(['`', '"', '\'', ')', ',', '.', ';', ':']);
        let is_value = starts_with_flag(previous) && !previous.contains('=') && word.contains(['.', ':']);
        if is_cluster_program(word) && !has_value {
            command = text.empty_like();
        } else if is_cluster_program(word) {
            break;
        } else if is_value || (starts_with_flag(word) && word.contains('=')) {
            has_value = true;
        } else if !starts_with_flag(word)
            && (previous.is_empty() || is_common_word(word) || !among(SUBCOMMANDS, word))
        {
            previous = "";
            continue;
        }
        // A closing quote was trimmed with the punctuation, so the opening one goes too.
        word.split(['"', '\'']).for_each(|part| command.push_slice(text, text.range_of(part)));
        command.push_text(" ", text.span(text.range_of(&word[word.len()..])));
        previous = word;
    }
    has_value.then_some(command)
}
