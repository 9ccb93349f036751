//! An API server certificate that was really issued.

mod owner;
mod reader;

pub use reader::READER;

use crate::base::net::{self, LeadingZeros};
use crate::base::url::Url;
use crate::base::wording::quote;
use crate::base::{Index, Place, Sourced, Token, names};
use crate::cluster::sans::SERVICE_NAME;
use crate::input::certificate::{Contents, San};

pub struct Certificate {
    pub place: Place,
    pub sans: Vec<San>,
    /// Not all of its DNS names are shown.
    pub hides_names: bool,
    pub hides_addresses: bool,
    /// What a client asked for, where the certificate is known from that client's error.
    pub refused: Option<Token>,
    /// Another server's is kept only for the sake of `refused`.
    pub is_api_servers: bool,
    /// The SANs that can match something.
    held: Index,
}

impl Certificate {
    /// Whether a client that connects to this canonical name or address accepts it, if that is shown.
    pub fn covers(&self, host: &str) -> Option<bool> {
        if matching_san(&self.held, host).is_some() {
            return Some(true);
        }
        let is_hidden = if is_address(host) { self.hides_addresses } else { self.hides_names };
        (!is_hidden).then_some(false)
    }

    /// The same, and a client's own error settles it for the name in that error.
    pub fn is_seen_to_lack(&self, host: &str) -> bool {
        self.covers(host) == Some(false)
            || self.refused.as_ref().is_some_and(|wanted| canonical_host(&wanted.text) == host)
    }

    /// Those of the required names and addresses that it is seen not to cover.
    pub fn lacking<'r>(&self, required: &'r [Sourced<String>]) -> Vec<&'r Sourced<String>> {
        required.iter().filter(|san| self.covers(&san.value) == Some(false)).collect()
    }

    /// A sentence, behind a space, on a SAN that looks as if it covered `host`. Else nothing.
    pub fn near_miss(&self, host: &str) -> String {
        let why = |san: &San| match san.value.strip_prefix("*.") {
            Some(parent) if names::is_within(host, parent) => Some("stands for exactly one label"),
            None if san.value == host => Some("is in it as a DNS name, which no address matches"),
            _ => None,
        };
        self.sans
            .iter()
            .find_map(|san| why(san).map(|why| format!(" {} {why}.", quote(&san.value))))
            .unwrap_or_default()
    }

    /// The position in `sans` of the one that covers this canonical name or address.
    pub fn position_of(&self, host: &str) -> Option<usize> {
        matching_san(&self.held, host)
    }

    /// Each cluster domain that it was issued for, with the SAN that tells. A cut-off form is none.
    pub fn domains(&self) -> Vec<(&str, &San)> {
        let mut domains: Vec<_> =
            self.sans.iter().filter_map(|san| Some((domain_of(&san.value)?, san))).collect();
        domains.retain(|&(domain, _)| domain != "cluster");
        domains
    }

    fn new(contents: Contents, is_api_servers: bool) -> Certificate {
        let mut held = Index::new();
        for (position, san) in contents.sans.iter().enumerate() {
            if san.is_address == is_address(&san.value) {
                held.insert(san.value.clone(), position);
            }
        }
        Certificate {
            place: contents.span.into(),
            sans: contents.sans,
            hides_names: contents.hides_names,
            hides_addresses: contents.hides_addresses,
            refused: contents.refusal.map(|refusal| refusal.wanted),
            is_api_servers,
            held,
        }
    }

    /// One certificate is often shown twice: as text and as PEM, or in a log's every line.
    fn repeats(&self, other: &Certificate) -> bool {
        self.held.keys().eq(other.held.keys())
            && self.refused.as_ref().map(|host| &host.text) == other.refused.as_ref().map(|host| &host.text)
    }
}

/// Finds `host` among SANs as Go's TLS client does: a wildcard stands for the first label only.
pub fn matching_san(sans: &Index, host: &str) -> Option<usize> {
    match (sans.get(host), host.split_once('.')) {
        (None, Some((_, parent))) if !is_address(host) => sans.get(&format!("*.{parent}")).copied(),
        (exact, _) => exact.copied(),
    }
}

/// A name or an address as SANs are compared.
pub fn canonical_host(host: &str) -> String {
    net::parse_ip(host, LeadingZeros::Refused)
        .map_or_else(|| names::canonical(host), |address| address.to_string())
}

/// The host in a URL or in `host:port`, which is all that a client compares with the SANs.
pub fn host_of(target: &str) -> &str {
    let address = Url::split_loosely(target.trim()).address;
    net::split_port(address).map_or(address, |(host, _)| host).trim_matches(['[', ']'])
}

pub fn is_address(host: &str) -> bool {
    net::parse_ip(host, LeadingZeros::Refused).is_some()
}

/// The cluster domain in the API Service's full name.
pub fn domain_of(name: &str) -> Option<&str> {
    name.strip_prefix(SERVICE_NAME)?.strip_prefix('.').filter(|domain| !domain.is_empty())
}
