//! The flags of `k3s server` or `rke2 agent`, given directly or through the install script.

use super::flags::{Flag, Flags, NodeRole};
use super::{IGNORED_SETTING, K3S, RKE2, backports, script, vocabulary};
use crate::base::wording::quote;
use crate::base::{Findings, Place, Token, Version};
use crate::fields::{FORBIDDEN, UNKNOWN_KEY, Validator};
use crate::input::{CommandLine, is_blank};
use crate::installers::shared::{PARTLY_CHECKED, name_in};

/// Variables that stand for a flag, less `K3S_` or `RKE2_`.
const VARIABLES: [(&str, Flag); 3] =
    [("URL", Flag::Server), ("NODE_NAME", Flag::NodeName), ("RESOLV_CONF", Flag::ResolvConf)];

/// The program that this command runs as a node, or installs.
pub fn program(line: &CommandLine) -> Option<&'static str> {
    let is_run = |name: &&str| *name == line.program() && is_agent(from_subcommand(line).first()).is_some();
    [K3S, RKE2].into_iter().find(is_run).or_else(|| script::program(line))
}

fn from_subcommand(line: &CommandLine) -> &[Token] {
    let global_flags = line.words.iter().skip(1).take_while(|word| word.text.starts_with('-')).count();
    line.words.get(1 + global_flags..).unwrap_or_default()
}

fn is_agent(subcommand: Option<&Token>) -> Option<bool> {
    match subcommand?.text.as_str() {
        "agent" => Some(true),
        "server" => Some(false),
        _ => None,
    }
}

pub fn read(
    piece: usize,
    line: &CommandLine,
    program: &'static str,
    release: Version,
    validator: &mut Validator,
) -> Flags {
    validator.findings.identify(piece, format!("{program} command line")).partial(PARTLY_CHECKED);
    let mut flags = Flags::default();
    flags.anchor = Some((line.span().into(), "--"));
    let script = script::program(line);
    if script == Some(RKE2) {
        read_rke2_script(line, &mut flags, validator.findings);
        return flags;
    }
    for (name, flag) in VARIABLES {
        if let Some(value) = script::variable(line, &script::own_name(program, name)) {
            flags.push(flag, value);
        }
    }
    let words = match script {
        Some(_) => script::k3s_arguments(line, validator.findings),
        None => from_subcommand(line).to_vec(),
    };
    let arguments = match words.split_first() {
        Some((subcommand, rest)) if !subcommand.text.starts_with('-') => {
            flags.is_agent = is_agent(Some(subcommand));
            flags.is_partial = flags.is_agent.is_none();
            rest
        }
        // Given no subcommand, the script goes by `K3S_URL` alone.
        _ => {
            flags.is_agent = Some(!flags.values(Flag::Server).is_empty());
            &words
        }
    };
    flags.has_command_flags = flags.role() == NodeRole::Agent;
    let mut parser = Parser { line, program, release, flags, validator };
    parser.read(arguments);
    parser.flags
}

/// The flags of a server that another program starts with these words.
pub fn read_server(words: &[Token], release: Version, validator: &mut Validator) -> Flags {
    let mut flags = Flags::default();
    flags.is_agent = Some(false);
    let mut parser = Parser { line: &CommandLine::default(), program: K3S, release, flags, validator };
    parser.read(words);
    parser.flags
}

/// It only installs a service, which starts with no flags and none of the caller's variables.
fn read_rke2_script(line: &CommandLine, flags: &mut Flags, findings: &mut Findings) {
    let alias = script::variable(line, "INSTALL_RKE2_EXEC");
    let node_type = script::variable(line, "INSTALL_RKE2_TYPE").or_else(|| alias.clone());
    flags.is_agent = is_agent(node_type.as_ref());
    flags.has_command_flags = flags.role() == NodeRole::Agent;

    let mut lost: Vec<Token> = alias.into_iter().filter(|value| value.text.contains("--")).collect();
    lost.extend(
        VARIABLES.iter().filter_map(|(name, _)| script::variable(line, &script::own_name(RKE2, name))),
    );
    lost.extend(script::arguments(line).iter().find(|word| word.text != "server").map(Token::name));
    for word in lost {
        let message =
            "RKE2's install script passes no flag or setting on to the service, so this has no effect.";
        findings.add(&IGNORED_SETTING, word.place, message).help(
            "Put the settings in `/etc/rancher/rke2/config.yaml`. `INSTALL_RKE2_TYPE=agent` installs an agent.",
        );
    }
}

struct Parser<'a, 'f> {
    line: &'a CommandLine,
    program: &'static str,
    release: Version,
    flags: Flags,
    validator: &'a mut Validator<'f>,
}

