use indoc::indoc;

use super::{Check, Model, overlap};
use crate::base::{Example, Findings, Origin, Rule, Severity, Suspect};
use crate::cluster::layout::{Block, BlockRole};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/overlaps-outside",
    title: "CIDR overlaps addresses in use",
    severity: Severity::Warning,
    summary: "The pod or service CIDR covers addresses that are in use outside the cluster.",
    explanation: indoc! {"
        Every node takes traffic for these two CIDRs for the cluster's own. A node, load balancer,
        resolver or office network with an address in one of them is cut off from pods, at once or on
        the day that a pod or Service is given that address.

        The other side may come from the spec, from `ip route` or `ip addr` output, from the node's
        resolv.conf, or from the networks that you name in the request. A CIDR that lies in a VPC but
        clear of all its subnets is only noted.
    "},
    faulty: Example::with(
        r#""networks": [{"name": "office", "cidr": "192.168.1.0/24"}]"#,
        "kubeadm init --pod-network-cidr=192.168.0.0/16\n",
    ),
    sound: Example::with(
        r#""networks": [{"name": "office", "cidr": "192.168.1.0/24"}]"#,
        "kubeadm init --pod-network-cidr=10.244.0.0/16\n",
    ),
    suspect: Some(Suspect::Overlap),
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let layout = &model.layout;
    let mut has_subnets = vec![false; layout.blocks.len()];
    layout
        .with_role(BlockRole::Subnet)
        .filter_map(|subnet| subnet.inside)
        .for_each(|outer| has_subnets[outer] = true);

    for own in layout.with_role(BlockRole::Pods).chain(layout.with_role(BlockRole::Services)) {
        let is_outside = |other: &&Block| !matches!(other.role, BlockRole::Pods | BlockRole::Services);
        let outside: Vec<_> = layout.conflicts_of(own).filter(is_outside).collect();
        let is_unused_part = own.conflicts.iter().all(|&other| {
            has_subnets[other] && layout.blocks[other].role == BlockRole::Network
                || !is_outside(&&layout.blocks[other])
        });
        let harm = match own.role {
            _ if is_unused_part => "No subnet in the input uses those addresses, and none ever may.",
            BlockRole::Pods => {
                "Traffic for those addresses is routed to pods, so their real owners cannot be reached."
            }
            _ => {
                "A Service can be given such an address, and then takes the traffic for what is really there."
            }
        };
        match overlap(&RULE, own, &outside, harm, model, findings) {
            Some(finding) if is_unused_part => {
                finding.severity(Severity::Info);
            }
            Some(finding) if own.range.origin == Origin::Default && own.range.place.is_none() => {
                finding.help("This CIDR is built in, so give the other side different addresses.");
            }
            Some(finding) => {
                finding.help(format!("Choose {} from addresses that nothing else uses.", own.label));
            }
            None => {}
        }
    }
}
