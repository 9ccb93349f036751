//! A Node whose block was not cut from the cluster's pod CIDR.

use indoc::indoc;

use crate::base::wording::count;
use crate::base::{Example, Findings, Rule, Severity, Suspect, net};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/node-outside-pod-cidr",
    title: "Node outside the pod CIDR",
    severity: Severity::Error,
    summary: "A Node's `podCIDR` is outside the cluster's pod CIDR.",
    explanation: indoc! {"
        A Node keeps its block for life, so this follows a change of the pod CIDR, or a block that was set
        by hand. The controller manager exits at its next start when it finds such a Node, and flannel does
        not start there. `podCIDR` cannot be edited: the Node has to be deleted and joined again.
    "},
    faulty: Example::of(
        "$ kubeadm init --pod-network-cidr=10.244.0.0/16\nNAME   PODCIDR\nw1     10.32.3.0/24\n",
    ),
    sound: Example::of(
        "$ kubeadm init --pod-network-cidr=10.244.0.0/16\nNAME   PODCIDR\nw1     10.244.3.0/24\n",
    ),
    suspect: Some(Suspect::PodCidr),
    upstream: "kube-controller-manager: `occupyCIDRs` in `pkg/controller/nodeipam/ipam`",
    ..Rule::usual()
};

const MOST_CIDRS: usize = 16;
const MOST_RELATED: usize = 12;

fn run(model: &Model, findings: &mut Findings) {
    let stated = model.cluster.iter().flat_map(|cluster| &cluster.pod_ranges).filter(|cidr| cidr.is_set());
    let mut cidrs: Vec<_> = stated.collect();
    if cidrs.is_empty() {
        cidrs.extend(&model.observed.host.node_block_ranges);
    }
    if cidrs.len() > MOST_CIDRS {
        return;
    }
    let nodes = &model.observed.state.nodes;
    let mut outside = Vec::new();
    for block in nodes.iter().flat_map(|node| &node.pod_cidrs) {
        let own_family = cidrs.iter().find(|cidr| net::same_family(cidr.value, block.value));
        if !cidrs.iter().any(|cidr| cidr.value.contains(&block.value)) {
            outside.extend(own_family.map(|cidr| (block, *cidr)));
        }
    }
    let Some(&(block, cidr)) = outside.first() else {
        if !cidrs.is_empty() && !nodes.is_empty() && nodes.iter().all(|node| !node.pod_cidrs.is_empty()) {
            findings.rule_out(
                Suspect::PodCidr,
                format!("The blocks of {} lie in the pod CIDR.", count(nodes.len(), "Node")),
            );
        }
        return;
    };
    let message = format!(
        "This Node's block `{}` is outside the pod CIDR `{}`. The controller manager exits at its next start if \
         that is its CIDR, and flannel does not start on the node.",
        block.value, cidr.value
    );
    let finding = findings
        .add(&RULE, block.place.clone().unwrap_or_default(), message)
        .related(cidr.place.as_ref(), "The pod CIDR")
        .help("Put the pod CIDR back, or drain and delete the Node and join it again.")
        .unless_refused(cidr.place.as_ref());
    for (other, _) in outside.iter().skip(1).take(MOST_RELATED) {
        finding.related(other.place.as_ref(), "This block is outside it too");
    }
}
