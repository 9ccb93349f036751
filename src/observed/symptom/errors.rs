//! The error lines that have one cause, each known by a few of its words.

use super::says;
use crate::base::Place;
use crate::input::Excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    ForwardingLoop,
    NoUpstream,
    UpstreamSilent,
    NameserversCut,
    SearchesCut,
    NoClusterDns,
    NoPodBlock,
    BlockOutsideCni,
    StaleBridge,
    NodeBlockFull,
    ServiceOutsideRange,
    ServiceRangeFull,
    NamespaceProtected,
    NamespaceExists,
}

const PHRASES: &[(&str, Error)] = &[
    ("plugin/loop", Error::ForwardingLoop),
    ("detected for zone", Error::ForwardingLoop),
    ("no nameservers found", Error::NoUpstream),
    ("unreachable backend", Error::UpstreamSilent),
    ("plugin/errors 2", Error::UpstreamSilent),
    ("nameserver limits exceeded", Error::NameserversCut),
    ("nameserver limits were", Error::NameserversCut),
    ("search line limits", Error::SearchesCut),
    ("MissingClusterDNS", Error::NoClusterDns),
    ("have ClusterDNS IP configured", Error::NoClusterDns),
    ("CIDRNotAvailable", Error::NoPodBlock),
    ("no remaining CIDRs", Error::NoPodBlock),
    ("pod cidr not assigned", Error::NoPodBlock),
    ("flannel net config doesn't contain", Error::BlockOutsideCni),
    ("an IP address different from", Error::StaleBridge),
    ("no IP addresses available in range", Error::NodeBlockFull),
    ("IP is not in the valid range", Error::ServiceOutsideRange),
    ("not within the service CIDR", Error::ServiceOutsideRange),
    ("not within any service CIDR", Error::ServiceOutsideRange),
    ("serviceIP range is full", Error::ServiceRangeFull),
    ("namespace may not be deleted", Error::NamespaceProtected),
    ("namespaces kube-system already exists", Error::NamespaceExists),
    ("namespaces kube-public already exists", Error::NamespaceExists),
    ("namespaces kube-node-lease already exists", Error::NamespaceExists),
    ("namespaces default already exists", Error::NamespaceExists),
];

pub fn find(text: &Excerpt, words: &[&str]) -> Vec<(Error, Place)> {
    let at = |start: usize| {
        let (phrase, error) = PHRASES.iter().find(|(phrase, _)| says(&words[start..], phrase))?;
        let last = words[start + phrase.matches(' ').count()];
        Some((*error, text.span(text.range_of(words[start]).start..text.range_of(last).end).into()))
    };
    (0..words.len()).filter_map(at).collect()
}
