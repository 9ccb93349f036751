//! NetworkPolicies, with their defaults filled in.

mod described;
mod manifest;

pub use described::read as of_description;
pub use manifest::read as of_manifest;

use crate::base::Place;
use crate::base::net::IpNet;
use crate::observed::kubectl::{Metadata, Selector};

pub const NOTE: &str = "Only what it does to DNS queries is checked.";

pub struct Policy {
    pub metadata: Metadata,
    pub pods: Selector,
    /// `None` where it does not isolate pods in that direction.
    pub ingress: Option<Direction>,
    pub egress: Option<Direction>,
    /// Its file was come upon in a folder, so other files may hold the rest of the namespace's policies.
    pub is_found: bool,
}

#[derive(Default)]
pub struct Direction {
    /// What turns the isolation on.
    pub place: Place,
    pub rules: Vec<PolicyRule>,
    /// Lines were left out, so it may allow more.
    pub is_partial: bool,
}

/// It needs one of its peers and one of its ports. An empty list matches all.
#[derive(Default)]
pub struct PolicyRule {
    pub place: Place,
    pub peers: Vec<Peer>,
    pub ports: Vec<PortRule>,
}

#[derive(Default)]
pub struct Peer {
    pub place: Place,
    /// `None` is the policy's own namespace.
    pub namespaces: Option<Selector>,
    pub pods: Option<Selector>,
    pub block: Option<IpNet>,
    pub exceptions: Vec<IpNet>,
    /// Something in it is blanked out or refused.
    pub is_unknown: bool,
}

#[derive(Default)]
pub struct PortRule {
    pub place: Place,
    pub is_udp: bool,
    /// No protocol is written, so it is TCP.
    pub is_tcp_by_default: bool,
    /// The first and the last. With neither this nor a name it is every port.
    pub numbers: Option<(u16, u16)>,
    pub name: Option<String>,
    pub is_unknown: bool,
}
