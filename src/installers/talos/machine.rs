//! The machine's own addresses and networks.

use std::net::IpAddr;

use super::config::{self, Config};
use crate::base::net::{self, IpNet};
use crate::base::{Sourced, Token};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::Judge;
use crate::input::yaml::Node;

/// Adds them to the model, and gives the static addresses.
pub fn read(config: &Config, cluster: &mut Cluster, judge: &mut Judge) -> Vec<Sourced<IpAddr>> {
    let mut own = Vec::new();
    for interface in
        config.items(config::INTERFACES).into_iter().filter(|found| !found.get("ignore").is_true())
    {
        for link in std::iter::once(interface).chain(interface.get("vlans").items()) {
            let addresses = link.get("addresses").items().chain([link.get("cidr")]).filter_map(Node::token);
            own.extend(addresses.filter_map(|address| address_or_range(&address, judge)));
            let shared = link.at("vip.ip").token().and_then(|address| judge.address(&address));
            cluster.networks.extend(shared.map(|address| Network::address("the shared address", &address)));
        }
    }
    // Links, VLANs, bonds and bridges each have a kind of document, all with the same list.
    for (_, root) in config.roots().iter().filter(|(kind, _)| !kind.is_empty()) {
        let addresses = root.get("addresses").items().filter_map(|item| item.get("address").token());
        own.extend(addresses.filter_map(|address| judge.cidr(&address)));
    }
    // These only narrow the choice of the node's address, and may be far wider than its network.
    for subnet in config.tokens(config::NODE_SUBNETS) {
        address_or_range(&subnet.part(usize::from(subnet.text.starts_with('!'))..subnet.text.len()), judge);
    }
    cluster.networks.extend(own.iter().map(|range| match net::host_bits(range.value) {
        0 => Network::new(NetworkRole::Address, "the node's address", range.clone()),
        _ => Network::new(NetworkRole::Network, "the node's network", range.clone()),
    }));
    own.iter().map(|range| range.with(range.value.addr())).collect()
}

fn address_or_range(token: &Token, judge: &mut Judge) -> Option<Sourced<IpNet>> {
    if token.text.contains('/') {
        return judge.cidr(token);
    }
    judge.address(token).map(|address| address.with(address.value.into()))
}
