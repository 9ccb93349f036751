use indoc::indoc;

use super::{Check, Model, overlap};
use crate::base::{Example, Findings, Rule, Severity};
use crate::cluster::layout::BlockRole;

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/subnets-overlap",
    title: "Subnets overlap",
    severity: Severity::Warning,
    summary: "Two subnets of the cluster's network share addresses.",
    explanation: indoc! {"
        The installer may accept this, but a cloud refuses the second subnet, by which time part of
        the cluster has been built. Give each subnet a CIDR of its own.
    "},
    faulty: Example::of(indoc! {"
        apiVersion: kops.k8s.io/v1alpha2
        kind: Cluster
        spec:
          ...
          subnets:
          - {name: a, zone: eu-west-1a, type: Public, cidr: 172.20.0.0/19}
          - {name: b, zone: eu-west-1b, type: Public, cidr: 172.20.16.0/20}
    "}),
    sound: Example::of(indoc! {"
        apiVersion: kops.k8s.io/v1alpha2
        kind: Cluster
        spec:
          ...
          subnets:
          - {name: a, zone: eu-west-1a, type: Public, cidr: 172.20.0.0/19}
          - {name: b, zone: eu-west-1b, type: Public, cidr: 172.20.32.0/20}
    "}),
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let blocks = &model.layout.blocks;
    for (index, subnet) in blocks.iter().enumerate().filter(|(_, block)| block.role == BlockRole::Subnet) {
        // Each pair is reported once, at the inner subnet.
        let outer = subnet.conflicts.iter().filter(|&&other| other < index).map(|&other| &blocks[other]);
        let outer: Vec<_> = outer.filter(|other| other.role == BlockRole::Subnet).collect();
        let harm = "The cloud will refuse to make both.";
        if let Some(finding) = overlap(&RULE, subnet, &outer, harm, model, findings) {
            finding.help("Give each subnet a CIDR of its own.");
        }
    }
}
