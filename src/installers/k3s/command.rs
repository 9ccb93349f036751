//! `k3s server`, `rke2 agent` and the install scripts, with the variables that they read.

use indoc::indoc;

use super::flags::{Flag, Flags};
use super::{K3S, RKE2};
use crate::base::wording::quote;
use crate::base::{Example, Place, Rule, Severity, Token};
use crate::fields::{FORBIDDEN, Judge, UNKNOWN_KEY};
use crate::input::{CommandLine, is_blank};

pub static VARIABLE_MISSES_SCRIPT: Rule = Rule {
    id: "k3s/variable-misses-script",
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
};

const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh"];
const DOWNLOADERS: &[&str] = &["curl", "wget"];

/// Variables that stand for a flag, less `K3S_` or `RKE2_`.
const VARIABLES: [(&str, Flag); 3] =
    [("URL", Flag::Server), ("NODE_NAME", Flag::NodeName), ("RESOLV_CONF", Flag::ResolvConf)];

/// The program that this command runs as a node, or installs.
pub fn program(line: &CommandLine) -> Option<&'static str> {
    let may_be_script =
        [SHELLS, DOWNLOADERS].concat().contains(&line.program()) || line.program().ends_with(".sh");
    let runs_node = line.words.iter().any(|word| matches!(word.text.as_str(), "server" | "agent"));
    [(K3S, "get.k3s.io", "INSTALL_K3S_"), (RKE2, "get.rke2.io", "INSTALL_RKE2_")].into_iter().find_map(
        |(program, host, prefix)| {
            let is_piped = line.piped_from.iter().any(|word| word.text.contains(host));
            let is_its = (line.program() == program && runs_node && !is_other_subcommand(line))
                || (is_piped && SHELLS.contains(&line.program()))
                || (line.environment.iter().any(|word| word.text.starts_with(prefix)) && may_be_script);
            is_its.then_some(program)
        },
    )
}

/// Such as `k3s kubectl logs server`.
fn is_other_subcommand(line: &CommandLine) -> bool {
    line.words
        .get(1)
        .is_some_and(|word| !word.text.starts_with('-') && !matches!(word.text.as_str(), "server" | "agent"))
}

/// The value of `K3S_{name}`, `INSTALL_RKE2_{name}` or the like, if it reaches the script.
pub fn variable(line: &CommandLine, name: &str) -> Option<Token> {
    let word = line.environment.iter().rfind(|word| short_name(word) == Some(name))?;
    let value = line.value_in(word).filter(|_| !DOWNLOADERS.contains(&line.program()))?;
    Some(Token { place: Place::named(value.place.span, name_of(word)), ..value })
}

fn short_name(assignment: &Token) -> Option<&str> {
    let name = assignment.text.split('=').next()?.trim_start_matches("INSTALL_");
    name.strip_prefix("K3S_").or_else(|| name.strip_prefix("RKE2_"))
}

pub fn read(piece: usize, line: &CommandLine, program: &'static str, judge: &mut Judge) -> Flags {
    judge.findings.took(piece, format!("{program} command line")).partial(super::release::SCOPE);
    let mut flags = Flags::default();
    if DOWNLOADERS.contains(&line.program()) {
        warn_of_lost_variables(line, judge);
        return flags;
    }
    let words = arguments(line);
    let is_stray_blank = |(index, word): (usize, &Token)| {
        !word.text.starts_with('-') && is_blank(&word.text) && !(index > 0 && takes_value(&words[index - 1]))
    };
    flags.is_partial = words.iter().enumerate().any(is_stray_blank);
    flags.anchor = Some((line.span().into(), "--"));
    let subcommand =
        variable(line, "TYPE").or_else(|| words.iter().find(|word| !word.text.starts_with('-')).cloned());
    flags.is_agent = match subcommand.as_ref().map(|word| word.text.as_str()) {
        Some("agent") => Some(true),
        Some("server") => Some(false),
        _ => None,
    };
    for (name, flag) in VARIABLES {
        variable(line, name).into_iter().for_each(|value| flags.push(flag, value));
    }
    for (index, word) in words.iter().enumerate() {
        let is_value = index > 0 && takes_value(&words[index - 1]) && flag_of(&words[index - 1]).is_some();
        if word.text.starts_with('-') && !is_value {
            let value = if takes_value(word) { words.get(index + 1).cloned() } else { line.value_in(word) };
            read_flag(word, value, &mut flags, program, judge);
        }
    }
    flags
}

/// The words that the program gets: `INSTALL_K3S_EXEC`, then all but the shell's own.
fn arguments(line: &CommandLine) -> Vec<Token> {
    let mut words = Vec::new();
    if let Some(exec) = variable(line, "EXEC") {
        let mut start = 0;
        for word in exec.text.split([' ', '\t', '\n']) {
            let bare = word.trim_matches(['"', '\'', '\\']);
            let offset = start + word.find(bare).unwrap_or(0);
            words.extend((!bare.is_empty()).then(|| exec.part(offset..offset + bare.len())));
            start += word.len() + 1;
        }
    }
    let is_the_shells =
        |word: &&Token| matches!(word.text.as_str(), "-s" | "-" | "--") || word.text.ends_with(".sh");
    words.extend(line.words.iter().skip(1).skip_while(is_the_shells).cloned());
    words
}

fn takes_value(word: &Token) -> bool {
    word.text.starts_with('-') && !word.text.contains('=')
}

/// Go takes one dash as well as two.
fn name_of(word: &Token) -> &str {
    word.text.split('=').next().unwrap_or("").trim_start_matches('-')
}

fn flag_of(word: &Token) -> Option<Flag> {
    Flag::named(name_of(word))
}

fn read_flag(word: &Token, value: Option<Token>, flags: &mut Flags, program: &str, judge: &mut Judge) {
    let end = word.text.find('=').unwrap_or(word.text.len());
    let mut name = word.part(0..end);
    name.place = Place::named(name.place.span, &name.text);
    let Some(flag) = flag_of(word) else {
        if let Some(meant) = Flag::meant_by(name_of(word)).map(|meant| ["--", meant.name()].concat()) {
            let message = format!("{program} has no flag {}, and does not start with it.", quote(&name.text));
            judge
                .refuse(&UNKNOWN_KEY, name.place.clone(), message)
                .help(format!("Did you mean `{meant}`?"))
                .fix(format!("Write `{meant}`"), &[name.replace(&meant)]);
        }
        return;
    };
    if flag.is_for_servers() && flags.is_agent == Some(true) {
        let message =
            format!("{} is a server's flag, and an agent does not start with it.", quote(&name.text));
        judge
            .refuse(&FORBIDDEN, name.place, message)
            .help("Set it on the servers. Agents take it from them.");
        return;
    }
    if flag.is_for_servers() {
        flags.is_agent = Some(false);
    }
    if let Some(value) = value {
        flags.push(flag, Token { place: Place::named(value.place.span, &name.text), ..value });
    }
}

/// Only names are shown, since one of the values may be the cluster's token.
fn warn_of_lost_variables(line: &CommandLine, judge: &mut Judge) {
    for word in line.environment.iter().filter(|word| short_name(word).is_some()) {
        let name = word.part(0..word.text.find('=').unwrap_or(0));
        let message = format!(
            "{} reaches only `{}`, so the install script runs without it.",
            quote(&name.text),
            line.program()
        );
        let finding = judge.findings.add(&VARIABLE_MISSES_SCRIPT, name.place, message);
        finding.help("Move it behind the `|`, in front of `sh`.");
    }
}
