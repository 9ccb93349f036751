//! Gathers the networks around a cluster from every piece that shows one.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::Node;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Origin, Sourced};
use crate::cluster::layout::Layout;
use crate::cluster::{Cluster, Network, NetworkRole, NetworkSource};
use crate::observed::Observed;
use crate::settings::Settings;

pub fn layout(cluster: Option<&Cluster>, observed: &Observed, nodes: &[Node], settings: &Settings) -> Layout {
    let mut networks = observed.host.networks.clone();
    for &(name, range) in &settings.networks {
        let range = Sourced::new(range, Origin::Set, "Given in `networks`.");
        let source = if names_the_nodes_network(name) { NetworkSource::Other } else { NetworkSource::Caller };
        let label = format!("your network {}", quote(name));
        networks.push(Network { source, ..Network::new(NetworkRole::Network, label, range) });
    }
    let mut seen = BTreeSet::new();
    for node in nodes {
        for server in node.resolv.lists.iter().flat_map(|lists| &lists.nameservers) {
            let Some(address) = net::parse_ip(&server.value, LeadingZeros::Refused) else { continue };
            if server.is_set() && is_upstream(address, cluster, node) && seen.insert(address) {
                networks.push(Network::address("the node's nameserver", &server.with(address)));
            }
        }
    }
    let stated = cluster.map(|cluster| &cluster.pod_ranges).filter(|ranges| !ranges.is_empty());
    Layout::new(cluster, stated.unwrap_or(&observed.host.cni_ranges), &networks)
}

/// A caller may list the cluster's own VPC or subnets, to keep the pod and service CIDRs clear of them.
fn names_the_nodes_network(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["vpc", "vnet", "subnet", "node"].iter().any(|word| name.contains(word))
}

/// A node may well list the cluster's own DNS, which belongs in the service CIDR.
fn is_upstream(address: IpAddr, cluster: Option<&Cluster>, node: &Node) -> bool {
    let is_service =
        cluster.is_some_and(|cluster| cluster.dns_service_ips.iter().any(|ip| ip.value == address));
    let is_pods_server =
        node.kubelet.cluster_dns.iter().flatten().any(|server| server.value == address.to_string());
    !(is_service || is_pods_server || net::is_own_machine(address))
}
