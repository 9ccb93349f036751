//! The pod and service CIDRs, whose families must agree with each other and with the node's.

use std::net::IpAddr;

use super::addresses::NodeAddresses;
use super::flags::{Flag, Flags, NodeRole};
use crate::base::wording::list;
use crate::base::{Severity, Sourced, net};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{ADDRESS_FAMILY, place_of, values};

pub fn read(flags: &Flags, node: &NodeAddresses, cluster: &mut Cluster, validator: &mut Validator) {
    let [mut pods, mut services] = [Flag::ClusterCidr, Flag::ServiceCidr]
        .map(|flag| ranges::read(&values(flags.list(flag)), Limits::NONE, validator));
    let is_ipv6 = match (node.internal.first(), &pods[..], &services[..]) {
        (Some(first), ..) => first.value.is_ipv6(),
        (None, [only], []) | (None, [], [only]) if net::is_ipv6(only.value) => {
            warn_of_lone_ipv6_range(only, flags, validator);
            true
        }
        (None, ..) => false,
    };
    for (ranges, flag, defaults) in [
        (&mut pods, Flag::ClusterCidr, ["10.42.0.0/16", "fd00:42::/56"]),
        (&mut services, Flag::ServiceCidr, ["10.43.0.0/16", "fd00:43::/112"]),
    ] {
        if flags.is_unset(flag) {
            let range = net::literal(defaults[usize::from(is_ipv6)]);
            let because = format!(
                "The default of `{}` on a node whose first address is {}.",
                flag.name(),
                net::family(range.addr())
            );
            ranges.push(Sourced::default(range, because).at(flags.place_of_missing(flag)));
        }
    }
    if families_agree(&pods, &services, validator) && node_has_families(&pods, &node.internal, validator) {
        check_advertised(node, &services, validator);
    }
    cluster.pod_ranges = pods;
    cluster.service_ranges = services;
    cluster.leave_out_missing_ranges(match flags.role() {
        NodeRole::Agent => "An agent takes the CIDRs from its server. Paste the server's settings.",
        _ => "The input does not show this CIDR, or it is refused.",
    });
}

/// Whether this starts depends on the node, which the input does not show.
fn warn_of_lone_ipv6_range(range: &Range, flags: &Flags, validator: &mut Validator) {
    let unset = [Flag::ClusterCidr, Flag::ServiceCidr].into_iter().find(|flag| flags.is_unset(*flag));
    let Some(other) = unset.map(Flag::name) else { return };
    if !flags.is_unset(Flag::NodeIp) {
        return;
    }
    let message = format!(
        "`{}` is IPv6, but on a node with an IPv4 address `{other}` defaults to IPv4, and the server does not start.",
        range.value
    );
    (validator.findings.add(&ADDRESS_FAMILY, place_of(range), message))
        .severity(Severity::Warning)
        .help(format!("Set `{other}` to an IPv6 CIDR, and `node-ip` to the node's IPv6 address."));
}

fn families_agree(pods: &[Range], services: &[Range], validator: &mut Validator) -> bool {
    let (Some(pod), Some(service)) = (pods.first(), services.first()) else { return true };
    if stack(pods) == stack(services) {
        return true;
    }
    let message = format!(
        "The pod CIDR ({}) is {}, but the service CIDR ({}) is {}.",
        list(pods.iter().map(|range| range.value), "and"),
        stack(pods),
        list(services.iter().map(|range| range.value), "and"),
        stack(services)
    );
    let (stated, other) = ranges::stated_first(service, pod);
    validator
        .refuse(&ADDRESS_FAMILY, place_of(stated), message)
        .related(other.place_if_set(), "The other CIDR")
        .help("Set `cluster-cidr` and `service-cidr` to the same families, in the same order.");
    false
}

fn stack(ranges: &[Range]) -> &'static str {
    let is_ipv6 = ranges.first().is_some_and(|range| net::is_ipv6(range.value));
    match (ranges.iter().all(|range| net::is_ipv6(range.value) == is_ipv6), is_ipv6) {
        (true, false) => "IPv4",
        (true, true) => "IPv6",
        (false, false) => "dual-stack with IPv4 first",
        (false, true) => "dual-stack with IPv6 first",
    }
}

fn node_has_families(pods: &[Range], node: &[Sourced<IpAddr>], validator: &mut Validator) -> bool {
    let has = |is_ipv6| node.iter().any(|address| address.value.is_ipv6() == is_ipv6);
    let families = [has(false), has(true)];
    let unserved = pods.iter().find(|range| !families[usize::from(net::is_ipv6(range.value))]);
    let Some((first, range)) = node.first().zip(unserved) else { return true };
    let family = ranges::family(range);
    let message = format!("`node-ip` has no {family} address, which the pod CIDR `{}` needs.", range.value);
    validator
        .refuse(&ADDRESS_FAMILY, place_of(first), message)
        .related(range.place.as_ref(), "The pod CIDR")
        .help("Give `node-ip` one address of each family, joined with a comma.");
    false
}

/// A warning, since it comes from reading k3s rather than running it.
fn check_advertised(node: &NodeAddresses, services: &[Range], validator: &mut Validator) {
    let Some((address, range)) = node.advertised.as_ref().zip(services.first()) else { return };
    let later = &mut validator.speaking_for(None);
    if let Some(finding) = ranges::check_advertised(address, range, later) {
        finding
            .severity(Severity::Warning)
            .help("List the node's addresses in the order of the CIDRs, or set `advertise-address`.");
    }
}
