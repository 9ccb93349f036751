//! Reads `kubeplumb.yaml`, and names each fault at its place.

use std::collections::BTreeSet;

use super::{Config, Glob, INVALID, Ignore, Options, Root, StatedCluster};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Finding, Findings, Place, Sourced, Token, Version, names};
use crate::input::Source;
use crate::input::yaml::{self, Kind, Node};
use crate::request::ConfigFile;

/// A real one is a few kilobytes, and every file is tried against every pattern in it.
const MAX_BYTES: usize = 256 << 10;

const OPTION_KEYS: [&str; 4] = ["toolVersion", "kubernetesVersion", "upgradeTo", "networks"];
const TOP_KEYS: [&str; 5] = ["version", "clusters", "peers", "exclude", "ignore"];
const CLUSTER_KEYS: [&str; 5] = ["name", "files", "serviceCidrs", "podCidrs", "clusterDomain"];

/// The names that the file may use.
pub struct Known {
    pub rules: Vec<&'static str>,
    pub tools: Vec<&'static str>,
}

/// `Err` holds the faults.
pub fn read(source: &Source, given: &ConfigFile, known: &Known) -> Result<Config, Box<Findings>> {
    let mut reader = Reader { known, faults: Findings::default() };
    let config = reader.file(source);
    if reader.faults.iter().next().is_some() {
        return Err(Box::new(reader.faults));
    }
    let folder = source.name.rfind('/').map_or("", |slash| &source.name[..=slash]);
    let root = Root::new(folder, given.working_directory.as_deref());
    Ok(Config { root, is_partial: given.is_partial, ..config })
}

struct Reader<'k> {
    known: &'k Known,
    faults: Findings,
}

