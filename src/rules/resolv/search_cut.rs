use indoc::indoc;

use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity};
use crate::dns::Contributor;
use crate::input::resolv_conf::SEARCH;
use crate::rules::{Check, Site};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-cut",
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
};

fn run(site: &Site, findings: &mut Findings) {
    let Some(resolv) = site.dns.ordinary_resolv(site.settings.namespace) else {
        return;
    };
    let cut = resolv.cut.iter().filter(|(list, word)| *list == SEARCH && word.from == Contributor::Node);
    let cut: Vec<_> = cut.map(|(_, word)| &word.source).collect();
    let Some((first, place)) = cut.iter().find_map(|word| Some((word, word.place.clone()?))) else { return };
    let message = format!(
        "Pods do not search {}, so short names there resolve on the node only. {}",
        list(cut.iter().map(|word| &word.value), "or"),
        first.because,
    );
    findings
        .add(&RULE, place, message)
        .help("Shorten the node's list, and put the domains that pods need first.");
}
