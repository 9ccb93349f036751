//! Metropolis, as of commit 8b9bf216. Nothing in its Kubernetes can be configured, so the input
//! gives only the cluster's identity and the networks that the fixed ranges must stay clear of.

mod command;
mod fixed;
mod identity;
mod parameters;
mod shape;

use super::{Claim, Input, Installer, Tool};
use crate::base::Findings;
use crate::cluster::Cluster;
use crate::input::{Form, Piece};

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: NODE, title: "Metropolis" }, Tool::plain(METROCTL)],
    programs: &[METROCTL],
    claim,
    read,
    rules: &[&identity::NOT_THE_KUBERNETES_DOMAIN, &command::NODE_PARAMS_CRASH, &shape::SYNTAX],
    ..Installer::BARE
};

/// The two programs that refuse things: the command line, and the node as it first boots.
const METROCTL: &str = "metroctl";
const NODE: &str = "metropolis";

fn claim(piece: &Piece) -> Option<Claim> {
    let is_install = piece.command().is_some_and(command::is_install);
    (is_install || piece.text_of(Form::ProtoText).is_some()).then(Claim::default)
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let mut cluster = fixed::cluster(input.own.first()?.span.into(), input.settings);
    let flags_win = input.own.iter().filter_map(|piece| piece.command()).any(command::passes_parameters);
    for piece in &input.own {
        if let Some(line) = piece.command() {
            findings.identify(piece.id, "metroctl install command");
            command::read(line, &mut cluster, findings);
        } else {
            parameters::read(piece, flags_win, &mut cluster, findings);
        }
    }
    Some(cluster)
}
