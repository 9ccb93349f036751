use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity};
use crate::dns::Contributor;
use crate::input::resolv_conf::SEARCH;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-cut",
    title: "Search list is cut",
    severity: Severity::Warning,
    summary: "The node's search domains do not all fit into a pod's list.",
    explanation: indoc! {"
        A pod gets at most 32 search domains of 2048 characters in all, and none longer than 253. Up
        to Kubernetes 1.25 it is 6 and 256, unless the `ExpandedDNSConfig` gate is on. The cluster's
        own three come first. The kubelet drops the rest, logs an event, and starts the pod.
    "},
    faulty: Example::with(
        r#""kubernetesVersion": "1.25""#,
        "search a.example b.example c.example d.example\nnameserver 192.0.2.53\n",
    ),
    sound: Example::of("search a.example b.example c.example d.example\nnameserver 192.0.2.53\n"),
    upstream: "kubelet: `formDNSSearchFitsLimits` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for resolv in model.nodes.iter().filter_map(|node| node.ordinary_resolv(model.settings.namespace)) {
        let Some((place, cut)) = resolv.cut_from(SEARCH, Contributor::Node) else { continue };
        let message = format!("Pods do not search {cut} Short names there resolve on the node only.");
        findings
            .add(&RULE, place, message)
            .help("Shorten the node's list, and put the domains that pods need first.");
    }
}
