//! Addresses and ranges, read as Go programs read them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

pub use ipnet::IpNet;

/// Go's two ways with `010.0.0.1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeadingZeros {
    /// The standard library.
    Refused,
    /// Kubernetes's own parser.
    Decimal,
}

/// An address in canonical form, so `::ffff:10.0.0.1` is IPv4.
pub fn parse_ip(text: &str, zeros: LeadingZeros) -> Option<IpAddr> {
    parse_as_written(text, zeros).map(|address| address.to_canonical())
}

/// A range with its host bits kept; `trunc` masks them off.
pub fn parse_cidr(text: &str, zeros: LeadingZeros) -> Option<IpNet> {
    let (address, length) = text.split_once('/')?;
    if !length.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    IpNet::new(parse_as_written(address, zeros)?, length.parse().ok()?).ok()
}

fn parse_as_written(text: &str, zeros: LeadingZeros) -> Option<IpAddr> {
    match text.parse() {
        Ok(address) => Some(address),
        Err(_) if zeros == LeadingZeros::Decimal => without_leading_zeros(text).parse().ok(),
        Err(_) => None,
    }
}

fn without_leading_zeros(text: &str) -> String {
    let mut trimmed = String::new();
    for group in text.split_inclusive(['.', ':']) {
        let digits = group.trim_end_matches(['.', ':']).len();
        let zeros = group.bytes().take_while(|&byte| byte == b'0').count();
        trimmed.push_str(&group[zeros.min(digits.saturating_sub(1))..]);
    }
    trimmed
}

/// The halves of `host:port`, of which the host keeps its brackets. A bare IPv6 address has no port.
pub fn split_port(authority: &str) -> Option<(&str, &str)> {
    authority.rsplit_once(':').filter(|(host, _)| !host.contains(':') || host.ends_with(']'))
}

/// Why a text is no range, as the end of a sentence.
pub fn cidr_fault(text: &str) -> &'static str {
    let reads = |address| parse_ip(address, LeadingZeros::Decimal);
    if text.contains(',') {
        return "it holds a comma where one CIDR belongs";
    }
    if text.contains(char::is_whitespace) {
        return "it holds a space, which is not trimmed";
    }
    match text.split_once('/') {
        None if reads(text).is_some() => "it has no prefix length",
        None => "a CIDR is an address and a prefix length, such as `10.96.0.0/12`",
        Some((address, _)) if reads(address).is_none() => "the part before the slash is no address",
        Some(_) if parse_cidr(text, LeadingZeros::Decimal).is_some() => "a number has leading zeros",
        Some((address, _)) if address.contains(':') => "an IPv6 prefix length is from 0 to 128",
        Some(_) => "an IPv4 prefix length is from 0 to 32",
    }
}

/// The address `offset` places into the range, if the range is that large.
pub fn nth(range: IpNet, offset: u128) -> Option<IpAddr> {
    let number = number_of(range.network()).checked_add(offset)?;
    (number <= number_of(range.broadcast())).then(|| match range {
        IpNet::V4(_) => Ipv4Addr::from(number as u32).into(),
        IpNet::V6(_) => Ipv6Addr::from(number).into(),
    })
}

pub fn number_of(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => u32::from(address).into(),
        IpAddr::V6(address) => address.into(),
    }
}

pub fn overlap(a: IpNet, b: IpNet) -> bool {
    a.contains(&b.network()) || b.contains(&a.network())
}

pub fn host_bits(range: IpNet) -> u8 {
    range.max_prefix_len() - range.prefix_len()
}

pub fn is_ipv6(range: IpNet) -> bool {
    matches!(range, IpNet::V6(_))
}

pub fn same_family(a: IpNet, b: IpNet) -> bool {
    is_ipv6(a) == is_ipv6(b)
}

pub fn family(address: IpAddr) -> &'static str {
    if address.is_ipv6() { "IPv6" } else { "IPv4" }
}

/// Whether it lies in one of the three private IPv4 blocks.
pub fn is_private(range: IpNet) -> bool {
    ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"].into_iter().any(|block| literal(block).contains(&range))
}

/// Whether a client that is sent to this address ends up at itself.
pub fn is_own_machine(address: IpAddr) -> bool {
    address.is_loopback() || address.is_unspecified()
}

pub fn is_link_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

/// A range that the source code spells out, such as a default.
pub fn literal(text: &'static str) -> IpNet {
    parse_cidr(text, LeadingZeros::Refused).expect("a built-in range is well formed")
}

#[cfg(test)]
mod tests {
    use super::LeadingZeros::{Decimal, Refused};
    use super::*;

    #[test]
    fn leading_zeros_are_decimal_or_refused() {
        assert_eq!(parse_ip("192.168.001.010", Decimal), "192.168.1.10".parse().ok());
        assert_eq!(parse_ip("192.168.001.010", Refused), None);
        assert_eq!(parse_ip("::ffff:10.0.0.1", Refused), "10.0.0.1".parse().ok());
        assert_eq!(parse_cidr("10.0.0.0/+8", Decimal), None);
    }

    #[test]
    fn an_offset_stays_inside_its_range() {
        assert_eq!(nth(literal("10.100.0.0/12"), 10), "10.96.0.10".parse().ok());
        assert_eq!(nth(literal("fd00::/108"), 10), "fd00::a".parse().ok());
        assert_eq!(nth(literal("10.0.0.0/29"), 10), None);
    }
}
