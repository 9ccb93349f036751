//! Flags that an installer hands to Kubernetes's own programs unchecked, where they beat its settings.
//! The certificate and the DNS Service stay as the installer derived them, which is the harm.

use super::ranges;
use crate::base::{Findings, Sourced, Token, net};
use crate::cluster::Cluster;
use crate::input::CommandLine;
use crate::input::yaml::Node;
use crate::observed::kubelet;

/// From items such as `max-pods=200`, with or without dashes.
pub fn of_list(items: &[Token]) -> CommandLine {
    of_pairs(&mut items.iter().filter_map(|item| {
        let (name, _) = item.text.split_once('=')?;
        Some((name.trim_start_matches('-'), item.part(name.len() + 1..item.text.len())))
    }))
}

/// From a mapping such as `extraArgs`.
pub fn of_mapping(mapping: Node) -> CommandLine {
    of_pairs(&mut mapping.fields().filter_map(|field| Some((field.key(), field.token()?))))
}

/// From names without dashes, and their values.
pub fn of_pairs(flags: &mut dyn Iterator<Item = (&str, Token)>) -> CommandLine {
    let words =
        flags.flat_map(|(name, value)| [Token::new(&["--", name].concat(), value.place.clone()), value]);
    CommandLine { words: words.collect(), is_partial: true, ..CommandLine::default() }
}

/// Call it last, once the SANs, the DNS Service and the kubelet are set.
pub fn apply(
    [api_server, controller_manager, kubelet]: [CommandLine; 3],
    cluster: &mut Cluster,
    findings: &mut Findings,
) {
    ranges::apply_api_server_flags(&api_server, cluster, findings);
    apply_node_masks(&controller_manager, cluster);
    let issuers = super::values(api_server.values("--service-account-issuer"));
    if !issuers.is_empty() {
        cluster.on_change.token_issuers = issuers;
    }
    if !kubelet.words.is_empty() {
        cluster.kubelet.overlay(&kubelet::from_flags(&kubelet));
    }
}

fn apply_node_masks(flags: &CommandLine, cluster: &mut Cluster) {
    // More than two ranges are a fault of their own, which the third is enough to show.
    for (index, range) in cluster.pod_ranges.iter().enumerate().take(3) {
        let is_ipv6 = net::is_ipv6(range.value);
        if index == cluster.node_masks.len() {
            cluster.node_masks.push(ranges::default_node_mask(range));
        }
        let stated =
            (flags.value(if is_ipv6 { "--node-cidr-mask-size-ipv6" } else { "--node-cidr-mask-size-ipv4" }))
                .or_else(|| flags.value("--node-cidr-mask-size"));
        if let Some(mask) = stated.and_then(|value| Some(Sourced::set(value.text.parse().ok()?, value.place)))
        {
            cluster.node_masks[index] = mask;
        }
    }
    if flags.value("--allocate-node-cidrs").is_some_and(|value| value.text == "false") {
        cluster.node_masks.clear();
    }
}
