use indoc::indoc;

use super::kubelets;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect, names};
use crate::input::is_blank;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "kubelet/malformed-domain",
    title: "Malformed cluster domain",
    severity: Severity::Warning,
    summary: "`clusterDomain` makes search domains that no resolver can use.",
    explanation: indoc! {"
        The kubelet does not check the value, and puts it into `NAMESPACE.svc.DOMAIN` as it is
        written. With a leading dot, a space or an over-long label, no short Service name resolves.
        Upper case and a final dot do no harm.
    "},
    faulty: Example::of("clusterDomain: .cluster.local\n"),
    sound: Example::of("clusterDomain: cluster.local.\n"),
    suspect: Some(Suspect::ClusterDomain),
    upstream: "kubelet: `generateSearchesForDNSClusterFirst` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for domain in kubelets(model).filter_map(|kubelet| kubelet.cluster_domain.as_ref()) {
        let Some(fault) = fault(&domain.value) else { continue };
        let Some(place) = domain.place.clone() else {
            continue;
        };
        let searched = quote(&format!("{}.svc.{}", model.settings.namespace, domain.value));
        let message =
            format!("Pods are told to search {searched}, which {fault}, so short Service names fail.");
        findings
            .add(&RULE, place, message)
            .unless_refused_here()
            .help("Write a plain domain, such as `cluster.local`.");
    }
}

fn fault(domain: &str) -> Option<&'static str> {
    let name = names::without_root(domain);
    if domain.is_empty() || is_blank(domain) {
        None
    } else if name.split('.').any(str::is_empty) {
        Some("has an empty label")
    } else if name.len() > 253 - "default.svc.".len() || name.split('.').any(|label| label.len() > 63) {
        Some("is too long for DNS")
    } else {
        name.contains([' ', ',', '"', '\'', '/', ':']).then_some("is not one domain name")
    }
}
