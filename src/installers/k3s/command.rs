//! The flags of `k3s server` or `rke2 agent`, given directly or through the install script.

use super::flags::{Flag, Flags, Role};
use super::script::{self, variable};
use super::{K3S, RKE2};
use crate::base::wording::quote;
use crate::base::{Place, Token};
use crate::fields::{FORBIDDEN, UNKNOWN_KEY, Validator};
use crate::input::{CommandLine, is_blank};
use crate::installers::shared::{PARTLY_CHECKED, name_in};

/// Variables that stand for a flag, less `K3S_` or `RKE2_`.
const VARIABLES: [(&str, Flag); 3] =
    [("URL", Flag::Server), ("NODE_NAME", Flag::NodeName), ("RESOLV_CONF", Flag::ResolvConf)];

/// The program that this command runs as a node, or installs.
pub fn program(line: &CommandLine) -> Option<&'static str> {
    let runs_node = matches!(subcommand(line.words.get(1..)?), Some("server" | "agent"));
    [K3S, RKE2]
        .into_iter()
        .find(|name| runs_node && *name == line.program())
        .or_else(|| script::program(line))
}

fn subcommand(arguments: &[Token]) -> Option<&str> {
    arguments.iter().map(|word| word.text.as_str()).find(|word| !word.starts_with('-'))
}

pub fn read(piece: usize, line: &CommandLine, program: &'static str, validator: &mut Validator) -> Flags {
    validator.findings.identify(piece, format!("{program} command line")).partial(PARTLY_CHECKED);
    let mut flags = Flags::default();
    let words = arguments(line);
    let is_stray_blank = |(index, word): (usize, &Token)| {
        !word.text.starts_with('-') && is_blank(&word.text) && !(index > 0 && takes_value(&words[index - 1]))
    };
    flags.is_partial = words.iter().enumerate().any(is_stray_blank);
    flags.anchor = Some((line.span().into(), "--"));
    let node_type = variable(line, "TYPE");
    flags.is_agent = match node_type.as_ref().map(|word| word.text.as_str()).or(subcommand(&words)) {
        Some("agent") => Some(true),
        Some("server") => Some(false),
        _ => None,
    };
    for (name, flag) in VARIABLES {
        variable(line, name).into_iter().for_each(|value| flags.push(flag, value));
    }
    flags.has_command_flags = flags.role() == Role::Agent;
    for (index, word) in words.iter().enumerate() {
        let is_value = index > 0 && takes_value(&words[index - 1]) && flag_of(&words[index - 1]).is_some();
        if word.text.starts_with('-') && !is_value {
            let value = if takes_value(word) { words.get(index + 1).cloned() } else { line.value_in(word) };
            read_flag(word, value, &mut flags, program, validator);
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

/// Not all flags are known, so all but the commonest switches are taken to have a value.
fn takes_value(word: &Token) -> bool {
    let is_switch = name_of(word) == "cluster-init" || name_of(word).starts_with("disable-");
    word.text.starts_with('-') && !word.text.contains('=') && !is_switch
}

/// Go takes one dash as well as two.
fn name_of(word: &Token) -> &str {
    word.text.split('=').next().unwrap_or("").trim_start_matches('-')
}

fn flag_of(word: &Token) -> Option<Flag> {
    Flag::named(name_of(word))
}

fn read_flag(
    word: &Token,
    value: Option<Token>,
    flags: &mut Flags,
    program: &str,
    validator: &mut Validator,
) {
    let name = name_in(word);
    let Some(flag) = flag_of(word) else {
        if let Some(meant) = Flag::meant_by(name_of(word)).map(|meant| ["--", meant.name()].concat()) {
            let message = format!("{program} has no flag {}, and does not start with it.", quote(&name.text));
            validator.refuse(&UNKNOWN_KEY, name.place.clone(), message).suggest(&meant, name.replace(&meant));
        }
        return;
    };
    if flag.is_for_servers() && flags.is_agent == Some(true) {
        let message =
            format!("{} is a server's flag, and an agent does not start with it.", quote(&name.text));
        validator
            .refuse(&FORBIDDEN, name.place, message)
            .help("Set it on the servers. Agents take it from them.");
        return;
    }
    if flag.is_for_servers() {
        flags.is_agent = Some(false);
    }
    // Where a value was forgotten the next flag is taken for it, and that flag's own may be the token.
    let without_secret = |value: Token| match value.text.find('=') {
        Some(end) if value.text.starts_with('-') && !flag.name().ends_with("-arg") => value.part(0..end),
        _ => value,
    };
    if let Some(value) = value.map(without_secret) {
        flags.has_command_flags = true;
        flags.push(flag, Token { place: Place::named(value.place.span, &name.text), ..value });
    }
}
