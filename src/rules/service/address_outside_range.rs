//! A fixed Service address that the service CIDRs do not offer.

use std::net::IpAddr;

use indoc::indoc;

use super::with_service;
use crate::base::net::{self, IpNet};
use crate::base::wording::{count, list, quote};
use crate::base::{Finding, Findings, Rule, Severity, Sourced, Suspect};
use crate::observed::apiserver::PROGRAM;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/address-outside-range",
    title: "Service IP is outside the service CIDR",
    severity: Severity::Error,
    summary: "A Service's fixed address is not one that the service CIDR offers.",
    explanation: indoc! {"
        The API server creates a Service with a fixed `clusterIP` only if that lies in a service
        CIDR, and is neither the CIDR's first address nor, in IPv4, its last. For the DNS Service
        this means that the cluster has no DNS.

        A Service that exists already keeps its address when the CIDR changes, and cannot be
        created again, so that is a warning. From Kubernetes 1.33 `ServiceCIDR` objects can add
        CIDRs; paste them too if the cluster has any.
    "},
    faulty: with_service!("clusterIP: 10.43.0.80"),
    sound: with_service!("clusterIP: 10.96.0.80"),
    suspect: Some(Suspect::ServiceCidr),
    upstream: "kube-apiserver: `allocIPs` in `pkg/registry/core/service/storage`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let ranges = &model.effective.service_cidrs;
    let Some(cluster) = &model.cluster else { return };
    if ranges.is_empty() {
        return;
    }
    // Without an installer, the DNS Service's addresses are those of a pasted Service.
    for address in cluster.dns_service_ips.iter().filter(|address| address.is_set() && cluster.has_installer)
    {
        if let Some(why) = fault(address.value, ranges) {
            let message = format!(
                "The DNS Service cannot be created at `{}`, which is {why}. The cluster will have no DNS.",
                address.value
            );
            add(address, message, ranges, findings)
                .unless_refused_here()
                .help("Choose an address in the service CIDR, such as its tenth.");
        }
    }
    let mut stranded = Vec::new();
    for service in &model.observed.services {
        let Some((address, why)) =
            service.cluster_ips.iter().find_map(|ip| Some((ip, fault(ip.value, ranges)?)))
        else {
            continue;
        };
        if service.is_live {
            stranded.push((service, address, why));
            continue;
        }
        let message =
            format!("The Service {} cannot have `{}`, which is {why}.", quote(&service.name), address.value);
        add(address, message, ranges, findings)
            .rejected_by(PROGRAM)
            .help("Choose a free address in the CIDR, or leave it to the API server.");
    }
    if let Some((service, address, why)) = stranded.first() {
        let others = if stranded.len() > 1 {
            format!(" The same holds for {}.", count(stranded.len() - 1, "more Service"))
        } else {
            String::new()
        };
        let message = format!(
            "The Service {} is at `{}`, which is {why}, so the cluster was set up with another CIDR than this input states.{others}",
            quote(&service.full_name()),
            address.value
        );
        add(address, message, ranges, findings).severity(Severity::Warning).help(
            "State the CIDR that the Services are in. To move to the new one, create each Service again.",
        );
    }
}

fn add<'f>(
    address: &Sourced<IpAddr>,
    message: String,
    ranges: &[Sourced<IpNet>],
    findings: &'f mut Findings,
) -> &'f mut Finding {
    findings
        .add(&RULE, address.place.clone().unwrap_or_default(), message)
        .related(ranges[0].place.as_ref(), "The service CIDR")
}

/// As the end of "which is ...".
fn fault(address: IpAddr, ranges: &[Sourced<IpNet>]) -> Option<String> {
    let ranges = ranges.iter().map(|range| range.value);
    let is_reserved =
        |range: &IpNet| address == range.network() || (address.is_ipv4() && address == range.broadcast());
    let mut holding = ranges.clone().filter(|range| range.contains(&address));
    if holding.clone().any(|range| !is_reserved(&range)) {
        return None;
    }
    Some(match holding.next() {
        Some(range) if address == range.network() => format!("the network address of `{range}`"),
        Some(range) => format!("the broadcast address of `{range}`"),
        None if ranges.clone().all(|range| net::is_ipv6(range) != address.is_ipv6()) => {
            format!("{}, a family that the cluster has no service CIDR for", net::family(address))
        }
        None => format!("outside the service CIDR {}", list(ranges, "and")),
    })
}
