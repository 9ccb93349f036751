//! A Node that was given no block of the pod CIDR, though it needs one.

use indoc::indoc;

use super::MOST_RELATED;
use crate::base::wording::list;
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::observed::state::{Component, NodeState};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "health/node-without-pod-cidr",
    title: "A Node has no pod CIDR",
    severity: Severity::Warning,
    summary: "A Node has no `podCIDR`, though other Nodes have one or the network plugin needs it.",
    explanation: indoc! {"
        The controller manager gives each Node a block of the pod CIDR, if the cluster has one and a block
        is free. Flannel, Canal, kindnet and kube-router take pods' addresses from it, and do not start
        without. Other plugins allocate for themselves, so no `podCIDR` on any Node is no fault there.
    "},
    faulty: Example::of("NAME   PODCIDR\nw1     10.244.0.0/24\nw2     <none>\n"),
    sound: Example::of("NAME   PODCIDR\nw1     <none>\nw2     <none>\n"),
    suspect: Some(Suspect::PodCidr),
    nature: Nature::Failure,
    upstream: "kube-controller-manager: `AllocateOrOccupyCIDR` in `pkg/controller/nodeipam/ipam`",
    ..Rule::usual()
};

const PLUGINS_THAT_NEED_IT: [&str; 4] = ["flannel", "canal", "kindnet", "kube-router"];

fn run(model: &Model, findings: &mut Findings) {
    let state = &model.observed.state;
    let lacks = |node: &&NodeState| {
        node.lacks_pod_cidr.is_some()
            && node.pod_cidrs.is_empty()
            && state.takes_daemon_sets(&node.metadata.name)
    };
    let lacking: Vec<&NodeState> = state.nodes.iter().filter(lacks).collect();
    let Some(place) = lacking.first().and_then(|node| node.lacks_pod_cidr.clone()) else { return };
    let block = state.nodes.iter().find_map(|node| node.pod_cidrs.first());
    let mut plugins = state.pods.iter().filter(|pod| pod.component == Component::NetworkPlugin);
    let plugin = plugins.find(|pod| PLUGINS_THAT_NEED_IT.iter().any(|name| pod.metadata.name.contains(name)));
    let (why, help) = match (block, plugin) {
        (Some(_), _) => (
            "though other Nodes have one. Most likely every block of the pod CIDR is taken",
            "Look for the event `CIDRNotAvailable`. Widen the pod CIDR, or delete Nodes that are gone.",
        ),
        (None, Some(_)) => (
            "and this network plugin does not start without. Most likely the cluster has no pod CIDR",
            "Give the controller manager `--cluster-cidr` and `--allocate-node-cidrs=true`; kubeadm does so for `podSubnet`.",
        ),
        (None, None) => return,
    };
    let names = list(lacking.iter().map(|node| &node.metadata.name), "and");
    let finding = findings
        .add(
            &RULE,
            place,
            format!("{names} {} no `podCIDR`, {why}.", if lacking.len() == 1 { "has" } else { "have" }),
        )
        .severity(if plugin.is_some() { Severity::Error } else { Severity::Warning })
        .help(help)
        .related(block.and_then(|block| block.place.as_ref()), "Another Node's block")
        .related(plugin.map(|pod| &pod.metadata.place), "The plugin that needs it");
    for node in lacking.iter().skip(1).take(MOST_RELATED) {
        finding.related(node.lacks_pod_cidr.as_ref(), "This one has none either");
    }
}
