//! An API server, or its Service, that does not go by the cluster's service CIDR.

use indoc::indoc;

use crate::base::net::IpNet;
use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity, Sourced, Suspect};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/range-mismatch",
    title: "Service CIDRs differ",
    severity: Severity::Warning,
    summary: "The running API server has another service CIDR than the rest of the input.",
    explanation: indoc! {"
        The API server's flag decides where Services are. The certificate, the DNS Service's address
        and the kubelet's `clusterDNS` were made from the installer's setting, and an upgrade writes
        that setting back into the flag. API servers of one cluster must also agree with each other.

        The `kubernetes` Service always takes the first address of the CIDR that it was created
        under, and keeps it when the CIDR changes. So it shows which CIDR that was.
    "},
    faulty: Example::of(indoc! {"
        $ kubeadm init --service-cidr=10.32.0.0/16
        $ kube-apiserver --service-cluster-ip-range=10.96.0.0/12
    "}),
    sound: Example::of(indoc! {"
        $ kubeadm init --service-cidr=10.32.0.0/16
        $ kube-apiserver --service-cluster-ip-range=10.32.0.0/16
    "}),
    suspect: Some(Suspect::ServiceCidr),
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = &model.cluster else { return };
    let Some(first) = model.effective.service_cidrs.first() else { return };
    let spelt = |ranges: &[Sourced<IpNet>]| list(ranges.iter().map(|range| range.value), "and");
    let expected = spelt(&cluster.service_ranges);
    for server in &model.observed.api_servers {
        let actual = spelt(&server.service_ranges);
        if actual == expected {
            continue;
        }
        let Some(own) = server.service_ranges.first() else { continue };
        let message = format!(
            "This API server hands out Service addresses from {actual}, but elsewhere the service CIDR is {expected}. The certificate and the pods' nameserver can fit only one of them."
        );
        findings
            .add(&RULE, own.place.clone().unwrap_or_else(|| server.place.clone()), message)
            .related(first.place.as_ref(), "The other CIDR")
            .help("Give both the CIDR that existing Services are in; `kubectl get services -A` shows it.");
    }
    let seen = model.observed.services.iter().find(|service| service.is_api() && service.is_live);
    let (Some(seen), Some(derived)) =
        (seen.and_then(|service| service.cluster_ips.first()), cluster.api_service_ip())
    else {
        return;
    };
    // Outside the range it is reported with the other Services that are.
    if seen.value != derived.value
        && cluster.service_ranges.iter().any(|range| range.value.contains(&seen.value))
    {
        let message = format!(
            "The `kubernetes` Service is at `{}`, but the service CIDR {expected} puts it at `{}`, which is what a new certificate gets.",
            seen.value, derived.value
        );
        findings
            .add(&RULE, seen.place.clone().unwrap_or_default(), message)
            .related(first.place.as_ref(), "The service CIDR")
            .help("State the CIDR that the cluster was created with.");
    }
}
