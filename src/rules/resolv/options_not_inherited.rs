use indoc::indoc;

use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity};
use crate::observed::resolv_file::{NUMERIC_OPTIONS, option_name};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/options-not-inherited",
    title: "Pods do not inherit these options",
    severity: Severity::Info,
    summary: "The node's `ndots` and timeouts do not reach pods that use cluster DNS.",
    explanation: indoc! {"
        Such a pod gets `ndots:5` and nothing else, whatever the node's file says. Only pods on the
        node's DNS inherit its options. Set them for a pod in `dnsConfig.options`.
    "},
    faulty: Example::of("nameserver 192.0.2.53\noptions ndots:1\n"),
    sound: Example::of("nameserver 192.0.2.53\noptions edns0\n"),
    upstream: "kubelet: `GetPodDNS` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let nodes = model.nodes.iter().filter(|node| !node.cluster_servers().is_empty());
    for file in nodes.flat_map(|node| &node.resolv.read) {
        let options = file.lists.options.iter();
        let tuned: Vec<_> =
            options.filter(|option| NUMERIC_OPTIONS.contains(&option_name(&option.value))).collect();
        let Some(place) = tuned.first().and_then(|first| first.place.clone()) else { continue };
        let message = format!(
            "Pods that use cluster DNS do not inherit {}; they get only `ndots:5`.",
            list(tuned.iter().map(|option| &option.value), "or")
        );
        findings.add(&RULE, place, message).help("A pod that needs them can set `dnsConfig.options`.");
    }
}
