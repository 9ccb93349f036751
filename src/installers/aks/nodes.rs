//! The VNet that the nodes are in, and how many of them fit.

use super::AKS;
use super::description::{Description, Mode};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::Validator;
use crate::input::terraform::Resource;
use crate::installers::shared::cloud::{Source, networks_at, networks_in, setting};
use crate::installers::shared::ranges::Range;
use crate::installers::shared::{overlap, token};

const SUBNET: &str = "azurerm_subnet";
const NETWORK_MODULES: [&str; 2] = ["Azure/network/azurerm", "Azure/vnet/azurerm"];
const ADDRESSES_THAT_AZURE_KEEPS: u128 = 5;

#[derive(Default)]
struct Vnet {
    address_space: Vec<Range>,
    /// All of them, the nodes' included.
    subnets: Vec<Range>,
    node_subnet: Vec<Range>,
}

pub fn read(source: &Source, stated: &Description, cluster: &mut Cluster, findings: &mut Findings) {
    let aks = &mut Validator { findings, program: source.refuser(AKS.id), zeros: LeadingZeros::Refused };
    let vnet = source.resource().and_then(linked_vnet).unwrap_or_default();
    for services in &cluster.service_ranges {
        vnet.subnets.iter().any(|subnet| {
            overlap::refuse(("the service CIDR", services), ("a subnet of the VNet", subnet), aks)
        });
    }
    for pods in &cluster.pod_ranges {
        vnet.node_subnet
            .iter()
            .any(|subnet| overlap::refuse(("the pod CIDR", pods), ("the node subnet", subnet), aks));
    }
    count_room(stated, &vnet, cluster, aks);
    if !source.is_running() {
        request_nodes(source, stated, cluster);
    }

    for subnet in &vnet.node_subnet {
        super::ranges::warn_of_reserved(("the node subnet", subnet), aks);
    }

    // Azure advises against choosing a CIDR inside the VNet, even where no subnet is. Its defaults have long
    // lain in such a part of a 10.0.0.0/8, so there that is only worth a note.
    let mut chosen = cluster.service_ranges.iter().chain(&cluster.pod_ranges).filter(|range| range.is_set());
    let is_in_vnet =
        |range: &Range| vnet.address_space.iter().any(|space| net::overlap(space.value, range.value));
    let subnet_role = if chosen.any(is_in_vnet) { NetworkRole::Network } else { NetworkRole::Subnet };
    for range in vnet.address_space {
        cluster.networks.push(Network::new(NetworkRole::Network, "the VNet", range));
    }
    for range in vnet.subnets {
        cluster.networks.push(Network::new(subnet_role, "a subnet of the VNet", range));
    }
    if stated.node_subnet.is_unset() && !source.is_running() {
        let range =
            Sourced::default(net::literal("10.224.0.0/16"), "With no subnet given, AKS puts the nodes here.");
        cluster.networks.push(Network::new(NetworkRole::Network, "the node subnet that AKS makes", range));
    }
}

fn linked_vnet(cluster: Resource) -> Option<Vnet> {
    let ids =
        ["default_node_pool.vnet_subnet_id", "vnet_subnet_id", "vnet_subnet.id"].map(|path| cluster.at(path));
    let linked = |kind| ids.iter().find_map(|id| id.linked(kind));
    if let Some(module) = NETWORK_MODULES.into_iter().find_map(linked) {
        let spaces = networks_in(module, "address_spaces");
        let address_space = if spaces.is_empty() { networks_in(module, "address_space") } else { spaces };
        return Some(Vnet {
            address_space,
            subnets: networks_in(module, "subnet_prefixes"),
            node_subnet: Vec::new(),
        });
    }
    let subnet = linked(SUBNET)?;
    let prefixes = |subnet| networks_in(subnet, "address_prefixes address_prefix");
    let node_subnet = prefixes(subnet);
    let Some(vnet) = subnet.at("virtual_network_name").linked("azurerm_virtual_network") else {
        return Some(Vnet { address_space: Vec::new(), subnets: node_subnet.clone(), node_subnet });
    };
    let others = vnet.referrers(SUBNET, "virtual_network_name").into_iter().filter(|other| other.is_single());
    let mut subnets: Vec<Range> = others.flat_map(prefixes).collect();
    for inline in vnet.at("subnet").items() {
        subnets.extend(networks_at(&inline, "address_prefixes address_prefix"));
    }
    if !subnet.is_single() {
        subnets.extend(node_subnet.iter().cloned());
    }
    Some(Vnet { address_space: networks_in(vnet, "address_space"), subnets, node_subnet })
}

