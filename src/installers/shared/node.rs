//! A node's own addresses and nameservers.

use std::net::IpAddr;

use super::SKIPPED_NAMESERVER;
use super::ranges::Range;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Findings, Sourced, Token};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::Validator;

/// An address, with or without the prefix length of its network.
pub fn address_or_range(token: &Token, validator: &mut Validator) -> Option<Range> {
    if token.text.contains('/') {
        return validator.cidr(token);
    }
    validator.address(token).map(|address| address.with(address.value.into()))
}

/// Adds the network of one of the node's links to the model, and gives the node's address on it.
pub fn add_link(link: Range, cluster: &mut Cluster) -> Sourced<IpAddr> {
    let address = link.with(link.value.addr());
    match net::host_bits(link.value) {
        0 => cluster.add_address("the node's address", &address),
        _ => cluster.networks.push(Network::new(NetworkRole::Network, "the node's network", link)),
    }
    address
}

/// For a node that goes on without a server that is no address. Tells whether this one is kept.
pub fn add_nameserver(server: &Token, cluster: &mut Cluster, findings: &mut Findings) -> bool {
    let parse = |text: &str| net::parse_ip(text, LeadingZeros::Refused);
    if let Some(address) = parse(without_zone(&server.text)) {
        cluster.add_address("the node's nameserver", &Sourced::set(address, server.place.clone()));
        return true;
    }
    let message =
        format!("{} is not a bare IP address, so the node skips this nameserver.", quote(&server.text));
    let finding = findings.add(&SKIPPED_NAMESERVER, server.place.clone(), message);
    finding.help("Write the address alone. The port is always 53.");
    let host = server.text.strip_suffix(":53").unwrap_or("").trim_matches(['[', ']']);
    if parse(host).is_some() {
        finding.fix("Remove the port", &[server.replace(host)]);
    }
    false
}

pub fn without_zone(address: &str) -> &str {
    address.split_once('%').filter(|(bare, _)| bare.contains(':')).map_or(address, |(bare, _)| bare)
}
