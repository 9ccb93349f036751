//! The documents that state a CNI's range or a node's address.

use super::{HostNetwork, range_of};
use crate::cluster::{Network, NetworkRole};
use crate::input::Document;
use crate::input::yaml::Node;

/// A plugin, the kind of the document that sets its range, and the path there.
const RANGE_FIELDS: &[(&str, &str, &str)] = &[
    ("flannel", "", "Network"),
    ("flannel", "", "IPv6Network"),
    ("Calico", "IPPool", "spec.cidr"),
    ("Cilium", "ConfigMap", "data.cluster-pool-ipv4-cidr"),
    ("Cilium", "ConfigMap", "data.cluster-pool-ipv6-cidr"),
];

const RANGE_VARIABLES: &[(&str, &str)] =
    &[("Calico", "CALICO_IPV4POOL_CIDR"), ("Calico", "CALICO_IPV6POOL_CIDR"), ("Weave", "IPALLOC_RANGE")];

/// Tells what the document was, unless it is none of these or is a workload, which has its own reader.
pub fn read(document: &Document, host: &mut HostNetwork) -> Option<&'static str> {
    let (root, kind) = (document.root(), document.kind());
    let known = host.cni_ranges.len();
    match kind {
        "Node" => return node_addresses(root, host),
        "" if root.get("bip").is_present() => return docker_bridge(root, host),
        "Installation" => {
            let pools = root.at("spec.calicoNetwork.ipPools").items();
            pools
                .filter_map(|pool| pool.get("cidr").token())
                .for_each(|range| host.add_cni_range(&range, "Calico"));
        }
        "" | "DaemonSet" => variables(root, host),
        _ => {}
    }
    for (plugin, _, path) in RANGE_FIELDS.iter().filter(|(_, of_kind, _)| *of_kind == kind) {
        let ranges = if root.at("spec.disabled").is_true() { None } else { root.at(path).token() };
        ranges
            .iter()
            .flat_map(|ranges| ranges.split(' '))
            .for_each(|range| host.add_cni_range(&range, plugin));
    }
    (host.cni_ranges.len() > known && kind != "DaemonSet").then_some("network plugin's CIDR")
}

/// At any depth, since a fragment may start anywhere above the list of variables.
fn variables(node: Node, host: &mut HostNetwork) {
    let name = node.fields().find(|field| field.key() == "name").map_or("", Node::str);
    match RANGE_VARIABLES.iter().find(|(_, variable)| *variable == name) {
        Some((plugin, _)) => {
            node.get("value").token().iter().for_each(|range| host.add_cni_range(range, plugin))
        }
        None => node.fields().chain(node.items()).for_each(|child| variables(child, host)),
    }
}

fn node_addresses(root: Node, host: &mut HostNetwork) -> Option<&'static str> {
    let addresses =
        root.at("status.addresses").items().filter_map(|entry| range_of(&entry.get("address").token()?));
    host.networks
        .extend(addresses.map(|address| Network::new(NetworkRole::Address, "the node's address", address)));
    Some("Node")
}

fn docker_bridge(root: Node, host: &mut HostNetwork) -> Option<&'static str> {
    let range = range_of(&root.get("bip").token()?)?;
    host.networks.push(Network::new(NetworkRole::Network, "Docker's bridge", range));
    Some("Docker's daemon.json")
}
