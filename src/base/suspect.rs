//! The usual causes of a failure. Rules blame them or rule them out, and the conclusion weighs both.

use super::Text;

/// Those of a failed lookup come first, in the order in which a query meets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspect {
    /// The pod's `dnsPolicy` or `hostNetwork` keeps it from cluster DNS.
    DnsPolicy,
    /// The pod's nameserver is not the DNS Service.
    Nameserver,
    ClusterDomain,
    /// The name that was asked for is not the Service's, or not from that namespace.
    Name,
    SearchDomain,
    NetworkPolicy,
    NodeCache,
    /// kube-proxy, or whatever does its work.
    ServiceProxy,
    /// Its endpoints, selector or ports.
    DnsService,
    DnsPods,
    Corefile,
    /// The servers that CoreDNS forwards to.
    Upstream,
    /// The pod CIDR, or a node's block of it.
    PodCidr,
    /// Two CIDRs share addresses.
    Overlap,
    ServiceCidr,
    /// The API server's.
    Certificate,
    /// The network plugin, or a firewall between nodes.
    PodNetwork,
}

/// A suspect that the input shows to be in order.
#[derive(Clone, Debug)]
pub struct RuledOut {
    pub suspect: Suspect,
    /// One sentence with the evidence.
    pub because: Text,
}
