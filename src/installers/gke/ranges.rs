//! The pod, service and control plane CIDRs.

use std::ops::RangeInclusive;

use super::description::Description;
use super::subnetwork::Subnetwork;
use crate::base::{Sourced, net};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::{Validator, subject};
use crate::installers::shared::cloud::{Source, TERRAFORM};
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{RANGE_SIZE, Setting, Value, place_of, token};

/// The prefix lengths of a range that GKE creates, and of one that the subnetwork has already.
struct Sizes {
    purpose: &'static str,
    created: RangeInclusive<u8>,
    existing: RangeInclusive<u8>,
}

const PODS: Sizes = Sizes { purpose: "pods", created: 0..=21, existing: 0..=28 };
const SERVICES: Sizes = Sizes { purpose: "Services", created: 16..=27, existing: 16..=28 };

/// Gives the nodes' subnet, where the input leads to it.
pub fn read(
    source: &Source,
    stated: &Description,
    cluster: &mut Cluster,
    gke: &mut Validator,
) -> Option<Range> {
    let subnetwork = source.resource().and_then(Subnetwork::of);
    let mut service_name = stated.service_range_name.clone();
    if let (Some(name), true) =
        (stated.service_range_name.value(), stated.pod_range_name.text() == service_name.text())
    {
        let pods = stated.pod_range_name.value().map(place_of);
        gke.invalid(&token(name), "pods have that range, and Services need one of their own")
            .related(pods.as_ref(), "The pod CIDR");
        service_name = Setting::Unknown;
    }
    let is_sized = gke.program.is_some() && !stated.is_routes_based;
    let mut read = |cidr: &Setting, name: &Setting, sizes: Sizes| {
        let (written, allowed) = match (cidr.value(), name.value()) {
            (Some(cidr), _) => (cidr.clone(), sizes.created),
            (None, Some(name)) => (subnetwork.as_ref()?.secondary_range(name, gke)?, sizes.existing),
            (None, None) => return None,
        };
        if is_sized {
            check_size(&written, allowed, sizes.purpose, gke);
        }
        // With a size alone, GKE picks where the range lies.
        if written.value.starts_with('/') { None } else { ranges::read(&[written], Limits::NONE, gke).pop() }
    };
    cluster.pod_ranges.extend(read(&stated.pod_cidr, &stated.pod_range_name, PODS));
    cluster.service_ranges.extend(read(&stated.service_cidr, &service_name, SERVICES));
    if let (Setting::Unset(place), true) =
        (&stated.service_cidr, service_name.is_unset() && has_own_range(source, stated, cluster))
    {
        let default = Sourced::default(
            net::literal("34.118.224.0/20"),
            "GKE's own service CIDR, which every new cluster shares.",
        );
        cluster.service_ranges.push(Sourced { place: place.clone(), ..default });
    }
    cluster.leave_out_missing_ranges(
        "GKE picks this CIDR as it makes the cluster, or the input does not show it.",
    );
    if stated.is_dual_stack {
        gke.findings.assume(
            "GKE picks the IPv6 CIDRs of a dual-stack cluster, so only the IPv4 ones are shown.",
            None,
        );
    }
    // Older outputs do not say that a cluster is routes-based, but no other kind can be like this.
    cluster.has_services_in_pod_range = stated.is_routes_based || source.is_running();

    let node_subnet = subnetwork.and_then(|subnetwork| subnetwork.primary);
    let master = master_range(source, &stated.master_cidr, gke);
    for (label, range) in [("the node subnet", node_subnet.clone()), ("the control plane's CIDR", master)] {
        cluster.networks.extend(range.map(|range| Network::new(NetworkRole::Subnet, label, range)));
    }
    node_subnet
}

fn has_own_range(source: &Source, stated: &Description, cluster: &Cluster) -> bool {
    let since = if stated.is_autopilot { 27 } else { 29 };
    // This attribute is for routes-based clusters, whatever the mode says.
    let has_routes_cidr = source.get(["", "", "cluster_ipv4_cidr", ""]).is_given();
    !source.is_running()
        && !stated.is_routes_based
        && !has_routes_cidr
        && cluster.kubernetes_version.value.since(1, since)
}

fn check_size(written: &Value, allowed: RangeInclusive<u8>, purpose: &str, gke: &mut Validator) {
    let Some(length) = written.value.split_once('/').and_then(|(_, length)| length.parse::<u8>().ok()) else {
        return;
    };
    if allowed.contains(&length) || length > 32 {
        return;
    }
    let (verdict, bound, limit) = if length < *allowed.start() {
        ("large", "least", allowed.start())
    } else {
        ("small", "most", allowed.end())
    };
    let place = place_of(written);
    let message = format!("{} gives {purpose} a /{length}, which is too {verdict} for GKE.", subject(&place));
    gke.refuse(&RANGE_SIZE, place, message).help(format!("Use a prefix length of at {bound} {limit}."));
}

fn master_range(source: &Source, stated: &Setting, gke: &mut Validator) -> Option<Range> {
    let program = if source.resource().is_some() { source.refuser(TERRAFORM) } else { gke.program };
    let first = &mut gke.speaking_for(program);
    let range = ranges::read(stated.values(), Limits::NONE, first).pop()?;
    if range.value.prefix_len() != 28 {
        let message = format!("The control plane's CIDR must be a /28, and `{}` is not.", range.value);
        first
            .refuse(&RANGE_SIZE, place_of(&range), message)
            .help("Use a /28 that overlaps nothing else in the network.");
    }
    Some(range)
}