impl Parser<'_, '_> {
    /// `words` are those after the subcommand.
    fn read(&mut self, words: &[Token]) {
        // Without any flag, the words are more likely a sentence about the command.
        let Some(last_flag) = words.iter().rposition(is_flag) else {
            self.flags.is_partial |= words.iter().any(|word| is_blank(&word.text));
            return;
        };
        let mut index = 0;
        while let Some(word) = words.get(index) {
            let previous = words[..index].last();
            index += 1;
            if is_flag(word) {
                let mut value = self.value_in(word);
                if self.takes_next(word, words.get(index)) {
                    value = words.get(index).cloned();
                    index += 1;
                }
                self.read_flag(word, value);
            } else if is_blank(&word.text) {
                self.flags.is_partial = true;
            } else if is_placeholder(word) || previous.is_some_and(is_placeholder) {
                // One placeholder may be several words, as `<my token>` is.
                index += words[index..].iter().take_while(|word| !is_flag(word)).count();
            } else if self.stops_at(word, previous, index <= last_flag) {
                return;
            }
        }
    }

    /// What follows the `=`. A word from `INSTALL_K3S_EXEC` may have the place of that whole variable.
    fn value_in(&self, word: &Token) -> Option<Token> {
        let value = word.part(word.text.find('=')? + 1..word.text.len());
        Some(self.line.value_in(word).filter(|placed| placed.text == value.text).unwrap_or(value))
    }

    /// A flag that is not known may be a switch, so it is not given a flag for its value.
    fn takes_next(&self, word: &Token, next: Option<&Token>) -> bool {
        if word.text.contains('=') || vocabulary::is_switch(name_of(word)) {
            return false;
        }
        Flag::named(name_of(word), self.program).is_some() || next.is_some_and(|next| !is_flag(next))
    }

    /// Reports a word that belongs to no flag, without showing it, since it may be the token.
    fn stops_at(&mut self, stray: &Token, previous: Option<&Token>, flags_follow: bool) -> bool {
        let switch = previous.filter(|word| is_flag(word) && !word.text.contains('='));
        // Earlier releases moved such a word to the end, unless it looked like a switch's value.
        let stops = flags_follow && (switch.is_some() || backports::NEW_FLAG_PARSER.is_in(self.release));
        let is_subcommand = is_agent(Some(stray)).is_some();
        let changes_nothing = is_agent(Some(stray)) == self.flags.is_agent || stray.text == "true";
        if !stops && changes_nothing {
            return false;
        }
        let outcome = if stops { "ignores it and every flag after it" } else { "ignores it" };
        let message = format!("This word belongs to no flag, so {} {outcome}.", self.program);
        let help = match switch {
            _ if is_subcommand => "Name the subcommand once, before all flags. `INSTALL_K3S_EXEC` comes \
                                   before the script's own arguments."
                .to_owned(),
            Some(switch) => format!("{} is a switch. Write it alone, or with `=false`.", quote(&switch.text)),
            None => {
                "Repeat the flag for each value, or join the values with commas and no spaces.".to_owned()
            }
        };
        self.validator.findings.add(&IGNORED_SETTING, stray.place.span.into(), message).help(help);
        stops
    }

    fn read_flag(&mut self, word: &Token, value: Option<Token>) {
        let name = name_in(word);
        if vocabulary::is_for_servers(name_of(word), self.program) {
            if self.flags.is_agent == Some(true) {
                let message =
                    format!("{} is a server's flag, and an agent does not start with it.", quote(&name.text));
                self.validator.refuse(&FORBIDDEN, name.place, message).help(
                    "Set it on the servers. If this node is to be one, write `server` before the flags.",
                );
                return;
            }
            self.flags.is_agent = Some(false);
        }
        let Some(flag) = Flag::named(name_of(word), self.program) else {
            if let Some(meant) = Flag::meant_by(name_of(word)).map(|meant| ["--", meant.name()].concat()) {
                let message = format!(
                    "{} has no flag {}, and does not start with it.",
                    self.program,
                    quote(&name.text)
                );
                let finding = self.validator.refuse(&UNKNOWN_KEY, name.place.clone(), message);
                finding.suggest(&meant, name.replace(&meant));
            }
            return;
        };
        // Where a value was forgotten the next flag is taken for it, and that flag's own may be the token.
        let without_secret = |value: Token| match value.text.find('=') {
            Some(end) if value.text.starts_with('-') && !flag.name().ends_with("-arg") => value.part(0..end),
            _ => value,
        };
        if let Some(value) = value.map(without_secret) {
            self.flags.has_command_flags = true;
            self.flags.push(flag, Token { place: Place::named(value.place.span, &name.text), ..value });
        }
    }
}

fn is_flag(word: &Token) -> bool {
    word.text.starts_with('-') && !name_of(word).is_empty()
}

fn is_placeholder(word: &Token) -> bool {
    word.text.contains(['{', '}', '<', '>', '[', ']', '$', '`'])
}

/// Go takes one dash as well as two.
fn name_of(word: &Token) -> &str {
    word.text.split('=').next().unwrap_or("").trim_start_matches('-')
}
