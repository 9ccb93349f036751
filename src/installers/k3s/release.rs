//! Which of the two programs the input is for, and which release.

use super::{Input, K3S, RKE2, ansible, command, config, script};
use crate::base::{Findings, Sourced, Version};
use crate::input::Piece;

/// The first patch of three series that has a change. Every later series has it from the start.
pub struct Backport([Version; 3]);

/// The fallback resolv.conf gains an IPv6 server, and GCP's link-local resolver is tolerated.
pub const DUAL_STACK_FALLBACK: Backport =
    Backport([Version::new(1, 31, 12), Version::new(1, 32, 8), Version::new(1, 33, 4)]);

/// With version 2 of urfave/cli, flags end at any other word, and the values of lists are trimmed.
pub const NEW_FLAG_PARSER: Backport =
    Backport([Version::new(1, 31, 8), Version::new(1, 32, 4), Version::new(1, 33, 0)]);

/// Every `node-external-ip` is a SAN, rather than only the one that is advertised.
pub const ALL_EXTERNAL_SANS: Backport =
    Backport([Version::new(1, 33, 11), Version::new(1, 34, 7), Version::new(1, 35, 4)]);

impl Backport {
    pub fn is_in(&self, release: Version) -> bool {
        let first = self.0.iter().find(|first| first.minor == release.minor).unwrap_or(&self.0[2]);
        release >= *first
    }
}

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
            "The settings are taken for k3s's. RKE2 has the same ones, and gives the same addresses.",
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
