//! The pod and service ranges, and the node's addresses, whose families must all agree.

use std::net::IpAddr;

use super::flags::{Flag, Flags, Role};
use crate::base::net::{self, IpNet};
use crate::base::wording::{list, quote};
use crate::base::{Finding, Severity, Sourced, Token};
use crate::cluster::{Cluster, Network};
use crate::fields::{INVALID, Judge, subject};

/// Each list is empty if its flag is unset, blanked out or refused.
pub struct NodeAddresses {
    pub internal: Vec<Sourced<IpAddr>>,
    pub external: Vec<Sourced<IpAddr>>,
    pub advertised: Option<Sourced<IpAddr>>,
}

impl NodeAddresses {
    pub fn read(flags: &Flags, cluster: &mut Cluster, judge: &mut Judge) -> NodeAddresses {
        let internal = addresses(flags, Flag::NodeIp, judge);
        let external = addresses(flags, Flag::NodeExternalIp, judge);
        let stated = flags.last(Flag::AdvertiseAddress).and_then(|value| judge.address(&value));
        let own =
            internal.iter().chain(&external).map(|address| Network::address("the node's address", address));
        cluster.networks.extend(own);
        cluster
            .networks
            .extend(stated.iter().map(|address| Network::address("the advertise address", address)));

        let is_given = |flag| !flags.values(flag).is_empty();
        let advertised = match (is_given(Flag::AdvertiseAddress), is_given(Flag::NodeExternalIp)) {
            (true, _) => stated,
            (false, true) => external.first().cloned(),
            (false, false) => internal.first().cloned(),
        };
        NodeAddresses { internal, external, advertised }
    }
}

pub fn addresses(flags: &Flags, flag: Flag, judge: &mut Judge) -> Vec<Sourced<IpAddr>> {
    let items = flags.list(flag);
    let parsed: Vec<_> =
        items.iter().filter_map(|item| unpadded(item, judge).and_then(|item| judge.address(item))).collect();
    if parsed.len() == items.len() { parsed } else { Vec::new() }
}

fn stated_ranges(flags: &Flags, flag: Flag, judge: &mut Judge) -> Vec<Sourced<IpNet>> {
    let items = flags.list(flag);
    let parsed: Vec<_> =
        items.iter().filter_map(|item| unpadded(item, judge).and_then(|item| judge.cidr(item))).collect();
    let masked = parsed.iter().map(|range| range.with(range.value.trunc()));
    if parsed.len() == items.len() { masked.collect() } else { Vec::new() }
}

/// Refuses the item after `, `, which looks right and is not.
fn unpadded<'t>(item: &'t Token, judge: &mut Judge) -> Option<&'t Token> {
    let trimmed = item.text.trim_ascii();
    if trimmed.is_empty() || trimmed.len() == item.text.len() {
        return Some(item);
    }
    let message =
        format!("{} has a space beside {}, which is not trimmed.", subject(&item.place), quote(trimmed));
    judge
        .refuse(&INVALID, item.place.clone(), message)
        .help("Join the items with a comma alone.")
        .fix("Remove the space", &[item.replace(trimmed)]);
    None
}

pub fn read(flags: &Flags, node: &NodeAddresses, cluster: &mut Cluster, judge: &mut Judge) {
    let mut pods = stated_ranges(flags, Flag::ClusterCidr, judge);
    let mut services = stated_ranges(flags, Flag::ServiceCidr, judge);
    let is_ipv6 = match (node.internal.first(), [&pods[..], &services[..]].concat().as_slice()) {
        (Some(first), _) => first.value.is_ipv6(),
        (None, [only]) if net::is_ipv6(only.value) => {
            warn_of_lone_ipv6_range(only, flags, judge);
            true
        }
        (None, _) => false,
    };
    for (ranges, flag, fact, defaults) in [
        (&mut pods, Flag::ClusterCidr, "podCidrs", ["10.42.0.0/16", "fd00:42::/56"]),
        (&mut services, Flag::ServiceCidr, "serviceCidrs", ["10.43.0.0/16", "fd00:43::/112"]),
    ] {
        if flags.is_unset(flag) {
            let family = if is_ipv6 { "IPv6" } else { "IPv4" };
            let because =
                format!("The default of `{}` on a node whose first address is {family}.", flag.name());
            let default = Sourced::default(net::literal(defaults[usize::from(is_ipv6)]), because);
            ranges.push(default.at(flags.place_of_missing(flag)));
        } else if flags.role() == Role::Agent {
            cluster
                .leave_out(fact, "An agent takes the ranges from its server. Paste the server's settings.");
        } else if ranges.is_empty() {
            cluster.leave_out(fact, format!("The input shows no usable `{}`.", flag.name()));
        }
    }
    if families_agree(&pods, &services, judge) && node_has_families(&pods, &node.internal, judge) {
        check_advertised(node, &services, judge);
    }
    (cluster.pod_ranges, cluster.service_ranges) = (pods, services);
}

