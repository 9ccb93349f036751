//! Address ranges that get in each other's way, or hold too little.

mod cni_range_differs;
mod inside_node_network;
mod native_routing_misses_pods;
mod node_outside_pod_cidr;
mod overlaps_outside;
mod pods_overlap_services;
mod policy_blocks_dns;
mod room_for_one_node;
mod subnets_overlap;
mod too_many_nodes;
pub(super) mod unusable_pod_range;

use super::{Check, Model};
use crate::base::wording::{self, join};
use crate::base::{Finding, Findings, Origin, Rule};
use crate::cluster::layout::Block;

pub static CHECKS: &[&Check] = &[
    &pods_overlap_services::CHECK,
    &overlaps_outside::CHECK,
    &subnets_overlap::CHECK,
    &inside_node_network::CHECK,
    &cni_range_differs::CHECK,
    &native_routing_misses_pods::CHECK,
    &room_for_one_node::CHECK,
    &too_many_nodes::CHECK,
    &unusable_pod_range::CHECK,
    &node_outside_pod_cidr::CHECK,
    &policy_blocks_dns::CHECK,
];

/// Reports that `block` overlaps `others`, unless a refusal already says so. It points at a side
/// that the user wrote, since the other is often a default that appears nowhere.
pub(super) fn overlap<'f>(
    rule: &'static Rule,
    block: &Block,
    others: &[&Block],
    harm: &str,
    model: &Model,
    findings: &'f mut Findings,
) -> Option<&'f mut Finding> {
    let sides = || std::iter::once(block).chain(others.iter().copied());
    if others.is_empty() {
        return None;
    }
    let placed = || sides().filter_map(|side| Some((side, side.range.place.as_ref()?)));
    let place = match placed().find(|(side, _)| side.range.is_set()).or_else(|| placed().next()) {
        Some((_, place)) => place.clone(),
        None => model.cluster.as_ref()?.place.clone(),
    };
    let names = join(others.iter().map(|other| describe(other)).collect(), "and");
    let finding = findings
        .add(rule, place.clone(), format!("{} overlaps {names}. {harm}", capitalised(block)))
        .overlap();
    for (side, other) in placed().filter(|(_, other)| **other != place).take(MOST_SIDES) {
        finding.related(Some(other), capitalised(side));
    }
    for side in sides() {
        finding.unless_refused(side.range.place.as_ref());
    }
    Some(finding)
}

const MOST_SIDES: usize = 12;

fn describe(block: &Block) -> String {
    let default = if block.range.origin == Origin::Default { " by default" } else { "" };
    format!("{} (`{}`{default})", block.label, block.range_text())
}

fn capitalised(block: &Block) -> String {
    wording::capitalised(describe(block))
}
