//! Which of the two programs the input is for, and which release.

use super::{Input, K3S, RKE2, ansible, command, config, script};
use crate::base::{Findings, Sourced, Version};
use crate::input::Piece;

pub fn program(input: &Input, findings: &mut Findings) -> &'static str {
    let named = |piece: &&Piece| match piece.command() {
        Some(line) => command::program(line),
        None => ansible::program(piece).or_else(|| {
            [RKE2, K3S].into_iter().find(|name| config::path(piece, input.sources).contains(name))
        }),
    };
    let by_keys = |piece: &&Piece| config::program(piece.document()?.root());
    let has_version = |name| input.settings.tool_version(name).is_some();
    let by_request =
        || (has_version(RKE2) != has_version(K3S)).then(|| if has_version(RKE2) { RKE2 } else { K3S });
    let known =
        input.own.iter().find_map(named).or_else(|| input.own.iter().find_map(by_keys)).or_else(by_request);
    known.unwrap_or_else(|| {
        findings.assume(
            "The settings are read as k3s's. RKE2 has the same ones, and gives the same addresses.",
            None,
        );
        K3S
    })
}

/// A release has the number of the Kubernetes that it holds.
pub fn version(program: &str, input: &Input) -> Sourced<Version> {
    let pinned = |piece: &&Piece| {
        let Some(line) = piece.command() else { return ansible::version(piece) };
        let variable =
            |name| script::variable(line, &["INSTALL_", &script::own_name(program, name)].concat());
        let value = variable("VERSION").or_else(|| variable("CHANNEL"))?;
        Some(Sourced::set(Version::parse(&value.text)?, value.place))
    };
    (input.settings.tool_version(program))
        .or_else(|| input.own.iter().find_map(pinned))
        .unwrap_or_else(|| input.settings.kubernetes_version())
}
