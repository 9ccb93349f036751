//! Clusters whose networks are joined, on one address map.

use super::Model;
use crate::base::net::IpNet;
use crate::base::sorted_by;
use crate::base::wording::quote;
use crate::cluster::layout::{Block, BlockRole, Layout};

pub struct Member<'m> {
    /// Its position among the report's clusters.
    pub cluster: usize,
    pub name: &'m str,
    pub model: &'m Model<'m>,
}

pub struct Peering {
    /// Positions among the report's clusters. A block's `member` is a position in this.
    pub clusters: Vec<usize>,
    pub layout: Layout,
}

impl Peering {
    pub fn new(members: &[Member]) -> Peering {
        let mut blocks = Vec::new();
        let mut surroundings: Vec<(IpNet, usize)> = Vec::new();
        for (position, member) in members.iter().enumerate() {
            for block in &member.model.layout.blocks {
                if matches!(block.role, BlockRole::Api | BlockRole::Dns) || block.range.is_assumed() {
                    continue;
                }
                let mut block =
                    Block { member: position, inside: None, conflicts: Vec::new(), ..block.clone() };
                if !block.is_clusters_own() {
                    surroundings.push((block.range.value, position));
                }
                if block.is_clusters_own() || block.range.place.is_some() {
                    block.label = format!("{} of {}", block.label, quote(member.name)).into();
                }
                blocks.push(block);
            }
        }
        let surroundings = sorted_by(surroundings, Ord::cmp);
        // What several clusters have around them is drawn once, and each one's own rules judge it.
        let has =
            |member: usize, block: &Block| surroundings.binary_search(&(block.range.value, member)).is_ok();
        let first_with =
            |block: &Block| surroundings.partition_point(|(range, _)| *range < block.range.value);
        blocks.retain(|block| block.is_clusters_own() || surroundings[first_with(block)].1 == block.member);
        let is_judged_alone = |own: &Block, other: &Block| !other.is_clusters_own() && has(own.member, other);
        let layout = Layout::of_blocks(blocks, &|outer, inner| {
            outer.conflicts_with_peer(inner)
                && !is_judged_alone(outer, inner)
                && !is_judged_alone(inner, outer)
        });
        Peering { clusters: members.iter().map(|member| member.cluster).collect(), layout }
    }
}
