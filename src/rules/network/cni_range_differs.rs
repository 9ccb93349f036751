use indoc::indoc;

use super::{Check, Model};
use crate::base::{Example, Findings, Rule, Severity, Suspect, net};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/cni-range-differs",
    title: "The CNI has another pod CIDR",
    severity: Severity::Warning,
    summary: "The network plugin was given another pod CIDR than the cluster.",
    explanation: indoc! {"
        The pod CIDR is stated twice: to the installer, and in the plugin's own manifest, which comes
        with a default. When they differ, flannel refuses to start or routes the wrong CIDR, and with
        any plugin kube-proxy takes pods' traffic for outside traffic and rewrites its source.

        A pool that is one part of the cluster's CIDR is fine.
    "},
    faulty: Example::of(indoc! {"
        $ kubeadm init --pod-network-cidr=10.50.0.0/16
        $ cat /run/flannel/subnet.env
        FLANNEL_NETWORK=10.244.0.0/16
    "}),
    sound: Example::of(indoc! {"
        $ kubeadm init --pod-network-cidr=10.244.0.0/16
        $ cat /run/flannel/subnet.env
        FLANNEL_NETWORK=10.244.0.0/16
    "}),
    suspect: Some(Suspect::PodCidr),
    upstream: "flannel: `AcquireLease` in `pkg/subnet/kube`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = &model.cluster else { return };
    for cni in &model.observed.host.cni_ranges {
        let same_family = cluster.pod_ranges.iter().find(|pods| net::same_family(pods.value, cni.value));
        let Some(pods) = same_family.filter(|pods| !pods.is_assumed() && !pods.value.contains(&cni.value))
        else {
            continue;
        };
        let message = format!(
            "The network plugin uses `{}`, but the cluster's pod CIDR is `{}`. Pods get addresses that \
             the rest of the cluster does not take for theirs, or none at all.",
            cni.value, pods.value
        );
        findings
            .add(&RULE, cluster.place_of(cni), message)
            .related(pods.place.as_ref(), "The cluster's pod CIDR")
            .help(format!(
                "Give the plugin `{}` in its own configuration, then restart its pods.",
                pods.value
            ));
    }
}
