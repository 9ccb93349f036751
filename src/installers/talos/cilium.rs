//! The host's DNS cache beside Cilium's own routing.

use indoc::indoc;

use super::config::{self, Config};
use crate::base::{Example, Findings, Place, Rule, Severity, Suspect};
use crate::input::Piece;

pub static HOST_DNS_UNREACHABLE: Rule = Rule {
    id: "talos/host-dns-unreachable",
    title: "CoreDNS cannot reach the node's cache",
    severity: Severity::Warning,
    summary: "CoreDNS forwards to Talos's cache on the node, which Cilium's eBPF host routing bypasses.",
    explanation: indoc! {"
        With `forwardKubeDNSToHost`, CoreDNS sends outside names to `169.254.116.108`, an address of the
        node itself. With `bpf.masquerade`, Cilium routes pods' traffic past the node's own network stack,
        and from Cilium 1.16.5 these queries time out. Names of Services still resolve. Public clusters that
        set `socketLB.enabled` work as they are, and are not reported.
    "},
    faulty: Example::of(indoc! {"
        machine:
          features:
            hostDNS: {enabled: true, forwardKubeDNSToHost: true}
        ---
        kubeProxyReplacement: true
        bpf: {masquerade: true}
    "}),
    sound: Example::of(indoc! {"
        machine:
          features:
            hostDNS: {enabled: true, forwardKubeDNSToHost: true}
        ---
        kubeProxyReplacement: true
        bpf: {masquerade: true, hostLegacyRouting: true}
    "}),
    suspect: Some(Suspect::Upstream),
    depends_on_use: true,
    ..Rule::usual()
};

/// The switches in the chart's values, in a HelmRelease and in the `cilium-config` ConfigMap.
const SWITCHES: [(&str, [&str; 2]); 3] = [
    ("bpf.masquerade", ["bpf.hostLegacyRouting", "socketLB.enabled"]),
    ("spec.values.bpf.masquerade", ["spec.values.bpf.hostLegacyRouting", "spec.values.socketLB.enabled"]),
    ("data.enable-bpf-masquerade", ["data.enable-host-legacy-routing", "data.bpf-lb-sock"]),
];

pub fn check(config: &Config, pieces: &[&Piece], findings: &mut Findings) {
    let forwards = config.get(config::FORWARD_TO_HOST);
    if !forwards.is_true() {
        return;
    }
    let Some(masquerade) = pieces.iter().find_map(|piece| own_routing(piece)) else { return };
    let message = "CoreDNS forwards to the node's DNS cache, which it cannot reach through Cilium's eBPF host \
        routing, so outside names time out.";
    findings
        .add(&HOST_DNS_UNREACHABLE, forwards.place(), message)
        .related(Some(&masquerade), "This turns that routing on")
        .help("Set Cilium's `bpf.hostLegacyRouting: true`, or turn `forwardKubeDNSToHost` off.");
}

fn own_routing(piece: &Piece) -> Option<Place> {
    let root = piece.document()?.root();
    let is_on = |path| root.at(path).str() == "true";
    let (masquerade, _) = SWITCHES
        .into_iter()
        .find(|&(masquerade, remedies)| is_on(masquerade) && !remedies.into_iter().any(is_on))?;
    Some(root.at(masquerade).place())
}
