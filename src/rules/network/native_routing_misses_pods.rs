use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity, net};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/native-routing-misses-pods",
    title: "Native routing misses the pod CIDR",
    severity: Severity::Warning,
    summary: "Cilium's native routing CIDR does not hold the pod CIDR.",
    explanation: indoc! {"
        In native routing mode Cilium masquerades what a pod sends to any address outside this CIDR.
        If pods on other nodes lie outside it, they see the sender's node as the source, and network
        policies that name pods no longer match.

        It is checked where Cilium takes its addresses from Kubernetes, with `ipam.mode: kubernetes`.
    "},
    faulty: Example::of(indoc! {"
        $ kubeadm init --pod-network-cidr=10.50.0.0/16
        $ helm get values cilium
        routingMode: native
        ipv4NativeRoutingCIDR: 10.244.0.0/16
        ipam: {mode: kubernetes}
    "}),
    sound: Example::of(indoc! {"
        $ kubeadm init --pod-network-cidr=10.50.0.0/16
        $ helm get values cilium
        routingMode: native
        ipv4NativeRoutingCIDR: 10.0.0.0/8
        ipam: {mode: kubernetes}
    "}),
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = &model.cluster else { return };
    for native in &model.observed.host.native_routing_ranges {
        let same_family = cluster.pod_ranges.iter().find(|pods| net::same_family(pods.value, native.value));
        let Some(pods) = same_family else { continue };
        if pods.is_assumed() || native.value.contains(&pods.value) {
            continue;
        }
        let message = format!(
            "`{}` does not hold the pod CIDR `{}`, so Cilium masquerades traffic between pods on different \
             nodes, and network policies do not see its source.",
            native.value, pods.value
        );
        findings
            .add(&RULE, cluster.place_of(native), message)
            .related(pods.place.as_ref(), "The pod CIDR")
            .help(format!("Set it to `{}`, or to a CIDR that holds that.", pods.value));
    }
}
