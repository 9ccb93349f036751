//! The cluster domain, the DNS Service, and the resolv.conf that the kubelet is given.

use std::net::Ipv4Addr;

use super::flags::{Flag, Flags};
use super::{IGNORED_SETTING, RKE2, addresses, backports};
use crate::base::{Sourced, Version};
use crate::cluster::{Cluster, ResolvLists, ResolvSource, UPLINK_PATH};
use crate::fields::Validator;
use crate::installers::shared::ranges::add_tenth_addresses;

/// Set the ranges first.
pub fn read(flags: &Flags, cluster: &mut Cluster, validator: &mut Validator) {
    if let Some(domain) = flags.last(Flag::ClusterDomain) {
        cluster.domain = domain.into();
    } else if flags.is_unset(Flag::ClusterDomain) {
        cluster.use_default_domain(
            "The default of `cluster-domain`.",
            Some(flags.place_of_missing(Flag::ClusterDomain)),
        );
    }

    // One setting is both the Service's address and the one that pods are given.
    cluster.dns_service_ips = addresses::read(flags, Flag::ClusterDns, validator);
    if flags.is_unset(Flag::ClusterDns) {
        add_tenth_addresses(cluster, validator);
    }
    cluster.point_kubelet_at_dns_service();
    cluster.kubelet.resolv_conf = Some(match flags.last(Flag::ResolvConf) {
        Some(path) => ResolvSource::Path(path.into()),
        None => first_routable(cluster.tool_version.value),
    });

    let disabled = flags.list(Flag::Disable);
    let find_disabled = |component| disabled.iter().find(|name| name.text.trim_ascii() == component);
    let mut is_disabled = find_disabled("coredns").is_some();
    cluster.coredns.has_node_hosts = cluster.tool != RKE2;
    if cluster.tool == RKE2 {
        cluster.dns_service_name = "rke2-coredns-rke2-coredns";
        is_disabled = find_disabled("rke2-coredns").is_some();
        if let (Some(name), false) = (find_disabled("coredns"), is_disabled) {
            let message = "RKE2 has no component `coredns`, so its own CoreDNS stays.";
            let finding = validator.findings.add(&IGNORED_SETTING, name.place.clone(), message);
            finding.suggest("rke2-coredns", name.replace("rke2-coredns"));
        }
    }
    if is_disabled {
        cluster.drop_dns_service("The packaged CoreDNS is disabled, so its Service is not made.");
    } else if cluster.dns_service_ips.is_empty() {
        cluster.leave_out(
            "dnsServiceIps",
            "It follows from `cluster-dns` or the service CIDR, and neither determines it.",
        );
    }
}

fn first_routable(release: Version) -> ResolvSource {
    const GCP_RESOLVER: Ipv4Addr = Ipv4Addr::new(169, 254, 169, 254);
    let server = |address: &str| {
        Sourced::default(
            address.to_owned(),
            "Google's public resolver, used when no resolv.conf of the node will do.",
        )
    };
    let (mut nameservers, mut tolerated) = (vec![server("8.8.8.8")], Vec::new());
    if backports::DUAL_STACK_FALLBACK.is_in(release) {
        nameservers.push(server("2001:4860:4860::8888"));
        tolerated.push(GCP_RESOLVER.into());
    }
    ResolvSource::FirstRoutable {
        paths: &["/etc/resolv.conf", UPLINK_PATH],
        tolerated,
        fallback: ResolvLists { nameservers, ..ResolvLists::default() },
    }
}
