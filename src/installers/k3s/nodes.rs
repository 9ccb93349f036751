//! Which files and command lines are one node's. A paste often shows a server and an agent.

use std::collections::BTreeMap;

use super::flags::{Flag, Flags, NodeRole};
use super::{Input, K3S, RKE2, ansible, backports, command, config, script};
use crate::base::{Version, sorted_by};
use crate::fields::Validator;
use crate::input::Piece;

struct Node<'a> {
    flags: Flags,
    files: Vec<&'a Piece>,
    location: Location<'a>,
}

/// Each part is `""` where the input does not show it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Location<'a> {
    host: &'a str,
    /// Of the node's `config.yaml`.
    folder: &'a str,
}

/// The settings of each node. The one that shows most of the cluster comes first.
pub fn read(input: &Input, program: &'static str, release: Version, validator: &mut Validator) -> Vec<Flags> {
    script::check_downloads(&input.own, validator.findings);
    // The order in which the program reads them: its file, the drop-ins by name, the command line.
    let mut nodes = read_files(input, program, validator);
    let mut joiner = agent_file(&nodes, program);
    for (piece, line) in input.own.iter().filter_map(|piece| Some((piece, piece.command()?))) {
        if script::is_download(line) {
            continue;
        }
        let flags = command::read(piece.id, line, program, release, validator);
        let location = Location { host: piece.from.host.as_deref().unwrap_or(""), folder: "" };
        let needs_file = flags.role() == NodeRole::Agent && flags.values(Flag::Server).is_empty();
        let index = if needs_file { joiner.take() } else { None };
        let is_its_own = |node: &Node| {
            let is_servers = node.flags.is_agent == Some(false);
            let is_agent_beside_server = is_servers && flags.role() == NodeRole::Agent && index.is_none();
            !node.flags.has_command_flags && !is_agent_beside_server && node.location.may_be(location)
        };
        match nodes.get_mut(index.unwrap_or(0)) {
            Some(node) if is_its_own(node) => node.flags.merge(flags),
            _ => nodes.push(Node { flags, files: Vec::new(), location }),
        }
    }
    add_ansible_server(input, program, release, &mut nodes, validator);
    if input.own.iter().all(|piece| piece.command().is_some()) {
        let command = match program {
            RKE2 => "cat /etc/rancher/rke2/config.yaml",
            _ => "cat /etc/rancher/k3s/config.yaml",
        };
        validator
            .findings
            .assume("The node has no `config.yaml` that adds to the command line.", Some(command));
    }
    by_role(nodes).into_iter().map(|node| node.finish(program, release, validator)).collect()
}

/// A role writes a server's files itself. One beside its variables leads only if it alone states a CIDR.
fn add_ansible_server(
    input: &Input,
    program: &'static str,
    release: Version,
    nodes: &mut Vec<Node>,
    validator: &mut Validator,
) {
    let files: Vec<&Piece> =
        input.own.iter().copied().filter(|piece| ansible::program(piece).is_some()).collect();
    let Some(flags) = ansible::read(&files, program, release, validator) else { return };
    let has_cidr = |node: &Node| {
        [Flag::ClusterCidr, Flag::ServiceCidr].iter().any(|&flag| !node.flags.values(flag).is_empty())
    };
    let comes_first = files.iter().any(|file| ansible::states_cluster(file)) || !nodes.iter().any(has_cidr);
    let position = if comes_first { 0 } else { nodes.len() };
    nodes.insert(position, Node { flags, files: Vec::new(), location: Location { host: "", folder: "" } });
}

fn read_files<'a>(input: &Input<'a>, program: &'static str, validator: &mut Validator) -> Vec<Node<'a>> {
    let drop_in = |piece| config::drop_in_name(piece, input.sources);
    let is_file = |piece: &&Piece| piece.command().is_none() && ansible::program(piece).is_none();
    let files: Vec<&Piece> = input.own.iter().copied().filter(is_file).collect();
    let mut nodes: Vec<Node> = Vec::new();
    let mut by_location = BTreeMap::new();
    for piece in sorted_by(files, |a, b| drop_in(a).cmp(&drop_in(b))) {
        if config::skip_if_misnamed(piece, input.sources, program, validator.findings) {
            continue;
        }
        let flags = config::read(piece, program, validator.findings);
        let host = piece.from.host.as_deref().unwrap_or("");
        let location = Location { host, folder: config::folder(piece, input.sources) };
        let index = by_location.get(&location).copied().unwrap_or(0);
        // A drop-in is not always pasted with its path, but a file that joins a server is another node's.
        let adds_to = |node: &Node| {
            let are_first_servers =
                node.flags.role() == NodeRole::FirstServer && flags.role() == NodeRole::FirstServer;
            node.location.may_be(location) && (drop_in(piece).is_some() || are_first_servers)
        };
        match nodes.get_mut(index) {
            Some(node) if adds_to(node) => {
                node.flags.merge(flags);
                node.files.push(piece);
            }
            earlier => {
                if earlier.is_none_or(|node| node.location != location || flags.role() < node.flags.role()) {
                    by_location.insert(location, nodes.len());
                }
                nodes.push(Node { flags, files: vec![piece], location });
            }
        }
    }
    by_role(nodes)
}

fn by_role(nodes: Vec<Node>) -> Vec<Node> {
    let (mut first_servers, mut joining_servers, mut agents) = (Vec::new(), Vec::new(), Vec::new());
    for node in nodes {
        match node.flags.role() {
            NodeRole::FirstServer => first_servers.push(node),
            NodeRole::JoiningServer => joining_servers.push(node),
            NodeRole::Agent => agents.push(node),
        }
    }
    first_servers.append(&mut joining_servers);
    first_servers.append(&mut agents);
    first_servers
}

/// The file in which an agent finds its server, if its command line names none. One with a server's keys
/// will do for want of another, except with RKE2, where it tells more as a server's and harms no agent.
fn agent_file(nodes: &[Node], program: &str) -> Option<usize> {
    let with_role = |role| nodes.iter().position(|node| node.flags.role() == role);
    match with_role(NodeRole::Agent) {
        None if program == K3S => with_role(NodeRole::JoiningServer),
        found => found,
    }
}

impl Location<'_> {
    fn may_be(self, other: Location) -> bool {
        let agree = |a: &str, b: &str| a.is_empty() || b.is_empty() || a == b;
        agree(self.host, other.host) && agree(self.folder, other.folder)
    }
}

impl Node<'_> {
    fn finish(mut self, program: &str, release: Version, validator: &mut Validator) -> Flags {
        for file in self.files.iter().filter_map(|file| file.document()) {
            config::check_keys(file.root(), &self.flags, program, validator);
        }
        if self.flags.is_agent == Some(true) {
            self.flags.forget_server_values();
        }
        if backports::NEW_FLAG_PARSER.is_in(release) {
            self.flags.trim_lists();
        }
        self.flags
    }
}
