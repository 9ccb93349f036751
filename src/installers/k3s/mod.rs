//! k3s, and RKE2, which takes these options from it unchanged. A node's settings are flags, whether
//! they stand in `config.yaml` or on a command line.

mod addresses;
mod certificate;
mod command;
mod config;
mod dns;
mod flags;
mod nodes;
mod ranges;
mod release;
mod script;

use self::flags::{Flag, Flags};
use super::shared::overrides;
use super::{Claim, Input, Installer, Tool};
use crate::base::Findings;
use crate::base::net::LeadingZeros;
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::Piece;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(K3S), Tool { id: RKE2, title: "RKE2" }],
    programs: &[K3S, RKE2],
    claim,
    read,
    rules: &[&script::VARIABLE_MISSES_SCRIPT],
    ..Installer::BARE
};

const K3S: &str = "k3s";
const RKE2: &str = "rke2";

fn claim(piece: &Piece) -> Option<Claim> {
    (config::is_config(piece) || piece.command().and_then(command::program).is_some()).then(Claim::default)
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let program = release::program(input, findings);
    let validator = &mut Validator::new(program, LeadingZeros::Refused, findings);
    let version = release::version(program, input);
    let blank = || Cluster::new(program, version.clone(), version.clone(), input.own[0].span.into());
    let mut clusters =
        nodes::read(input, program, validator).into_iter().map(|node| derive(&node, blank(), validator));
    let mut cluster = clusters.next()?;
    // Further nodes are judged too, but add only their addresses.
    clusters.for_each(|mut other| cluster.networks.append(&mut other.networks));
    Some(cluster)
}

fn derive(flags: &Flags, mut cluster: Cluster, validator: &mut Validator) -> Cluster {
    let addresses = addresses::NodeAddresses::read(flags, &mut cluster, validator);
    ranges::read(flags, &addresses, &mut cluster, validator);
    dns::read(flags, &mut cluster, validator);
    certificate::read(flags, &addresses, &mut cluster);
    let components = [Flag::ApiServerArg, Flag::ControllerManagerArg, Flag::KubeletArg];
    overrides::apply(
        components.map(|flag| overrides::of_list(flags.values(flag))),
        &mut cluster,
        validator.findings,
    );
    cluster
}
