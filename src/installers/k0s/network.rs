//! `spec.network`: the domain, the CIDRs and the DNS Service.

use super::K0S;
use crate::base::net::{self, LeadingZeros};
use crate::base::{Sourced, names};
use crate::cluster::{Cluster, address_in};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::installers::shared::loose_keys::{at, warn_of_unknown};
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{ADDRESS_FAMILY, RANGE_SIZE, Setting, place_of};

const KEYS: &str = "podCIDR serviceCIDR clusterDomain dualStack primaryAddressFamily provider calico kuberouter \
    kubeProxy coreDNS nodeLocalLoadBalancing controlPlaneLoadBalancing";
const DEFAULT: &str = "k0s's default.";
const IPV6_NODE_MASK: u8 = 117;

pub fn read(spec: Node, cluster: &mut Cluster, validator: &mut Validator) {
    let network = at(spec, "network");
    warn_of_unknown(network, KEYS, K0S, validator.findings);
    warn_of_unknown(at(network, "dualStack"), "enabled IPv6podCIDR IPv6serviceCIDR", K0S, validator.findings);
    validator.one_of(at(network, "provider"), &["kuberouter", "calico", "custom"]);
    validator.one_of(at(network, "primaryAddressFamily"), &["IPv4", "IPv6"]);
    let domain = at(network, "clusterDomain");
    validator.check(domain, name_fault);
    if let Some(domain) = Setting::of(domain).or_default("cluster.local", DEFAULT).value() {
        cluster.domain = domain.clone();
    }

    let mut read = |key, default| {
        ranges::read(
            Setting::of(at(network, key)).or_default(default, DEFAULT).values(),
            Limits::NONE,
            validator,
        )
    };
    cluster.pod_ranges = read("podCIDR", "10.244.0.0/16");
    cluster.service_ranges = read("serviceCIDR", "10.96.0.0/12");
    if at(network, "dualStack.enabled").is_true() {
        add_ipv6(network, is_ipv6_first(spec, network), cluster, validator);
    } else {
        check_single_stack(cluster, validator);
    }
    cluster.leave_out_missing_ranges("The input does not show this CIDR, or it is refused.");
    for range in &cluster.pod_ranges {
        let mask = if net::is_ipv6(range.value) { IPV6_NODE_MASK } else { 24 };
        cluster.node_masks.push(Sourced::default(mask, "The node mask that k0s sets."));
    }
    if let Some(range) = cluster.service_ranges.first() {
        cluster.dns_service_ips.extend(address_in(range, 10).or_else(|| address_in(range, 2)));
    }
}

/// Looser than Kubernetes: upper case, underscores and a final dot pass.
pub fn name_fault(name: &str) -> Option<&'static str> {
    let is_label = |label: &str| (1..=63).contains(&label.len()) && !label.starts_with('-');
    let is_name =
        name.chars().all(names::is_host_character) && names::without_root(name).split('.').all(is_label);
    if is_name { None } else { Some("it is not a host name") }
}

/// Of an address that may have a port.
pub fn host_of(address: &str) -> &str {
    net::split_port(address).map_or(address, |(host, _)| host).trim_matches(['[', ']'])
}

fn is_ipv6_first(spec: Node, network: Node) -> bool {
    let address = Setting::of(at(spec, "api.externalAddress")).or(Setting::of(at(spec, "api.address")));
    match at(network, "primaryAddressFamily").text() {
        Some(family) => family == "IPv6",
        None => net::parse_ip(host_of(address.text()), LeadingZeros::Refused)
            .is_some_and(|address| address.is_ipv6()),
    }
}

fn add_ipv6(network: Node, is_first: bool, cluster: &mut Cluster, validator: &mut Validator) {
    let lists = [
        ("dualStack.IPv6podCIDR", Limits::NONE, &mut cluster.pod_ranges),
        ("dualStack.IPv6serviceCIDR", Limits { most_bits: 20, ..Limits::NONE }, &mut cluster.service_ranges),
    ];
    for (path, limits, list) in lists {
        let field = at(network, path);
        validator.required(field, "dual stack has no default for it");
        let ipv6 = ranges::read(Setting::of(field).values(), limits, validator).pop();
        let is_usable = [(list.first(), "IPv4"), (ipv6.as_ref(), "IPv6")]
            .map(|(range, family)| range.is_some_and(|range| has_family(range, family, validator)));
        match ipv6 {
            Some(ipv6) if is_usable == [true, true] => list.insert(usize::from(!is_first), ipv6),
            _ => list.clear(),
        }
    }
}

fn has_family(range: &Range, family: &str, validator: &mut Validator) -> bool {
    if ranges::family(range) == family {
        return true;
    }
    let message = format!("With dual stack this CIDR must be {family}, and `{}` is not.", range.value);
    validator.refuse(&ADDRESS_FAMILY, place_of(range), message).help("The IPv6 CIDRs go under `dualStack`.");
    false
}

fn check_single_stack(cluster: &Cluster, validator: &mut Validator) {
    let Some(services) = cluster.service_ranges.first() else { return };
    if let Some(pods) =
        cluster.pod_ranges.first().filter(|pods| !net::same_family(pods.value, services.value))
    {
        let message = format!(
            "The pod CIDR `{}` and the service CIDR `{}` are of different families.",
            pods.value, services.value
        );
        let (stated, other) = ranges::stated_first(pods, services);
        validator
            .refuse(&ADDRESS_FAMILY, place_of(stated), message)
            .related(other.place.as_ref(), "The other CIDR")
            .help("Give both the same family, or enable `dualStack`.");
    } else if net::is_ipv6(services.value) && services.value.prefix_len() > 108 {
        let message =
            format!("The service CIDR `{}` is too small for k0s without dual stack.", services.value);
        validator.refuse(&RANGE_SIZE, place_of(services), message).help("Use a /108.");
    }
}
