//! The zones that a block or a plugin covers.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::rc::Rc;

use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Place, map_of, names};
use crate::input::corefile::{Word, is_placeholder};

pub const DNS_PORT: u16 = 53;

/// What a placeholder for the cluster domain becomes. No real zone holds a space.
pub const CLUSTER_DOMAIN: &str = "<cluster domain>";

/// In canonical form, each with its word. The root is `""`.
#[derive(Clone, Default)]
pub struct Zones(Rc<BTreeMap<String, Place>>);

impl Zones {
    pub fn new(zones: BTreeMap<String, Place>) -> Zones {
        Zones(Rc::new(zones))
    }

    /// The zones that `words` name, or else `inherited`.
    pub fn of(words: &[Word], inherited: &Zones) -> Zones {
        if words.is_empty() {
            return inherited.clone();
        }
        let mut zones = BTreeMap::new();
        for word in words {
            zones.entry(zone_name(split_port(word.text()).0).to_ascii_lowercase()).or_insert(word.place());
        }
        Zones::new(zones)
    }

    pub fn root() -> Zones {
        Zones::new(map_of([(String::new(), Place::default())]))
    }

    /// Where only the cluster domain makes sense, every placeholder stands for it.
    pub fn with_cluster_domain(&self) -> Zones {
        let mut zones = BTreeMap::new();
        for (zone, place) in self.iter() {
            zones.insert(if is_unknown(zone) { CLUSTER_DOMAIN } else { zone }.to_owned(), place.clone());
        }
        Zones::new(zones)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Place)> {
        self.0.iter().map(|(zone, place)| (zone.as_str(), place))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The longest that holds `name`, as the end of that name.
    pub fn find<'n>(&self, name: &'n str, cluster_domain: &str) -> Option<(&'n str, &Place)> {
        suffixes(name).find_map(|zone| {
            let unknown = if zone == cluster_domain { self.0.get(CLUSTER_DOMAIN) } else { None };
            Some((zone, self.0.get(zone).or(unknown)?))
        })
    }
}

const UNKNOWN: &str = "<some zone>";

/// The name, each domain above it, and last the root.
pub fn suffixes(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| match name.split_once('.') {
        Some((_, above)) => Some(above),
        None => (!name.is_empty()).then_some(""),
    })
}

/// Without the final dot, and in the letter case of the text. A CIDR stands for its reverse zone.
pub fn zone_name(text: &str) -> String {
    if is_placeholder(text) {
        let lower = text.to_ascii_lowercase();
        let is_clusters = lower.contains("domain") && (lower.contains("cluster") || lower.contains("dns"));
        return if is_clusters { CLUSTER_DOMAIN } else { UNKNOWN }.to_owned();
    }
    match net::parse_cidr(text, LeadingZeros::Refused) {
        Some(range) => reverse_zone(range),
        None => names::without_root(text).to_owned(),
    }
}

/// Only told apart from other zones: no lookup of an address is traced.
fn reverse_zone(range: IpNet) -> String {
    format!("{}.{}", range.trunc(), if net::is_ipv6(range) { "ip6.arpa" } else { "in-addr.arpa" })
}

pub fn is_reverse(zone: &str) -> bool {
    names::is_within(zone, "in-addr.arpa") || names::is_within(zone, "ip6.arpa")
}

/// Whether a placeholder stood for it.
pub fn is_unknown(zone: &str) -> bool {
    zone == CLUSTER_DOMAIN || zone == UNKNOWN
}

/// The host and the port of `[scheme://]host[:port]`.
pub fn split_port(text: &str) -> (&str, u16) {
    let (scheme, rest) = text.split_once("://").unwrap_or(("dns", text));
    let usual = match scheme {
        "tls" | "quic" => 853,
        "https" | "https3" | "grpc" => 443,
        _ => DNS_PORT,
    };
    match net::split_port(rest) {
        Some((host, port)) if is_placeholder(port) => (host, usual),
        Some((host, port)) => port.parse().map_or((rest, usual), |port| (host, port)),
        None => (rest, usual),
    }
}

/// The address and port of an upstream such as `192.0.2.1`, `[::1]:5353` or `tls://9.9.9.9%dns.example`.
pub fn endpoint(upstream: &str) -> Option<(IpAddr, u16)> {
    let (host, port) = split_port(upstream);
    let address = host.trim_matches(['[', ']']).split('%').next()?;
    Some((net::parse_ip(address, LeadingZeros::Refused)?, port))
}
