//! The values that several inputs can state, each settled once. What was seen of the running cluster
//! comes before what an installer derives, and that before what is usual.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::domains::Domains;
use super::nodes::Draft;
use crate::base::net::IpNet;
use crate::base::{Findings, Refusals, Sourced};
use crate::cluster::sans::SERVICE_ADDRESS_REASON;
use crate::cluster::{Cluster, DEFAULT_DOMAIN, address_in};
use crate::input::CommandLine;
use crate::observed::Observed;
use crate::observed::apiserver::service_range;

/// More than any cluster has of either, so that comparing each address with all of them stays linear.
pub const MOST_SERVICE_CIDRS: usize = 64;
pub const MOST_DNS_ADDRESSES: usize = 8;

pub struct Effective {
    pub domains: Domains,
    /// Those of the pasted DNS Services, else those that the installer gives it. Never assumed.
    pub dns_addresses: Vec<Sourced<IpAddr>>,
    pub is_dns_service_pasted: bool,
    /// All that Services get addresses from. Empty unless each of them is known and accepted.
    pub service_cidrs: Vec<Sourced<IpNet>>,
    /// Whether the API server takes one that is larger than /12 or /108.
    pub allows_wide_service_cidrs: bool,
    /// That of the pasted `kubernetes` Service, else the first of the service CIDR.
    pub api_address: Option<Sourced<String>>,
    /// Whether cluster DNS sends outside names to the nameservers of its node.
    pub forwards_to_node: bool,
    /// What stands in for the `clusterDNS` of a kubelet that does not show it.
    pub likely_nameserver: Sourced<String>,
    /// The same for `clusterDomain`.
    pub likely_domain: Sourced<String>,
}

impl Effective {
    pub(super) fn settle(
        cluster: Option<&Cluster>,
        domains: Domains,
        nodes: &[Draft],
        observed: &Observed,
        refusals: &Refusals,
        findings: &mut Findings,
    ) -> Effective {
        let mut addresses: Vec<_> =
            observed.dns_services().flat_map(|service| &service.cluster_ips).cloned().collect();
        let is_dns_service_pasted = !addresses.is_empty();
        if let (Some(cluster), false) = (cluster, is_dns_service_pasted) {
            addresses.clone_from(&cluster.dns_service_ips);
        }
        let likely_nameserver = likely_nameserver(addresses.first(), cluster, nodes);
        let mut seen = BTreeSet::new();
        addresses.retain(|address| !address.is_assumed() && seen.insert(address.value));
        if addresses.len() > MOST_DNS_ADDRESSES {
            findings.leave_open(
                format!("The DNS Services have more than {MOST_DNS_ADDRESSES} addresses, so no kubelet was compared with them."),
                "Give the Services of one cluster at a time.",
                addresses[MOST_DNS_ADDRESSES].place.clone(),
            );
            addresses.clear();
        }
        Effective {
            likely_domain: likely_domain(cluster, nodes),
            likely_nameserver,
            dns_addresses: addresses,
            is_dns_service_pasted,
            service_cidrs: service_cidrs(cluster, observed, refusals, findings),
            allows_wide_service_cidrs: cluster.is_some_and(|cluster| allows_wide(cluster, observed)),
            api_address: api_address(cluster, observed),
            forwards_to_node: forwards_to_node(cluster, observed),
            domains,
        }
    }
}

fn service_cidrs(
    cluster: Option<&Cluster>,
    observed: &Observed,
    refusals: &Refusals,
    findings: &mut Findings,
) -> Vec<Sourced<IpNet>> {
    let Some(cluster) = cluster.filter(|cluster| !cluster.service_ranges.is_empty()) else {
        return Vec::new();
    };
    let cidrs = [&cluster.service_ranges[..], &observed.added_service_ranges].concat();
    let is_known = |cidr: &Sourced<IpNet>| !cidr.is_assumed() && !refusals.contains(cidr.place.as_ref());
    if let Some(surplus) = cidrs.get(MOST_SERVICE_CIDRS) {
        findings.leave_open(
            format!("There are more than {MOST_SERVICE_CIDRS} service CIDRs, so no address was compared with them."),
            "Give the `ServiceCIDR` objects of one cluster at a time.",
            surplus.place.clone(),
        );
        return Vec::new();
    }
    if cidrs.iter().all(is_known) { cidrs } else { Vec::new() }
}

fn allows_wide(cluster: &Cluster, observed: &Observed) -> bool {
    let of_pasted_servers = observed.api_servers.iter().map(|server| server.allows_wide_ranges).max();
    let by_default = || service_range::allows_wide(cluster.kubernetes_version.value, &CommandLine::default());
    of_pasted_servers.or(cluster.allows_wide_service_cidrs).unwrap_or_else(by_default)
}

fn api_address(cluster: Option<&Cluster>, observed: &Observed) -> Option<Sourced<String>> {
    let pasted = observed.services.iter().find(|service| service.is_api());
    let address = pasted.and_then(|service| service.cluster_ips.first().cloned());
    let address = address.or_else(|| cluster?.api_service_ip())?;
    Some(address.derive(address.value.to_string(), SERVICE_ADDRESS_REASON))
}

/// A Corefile has the last word, unless its `forward` may be among what was cut out.
fn forwards_to_node(cluster: Option<&Cluster>, observed: &Observed) -> bool {
    let corefile = observed.cluster_dns();
    if observed.is_cluster_dns_shown() && (corefile.is_whole || corefile.has_root_forward()) {
        return corefile.forwards_to_resolv_conf.is_some();
    }
    cluster.is_none_or(|cluster| cluster.forwards_to_node_dns)
}

fn likely_nameserver(
    dns_address: Option<&Sourced<IpAddr>>,
    cluster: Option<&Cluster>,
    nodes: &[Draft],
) -> Sourced<String> {
    const AT_SERVICE: &str = "The kubelet is assumed to point at the DNS Service.";
    if let Some(address) = dns_address {
        return Sourced::assumed(address.value.to_string(), AT_SERVICE);
    }
    if let Some(other) = nodes.iter().find_map(|node| node.kubelet.cluster_dns.as_ref()?.first()) {
        return Sourced::assumed(
            other.value.clone(),
            "The kubelet is assumed to be set like another node's.",
        );
    }
    let Some(cluster) = cluster else {
        let because = "The input does not show the kubelet's `clusterDNS`; this is the usual one.";
        return Sourced::assumed("10.96.0.10".to_owned(), because);
    };
    match cluster.service_ranges.first().and_then(|cidr| address_in(cidr, 10)) {
        Some(tenth) => Sourced::assumed(tenth.value.to_string(), AT_SERVICE),
        None => Sourced::assumed(
            "<cluster-dns>".to_owned(),
            "A placeholder for the DNS Service's address, which is not known.",
        ),
    }
}

fn likely_domain(cluster: Option<&Cluster>, nodes: &[Draft]) -> Sourced<String> {
    let of_other_node = || nodes.iter().find_map(|node| node.kubelet.cluster_domain.as_ref());
    let domain = cluster.map(|cluster| &cluster.domain).or_else(of_other_node);
    let name = domain.map_or(DEFAULT_DOMAIN, |domain| &domain.value);
    Sourced::assumed(name.to_owned(), "The input does not show the kubelet's `clusterDomain`.")
}
