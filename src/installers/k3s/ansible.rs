//! The variables from which the common Ansible roles write a server's `config.yaml` and flags.

use std::collections::BTreeMap;

use super::flags::{Flag, Flags};
use super::{K3S, RKE2, command, config};
use crate::base::{Sourced, Token, Version, among};
use crate::fields::Validator;
use crate::input::yaml::{Kind, Node};
use crate::input::{self, CommandLine, Piece, path_has_word};
use crate::installers::shared::PARTLY_CHECKED;

/// Variables that hold `config.yaml` as a mapping, a string or a list of its lines. Later ones win.
const CONFIGS: &str = "k3s_server k3s_server_config server_config_yaml rke2_server_options rke2_config \
    cluster_rke2_config group_rke2_config host_rke2_config";

/// Variables that hold a server's flags.
const ARGUMENTS: &str = "extra_server_args";

const VERSIONS: &str = "k3s_version k3s_release_version rke2_version rke2_install_version";

const SINGLE_FLAGS: [(&str, Flag); 8] = [
    ("rke2_cluster_cidr", Flag::ClusterCidr),
    ("rke2_service_cidr", Flag::ServiceCidr),
    ("rke2_cluster_domain", Flag::ClusterDomain),
    ("rke2_api_ip", Flag::TlsSan),
    ("rke2_additional_sans", Flag::TlsSan),
    ("rke2_disable", Flag::Disable),
    ("rke2_kube_apiserver_args", Flag::ApiServerArg),
    ("rke2_kubelet_arg", Flag::KubeletArg),
];

/// Those of all these that are evidence of a role.
pub const KEYS: &str = "k3s_server k3s_server_config server_config_yaml rke2_server_options rke2_config \
    cluster_rke2_config group_rke2_config host_rke2_config extra_server_args k3s_version k3s_release_version \
    rke2_version rke2_install_version rke2_cluster_cidr rke2_service_cidr rke2_cluster_domain rke2_api_ip \
    rke2_additional_sans k3s_cluster";

/// The inventory group of k3s's own playbooks.
const GROUP: &str = "k3s_cluster";

/// How many references one variable may follow in all, which also ends a circle of them.
const MOST_REFERENCES: u8 = 8;

const BLANK: &str = "<blank>";

/// The variables of a file of them, of an inventory's groups, or of a playbook's plays.
fn variables(root: Node<'_>) -> Vec<Node<'_>> {
    let mut variables: Vec<Node> = root.fields().collect();
    let mut groups: Vec<Node> = root.fields().chain(root.items()).collect();
    let mut index = 0;
    while let Some(group) = groups.get(index).copied() {
        for field in group.fields() {
            match field.key() {
                "vars" => variables.extend(field.fields()),
                "children" => groups.extend(field.fields()),
                _ => {}
            }
        }
        index += 1;
    }
    variables
}

fn is_setting(name: &str) -> bool {
    among(CONFIGS, name) || among(ARGUMENTS, name) || SINGLE_FLAGS.iter().any(|(known, _)| *known == name)
}

fn own_variables(piece: &Piece) -> Vec<Node<'_>> {
    let Some(document) = piece.document().filter(|document| document.kind().is_empty()) else {
        return Vec::new();
    };
    let mut own = variables(document.root());
    own.retain(|field| match field.key() {
        // An inventory may have a group of this name.
        "k3s_server" => !field.get("hosts").is_present() && !field.get("children").is_present(),
        name => is_setting(name) || among(VERSIONS, name),
    });
    // A role lists its variables with empty values, and describes no cluster by that.
    let is_given =
        |field: &Node| field.is_filled() && (field.kind() != Kind::Map || field.fields().next().is_some());
    if is_role_default(piece) && !own.iter().any(|field| is_setting(field.key()) && is_given(field)) {
        own.clear();
    }
    own
}

/// The program that a piece holds variables for, if it does.
pub fn program(piece: &Piece) -> Option<&'static str> {
    let is_rke2 = own_variables(piece).first()?.key().contains(RKE2);
    Some(if is_rke2 { RKE2 } else { K3S })
}

