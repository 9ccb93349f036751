//! Errors on CIDRs from any program or cloud. They have no form in common, but few ways to name a fault.

use super::error_text::error_in;
use crate::base::Place;
use crate::base::net::{self, LeadingZeros};
use crate::input::{Excerpt, Form};

pub struct CidrError {
    pub fault: CidrFault,
    pub place: Place,
    /// The first few that the line names, as it spells them.
    pub cidrs: Vec<String>,
    /// Where the input sets these.
    pub settings: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CidrFault {
    Family,
    Overlap,
    Outside,
    Full,
    Changed,
    Size,
    Missing,
    Malformed,
}

/// In lower case. The first fault of which a line has any of the words is its own.
const FAULTS: &[(CidrFault, &[&str])] = &[
    (
        CidrFault::Family,
        &["same ip version", "ip family", "address family", "ip families", "not dual stack", "same family"],
    ),
    (CidrFault::Overlap, &["overlap", "conflict", "collid", "intersect"]),
    (
        CidrFault::Outside,
        &[
            "not a subnet of",
            "not within",
            "not contain",
            "not in the range",
            "not in range",
            "not in cidr",
            "outside of",
            "outside the",
            "not part of",
            "not included in",
            "must be within",
            "does not belong",
            "out of range",
        ],
    ),
    (
        CidrFault::Full,
        &[
            "exhausted",
            "assign an ip",
            "is full",
            "no more free",
            "no available ip",
            "no free ",
            "insufficient",
            "not enough",
        ],
    ),
    (CidrFault::Changed, &["cannot be changed", "immutable", "may not be changed", "can't be changed"]),
    (
        CidrFault::Size,
        &[
            "too large",
            "too big",
            "too small",
            "must be at least",
            "mask size",
            "prefix length",
            "prefix size",
            "block size",
            "subnet.range",
            "larger than",
            "smaller than",
        ],
    ),
    (
        CidrFault::Missing,
        &[
            "must be specified",
            "not specified",
            "not available",
            "not assigned",
            "not present",
            "does not have a cidr",
            "is not set",
            "is empty",
        ],
    ),
    (
        CidrFault::Malformed,
        &[
            "invalid cidr",
            "invalid cluster-cidr",
            "invalid service-cidr",
            "not a valid cidr",
            "cidr is invalid",
            "parsing of cluster cidr",
            "parsing cidr",
            "parse cidr",
        ],
    ),
];

const SUBJECTS: &[&str] = &[
    "cidr",
    "subnet",
    "ip range",
    "ip-range",
    "ip pool",
    "ippool",
    "address space",
    "ip space",
    "secondary range",
    "assign an ip",
];

const MOST_CIDRS: usize = 3;

/// Adds the first line of each fault, and tells whether the text has any.
pub fn read(text: &Excerpt, form: Form, errors: &mut Vec<CidrError>) -> bool {
    let mut has_any = false;
    for line in text.text().lines().map(str::trim) {
        let Some(fault) = fault_of(line, form) else { continue };
        has_any = true;
        let cidrs = cidrs_in(line);
        let error = CidrError { fault, place: text.token(line).place, cidrs, settings: Vec::new() };
        match errors.iter_mut().find(|known| known.fault == fault) {
            Some(known) if known.cidrs.is_empty() && !error.cidrs.is_empty() => *known = error,
            Some(_) => {}
            None => errors.push(error),
        }
    }
    has_any
}

/// Whether a line that would pass for YAML is such an error: `cluster-cidr: [a] and node-ip: [b] must ...`.
pub fn opens(line: &str) -> bool {
    line.starts_with("cluster-cidr: [") && line.contains("] and ")
}

fn fault_of(line: &str, form: Form) -> Option<CidrFault> {
    let said = error_in(line, form)?.to_ascii_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|words| said.contains(words));
    if !has_any(SUBJECTS) {
        return None;
    }
    FAULTS.iter().find(|(_, words)| has_any(words)).map(|(fault, _)| *fault)
}

/// Also a word that was meant as one, and is not.
fn cidrs_in(line: &str) -> Vec<String> {
    let is_part = |character: char| character.is_ascii_hexdigit() || ".:/".contains(character);
    let mut cidrs: Vec<String> = Vec::new();
    for word in line.split(|character| !is_part(character)).map(|word| word.trim_end_matches(['.', ':'])) {
        let is_meant = word.contains('/')
            && word.starts_with(|first: char| first.is_ascii_digit())
            && word.matches('.').count() >= 3;
        let is_cidr = is_meant || net::parse_cidr(word, LeadingZeros::Decimal).is_some();
        if is_cidr && cidrs.len() < MOST_CIDRS && !cidrs.iter().any(|known| known == word) {
            cidrs.push(word.to_owned());
        }
    }
    cidrs
}
