//! The machine's own addresses and networks.

use std::net::IpAddr;

use super::config::{self, Config};
use crate::base::Sourced;
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::installers::shared::node::{add_link, address_or_range};

/// Adds them to the model, and gives the static addresses.
pub fn read(config: &Config, cluster: &mut Cluster, validator: &mut Validator) -> Vec<Sourced<IpAddr>> {
    let mut own = Vec::new();
    for interface in
        config.items(config::INTERFACES).into_iter().filter(|found| !found.get("ignore").is_true())
    {
        for link in std::iter::once(interface).chain(interface.get("vlans").items()) {
            let addresses = link.get("addresses").items().chain([link.get("cidr")]).filter_map(Node::token);
            own.extend(addresses.filter_map(|address| address_or_range(&address, validator)));
            if let Some(shared) = link.at("vip.ip").token().and_then(|address| validator.address(&address)) {
                cluster.add_address("the shared address", &shared);
            }
        }
    }
    // Links, VLANs, bonds and bridges each have a kind of document, all with the same list.
    for (_, root) in config.roots().iter().filter(|(kind, _)| !kind.is_empty()) {
        let addresses = root.get("addresses").items().filter_map(|item| item.get("address").token());
        own.extend(addresses.filter_map(|address| validator.cidr(&address)));
    }
    // These only narrow the choice of the node's address, and may be far wider than its network.
    for subnet in config.tokens(config::NODE_SUBNETS) {
        address_or_range(
            &subnet.part(usize::from(subnet.text.starts_with('!'))..subnet.text.len()),
            validator,
        );
    }
    own.into_iter().map(|link| add_link(link, cluster)).collect()
}
