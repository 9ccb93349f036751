//! kOps's defaults, and the cluster model that follows from them.

pub mod dns;
mod sans;

use super::NAME;
use super::ranges;
use super::spec::Spec;
use crate::base::wording::quote;
use crate::base::{Sourced, Version, net};
use crate::cluster::{Cluster, Network, NetworkRole};

pub fn cluster(spec: &Spec, release: &Sourced<Version>) -> Cluster {
    let name = spec.cluster.name();
    let mut cluster = Cluster::new(NAME, release.clone(), kubernetes_version(spec), name.place());
    cluster.name = name.token().map(|name| name.text);
    fill_service_range(spec, &mut cluster);
    fill_pod_range(spec, &mut cluster);
    fill_networks(spec, &mut cluster);
    dns::fill(spec, &mut cluster);
    sans::fill(spec, &mut cluster);
    super::on_change::fill(spec, &mut cluster);
    cluster
}

fn kubernetes_version(spec: &Spec) -> Sourced<Version> {
    let written = spec.at("kubernetesVersion");
    match spec.kubernetes {
        // `1.35` and a build's URL name no patch, though kOps compares them as patch 0.
        Some(version) if written.str().matches('.').count() < 2 || written.str().contains('/') => {
            Sourced::set(Version::series(version.major, version.minor), written.place())
        }
        Some(version) => Sourced::set(version, written.place()),
        None => Sourced::assumed(
            spec.release.series(),
            "The input shows none, so the one that this kOps was made for is used.",
        ),
    }
}

const LEFT_TO_GCE: &str = "With alias ranges on GCE, kOps picks free blocks of `10.0.0.0/8` unless the pod, service and subnet ranges are all set.";
const UNREADABLE: &str = "The CIDR that it follows from is malformed, blanked out or not in the input.";

fn fill_service_range(spec: &Spec, cluster: &mut Cluster) {
    match &spec.ranges.services {
        Some(range) => cluster.service_ranges.push(range.clone()),
        None => cluster
            .leave_out("serviceCidrs", if spec.ranges.is_left_to_gce { LEFT_TO_GCE } else { UNREADABLE }),
    }
}

fn fill_pod_range(spec: &Spec, cluster: &mut Cluster) {
    if spec.is_ipv6() || spec.has_pods_in_vpc() {
        return cluster.leave_out("podCidrs", "The cloud gives pods their addresses, from the subnets.");
    }
    let overridden = spec.at("kubeControllerManager.clusterCIDR");
    let range = if overridden.is_set() { ranges::written(overridden) } else { spec.ranges.pods.clone() };
    let Some(range) = range else {
        return cluster
            .leave_out("podCidrs", if spec.ranges.is_left_to_gce { LEFT_TO_GCE } else { UNREADABLE });
    };
    let mask = spec.at("kubeControllerManager.nodeCIDRMaskSize");
    match mask.int().and_then(|length| u8::try_from(length).ok()) {
        _ if spec.at("kubeControllerManager.allocateNodeCIDRs").bool() == Some(false) => {}
        Some(length) => cluster.node_masks.push(Sourced::set(length, mask.place())),
        None if mask.is_unset() && !net::is_ipv6(range.value) => {
            cluster
                .node_masks
                .push(Sourced::default(24, "The controller manager's default.").at(mask.place()));
        }
        None => {}
    }
    cluster.pod_ranges.push(range);
}

fn fill_networks(spec: &Spec, cluster: &mut Cluster) {
    let hosts_pods = spec.is_ipv6() || spec.has_pods_in_vpc();
    let mut add = |role, label: String, range| {
        let is_own = role == NetworkRole::Network && spec.at("networkID").is_unset();
        cluster.networks.push(Network { hosts_pods, is_own, ..Network::new(role, label, range) })
    };
    for range in spec.ranges.network.iter().chain(&spec.ranges.additional) {
        add(NetworkRole::Network, "the cluster's network".to_owned(), range.clone());
    }
    for subnet in spec.ranges.own_subnets() {
        for range in subnet.range.iter().cloned().chain(ranges::written(subnet.node.get("ipv6CIDR"))) {
            let name = subnet.node.get("name").text();
            add(
                NetworkRole::Subnet,
                name.map_or("a subnet".to_owned(), |name| format!("the subnet {}", quote(name))),
                range,
            );
        }
    }
}
