use indoc::indoc;

use super::{Check, Model};
use crate::base::net::{self, IpNet};
use crate::base::{Example, Findings, Rule, Severity, Sourced, Suspect};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/unusable-pod-range",
    title: "Unusable pod CIDR",
    severity: Severity::Error,
    summary: "The controller manager cannot cut the pod CIDR into blocks for nodes, and exits.",
    explanation: indoc! {"
        Some installers hand the pod CIDR on unchecked. kube-controller-manager then needs one CIDR,
        or one of each family; a CIDR at least as wide as a node's block; and for IPv6 at most 65,536
        blocks. Without it no node gets a `podCIDR` and no Deployment gets a pod.
    "},
    faulty: Example::of("k3s server --cluster-cidr=10.42.0.0/25\n"),
    sound: Example::of("k3s server --cluster-cidr=10.42.0.0/16\n"),
    suspect: Some(Suspect::PodCidr),
    upstream: "kube-controller-manager: `NewCIDRSet` in `pkg/controller/nodeipam/ipam/cidrset`",
    ..Rule::usual()
};

/// The widest gap between an IPv6 range's prefix and the node mask.
const MOST_IPV6_BLOCK_BITS: u8 = 16;

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = model.cluster.as_ref().filter(|cluster| !cluster.node_masks.is_empty()) else {
        return;
    };
    for (index, range) in cluster.pod_ranges.iter().enumerate().filter(|(_, range)| !range.is_assumed()) {
        let mask = cluster.node_masks.get(index);
        let fault = match cluster.pod_ranges[..index] {
            [] => mask_fault(range.value, mask),
            [ref first] if !net::same_family(first.value, range.value) => mask_fault(range.value, mask),
            _ => Some("is a second one of its family".to_owned()),
        };
        let mask_place = mask.filter(|mask| mask.is_set()).and_then(|mask| mask.place.as_ref());
        if let Some(fault) = fault {
            let message =
                format!("The pod CIDR `{}` {fault}, so kube-controller-manager exits.", range.value);
            findings
                .add(&RULE, cluster.place_of(range), message)
                .unless_refused(range.place.as_ref())
                .unless_refused(mask_place)
                .related(mask_place, "The size of a node's block")
                .help("Use one CIDR for each family, 1 to 16 bits wider than a node's block.");
        }
    }
}

fn mask_fault(range: IpNet, mask: Option<&Sourced<u8>>) -> Option<String> {
    let mask = mask.filter(|mask| !mask.is_assumed())?.value;
    match mask.checked_sub(range.prefix_len()) {
        None => Some(format!("is smaller than the /{mask} that each node needs")),
        Some(bits) if net::is_ipv6(range) && bits > MOST_IPV6_BLOCK_BITS => {
            Some(format!("holds more than 65,536 blocks of /{mask}"))
        }
        Some(_) => None,
    }
}