/// Whether this starts depends on the node, which the input does not show.
fn warn_of_lone_ipv6_range(range: &Sourced<IpNet>, flags: &Flags, judge: &mut Judge) {
    let unset = [Flag::ClusterCidr, Flag::ServiceCidr].into_iter().find(|flag| flags.is_unset(*flag));
    let Some(other) = unset.filter(|_| flags.is_unset(Flag::NodeIp)).map(Flag::name) else { return };
    let message = format!(
        "`{}` is IPv6, but on a node with an IPv4 address `{other}` defaults to IPv4, and the server does not start.",
        range.value
    );
    (judge.findings.add(&INVALID, range.place.clone().unwrap_or_default(), message))
        .severity(Severity::Warning)
        .help(format!("Set `{other}` to an IPv6 range, and `node-ip` to the node's IPv6 address."));
}

fn families_agree(pods: &[Sourced<IpNet>], services: &[Sourced<IpNet>], judge: &mut Judge) -> bool {
    let (Some(pod), Some(service)) = (pods.first(), services.first()) else { return true };
    if stack(pods) == stack(services) {
        return true;
    }
    let message = format!(
        "The pod range ({}) is {}, but the service range ({}) is {}.",
        list(pods.iter().map(|range| range.value), "and"),
        stack(pods),
        list(services.iter().map(|range| range.value), "and"),
        stack(services)
    );
    let (stated, other) = if service.is_set() { (service, pod) } else { (pod, service) };
    refuse_families(stated, message, judge)
        .related(other.place.as_ref().filter(|_| other.is_set()), "The other range")
        .help("Set `cluster-cidr` and `service-cidr` to the same families, in the same order.");
    false
}

fn stack(ranges: &[Sourced<IpNet>]) -> &'static str {
    let is_ipv6 = ranges.first().is_some_and(|range| net::is_ipv6(range.value));
    match (ranges.iter().all(|range| net::is_ipv6(range.value) == is_ipv6), is_ipv6) {
        (true, false) => "IPv4",
        (true, true) => "IPv6",
        (false, false) => "dual-stack with IPv4 first",
        (false, true) => "dual-stack with IPv6 first",
    }
}

fn node_has_families(pods: &[Sourced<IpNet>], node: &[Sourced<IpAddr>], judge: &mut Judge) -> bool {
    let has = |is_ipv6| node.iter().any(|address| address.value.is_ipv6() == is_ipv6);
    let families = [has(false), has(true)];
    let unserved = pods.iter().find(|range| !families[usize::from(net::is_ipv6(range.value))]);
    let Some((first, range)) = node.first().zip(unserved) else { return true };
    let family = net::family(range.value.addr());
    let message = format!("`node-ip` has no {family} address, which the pod range `{}` needs.", range.value);
    refuse_families(first, message, judge)
        .related(range.place.as_ref(), "The pod range")
        .help("Give `node-ip` one address of each family, joined with a comma.");
    false
}

fn refuse_families<'j, T>(side: &Sourced<T>, message: String, judge: &'j mut Judge) -> &'j mut Finding {
    judge.refuse(&INVALID, side.place.clone().unwrap_or_default(), message)
}

fn check_advertised(node: &NodeAddresses, services: &[Sourced<IpNet>], judge: &mut Judge) {
    let Some((address, range)) = node.advertised.as_ref().zip(services.first()) else { return };
    if address.value.is_ipv6() != net::is_ipv6(range.value) {
        let message = format!(
            "The API server advertises `{}`, which is not of the family of the first service range, `{}`. \
             It then refuses to start.",
            address.value, range.value
        );
        (judge.findings.add(&INVALID, address.place.clone().unwrap_or_default(), message))
            .severity(Severity::Warning)
            .help("List the node's addresses in the order of the ranges, or set `advertise-address`.");
    }
}
