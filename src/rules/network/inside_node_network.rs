use indoc::indoc;

use super::{Check, Model, overlap};
use crate::base::{Example, Findings, Rule, Severity};
use crate::cluster::NetworkSource;
use crate::cluster::layout::BlockRole;

pub static CHECK: Check = Check { rule: &RULE, run };

const SPEC: &str = indoc! {"
    apiVersion: kops.k8s.io/v1alpha2
    kind: Cluster
    spec:
      ...
      networkCIDR: 172.20.0.0/16
"};

static RULE: Rule = Rule {
    id: "network/inside-node-network",
    title: "Your network overlaps the nodes' network",
    severity: Severity::Warning,
    summary: "One of the networks that you name lies inside the cluster's VPC or a node's subnet.",
    explanation: indoc! {"
        Nodes take these addresses for their own network's, so replies to a VPN or an office that
        uses them go astray, and a cloud refuses to peer two networks that overlap.

        A network that is wider than the VPC is taken for a plan of addresses, and is not reported.
        Nor is one whose name holds `vpc`, `vnet`, `subnet` or `node`, which is taken for the nodes' own.
    "},
    faulty: Example::with(r#""networks": [{"name": "vpn", "cidr": "172.20.8.0/24"}]"#, SPEC),
    sound: Example::with(r#""networks": [{"name": "vpn", "cidr": "172.21.8.0/24"}]"#, SPEC),
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let layout = &model.layout;
    for callers in layout.blocks.iter().filter(|block| block.source == NetworkSource::Caller) {
        let around: Vec<_> =
            layout.conflicts_of(callers).filter(|other| other.role <= BlockRole::Subnet).collect();
        let harm = "Nodes take those addresses for local ones, so their replies do not reach it.";
        if let Some(finding) = overlap(&RULE, callers, &around, harm, model, findings) {
            // Moving a subnet within the VPC would not help, so no free CIDR is proposed.
            finding.is_overlap = false;
            finding.help(
                "Give one side other addresses. If it is a part of the nodes' own network, put `vpc` or `subnet` in its name.",
            );
        }
    }
}
