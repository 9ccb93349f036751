//! Flags that an installer hands to Kubernetes's own programs unchecked, where they beat its settings.
//! The certificate and the DNS Service stay as the installer derived them, which is the harm.

use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced, Token};
use crate::cluster::Cluster;
use crate::fields::Judge;
use crate::input::CommandLine;
use crate::input::yaml::Node;
use crate::observed::kubelet;

pub struct Overrides {
    pub api_server: CommandLine,
    pub controller_manager: CommandLine,
    pub kubelet: CommandLine,
}

/// From items such as `max-pods=200`, with or without dashes.
pub fn of_list(items: &[Token]) -> CommandLine {
    line(&mut items.iter().filter_map(|item| {
        let (name, _) = item.text.split_once('=')?;
        Some((name.trim_start_matches('-'), item.part(name.len() + 1..item.text.len())))
    }))
}

/// From a mapping such as `extraArgs`.
pub fn of_mapping(mapping: Node) -> CommandLine {
    line(&mut mapping.fields().filter_map(|field| Some((field.key(), field.token()?))))
}

fn line(flags: &mut dyn Iterator<Item = (&str, Token)>) -> CommandLine {
    let words =
        flags.flat_map(|(name, value)| [Token::new(&["--", name].concat(), value.place.clone()), value]);
    CommandLine { words: words.collect(), is_partial: true, ..CommandLine::default() }
}

/// Call it last, once the SANs, the DNS Service and the kubelet are set.
pub fn apply(overrides: Overrides, cluster: &mut Cluster, findings: &mut Findings) {
    if let Some(value) = overrides.api_server.value("--service-cluster-ip-range") {
        let judge = &mut Judge::new("kube-apiserver", LeadingZeros::Decimal, findings);
        let ranges: Vec<_> = value.split(',').iter().filter_map(|range| judge.cidr(range)).collect();
        cluster.service_ranges = ranges.iter().map(|range| range.with(range.value.trunc())).collect();
    }
    apply_node_masks(&overrides.controller_manager, cluster);
    if !overrides.kubelet.words.is_empty() {
        cluster.kubelet.overlay(&kubelet::from_flags(&overrides.kubelet));
    }
}

/// The usual size of a node's block, for each pod range.
pub fn default_node_mask(is_ipv6: bool) -> Sourced<u8> {
    Sourced::default(if is_ipv6 { 64 } else { 24 }, "The controller manager's default.")
}

fn apply_node_masks(flags: &CommandLine, cluster: &mut Cluster) {
    for (index, range) in cluster.pod_ranges.iter().enumerate() {
        let is_ipv6 = net::is_ipv6(range.value);
        if index == cluster.node_masks.len() {
            cluster.node_masks.push(default_node_mask(is_ipv6));
        }
        let stated =
            (flags.value(if is_ipv6 { "--node-cidr-mask-size-ipv6" } else { "--node-cidr-mask-size-ipv4" }))
                .or_else(|| flags.value("--node-cidr-mask-size"));
        if let Some(mask) = stated.and_then(|value| Some(Sourced::set(value.text.parse().ok()?, value.place)))
        {
            cluster.node_masks[index] = mask;
        }
        // More ranges are a fault of their own, and need no masks.
        if index == 2 {
            break;
        }
    }
    if flags.value("--allocate-node-cidrs").is_some_and(|value| value.text == "false") {
        cluster.node_masks.clear();
    }
}