/// Whether it states a CIDR or all flags, which a cluster does in only one file.
pub fn states_cluster(piece: &Piece) -> bool {
    let states = |field: &Node| {
        among(ARGUMENTS, field.key())
            || field.key() == "rke2_service_cidr"
            || field.get("service-cidr").is_present()
    };
    !is_role_default(piece) && own_variables(piece).iter().any(states)
}

fn is_role_default(piece: &Piece) -> bool {
    path_has_word(&piece.from.file_name, "defaults")
}

pub fn version(piece: &Piece) -> Option<Sourced<Version>> {
    let value = own_variables(piece).into_iter().find(|field| among(VERSIONS, field.key()))?.token()?;
    Some(Sourced::set(Version::parse(&value.text)?, value.place))
}

/// The settings that all these files give a server.
pub fn read(
    pieces: &[&Piece],
    program: &'static str,
    release: Version,
    validator: &mut Validator,
) -> Option<Flags> {
    let first = pieces.first()?;
    let mut by_name = BTreeMap::new();
    let (defaults, others): (Vec<&Piece>, Vec<&Piece>) =
        pieces.iter().partition(|piece| is_role_default(piece));
    for document in defaults.iter().chain(&others).filter_map(|piece| piece.document()) {
        by_name.extend(variables(document.root()).into_iter().map(|field| (field.key(), field)));
    }
    let variables = Variables(by_name);

    let mut flags = Flags::default();
    flags.anchor = Some((own_variables(first).first()?.key_place(), ""));
    // A version alone does not show that the role is one of these, with no settings of its own.
    flags.is_partial = !variables.0.keys().any(|name| is_setting(name) || *name == GROUP)
        || pieces.iter().any(|piece| piece.from.is_cut || piece.from.is_broken);
    variables.read_single_flags(&mut flags);
    for field in variables.named(CONFIGS) {
        variables.read_config(field, program, &mut flags, validator);
    }
    for field in variables.named(ARGUMENTS) {
        let mut words = vec![Token::new(program, field.place()), Token::new("server", field.place())];
        flags.is_partial |= !variables.add_words(field, &mut words, &mut { MOST_REFERENCES });
        let line = CommandLine { words, ..CommandLine::default() };
        flags.merge(command::read(first.id, &line, program, release, validator));
    }
    variables.blank_what_others_may_set(&mut flags);
    flags.is_agent = Some(false);
    for piece in pieces {
        validator
            .findings
            .identify(piece.id, format!("Ansible variables for {program}"))
            .partial(PARTLY_CHECKED);
    }
    Some(flags)
}

struct Variables<'t>(BTreeMap<&'t str, Node<'t>>);

impl<'t> Variables<'t> {
    fn named(&self, names: &'static str) -> impl Iterator<Item = Node<'t>> {
        names.split_whitespace().filter_map(|name| self.0.get(name).copied())
    }

    /// The variable that `{{ name }}` or `{{ name | default(...) }}` stands for.
    fn referred_to(&self, text: &str) -> Option<Node<'t>> {
        let mut steps = text.strip_prefix("{{")?.strip_suffix("}}")?.split('|').map(str::trim);
        let variable = self.0.get(steps.next()?).copied()?;
        let keeps_value = |filter: &str| {
            among("trim string quote", filter) || (filter.starts_with("default(") && filter.ends_with(')'))
        };
        steps.all(keeps_value).then_some(variable)
    }

    fn resolved(&self, value: Token) -> Token {
        self.referred_to(&value.text).and_then(Node::token).unwrap_or(value)
    }

    fn read_config(&self, field: Node, program: &'static str, flags: &mut Flags, validator: &mut Validator) {
        for part in field.items().chain([field]) {
            let trees = input::documents_in(part).unwrap_or_default();
            let roots: Vec<Node> = trees.iter().map(|tree| tree.root()).chain([part]).collect();
            let mappings: Vec<Node> = roots.into_iter().filter(|root| root.kind() == Kind::Map).collect();
            flags.is_partial |= mappings.is_empty() && part.raw_token().is_some();
            // A line of tags, or a computed key, may set any flag.
            let has_unknown_keys =
                part.raw_text().unwrap_or("").lines().any(|line| line.trim_start().starts_with('{'));
            for mapping in mappings {
                flags.merge(config::read_mapping(mapping, has_unknown_keys, program, validator.findings));
                self.follow_references(mapping, program, flags);
                config::check_keys(mapping, flags, program, validator);
            }
        }
    }

