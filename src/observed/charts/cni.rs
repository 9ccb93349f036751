//! The pod CIDRs in the values of the network plugins' charts.

use super::{Chart, Values};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Findings, Sourced, Token};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::observed::{Context, Observed};

pub static CILIUM: Chart = Chart {
    names: &["cilium"],
    title: "Cilium",
    is_shown_by: |values| NATIVE_ROUTING.iter().chain(&POOLS).any(|path| values.at(path).is_present()),
    read: cilium,
};

pub static CALICO: Chart = Chart {
    names: &["tigera-operator", "calico"],
    title: "Calico",
    is_shown_by: |values| values.at("installation.calicoNetwork").is_present(),
    read: |values, _, observed, findings| {
        for pool in values.root.at("installation.calicoNetwork.ipPools").items() {
            add(ranges(pool.get("cidr"), findings), "Calico", observed);
        }
    },
};

pub static FLANNEL: Chart = Chart {
    names: &["flannel"],
    title: "flannel",
    is_shown_by: |values| values.get("podCidr").is_present() && values.get("flannel").is_present(),
    read: |values, _, observed, findings| {
        for key in ["podCidr", "podCidrv6"] {
            add(ranges(values.root.get(key), findings), "flannel", observed);
        }
    },
};

const POOLS: [&str; 2] =
    ["ipam.operator.clusterPoolIPv4PodCIDRList", "ipam.operator.clusterPoolIPv6PodCIDRList"];
const NATIVE_ROUTING: [&str; 2] = ["ipv4NativeRoutingCIDR", "ipv6NativeRoutingCIDR"];

fn cilium(values: &Values, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let root = values.root;
    let mode = root.at("ipam.mode");
    let routes_natively = root.get("routingMode").str() == "native" || root.get("tunnel").str() == "disabled";
    let masquerades = root.get("enableIPv4Masquerade").bool() != Some(false);
    for key in NATIVE_ROUTING {
        let ranges = ranges(root.get(key), findings);
        if routes_natively && masquerades && mode.str() == "kubernetes" {
            observed.host.native_routing_ranges.extend(ranges);
        }
    }
    if mode.is_set() && mode.str() != "cluster-pool" {
        return;
    }
    let mut pools: Vec<_> = POOLS.iter().flat_map(|path| ranges(root.at(path), findings)).collect();
    // With kube-proxy gone nothing else goes by the cluster's pod CIDR, so the pool may lie elsewhere.
    if let Some(cluster) = context.cluster
        && matches!(root.get("kubeProxyReplacement").str(), "true" | "strict")
        && !cluster.pod_ranges.is_empty()
    {
        pools.retain(|pool| {
            cluster.service_ranges.iter().any(|services| net::overlap(services.value, pool.value))
        });
    }
    add(pools, "Cilium", observed);
}

/// A list of CIDRs, or a string with spaces between them. Helm passes a malformed one on to the plugin.
fn ranges(field: Node, findings: &mut Findings) -> Vec<Sourced<IpNet>> {
    let mut validator = Validator { findings, program: None, zeros: LeadingZeros::Refused };
    let tokens = field.items().chain([field]).filter_map(Node::token);
    let words: Vec<Token> = tokens.flat_map(|token| token.split(' ')).collect();
    words.iter().filter(|word| !word.text.is_empty()).filter_map(|word| validator.cidr(word)).collect()
}

fn add(ranges: Vec<Sourced<IpNet>>, plugin: &str, observed: &mut Observed) {
    for range in ranges {
        observed.host.add_range_of(plugin, &range);
    }
}
