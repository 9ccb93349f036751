use indoc::indoc;

use std::collections::BTreeSet;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::dns::{MUSL_SEARCH_BYTES, Pod, PodResolv, Word};
use crate::request::DnsPolicy;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-too-long-for-musl",
    title: "Search list is too long for musl",
    severity: Severity::Warning,
    summary: "A pod's search list is so long that musl ignores all of it.",
    explanation: indoc! {"
        musl, the C library of Alpine images, skips a search line whose domains take 248 characters
        or more. Short Service names such as `db` then fail in those pods alone. Kubernetes allows
        2048 characters and gives no warning. The namespace is part of the list, so a node can be
        fine for one namespace and not for another.
    "},
    faulty: Example::of(
        "search north-east.datacentre.example.com north-west.datacentre.example.com \
south-east.datacentre.example.com south-west.datacentre.example.com \
far-north.datacentre.example.com far-south.datacentre.example.com\nnameserver 192.0.2.53\n",
    ),
    sound: Example::of("search corp.example.com\nnameserver 192.0.2.53\n"),
    suspect: Some(Suspect::SearchDomain),
    upstream: "musl: `__get_resolv_conf` in `src/network/resolvconf.c`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let mut reported = BTreeSet::new();
    let mut hosts_pod = vec![false; model.nodes.len()];
    for pod in &model.pods {
        hosts_pod[pod.node] = true;
    }
    let others = (0..model.nodes.len()).filter(|&node| !hosts_pod[node] && !model.pods.is_empty());
    let sample = Pod::sample(model.settings.namespace, DnsPolicy::ClusterFirst);
    let samples: Vec<_> = others.map(|node| Pod { node, ..sample.clone() }).collect();
    for pod in model.pods.iter().chain(&samples) {
        let Ok(resolv) = model.resolv_of(pod) else { continue };
        let Some(place) = first_over_the_limit(&resolv).and_then(|word| word.source.place.as_ref()) else {
            continue;
        };
        if !reported.insert(place.span.start) {
            continue;
        }
        let message = format!(
            "The search list of the pod {} has {} characters. From {MUSL_SEARCH_BYTES} on musl (Alpine) \
             ignores all of it, so no short Service name resolves.",
            quote(&pod.name),
            resolv.search_bytes(),
        );
        findings
            .add(&RULE, place.clone(), message)
            .help("Shorten the list, or use full names in pods that are built on musl.");
    }
}

fn first_over_the_limit(resolv: &PodResolv) -> Option<&Word> {
    let mut bytes = 0;
    resolv.searches.iter().find(|word| {
        bytes += word.text().len() + 1;
        bytes > MUSL_SEARCH_BYTES
    })
}
