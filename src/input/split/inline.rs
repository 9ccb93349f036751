//! Commands that stand inside another line: in a sentence, or in the output of `ps`.

use crate::base::among;
use crate::input::command::starts_with_flag;
use crate::input::shell::prompt::command_in;
use crate::input::{Excerpt, Vocabulary};

const SUBCOMMANDS: &str = "init join server agent create cluster install genusb ssh gen config";

/// Where a program with flags starts in a line of `ps` or `systemctl status`.
pub fn process_in<'t>(line: &'t str, vocabulary: &Vocabulary) -> Option<&'t str> {
    let program = line
        .split_whitespace()
        .take_while(|word| !among("grep egrep", word))
        .find(|word| vocabulary.is_cluster_program(word))?;
    let command = &line[program.as_ptr() as usize - line.as_ptr() as usize..];
    let first_argument = command
        .split_whitespace()
        .skip(1)
        .find(|word| !among(SUBCOMMANDS, word) && !vocabulary.is_cluster_program(word))?;
    first_argument.starts_with("--").then_some(command)
}

/// The commands that a sentence quotes, in backticks or bare.
pub fn commands_in(text: &Excerpt, line: &str, vocabulary: &Vocabulary) -> Vec<Excerpt> {
    let spans = line.split('`').skip(1).step_by(2).filter_map(|span| command_in(span, vocabulary));
    // A mere mention, such as `kubeadm init`, does not say how the program was run.
    let is_telling = |typed: &&str| {
        typed.contains("--") || !typed.split_whitespace().any(|word| vocabulary.is_cluster_program(word))
    };
    let quoted = spans.filter(is_telling).filter(|typed| !starts_with_flag(typed));
    let quoted: Vec<Excerpt> = quoted.map(|typed| text.slice(text.range_of(typed))).collect();
    if !quoted.is_empty() || !line.contains("--") {
        return quoted;
    }
    let words: Vec<&str> = line.split_whitespace().map(without_punctuation).collect();
    let clauses = words.chunk_by(|_, next| !vocabulary.is_cluster_program(next));
    clauses.filter_map(|clause| bare_command(text, clause, vocabulary)).collect()
}

fn without_punctuation(word: &str) -> &str {
    word.trim_start_matches(['`', '"', '\'', '(']).trim_end_matches(['`', '"', '\'', ')', ',', '.', ';', ':'])
}

/// The program, subcommands and flags in a part of a sentence, without the words between them.
fn bare_command(text: &Excerpt, words: &[&str], vocabulary: &Vocabulary) -> Option<Excerpt> {
    let program = usize::from(vocabulary.is_cluster_program(words[0]));
    let head =
        program + words[program..].iter().take_while(|word| program > 0 && among(SUBCOMMANDS, word)).count();
    let mut kept = words[..head].to_vec();
    for (index, &word) in words.iter().enumerate().skip(head).filter(|(_, word)| starts_with_flag(word)) {
        let value =
            words.get(index + 1).filter(|value| value.contains(['.', ':']) && !starts_with_flag(value));
        match (word.contains('='), value) {
            (true, _) => kept.push(word),
            (false, Some(value)) => kept.extend([word, value]),
            (false, None) => {}
        }
    }
    let last = *kept.get(head..)?.last()?;
    let mut command = text.empty_like();
    let after = |word: &str| text.span(text.range_of(&word[word.len()..]));
    for word in kept {
        // A closing quote went with the punctuation, so the opening one goes too.
        word.split(['"', '\'']).for_each(|part| command.push_slice(text, text.range_of(part)));
        command.push_text(" ", after(word));
    }
    // "The kubelet has --x" names one of its flags, and not all of them.
    if head == 1 && !starts_with_flag(words[1]) {
        command.push_text("...", after(last));
    }
    Some(command)
}
