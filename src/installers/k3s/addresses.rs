//! The flags that hold addresses.

use std::net::IpAddr;

use super::flags::{Flag, Flags};
use crate::base::Sourced;
use crate::cluster::Cluster;
use crate::fields::{INVALID, Validator};
use crate::installers::shared::{ranges, token, values};

/// Each list is empty if its flag is unset, blanked out or refused.
pub struct NodeAddresses {
    pub internal: Vec<Sourced<IpAddr>>,
    pub external: Vec<Sourced<IpAddr>>,
    pub advertised: Option<Sourced<IpAddr>>,
}

impl NodeAddresses {
    pub fn read(flags: &Flags, cluster: &mut Cluster, validator: &mut Validator) -> NodeAddresses {
        let internal = read(flags, Flag::NodeIp, validator);
        let external = read(flags, Flag::NodeExternalIp, validator);
        let stated = flags.last(Flag::AdvertiseAddress).and_then(|value| validator.address(&value));
        internal
            .iter()
            .chain(&external)
            .for_each(|address| cluster.add_address("the node's address", address));
        stated.iter().for_each(|address| cluster.add_address("the advertise address", address));

        let is_given = |flag| !flags.values(flag).is_empty();
        let advertised = match (is_given(Flag::AdvertiseAddress), is_given(Flag::NodeExternalIp)) {
            (true, _) => stated,
            (false, true) => external.first().cloned(),
            (false, false) => internal.first().cloned(),
        };
        NodeAddresses { internal, external, advertised }
    }
}

pub fn read(flags: &Flags, flag: Flag, validator: &mut Validator) -> Vec<Sourced<IpAddr>> {
    let items = values(flags.list(flag));
    let parse = |item| ranges::is_bare(item, &INVALID, validator).then(|| validator.address(&token(item)))?;
    let parsed: Vec<_> = items.iter().filter_map(parse).collect();
    if parsed.len() == items.len() { parsed } else { Vec::new() }
}
