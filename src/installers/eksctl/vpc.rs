//! The VPC, and the networks in and around it.

use crate::base::Sourced;
use crate::base::net::{self, IpNet};
use crate::base::wording::quote;
use crate::cluster::change_policy::as_text;
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::installers::shared::changes::FIXED_BY_CLOUD;

/// Adds the networks to the model, and gives the VPC's range where the input settles it.
pub fn read(root: Node, cluster: &mut Cluster, validator: &mut Validator) -> Option<Sourced<IpNet>> {
    let vpc = root.get("vpc");
    let subnets = || vpc.at("subnets.private").fields().chain(vpc.at("subnets.public").fields());
    let is_new = vpc.get("id").is_unset() && subnets().next().is_none();
    let range = main_range(vpc.get("cidr"), is_new, validator);

    let mut add = |role, label: String, range: Option<Sourced<IpNet>>, hosts_pods| {
        let is_own = is_new && hosts_pods;
        cluster.networks.extend(range.map(|range| Network {
            hosts_pods,
            is_own,
            ..Network::new(role, label, range)
        }));
    };
    add(NetworkRole::Network, "the VPC".to_owned(), range.clone(), true);
    for subnet in subnets() {
        let range = subnet.get("cidr").token().and_then(|cidr| validator.cidr(&cidr));
        add(NetworkRole::Subnet, format!("the subnet {}", quote(subnet.key())), range, true);
    }
    for key in ["remoteNodeNetworks", "remotePodNetworks"] {
        for cidr in
            root.get("remoteNetworkConfig").get(key).items().flat_map(|item| item.get("cidrs").tokens())
        {
            let range =
                net::parse_cidr(&cidr.text, validator.zeros).map(|range| Sourced::set(range, cidr.place));
            add(NetworkRole::Network, "the hybrid nodes' network".to_owned(), range, false);
        }
    }
    for key in ["extraCIDRs", "extraIPv6CIDRs", "publicAccessCIDRs"] {
        for cidr in vpc.get(key).tokens().iter() {
            validator.cidr(cidr);
        }
    }
    if is_new {
        cluster.on_change.guard("the VPC's CIDR", None, as_text(range.as_slice()), &FIXED_BY_CLOUD);
    }
    range
}

fn main_range(cidr: Node, is_new: bool, validator: &mut Validator) -> Option<Sourced<IpNet>> {
    let Some(token) = cidr.token() else {
        let default =
            Sourced::default(net::literal("192.168.0.0/16"), "The CIDR of a VPC that eksctl makes.");
        return (is_new && cidr.is_unset()).then(|| default.at(cidr.place()));
    };
    let range = validator.cidr(&token)?;
    if is_new && !(16..=24).contains(&range.value.prefix_len()) {
        validator.invalid(&token, "a VPC that eksctl makes has a prefix length from 16 to 24");
    }
    Some(range.with(range.value.trunc()))
}
