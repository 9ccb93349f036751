//! k3s, and RKE2, which takes these options from it unchanged. A node's settings are flags, whether
//! they stand in `config.yaml` or on a command line.

mod certificate;
mod command;
mod config;
mod dns;
mod flags;
mod ranges;
mod release;

use self::flags::{Flag, Flags, Role};
use super::{Claim, Input, Installer, overrides};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, sorted_by};
use crate::cluster::Cluster;
use crate::fields::Judge;
use crate::input::Piece;

pub static INSTALLER: Installer =
    Installer { name: K3S, api_group: None, claim, read, rules: &[&command::VARIABLE_MISSES_SCRIPT] };

const K3S: &str = "k3s";
const RKE2: &str = "rke2";

fn claim(piece: &Piece) -> Option<Claim> {
    (config::is_config(piece) || piece.command().and_then(command::program).is_some()).then(Claim::default)
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let program = release::program(input, findings);
    let judge = &mut Judge::new(program, LeadingZeros::Refused, findings);
    let mut nodes = nodes(input, program, judge).into_iter();
    let first = nodes.next()?;
    let mut cluster = derive(&first, release::new_cluster(program, input)?, judge);
    for other in nodes {
        let other = derive(&other, release::new_cluster(program, input)?, judge);
        cluster.networks.extend(other.networks);
    }
    Some(cluster)
}

/// The settings of each node in the input. The one that shows most of the cluster comes first.
fn nodes(input: &Input, program: &'static str, judge: &mut Judge) -> Vec<Flags> {
    // The order in which the program reads them: its file, the drop-ins by name, the command line.
    let order = |piece: &Piece| {
        (piece.command().is_some(), config::drop_in_name(piece, input.sources).map(str::to_owned))
    };
    let mut nodes = vec![Flags::default()];
    let mut has_first_server = false;
    for piece in sorted_by(input.own.clone(), |a, b| order(a).cmp(&order(b))) {
        let flags = match piece.command() {
            Some(line) => command::read(piece.id, line, program, judge),
            None => config::read(piece, program, judge.findings),
        };
        if flags.role() == Role::FirstServer {
            has_first_server |= flags.says_anything();
            nodes[0].merge(flags);
        } else {
            nodes.push(flags);
        }
    }
    if !has_first_server && nodes.len() > 1 {
        nodes.remove(0);
    }
    if input.own.iter().all(|piece| piece.command().is_some()) {
        let command = if program == RKE2 {
            "cat /etc/rancher/rke2/config.yaml"
        } else {
            "cat /etc/rancher/k3s/config.yaml"
        };
        judge.findings.assume("The node has no `config.yaml` that adds to the command line.", Some(command));
    }
    sorted_by(nodes, |a, b| (a.role() == Role::Agent).cmp(&(b.role() == Role::Agent)))
}

fn derive(flags: &Flags, mut cluster: Cluster, judge: &mut Judge) -> Cluster {
    let addresses = ranges::NodeAddresses::read(flags, &mut cluster, judge);
    ranges::read(flags, &addresses, &mut cluster, judge);
    dns::read(flags, &mut cluster, judge);
    certificate::read(flags, &addresses, &mut cluster);
    let component = |flag| overrides::of_list(flags.values(flag));
    overrides::apply(
        overrides::Overrides {
            api_server: component(Flag::ApiServerArg),
            controller_manager: component(Flag::ControllerManagerArg),
            kubelet: component(Flag::KubeletArg),
        },
        &mut cluster,
        judge.findings,
    );
    cluster
}
