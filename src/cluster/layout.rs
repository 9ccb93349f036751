//! All ranges and addresses of a cluster in order, and which of them get in each other's way.

use serde::Serialize;

use super::{Cluster, Network, NetworkRole, NetworkSource};
use crate::base::net::{self, IpNet};
use crate::base::{Sourced, Text, sorted_by};

#[derive(Default)]
pub struct Layout {
    /// By family and address, wider ones first.
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub struct Block {
    pub label: Text,
    pub role: BlockRole,
    pub range: Sourced<IpNet>,
    /// The narrowest block that holds it.
    pub inside: Option<usize>,
    /// The blocks that it overlaps and should not.
    pub conflicts: Vec<usize>,
    /// On a map of peered clusters, which of them it belongs to.
    pub member: usize,
    pub hosts_pods: bool,
    pub is_own_network: bool,
    pub source: NetworkSource,
}

/// What a block is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum BlockRole {
    // In the order in which equal ranges nest.
    Network,
    Subnet,
    Pods,
    Services,
    /// The API Service's address.
    Api,
    /// The DNS Service's address.
    Dns,
    /// A node, an endpoint or a resolver.
    Address,
}

/// For each role that can hold others, the narrowest such block around some point.
type Holders = [Option<usize>; 4];

/// An IPv6 range has no more different ranges around it than this.
const DEEPEST_NESTING: usize = 128;

impl Layout {
    /// `pod_ranges` are the cluster's, or the CNI's where it has none. `others` are networks that
    /// the installer's input does not show.
    pub fn new(cluster: Option<&Cluster>, pod_ranges: &[Sourced<IpNet>], others: &[Network]) -> Layout {
        let mut blocks: Vec<Block> = others.iter().map(Block::of_network).collect();
        blocks.extend(
            pod_ranges.iter().map(|range| Block::new("the pod CIDR", BlockRole::Pods, range.clone())),
        );
        if let Some(cluster) = cluster {
            for network in &cluster.networks {
                blocks.push(Block { source: NetworkSource::Installer, ..Block::of_network(network) });
            }
            for range in &cluster.service_ranges {
                let block = Block::new("the service CIDR", BlockRole::Services, range.clone());
                blocks.push(Block { hosts_pods: cluster.has_services_in_pod_range, ..block });
            }
            if let Some(address) = cluster.api_service_ip() {
                blocks.push(Block::new(
                    "the API Service",
                    BlockRole::Api,
                    address.with(address.value.into()),
                ));
            }
            for address in &cluster.dns_service_ips {
                blocks.push(Block::new(
                    "the DNS Service",
                    BlockRole::Dns,
                    address.with(address.value.into()),
                ));
            }
        }
        let mut layout = Layout::of_blocks(blocks, &Block::conflicts_with);
        layout.mark_farther_networks();
        layout
    }

    /// `conflict` is asked of an outer block and one inside it.
    pub fn of_blocks(blocks: Vec<Block>, conflict: &dyn Fn(&Block, &Block) -> bool) -> Layout {
        let key = |block: &Block| (block.range.value.network(), block.range.value.prefix_len(), block.role);
        let mut layout = Layout { blocks: sorted_by(blocks, |a, b| key(a).cmp(&key(b))) };
        layout.nest(conflict);
        layout
    }

    /// Two ranges are apart or one holds the other, so one sweep finds every overlap.
    fn nest(&mut self, conflict: &dyn Fn(&Block, &Block) -> bool) {
        let mut open: Vec<(usize, Holders)> = Vec::new();
        for index in 0..self.blocks.len() {
            let range = self.blocks[index].range.value;
            while open.last().is_some_and(|&(outer, _)| !self.blocks[outer].range.value.contains(&range)) {
                open.pop();
            }
            let mut holders = open.last().map_or([None; 4], |&(_, holders)| holders);
            self.blocks[index].inside = open.last().map(|&(outer, _)| outer);
            for outer in holders.into_iter().flatten() {
                if conflict(&self.blocks[outer], &self.blocks[index]) {
                    self.blocks[outer].conflicts.push(index);
                    self.blocks[index].conflicts.push(outer);
                }
            }
            if let Some(holder) = holders.get_mut(self.blocks[index].role as usize) {
                *holder = Some(index);
                open.push((index, holders));
            }
        }
    }

