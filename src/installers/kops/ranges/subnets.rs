//! A cluster's subnets, with the ranges that kOps picks for those that have none.

use super::written;
use crate::base::net::{self, IpNet};
use crate::base::{Sourced, sorted_by};
use crate::input::yaml::Node;
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::object::Object;

pub struct Subnet<'t> {
    pub node: Node<'t>,
    pub range: Option<Sourced<IpNet>>,
    /// kOps had to pick a range, and no block of the network was free.
    pub has_no_room: bool,
}

impl Subnet<'_> {
    /// A Private subnet may be IPv6 only.
    pub fn needs_range(&self) -> bool {
        let is_ipv6_only = self.node.get("ipv6CIDR").is_set() && self.node.get("type").str() == "Private";
        self.node.get("cidr").is_unset() && !is_ipv6_only
    }

    fn is_utility(&self) -> bool {
        self.node.get("type").str() == "Utility"
    }
}

pub fn read<'t>(
    cluster: &Object<'t>,
    cloud: Option<Cloud>,
    network: Option<&Sourced<IpNet>>,
    release: u16,
) -> Vec<Subnet<'t>> {
    let subnet = |node: Node<'t>| Subnet { node, range: written(node.get("cidr")), has_no_room: false };
    let mut subnets: Vec<_> = cluster.at("subnets").items().map(subnet).collect();
    // The range of a shared subnet comes from the cloud, and a range that cannot be read may be anywhere.
    let is_decided = |subnet: &Subnet| {
        subnet.range.is_some() || (subnet.node.get("cidr").is_unset() && subnet.node.get("id").is_unset())
    };
    if let Some(network) = network
        && matches!(cloud, Some(Cloud::Aws | Cloud::Azure | Cloud::OpenStack))
        && subnets.iter().any(Subnet::needs_range)
        && subnets.iter().all(is_decided)
    {
        assign(&mut subnets, network.value, release);
    }
    subnets
}

/// The network is cut into equal blocks, one for each subnet. All Utility subnets share the first,
/// which before 1.28 is kept for them even if there are none.
fn assign(subnets: &mut [Subnet], network: IpNet, release: u16) {
    let is_inside =
        |subnet: &Subnet| subnet.range.as_ref().is_none_or(|range| network.contains(&range.value.network()));
    let inside = (0..subnets.len()).filter(|&position| is_inside(&subnets[position])).collect();
    let zone = |position: &usize| subnets[*position].node.get("zone").str();
    let inside: Vec<usize> = sorted_by(inside, |a, b| zone(a).cmp(zone(b)));

    let utilities = inside.iter().filter(|&&position| subnets[position].is_utility()).count();
    let wanted = inside.len() - utilities + utilities.min(1);
    let bits = if release >= 28 { wanted.next_power_of_two().ilog2().min(3) as u8 } else { 3 };
    let mut free = blocks(network, bits);
    free.retain(|&block| {
        !inside
            .iter()
            .filter_map(|&position| subnets[position].range.as_ref())
            .any(|taken| net::overlap(taken.value, block))
    });
    let mut free = free.into_iter();
    let shared = if utilities > 0 || release < 28 { free.next() } else { None };
    let mut free_for_utilities = shared.map(|block| blocks(block, 3)).unwrap_or_default().into_iter();

    for position in inside {
        let subnet = &mut subnets[position];
        if subnet.needs_range() {
            let block = if subnet.is_utility() { free_for_utilities.next() } else { free.next() };
            let place = subnet.node.get("cidr").place();
            subnet.range = block
                .map(|block| Sourced::derived(block, "kOps picks this free block of the network.").at(place));
            subnet.has_no_room = block.is_none();
        }
    }
}

fn blocks(range: IpNet, bits: u8) -> Vec<IpNet> {
    let Some(size) = net::host_bits(range).checked_sub(bits) else { return Vec::new() };
    let block = |index: u128| {
        IpNet::new(net::nth(range, index.checked_shl(size.into())?)?, range.prefix_len() + bits).ok()
    };
    (0..1 << bits).filter_map(block).collect()
}
