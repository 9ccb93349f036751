//! Which files and command lines are one node's. A paste often shows a server and an agent.

use super::flags::{Flags, Role};
use super::{Input, RKE2, command, config, script};
use crate::base::sorted_by;
use crate::fields::Validator;
use crate::input::Piece;

/// The settings of each node. The one that shows most of the cluster comes first.
pub fn read(input: &Input, program: &'static str, validator: &mut Validator) -> Vec<Flags> {
    script::check_downloads(&input.own, validator.findings);
    // The order in which the program reads them: its file, the drop-ins by name, the command line.
    let order = |piece| (Piece::command(piece).is_some(), config::drop_in_name(piece, input.sources));
    let mut nodes: Vec<Flags> = Vec::new();
    for piece in sorted_by(input.own.clone(), |a, b| order(a).cmp(&order(b))) {
        let flags = match piece.command() {
            Some(line) if script::is_download(line) => continue,
            Some(line) => command::read(piece.id, line, program, validator),
            None => config::read(piece, program, validator.findings),
        };
        match nodes.first_mut() {
            Some(first) if is_same_node(first, &flags, order(piece)) => first.merge(flags),
            Some(first) if flags.role() < first.role() => {
                let displaced = std::mem::replace(first, flags);
                nodes.push(displaced);
            }
            _ => nodes.push(flags),
        }
    }
    if input.own.iter().all(|piece| piece.command().is_some()) {
        let command = match program {
            RKE2 => "cat /etc/rancher/rke2/config.yaml",
            _ => "cat /etc/rancher/k3s/config.yaml",
        };
        validator
            .findings
            .assume("The node has no `config.yaml` that adds to the command line.", Some(command));
    }
    nodes
}

fn is_same_node(node: &Flags, later: &Flags, (is_command, drop_in): (bool, Option<&str>)) -> bool {
    if is_command {
        let is_agent_beside_server = node.is_agent == Some(false) && later.role() == Role::Agent;
        return !node.has_command_flags && !is_agent_beside_server;
    }
    // A drop-in is not always pasted with its path, but a file that joins a server is another node's.
    drop_in.is_some() || (node.role() == Role::FirstServer && later.role() == Role::FirstServer)
}