fn count_room(stated: &Description, vnet: &Vnet, cluster: &mut Cluster, aks: &mut Validator) {
    let default = match stated.mode {
        Mode::Overlay => "250",
        Mode::Subnet if stated.pod_subnet.is_unset() => "30",
        Mode::Kubenet => "110",
        _ => "",
    };
    let limit = stated
        .max_pods
        .or_default(default, "AKS's default limit of pods on a node, with this network plugin.");
    let mut max_pods = limit.number();
    if let (Some(pods), Some(written)) = (&max_pods, limit.value())
        && !(10..=250).contains(&pods.value)
    {
        aks.invalid(&token(written), "AKS takes from 10 to 250 pods on a node");
        max_pods = None;
    }
    cluster.room.pods_per_node = max_pods.map(|pods| pods.with(pods.value.into()));

    let ipv4_pods = cluster.pod_ranges.iter().find(|range| !net::is_ipv6(range.value));
    if let (Some(pods), Mode::Overlay | Mode::Kubenet) = (ipv4_pods, stated.mode) {
        cluster.room.cut_into_blocks(pods, 24);
    }
    let mut ipv4_subnets = vnet.node_subnet.iter().filter(|range| !net::is_ipv6(range.value));
    let (Some(subnet), None) = (ipv4_subnets.next(), ipv4_subnets.next()) else { return };
    let addresses = (1u128 << net::host_bits(subnet.value)).saturating_sub(ADDRESSES_THAT_AZURE_KEEPS);
    let shares_subnet = stated.mode == Mode::Subnet && stated.pod_subnet.is_unset();
    let limit = match &cluster.room.pods_per_node {
        Some(pods) if shares_subnet => {
            let because = format!(
                "Each node takes {} addresses of the node subnet `{}`, for itself and its pods, and an upgrade adds a node.",
                pods.value + 1,
                subnet.value
            );
            subnet.derive((addresses / (pods.value + 1)).saturating_sub(1), because)
        }
        _ if shares_subnet || stated.mode == Mode::Unknown => return,
        _ => subnet
            .derive(addresses, format!("Each node takes an address of the node subnet `{}`.", subnet.value)),
    };
    cluster.room.node_limits.push(limit);
}

fn request_nodes(source: &Source, stated: &Description, cluster: &mut Cluster) {
    let Some(resource) = source.resource() else {
        let count = stated.node_count.or_default("3", "az's default.");
        return cluster.room.request(count.number(), stated.max_count.number(), 1);
    };
    cluster.room.request(stated.node_count.number(), stated.max_count.number(), 1);
    // Further pools share the pod CIDR, but may each have a subnet and a pod limit of their own.
    let is_limited_by_pods = cluster
        .node_capacity()
        .is_some_and(|room| cluster.pod_ranges.iter().any(|range| range.place == room.place));
    if is_limited_by_pods {
        for pool in resource.referrers("azurerm_kubernetes_cluster_node_pool", "kubernetes_cluster_id") {
            if pool.is_single() {
                cluster.room.request(
                    setting(&pool.at("node_count")).number(),
                    setting(&pool.at("max_count")).number(),
                    1,
                );
            }
        }
    }
}
