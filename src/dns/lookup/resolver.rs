//! How glibc, musl and Go's own resolver differ.

use std::net::{IpAddr, Ipv4Addr};

use crate::base::names;
use crate::base::net::{self, LeadingZeros};
use crate::dns::chain::{Outcome, Reply, Trouble};
use crate::dns::{PodResolv, Word};
use crate::input::is_blank;
use crate::request::Resolver;

/// musl reads lines into a small buffer, and ignores one that does not fit.
const MUSL_LINE_BYTES: usize = 255;
/// From this length on, musl ignores the search list.
pub const MUSL_SEARCH_BYTES: usize = MUSL_LINE_BYTES - "search ".len();

const MOST_DOTS: usize = 15;
const USUAL_DOTS: usize = 5;

/// A pod's file as one resolver understands it.
pub struct Reading<'a> {
    pub resolver: Resolver,
    pub suffixes: Vec<&'a str>,
    pub ndots: usize,
    /// Its value is blanked out, so that of most pods stands in.
    pub is_ndots_assumed: bool,
    /// A name with no dot is not tried as it is after the suffixes.
    pub spares_bare_label: bool,
    pub asks_for_ipv6: bool,
    pub ignores_search_line: bool,
}

/// What a resolver does after a suffix has failed.
#[derive(PartialEq)]
pub enum Next {
    Suffix,
    NameAsWritten,
    GiveUp,
}

impl<'a> Reading<'a> {
    pub fn new(resolver: Resolver, resolv: &'a PodResolv) -> Reading<'a> {
        // The resolver reads the written file, where a space inside an entry parts two words.
        let words = |list: &'a [Word]| -> Vec<&'a str> {
            list.iter().flat_map(|word| word.text().split_ascii_whitespace()).collect()
        };
        let options = words(&resolv.options);
        let glibc_has = |names: &[&str]| {
            resolver == Resolver::Glibc
                && options.iter().any(|option| names.iter().any(|name| option.starts_with(name)))
        };
        let stated = resolv.options.iter().rev().find_map(|option| option.text().strip_prefix("ndots:"));
        let is_ndots_assumed = stated.is_some_and(is_blank);
        let ignores_search_line = resolver == Resolver::Musl && resolv.search_bytes() >= MUSL_SEARCH_BYTES;
        Reading {
            resolver,
            suffixes: if ignores_search_line { Vec::new() } else { words(&resolv.searches) },
            ndots: if is_ndots_assumed { USUAL_DOTS } else { ndots(resolver, &options).unwrap_or(1) },
            is_ndots_assumed,
            spares_bare_label: glibc_has(&["no-tld-query", "no_tld_query"]),
            asks_for_ipv6: !glibc_has(&["no-aaaa"]),
            ignores_search_line,
        }
    }

    pub fn name(&self) -> &'static str {
        match self.resolver {
            Resolver::Glibc => "glibc",
            Resolver::Musl => "musl",
            Resolver::Go => "Go",
        }
    }

    /// musl sends any name that fits; the others want a host name.
    pub fn accepts(&self, name: &str) -> bool {
        let is_plain = name.chars().all(names::is_host_character);
        fits_a_query(name)
            && match self.resolver {
                Resolver::Glibc => is_plain && !name.starts_with('-'),
                Resolver::Musl => true,
                Resolver::Go => {
                    is_plain
                        && name.bytes().any(|byte| byte != b'.' && !byte.is_ascii_digit())
                        && !name.split('.').any(|label| label.starts_with('-') || label.ends_with('-'))
                }
            }
    }

    /// The name with a suffix and no final dot, if that can be sent.
    pub fn candidate(&self, name: &str, suffix: &str) -> Option<String> {
        let suffix = match suffix.strip_prefix('.') {
            Some(bare) if self.resolver == Resolver::Glibc => bare,
            _ => suffix,
        };
        let joined = format!("{name}.{suffix}");
        let candidate = joined.strip_suffix('.').unwrap_or(&joined);
        fits_a_query(candidate).then(|| candidate.to_owned())
    }

    /// `None` stands for a candidate that could not be sent.
    pub fn after(&self, reply: Option<&Reply>) -> Next {
        let is_silence = reply.is_some_and(|reply| reply.trouble == Some(Trouble::Silence));
        match (self.resolver, reply.map(|reply| reply.outcome)) {
            (Resolver::Glibc, _) if reply.is_some_and(|reply| reply.spares_aaaa) => Next::Suffix,
            (Resolver::Glibc, _) if is_silence => Next::NameAsWritten,
            (Resolver::Glibc, None | Some(Outcome::Refused)) => Next::NameAsWritten,
            (Resolver::Musl, Some(Outcome::Nodata | Outcome::Servfail | Outcome::Refused)) => Next::GiveUp,
            _ => Next::Suffix,
        }
    }
}

/// The address that a name spells, which needs no query.
pub fn literal(name: &str, resolver: Resolver) -> Option<IpAddr> {
    match net::parse_ip(name, LeadingZeros::Refused) {
        None if resolver != Resolver::Go => short_address(name).map(IpAddr::V4),
        address => address,
    }
}

/// C libraries take one to four numbers, of which the last fills the rest: `127.1`, `010.0.0.1`.
fn short_address(name: &str) -> Option<Ipv4Addr> {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => u32::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    };
    if name.contains('+') {
        return None;
    }
    let mut parts = name.split('.');
    let last = number(parts.next_back()?)?;
    let mut bytes = last.to_be_bytes();
    for (position, part) in parts.enumerate() {
        let byte = bytes[..3].get_mut(position).filter(|byte| **byte == 0)?;
        *byte = number(part)?.try_into().ok()?;
    }
    Some(bytes.into())
}

fn fits_a_query(name: &str) -> bool {
    name.len() <= 253 && name.split('.').all(|label| (1..=63).contains(&label.len()))
}

fn ndots(resolver: Resolver, options: &[&str]) -> Option<usize> {
    let leading_number = |text: &str| {
        let digits = text.bytes().take_while(u8::is_ascii_digit);
        digits.fold(0, |number: usize, digit| (number * 10 + usize::from(digit - b'0')).min(1 << 20))
    };
    let last = options.iter().rev().find_map(|option| option.strip_prefix("ndots:"));
    let number = match resolver {
        Resolver::Go => leading_number(last?),
        // glibc keeps the number in four bits, so a negative one wraps round.
        Resolver::Glibc => match last?.strip_prefix('-') {
            Some(digits) => leading_number(digits).wrapping_neg() & MOST_DOTS,
            None => leading_number(last?.trim_start_matches('+')),
        },
        Resolver::Musl => {
            let line = format!("options {}", options.join(" "));
            if line.len() >= MUSL_LINE_BYTES {
                return None;
            }
            let (_, first) = line.split_once("ndots:")?;
            first.starts_with(|next: char| next.is_ascii_digit()).then(|| leading_number(first))?
        }
    };
    Some(number.min(MOST_DOTS))
}
