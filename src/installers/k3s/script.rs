//! The install scripts, and the variables that they read.

use indoc::indoc;

use super::{IGNORED_SETTING, K3S, RKE2};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Place, Rule, Severity, Token};
use crate::input::{CommandLine, Piece, placeholder_length};

pub static VARIABLE_MISSES_SCRIPT: Rule = Rule {
    id: "k3s/variable-misses-script",
    title: "Variable misses the install script",
    severity: Severity::Warning,
    summary: "A setting for the install script is given to the command that downloads it.",
    explanation: indoc! {"
        A variable in front of a command reaches only that command. In front of `curl` it never gets to
        the shell on the other side of the pipe, which installs k3s or RKE2 with its defaults and says
        nothing. Write it after the `|`, in front of `sh`.
    "},
    faulty: Example::of(
        "INSTALL_K3S_EXEC='--service-cidr 10.96.0.0/16' curl -sfL https://get.k3s.io | sh -\n",
    ),
    sound: Example::of(
        "curl -sfL https://get.k3s.io | INSTALL_K3S_EXEC='--service-cidr 10.96.0.0/16' sh -\n",
    ),
    ..Rule::usual()
};

const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh"];
const SCRIPTS: [(&str, &str, &str); 2] =
    [(K3S, "get.k3s.io", "INSTALL_K3S_"), (RKE2, "get.rke2.io", "INSTALL_RKE2_")];

/// The program whose script this command runs or downloads.
pub fn program(line: &CommandLine) -> Option<&'static str> {
    let runs_script = SHELLS.contains(&line.program()) || line.program().ends_with(".sh");
    let source = if is_download(line) { &line.words } else { &line.piped_from };
    let is_its = |(_, host, prefix): &(&str, &str, &str)| {
        let has_variable = line.environment.iter().any(|word| word.text.starts_with(prefix));
        let is_fetched = source.iter().any(|word| word.text.contains(host));
        (runs_script && (is_fetched || has_variable)) || (is_download(line) && is_fetched)
    };
    SCRIPTS.into_iter().find(is_its).map(|(program, ..)| program)
}

pub fn is_download(line: &CommandLine) -> bool {
    matches!(line.program(), "curl" | "wget")
}

/// `K3S_{name}` or `RKE2_{name}`. The program reads these, and the script those with `INSTALL_` in front.
pub fn own_name(program: &str, name: &str) -> String {
    format!("{}_{name}", program.to_ascii_uppercase())
}

/// A variable's value, if it has one that reaches the script or the program.
pub fn variable(line: &CommandLine, name: &str) -> Option<Token> {
    let value = line.variable(name)?;
    if value.text.is_empty() || is_download(line) {
        return None;
    }
    Some(Token { place: Place::named(value.place.span, name), ..value })
}

/// The words that the shell hands to the script.
pub fn arguments(line: &CommandLine) -> &[Token] {
    let mut words = line.words.get(1..).unwrap_or_default();
    if !SHELLS.contains(&line.program()) {
        return words;
    }
    let mut reads_pipe = false;
    while let [word, rest @ ..] = words {
        let is_option = word.text.starts_with('-') && !word.text.starts_with("--") && word.text != "-";
        let is_end = matches!(word.text.as_str(), "-" | "--");
        let is_script = !reads_pipe && !word.text.starts_with('-');
        if is_option || is_end || is_script {
            words = rest;
        }
        if !is_option {
            break;
        }
        reads_pipe |= word.text.contains('s');
    }
    words
}

/// What k3s's script writes into the service: `INSTALL_K3S_EXEC`, then its own arguments.
pub fn k3s_arguments(line: &CommandLine, findings: &mut Findings) -> Vec<Token> {
    let exec = variable(line, "INSTALL_K3S_EXEC");
    let mut words = exec.as_ref().map(split_words).unwrap_or_default();
    words.extend_from_slice(arguments(line));
    if let (Some(misnamed), []) = (variable(line, "K3S_EXEC"), &words[..]) {
        let message = "The install script does not read `K3S_EXEC`, so k3s starts without these flags.";
        findings.add(&IGNORED_SETTING, misnamed.place, message).help("Name it `INSTALL_K3S_EXEC`.");
    }
    words
}

/// The script has the shell read the variable again, so quotes in it hold a word together. So does a
/// placeholder, which also stands for what the shell would have put in.
fn split_words(exec: &Token) -> Vec<Token> {
    let (mut open_quote, mut placeholder_end, mut ends) = (None, 0, Vec::new());
    for (index, character) in exec.text.char_indices() {
        if index < placeholder_end {
            continue;
        }
        placeholder_end = index + placeholder_length(&exec.text[index..]).unwrap_or(0);
        match open_quote {
            None if matches!(character, '"' | '\'') => open_quote = Some(character),
            None if character.is_ascii_whitespace() => ends.push(index),
            Some(quote) if quote == character => open_quote = None,
            _ => {}
        }
    }
    let (mut words, mut start) = (Vec::new(), 0);
    for end in ends.into_iter().chain([exec.text.len()]) {
        let word = &exec.text[start..end];
        let bare = word.trim_matches(['"', '\'', '\\']);
        let offset = start + word.find(bare).unwrap_or(0);
        if !bare.is_empty() {
            words.push(exec.part(offset..offset + bare.len()));
        }
        start = end + 1;
    }
    words
}

fn short_name(assignment: &Token) -> Option<&str> {
    let name = assignment.text.split('=').next()?.trim_start_matches("INSTALL_");
    name.strip_prefix("K3S_").or_else(|| name.strip_prefix("RKE2_"))
}

pub fn check_downloads(pieces: &[&Piece], findings: &mut Findings) {
    for (index, piece) in pieces.iter().enumerate() {
        let Some(download) = piece.command().filter(|line| is_download(line)) else { continue };
        findings.identify(piece.id, "download of the install script");
        let Some(script) = pieces.get(index + 1).and_then(|next| next.command()) else { continue };
        // Exported variables come first, and reach both commands.
        let pairs = download.environment.iter().zip(&script.environment);
        let exported = pairs.take_while(|(here, there)| here == there).count();
        // Only names are shown, since one of the values may be the cluster's token.
        for word in download.environment[exported..].iter().filter(|word| short_name(word).is_some()) {
            let name = word.name();
            let message = format!(
                "{} reaches only `{}`, so the install script runs without it.",
                quote(&name.text),
                download.program()
            );
            findings
                .add(&VARIABLE_MISSES_SCRIPT, name.place, message)
                .help("Move it behind the `|`, in front of `sh`.");
        }
    }
}
