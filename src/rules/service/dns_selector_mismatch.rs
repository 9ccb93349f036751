//! A DNS Service that selects none of the DNS pods.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::model::health::{DnsService, SelectorFault};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/dns-selector-mismatch",
    title: "The DNS Service selects no pod",
    severity: Severity::Error,
    summary: "The DNS Service's selector matches none of the DNS pods.",
    explanation: indoc! {"
        A Service's endpoints are the pods that have every label of its selector. The Service's own labels
        play no part. CoreDNS's pods usually keep the old label `k8s-app: kube-dns`, while some charts use
        `k8s-app: coredns`; mixing the two leaves healthy pods and a Service with nothing behind it.
    "},
    faulty: Example::of(indoc! {"
        kube-dns   ClusterIP   10.96.0.10   <none>   53/UDP,53/TCP   5d   k8s-app=coredns
        coredns-5d78c9869d-x2x9z   1/1   Running   0   5d   k8s-app=kube-dns
    "}),
    sound: Example::of(indoc! {"
        kube-dns   ClusterIP   10.96.0.10   <none>   53/UDP,53/TCP   5d   k8s-app=kube-dns
        coredns-5d78c9869d-x2x9z   1/1   Running   0   5d   k8s-app=kube-dns
    "}),
    suspect: Some(Suspect::DnsService),
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for service in DnsService::all(model) {
        let Some(SelectorFault { selector, pod }) = service.selector_fault() else { continue };
        let message = format!(
            "The DNS Service `{}` selects {}, but the DNS pods have {}. It has no endpoint, so no query is answered.",
            service.name,
            quote(&selector.implied_labels().text()),
            quote(&pod.labels().text()),
        );
        findings
            .add(&RULE, selector.place.clone(), message)
            .severity(if service.is_only_one { Severity::Error } else { Severity::Warning })
            .related(Some(&pod.metadata.place), "The DNS pods")
            .related(service.without_endpoints().map(|endpoints| &endpoints.list_place), "Its endpoints")
            .help("Make the selector name only labels that the pods have.");
    }
}
