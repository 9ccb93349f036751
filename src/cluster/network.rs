//! A network or address that the cluster's own ranges have to stay clear of.

use std::net::IpAddr;

use crate::base::net::IpNet;
use crate::base::{Sourced, Text};

#[derive(Clone, Debug)]
pub struct Network {
    /// For the middle of a sentence: "the subnet `eu-west-1a`", "the advertise address".
    pub label: Text,
    pub role: NetworkRole,
    pub range: Sourced<IpNet>,
    pub source: NetworkSource,
    /// Pods are meant to get addresses in it, as with a CNI that uses the VPC's.
    pub hosts_pods: bool,
    /// It is made for this cluster, so no other cluster is in it.
    pub is_own: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkRole {
    /// A VPC, or a network that a node is on or has a route to.
    Network,
    /// A part of a VPC. Subnets also have to stay clear of each other.
    Subnet,
    /// One machine: a node, an endpoint, an upstream resolver.
    Address,
}

/// Who speaks of a network, which decides whether two that overlap can be one and the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkSource {
    /// The cluster's spec.
    Installer,
    /// A node is attached to it.
    Link,
    /// The caller names it as a network outside the cluster.
    Caller,
    Other,
}

impl Network {
    pub fn new(role: NetworkRole, label: impl Into<Text>, range: Sourced<IpNet>) -> Network {
        Network {
            label: label.into(),
            role,
            source: NetworkSource::Other,
            range: Sourced { value: range.value.trunc(), ..range },
            hosts_pods: false,
            is_own: false,
        }
    }

    pub fn address(label: impl Into<Text>, address: &Sourced<IpAddr>) -> Network {
        Network::new(NetworkRole::Address, label, address.with(address.value.into()))
    }
}
