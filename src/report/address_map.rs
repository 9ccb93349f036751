//! The ranges and addresses of a cluster, ready to be drawn.

use serde::Serialize;

use super::Fact;
use super::location::Locator;
use crate::cluster::Cluster;
use crate::rules::Site;

/// A range, or one address.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct AddressBlock {
    /// "the service range", "the subnet `eu-west-1a`".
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

/// What a block is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum BlockRole {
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

pub(super) fn blocks(_cluster: &Cluster, _site: &Site, _locator: &Locator) -> Vec<AddressBlock> {
    Vec::new()
}

impl Capacity {
    pub(super) fn new(_cluster: &Cluster, _locator: &Locator) -> Capacity {
        Capacity { services: None, nodes: None, pods_per_node: None }
    }
}