    /// Puts the values of other variables in place of the blanks that refer to them.
    fn follow_references(&self, mapping: Node, program: &str, flags: &mut Flags) {
        for field in mapping.fields() {
            let target = field.raw_text().and_then(|text| self.referred_to(text)).and_then(Node::token);
            if let (Some(flag), Some(value)) = (Flag::named(field.key(), program), target) {
                flags.start_afresh(flag);
                flags.push(flag, value);
            }
        }
    }

    fn read_single_flags(&self, flags: &mut Flags) {
        for (name, flag) in SINGLE_FLAGS {
            let values = self.named(name).flat_map(|field| field.items().chain([field]));
            for value in values.filter_map(Node::raw_token) {
                flags.push(flag, self.resolved(value));
            }
        }
    }

    /// Adds the words of a variable that holds flags, and tells whether it can hold no others.
    fn add_words(&self, field: Node, words: &mut Vec<Token>, references: &mut u8) -> bool {
        let Some(text) = input::embedded(field) else { return !field.is_present() };
        let (mut conditions, mut is_whole) = (0_usize, true);
        for word in split_words(text.text()) {
            let token = text.token(word.trim_matches(['"', '\'']));
            let is_value =
                words.last().is_some_and(|last| last.text.starts_with("--") && !last.text.contains('='));
            if let Some(statement) = word.strip_prefix("{%") {
                let statement = statement.trim_start_matches(['-', ' ']);
                conditions += usize::from(statement.starts_with("if") || statement.starts_with("for"));
                conditions = conditions.saturating_sub(usize::from(statement.starts_with("end")));
            } else if let Some(inner) = self.referred_to(word)
                && conditions == 0
                && *references > 0
            {
                *references -= 1;
                is_whole &= self.add_words(inner, words, references);
            } else if word.starts_with("{{") && word.contains("--") {
                // It chooses between flags that it spells out.
                let flags = word.split([' ', '\'', '"', '=']).filter(|part| part.starts_with("--"));
                words.extend(flags.map(|flag| Token::new(&format!("{flag}={BLANK}"), token.place.clone())));
            } else if word.starts_with("{{") && !is_value {
                is_whole = false;
            } else {
                self.add_word(token, conditions > 0, words);
            }
        }
        is_whole
    }

    fn add_word(&self, word: Token, is_conditional: bool, words: &mut Vec<Token>) {
        let blank = Token::new(BLANK, word.place.clone());
        match word.text.find('=') {
            Some(end) if word.text.starts_with("--") && (is_conditional || word.text.contains("{{")) => {
                let value = self.resolved(word.part(end + 1..word.text.len()));
                let text = if is_conditional { BLANK } else { &value.text };
                words.push(Token::new(&format!("{}={text}", &word.text[..end]), word.place.clone()));
            }
            _ if is_conditional && !word.text.starts_with("--") => words.push(blank),
            _ => words.push(word),
        }
    }

    /// People add their own `k3s_service_cidr` or the like to a role, and then the default is not in force.
    fn blank_what_others_may_set(&self, flags: &mut Flags) {
        for flag in [Flag::ClusterCidr, Flag::ServiceCidr, Flag::ClusterDns, Flag::ClusterDomain] {
            let ending = flag.name().replace('-', "_");
            let other = self.0.values().find(|field| field.key().ends_with(&ending) && field.is_filled());
            if let Some(field) = other
                && flags.values(flag).is_empty()
            {
                flags.push(flag, Token::new(BLANK, field.place()));
            }
        }
    }
}

/// Splits at white space outside Jinja's tags. A statement is a word of its own.
fn split_words(text: &str) -> Vec<&str> {
    let (mut words, mut start, mut is_in_tag) = (Vec::new(), 0, false);
    for (at, character) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        is_in_tag &= !before.ends_with("}}") && !before.ends_with("%}");
        if !is_in_tag && (character.is_whitespace() || rest.starts_with("{%") || before.ends_with("%}")) {
            words.push(text[start..at].trim());
            start = at;
        }
        is_in_tag |= rest.starts_with("{{") || rest.starts_with("{%");
    }
    words.push(text[start..].trim());
    words.retain(|word| !word.is_empty());
    words
}
