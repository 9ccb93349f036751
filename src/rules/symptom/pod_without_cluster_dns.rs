use indoc::indoc;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::dns::is_loopback;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/pod-without-cluster-dns",
    title: "The pod has no cluster DNS",
    severity: Severity::Warning,
    summary: "Lookups fail in a pod that has the node's resolv.conf rather than the cluster's.",
    explanation: indoc! {"
        A pod gets the node's settings on the host network, with `dnsPolicy: Default`, or when the kubelet
        has no `clusterDNS`, as where a DNS add-on is off. The node's servers know no Service. One on
        loopback, such as `127.0.0.53`, answers nothing at all outside the host network.
    "},
    faulty: Example::of(indoc! {"
        $ kubectl exec web -- cat /etc/resolv.conf
        nameserver 192.0.2.53
        $ kubectl exec web -- ping db.shop.svc
        ping: bad address 'db.shop.svc'
    "}),
    sound: Example::of("$ kubectl exec web -- cat /etc/resolv.conf\nnameserver 192.0.2.53\n"),
    suspect: Some(Suspect::DnsPolicy),
    nature: Nature::Failure,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let symptoms = &model.observed.symptoms;
    let failed = || symptoms.lookups.iter().filter(|lookup| lookup.has_failed());
    let any_failure = failed().next().map(|lookup| &lookup.place).or(symptoms.complaints.of_lookups.as_ref());
    let of_service = failed().find(|lookup| lookup.is_for_service()).map(|lookup| &lookup.place);
    for file in model.observed.resolv_files.iter().filter(|file| file.is_pods && !file.is_partial) {
        let Some(server) = file.lists.nameservers.first() else { continue };
        let address = net::parse_ip(&server.value, LeadingZeros::Decimal);
        let searches_cluster = file.lists.searches.iter().any(|domain| domain.value.contains("svc."));
        if searches_cluster || address.is_some_and(|address| model.is_dns_address(address)) {
            continue;
        }
        let (failure, harm) = if is_loopback(&server.value) {
            (any_failure, "is the pod itself, so no name resolves")
        } else {
            (of_service, "knows no Service")
        };
        let (Some(failure), Some(place)) = (failure, &server.place) else { continue };
        let message =
            format!("This pod has the node's DNS settings. Its nameserver {} {harm}.", quote(&server.value));
        findings.add(&RULE, place.clone(), message).related(Some(failure), "The failure").help(
            "On the host network, set `dnsPolicy: ClusterFirstWithHostNet`. If all pods have this file, turn the \
             cluster's DNS add-on on or set the kubelet's `clusterDNS`, then recreate them.",
        );
    }
}
