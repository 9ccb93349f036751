use indoc::indoc;

use super::OUTSIDE_NAME;
use crate::base::{Example, Findings, Rule, Severity};
use crate::dns::{Contributor, PodResolv};
use crate::input::resolv_conf::opens_comment;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/many-search-domains",
    title: "Many search domains slow lookups",
    severity: Severity::Info,
    summary: "Each of the node's search domains adds two queries to a pod's outside lookups.",
    explanation: indoc! {"
        With `ndots:5`, most outside names are tried with every search domain first, for both A and
        AAAA. The node's domains are forwarded upstream, so they also add delay. A final dot on a
        name skips them all. It is noted from three domains on.
    "},
    faulty: Example::of("search a.example.com b.example.com example.com\nnameserver 192.0.2.53\n"),
    sound: Example::of("search example.com\nnameserver 192.0.2.53\n"),
    upstream: "kubelet: `generateSearchesForDNSClusterFirst` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for node in &model.nodes {
        let mut lines = node.read_files(&model.observed).flat_map(|file| &file.lines);
        if lines.any(|line| line.lone_return.is_some()) {
            continue;
        }
        if let Some(resolv) = node.ordinary_resolv(model.settings.namespace) {
            check(&resolv, findings);
        }
    }
}

fn check(resolv: &PodResolv, findings: &mut Findings) {
    // The words of a trailing comment have a finding of their own.
    let meant = resolv.searches.iter().take_while(|word| !opens_comment(word.text()));
    let inherited: Vec<_> = meant.filter(|word| word.from == Contributor::Node).collect();
    let is_walked = resolv.options.iter().any(|option| option.text() == "ndots:5");
    if !is_walked {
        return;
    }
    let Some(place) = inherited.get(2).and_then(|third| third.source.place.clone()) else { return };
    let message = format!(
        "A pod spends up to {} queries on `{OUTSIDE_NAME}`, {} of them on the node's {} search domains.",
        2 * (resolv.searches.len() + 1),
        2 * inherited.len(),
        inherited.len(),
    );
    findings
        .add(&RULE, place, message)
        .help("If that matters, end outside names with a dot, or lower `ndots` for the pod.");
}
