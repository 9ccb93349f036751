use indoc::indoc;

use super::{Check, Model, overlap};
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::cluster::layout::BlockRole;

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/pods-overlap-services",
    title: "Pod and service CIDRs overlap",
    severity: Severity::Warning,
    summary: "The pod CIDR and the service CIDR share addresses.",
    explanation: indoc! {"
        The API server hands out Service addresses and the network plugin hands out pod addresses,
        and neither asks the other. Sooner or later both pick the same one, and traffic for the pod
        goes to the Service. Few installers check this, and one side is often a default.

        Choose CIDRs that do not overlap before the cluster is built: both are hard to move afterwards.
    "},
    faulty: Example::of(indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          podSubnet: 10.100.0.0/16
    "}),
    sound: Example::of(indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          podSubnet: 10.244.0.0/16
    "}),
    suspect: Some(Suspect::Overlap),
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for pods in model.layout.with_role(BlockRole::Pods) {
        let services: Vec<_> =
            model.layout.conflicts_of(pods).filter(|other| other.role == BlockRole::Services).collect();
        let harm = "A pod and a Service can get the same address, and then the pod cannot be reached.";
        if let Some(finding) = overlap(&RULE, pods, &services, harm, model, findings) {
            finding.help("Move one of the two, before the cluster is built if you can.");
        }
    }
}