impl Reader<'_> {
    fn file(&mut self, source: &Source) -> Config {
        let text = &source.text;
        if text.text().len() > MAX_BYTES || !source.is_text || source.over_limit.is_some() {
            self.fault(text.span(0..0).into(), "This file must be text of at most 256 KiB.".into());
            return Config::default();
        }
        match yaml::parse(text) {
            Ok(tree) => {
                for (lost, kept) in tree.repeated_keys() {
                    self.fault(kept.key_place(), format!("{} is written twice.", quote(kept.key())))
                        .related(Some(&lost), "The earlier one");
                }
                self.top(tree.root())
            }
            Err(fault) => {
                let help = if text.text()[fault.offset..].starts_with(['*', '/']) {
                    "Put a pattern that starts with `*` in quotes."
                } else {
                    "Check the indentation, the quotes and the brackets here and above."
                };
                let place = text.span(fault.offset..fault.offset).into();
                self.fault(place, "The file cannot be read as one YAML document from here on.".into())
                    .help(help);
                Config::default()
            }
        }
    }

    fn top(&mut self, root: Node) -> Config {
        let version = root.get("version");
        if version.int().is_some_and(|number| number > 1) {
            // The other keys may mean anything in that version.
            let message =
                format!("This release of kubeplumb reads version 1 of the file, not {}.", version.str());
            self.fault(version.place(), message).help("Upgrade kubeplumb.");
            return Config::default();
        }
        if version.int() != Some(1) {
            self.fault(version.place(), "The file must state its format, as `version: 1`.".into());
        }
        self.mapping(root, &[&TOP_KEYS[..], &OPTION_KEYS].concat());
        let mut config = Config { options: self.options(root), ..Config::default() };
        config.exclude = self.globs(root.get("exclude"));
        let mut names = BTreeSet::new();
        for entry in self.items(root.get("clusters")) {
            let Some(cluster) = self.cluster(entry) else { continue };
            if !names.insert(cluster.name.clone()) {
                self.fault(
                    cluster.place.clone(),
                    format!("An earlier cluster is named {} too.", quote(&cluster.name)),
                );
            }
            config.clusters.push(cluster);
        }
        for entry in self.items(root.get("peers")) {
            if entry.kind() == Kind::List {
                config.peers.push(self.strings(entry));
            } else {
                self.wrong_type(entry, "a list of the clusters that are joined, such as `[prod, staging]`");
            }
        }
        for entry in self.items(root.get("ignore")) {
            config.ignore.extend(self.ignore(entry));
        }
        config
    }

    fn cluster(&mut self, entry: Node) -> Option<StatedCluster> {
        self.mapping(entry, &[&CLUSTER_KEYS[..], &OPTION_KEYS].concat())?;
        self.require(entry.get("name"), "A cluster needs a `name`.");
        self.require(entry.get("files"), "A cluster needs `files`, a list of patterns.");
        let (name, files, options) =
            (self.string(entry.get("name")), self.globs(entry.get("files")), self.options(entry));
        let (service_cidrs, pod_cidrs) =
            (self.cidrs(entry.get("serviceCidrs")), self.cidrs(entry.get("podCidrs")));
        let domain = self.domain(entry.get("clusterDomain"));
        let Token { text: name, place } = name?;
        let files_place = entry.get("files").key_place();
        Some(StatedCluster { name, place, files, files_place, options, service_cidrs, pod_cidrs, domain })
    }

    fn ignore(&mut self, entry: Node) -> Option<Ignore> {
        self.mapping(entry, &["rules", "files"])?;
        self.require(entry.get("rules"), "An entry of `ignore` needs `rules`, a list of ids or families.");
        if entry.get("files").is_empty_list() {
            self.require(
                entry.get("files"),
                "`files` is empty. Leave it out to ignore the rules everywhere.",
            );
        }
        let mut rules = Vec::new();
        for Token { text, place } in self.strings(entry.get("rules")) {
            let ids = self.known.rules.iter().copied();
            let mut known = ids.clone().chain(ids.filter_map(|id| id.split('/').next()));
            if !known.clone().any(|name| name == text) {
                let meant = names::closest(&text, &mut known);
                let fault = self.fault(place, format!("There is no rule or family {}.", quote(&text)));
                fault.help(advice(meant, "`kubeplumb explain` lists them all.".into()));
            }
            rules.push(text);
        }
        Some(Ignore { rules, files: self.globs(entry.get("files")) })
    }

    fn options(&mut self, parent: Node) -> Options {
        let mut options = Options {
            kubernetes_version: self.version(parent.get("kubernetesVersion")),
            upgrade_to: self.version(parent.get("upgradeTo")).map(|version| version.value),
            ..Options::default()
        };
        let tools = parent.get("toolVersion");
        if tools.kind() == Kind::Map {
            self.mapping(tools, &self.known.tools);
            for tool in tools.fields() {
                options
                    .tool_versions
                    .extend(self.version(tool).map(|version| (tool.key().to_owned(), version)));
            }
        } else {
            options.tool_versions.extend(self.version(tools).map(|version| (String::new(), version)));
        }
        let networks = parent.get("networks");
        if networks.is_present() && networks.kind() != Kind::Map {
            self.wrong_type(networks, "a mapping from names to CIDRs, such as `vpn: 10.8.0.0/16`");
        }
        for network in networks.fields() {
            self.require(network, "A network needs its CIDR.");
            options.networks.extend(self.cidr(network).map(|range| (network.key().to_owned(), range.value)));
        }
        options
    }

    fn version(&mut self, node: Node) -> Option<Sourced<Version>> {
        let Token { text, place } = self.string(node)?;
        let Some(version) = Version::parse(&text) else {
            self.fault(place, format!("{} is not a version such as 1.36 or v1.36.2.", quote(&text)));
            return None;
        };
        Some(Sourced::set(version, place))
    }

    fn cidrs(&mut self, node: Node) -> Vec<Sourced<IpNet>> {
        self.items(node).into_iter().filter_map(|item| self.cidr(item)).collect()
    }

    fn cidr(&mut self, node: Node) -> Option<Sourced<IpNet>> {
        let Token { text, place } = self.string(node)?;
        let Some(range) = net::parse_cidr(&text, LeadingZeros::Decimal) else {
            self.fault(place, format!("{} is not a CIDR: {}.", quote(&text), net::cidr_fault(&text)));
            return None;
        };
        Some(Sourced::set(range.trunc(), place))
    }

    fn domain(&mut self, node: Node) -> Option<Sourced<String>> {
        let domain = self.string(node)?;
        if let Some(why) = names::subdomain_fault(&domain.text) {
            self.fault(domain.place.clone(), format!("{} is not a domain: {why}.", quote(&domain.text)));
        }
        Some(domain.into())
    }

    fn globs(&mut self, node: Node) -> Vec<Glob> {
        let mut globs = Vec::new();
        for Token { text, place } in self.strings(node) {
            match Glob::new(&text) {
                Ok(glob) => globs.push(glob),
                Err(why) => {
                    self.fault(place, format!("{} {why}.", quote(&text)));
                }
            }
        }
        globs
    }

    fn strings(&mut self, node: Node) -> Vec<Token> {
        self.items(node).into_iter().filter_map(|item| self.string(item)).collect()
    }

    /// Any scalar as it is spelt, so that `1.30` stays that and `**` is no blank.
    fn string(&mut self, node: Node) -> Option<Token> {
        if matches!(node.kind(), Kind::List | Kind::Map) {
            self.wrong_type(node, "a string");
        }
        node.raw_text().map(|text| Token::new(text, node.place()))
    }

    fn items<'t>(&mut self, node: Node<'t>) -> Vec<Node<'t>> {
        if node.is_present() && node.kind() != Kind::List {
            self.wrong_type(node, "a list, even with one item");
        }
        let (items, empty): (Vec<Node>, Vec<Node>) = node.items().partition(|item| item.is_present());
        for item in empty {
            self.require(item, "This item is empty.");
        }
        items
    }

    /// `None` if it is no mapping.
    fn mapping(&mut self, node: Node, keys: &[&str]) -> Option<()> {
        if node.kind() != Kind::Map {
            if node.is_present() {
                self.wrong_type(node, &format!("a mapping with the keys {}", list(keys, "and")));
            }
            return None;
        }
        for field in node.fields().filter(|field| !keys.contains(&field.key())) {
            let meant = names::closest(field.key(), &mut keys.iter().copied());
            self.fault(field.key_place(), format!("{} is not a key that is known here.", quote(field.key())))
                .help(advice(meant, format!("The keys are {}.", list(keys, "and"))));
        }
        Some(())
    }

    fn require(&mut self, node: Node, message: &str) {
        if !node.is_present() || node.is_empty_list() || node.raw_text() == Some("") {
            self.fault(node.place(), message.to_owned());
        }
    }

    fn wrong_type(&mut self, node: Node, wanted: &str) {
        let subject = if node.parent().is_some() { quote(&node.path()) } else { "The file".to_owned() };
        self.fault(node.place(), format!("{subject} must be {wanted}."));
    }

    fn fault(&mut self, place: Place, message: String) -> &mut Finding {
        self.faults.add(&INVALID, place, message)
    }
}

fn advice(meant: Option<&str>, otherwise: String) -> String {
    meant.map_or(otherwise, |meant| format!("Did you mean `{meant}`?"))
}
