use indoc::indoc;

use super::{Check, Model};
use crate::base::{Example, Findings, Rule, Severity, Suspect};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/room-for-one-node",
    title: "Pod CIDR fits only one node",
    severity: Severity::Warning,
    summary: "The pod CIDR is only as large as one node's block.",
    explanation: indoc! {"
        The controller manager cuts the pod CIDR into blocks, a /24 or /64 unless told otherwise, and
        gives each node one. Here the first node takes it all. The next joins and gets no `podCIDR`,
        so a plugin that relies on one never starts there.
    "},
    faulty: Example::of("kubeadm init --pod-network-cidr=10.244.0.0/24\n"),
    sound: Example::of("kubeadm init --pod-network-cidr=10.244.0.0/16\n"),
    suspect: Some(Suspect::PodCidr),
    upstream: "kube-controller-manager: `NewCIDRSet` in `pkg/controller/nodeipam/ipam/cidrset`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = &model.cluster else { return };
    let Some(nodes) = cluster.node_capacity().filter(|nodes| nodes.value == 1 && !nodes.is_assumed()) else {
        return;
    };
    let message = format!("{} That leaves none for a second node.", nodes.because);
    findings
        .add(&RULE, cluster.place_of(&nodes), message)
        .unless_refused(nodes.place.as_ref())
        .help("Use a wider pod CIDR: each bit less in its prefix doubles the number of nodes.");
}
