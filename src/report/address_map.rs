//! The ranges and addresses of a cluster, ready to be drawn.

use serde::Serialize;

use super::Fact;
use super::location::Locator;
use crate::base::net;
use crate::cluster::Cluster;
use crate::cluster::layout::{Block, BlockRole, Layout};

/// A range, or one address.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct AddressBlock {
    /// "the service CIDR", "the subnet `eu-west-1a`".
    pub label: String,
    pub role: BlockRole,
    /// "10.96.0.0/12", or an address with no prefix length.
    pub range: Fact<String>,
    pub family: String,
    /// Its first and last address as hexadecimal numbers, with "0x": IPv6 needs more than a float.
    pub first: String,
    pub last: String,
    /// It holds 2 to the power of this many addresses.
    pub host_bits: u8,
    /// The index of the narrowest block that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inside: Option<usize>,
    /// The indexes of blocks that it overlaps and should not.
    pub conflicts: Vec<usize>,
}

/// How much the ranges hold, each as a decimal number, since IPv6 ones outgrow a float.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Capacity {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub services: Option<Fact<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Fact<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pods_per_node: Option<Fact<String>>,
}

pub(super) fn blocks(layout: &Layout, locator: &Locator) -> Vec<AddressBlock> {
    let hexadecimal = |address| format!("{:#x}", net::number_of(address));
    let block = |block: &Block| {
        let range = block.range.value;
        AddressBlock {
            label: block.label.to_string(),
            role: block.role,
            range: locator.fact(&block.range.with(block.range_text())),
            family: net::family(range.addr()).to_owned(),
            first: hexadecimal(range.network()),
            last: hexadecimal(range.broadcast()),
            host_bits: net::host_bits(range),
            inside: block.inside,
            conflicts: block.conflicts.clone(),
        }
    };
    layout.blocks.iter().map(block).collect()
}

impl Capacity {
    pub(super) fn new(cluster: &Cluster, locator: &Locator) -> Capacity {
        let [services, nodes, pods_per_node] =
            [cluster.service_capacity(), cluster.node_capacity(), cluster.pods_per_node()]
                .map(|count| count.map(|count| locator.fact(&count)));
        Capacity { services, nodes, pods_per_node }
    }
}
