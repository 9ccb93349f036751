//! What an installer's input says of CoreDNS, beyond the Corefile that all of them write.

use crate::base::{Sourced, Token, Version};
use crate::input::Excerpt;

#[derive(Clone, Debug, Default)]
pub struct CoreDns {
    /// It installs the release that kubeadm does.
    pub follows_kubeadm: bool,
    pub image_tag: Option<Sourced<Version>>,
    /// The user's own Corefile, which replaces all of the below.
    pub corefile: Option<Excerpt>,
    /// These replace the node's nameservers.
    pub upstreams: Vec<Token>,
    pub stub_domains: Vec<StubDomain>,
    /// It imports the `.override` keys of `coredns-custom` where a `forward` in them comes too late.
    pub imports_below_forward: bool,
    /// A `hosts` plugin serves the nodes' names.
    pub has_node_hosts: bool,
    /// The text of a hosts file that it serves.
    pub hosts: Option<Excerpt>,
    /// Former cluster domains, which are rewritten to the present one.
    pub old_domains: Vec<Token>,
    /// The server on each node is no cache in front of CoreDNS, but answers Service names itself.
    pub is_on_each_node: bool,
    pub cache_stub_domains: Vec<StubDomain>,
    /// The node-local cache sends every name to CoreDNS, not only the cluster's.
    pub cache_forwards_all: bool,
    /// These replace the node's nameservers for that cache.
    pub cache_upstreams: Vec<Token>,
}

#[derive(Clone, Debug)]
pub struct StubDomain {
    pub domain: Token,
    pub servers: Vec<Token>,
}