    /// The sweep sees only the narrowest network around a range, and a wider one is another's.
    fn mark_farther_networks(&mut self) {
        for index in 0..self.blocks.len() {
            if self.blocks[index].role > BlockRole::Services {
                continue;
            }
            let mut next = self.blocks[index].inside;
            for _ in 0..DEEPEST_NESTING {
                let Some(at) = next else { break };
                let (outer, inner) = (&self.blocks[at], &self.blocks[index]);
                // Pods with the VPC's addresses are at home in whatever holds the VPC, too.
                if outer.hosts_pods && inner.role == BlockRole::Pods {
                    break;
                }
                next = outer.inside;
                let is_conflict = outer.role == BlockRole::Network && outer.conflicts_with(inner);
                if (is_conflict || outer.hides_callers(inner)) && !inner.conflicts.contains(&at) {
                    self.blocks[at].conflicts.push(index);
                    self.blocks[index].conflicts.push(at);
                }
            }
        }
    }

    pub fn conflicts_of<'l>(&'l self, block: &'l Block) -> impl Iterator<Item = &'l Block> {
        block.conflicts.iter().map(|&other| &self.blocks[other])
    }

    pub fn with_role(&self, role: BlockRole) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.role == role)
    }
}

impl Block {
    fn new(label: impl Into<Text>, role: BlockRole, range: Sourced<IpNet>) -> Block {
        let range = Sourced { value: range.value.trunc(), ..range };
        Block {
            label: label.into(),
            role,
            range,
            inside: None,
            conflicts: Vec::new(),
            member: 0,
            hosts_pods: false,
            is_own_network: false,
            source: NetworkSource::Other,
        }
    }

    fn of_network(network: &Network) -> Block {
        let role = match network.role {
            NetworkRole::Network => BlockRole::Network,
            NetworkRole::Subnet => BlockRole::Subnet,
            NetworkRole::Address => BlockRole::Address,
        };
        Block {
            hosts_pods: network.hosts_pods,
            is_own_network: network.is_own && role == BlockRole::Network,
            source: network.source,
            ..Block::new(network.label.clone(), role, network.range.clone())
        }
    }

    /// "10.96.0.0/12", or an address with no prefix length.
    pub fn range_text(&self) -> String {
        let range = self.range.value;
        if net::host_bits(range) == 0 { range.addr().to_string() } else { range.to_string() }
    }

    /// Whether no other cluster can have it too.
    pub fn is_clusters_own(&self) -> bool {
        self.is_own_network || matches!(self.role, BlockRole::Pods | BlockRole::Services)
    }

    pub fn shows_pod_addresses(&self) -> bool {
        self.role == BlockRole::Pods || (self.hosts_pods && self.role != BlockRole::Services)
    }

    /// A peer may well have its nodes in a cluster's network.
    pub fn conflicts_with_peer(&self, inner: &Block) -> bool {
        let is_virtual = |block: &Block| matches!(block.role, BlockRole::Pods | BlockRole::Services);
        let are_two_networks =
            self.is_own_network && inner.is_own_network && self.range.place != inner.range.place;
        self.member != inner.member && (is_virtual(self) || is_virtual(inner) || are_two_networks)
    }

    /// Whether one is the caller's network, and lies where the nodes are. A wider one is only a plan of
    /// addresses, and one that equals a node's link is that link.
    fn hides_callers(&self, inner: &Block) -> bool {
        if self.range.is_assumed() || inner.range.is_assumed() {
            return false;
        }
        let is_equal = self.range.value == inner.range.value;
        match (self.source, inner.source) {
            (NetworkSource::Installer, NetworkSource::Caller) => true,
            (NetworkSource::Caller, NetworkSource::Installer) => is_equal,
            (NetworkSource::Link, NetworkSource::Caller) => !is_equal,
            _ => false,
        }
    }

    fn conflicts_with(&self, inner: &Block) -> bool {
        if self.range.is_assumed() || inner.range.is_assumed() {
            return false;
        }
        match (self.role, inner.role) {
            (_, BlockRole::Api | BlockRole::Dns) => false,
            (BlockRole::Subnet, BlockRole::Subnet) => true,
            (outer, inner) if outer == inner => false,
            (BlockRole::Pods, BlockRole::Services) => !inner.hosts_pods,
            (BlockRole::Services, _) | (_, BlockRole::Services) => true,
            (BlockRole::Pods, _) | (_, BlockRole::Pods) => !self.hosts_pods && !inner.hosts_pods,
            _ => false,
        }
    }
}
