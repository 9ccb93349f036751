//! `file PATH [ZONES...]`, and the records of a zone file.

use std::collections::BTreeMap;
use std::net::IpAddr;

use super::fallthrough;
use crate::base::net::{self, LeadingZeros};
use crate::base::{Place, among, names};
use crate::input::Excerpt;
use crate::input::corefile::Directive;
use crate::observed::corefile::loader::Loader;
use crate::observed::corefile::mounts::Content;
use crate::observed::corefile::options::Line;
use crate::observed::corefile::rules::INVALID_SETTING;
use crate::observed::corefile::zones::{Zones, suffixes};

pub const RECORD_TYPES: &str = "A AAAA ANY CNAME MX NS PTR SOA SRV TXT HTTPS SVCB AFSDB APL AXFR CAA CDNSKEY CDS \
    CERT CSYNC DHCID DLV DNAME DNSKEY DS EUI48 EUI64 GPOS HINFO HIP IPSECKEY ISDN IXFR KEY KX LOC MAILA MAILB MB MD \
    MF MG MINFO MR NAPTR NSEC NSEC3 NSEC3PARAM NULL OPENPGPKEY OPT PX RP RRSIG RT SIG SMIMEA SPF SSHFP TA TKEY TLSA \
    TSIG URI X25 ZONEMD";

pub struct ZoneFile {
    pub place: Place,
    pub zones: Zones,
    pub fallthrough: Zones,
    /// `None` where the file is not shown, or not understood.
    pub records: Option<ZoneNames>,
}

/// The records of each canonical name, with its first line. A name with records only below it has none.
pub type ZoneNames = BTreeMap<String, (Vec<Record>, Place)>;

#[derive(Clone, PartialEq)]
pub enum Record {
    Address(IpAddr),
    /// With the canonical name of its target.
    Alias(String),
    NameServer,
    Authority,
    Other,
}

impl Record {
    /// Reads what follows the owner: `[TTL] [CLASS] TYPE DATA...`. `None` if it is no record.
    pub fn parse(fields: &[&str], origin: &str) -> Option<Record> {
        let is_prefix = |field: &&&str| {
            field.eq_ignore_ascii_case("IN") || field.starts_with(|first: char| first.is_ascii_digit())
        };
        let [kind, data @ ..] = &fields[fields.iter().take(2).take_while(is_prefix).count()..] else {
            return None;
        };
        let kind = kind.to_ascii_uppercase();
        Some(match (kind.as_str(), data) {
            ("A" | "AAAA", [address]) => {
                if address.contains(':') != (kind == "AAAA") {
                    return None;
                }
                Record::Address(net::parse_ip(address, LeadingZeros::Refused)?)
            }
            ("CNAME", [target]) => Record::Alias(absolute(target, origin)),
            ("A" | "AAAA" | "CNAME", _) => return None,
            ("NS", _) => Record::NameServer,
            ("SOA", _) => Record::Authority,
            _ if among(RECORD_TYPES, &kind) => Record::Other,
            _ => return None,
        })
    }
}

impl ZoneFile {
    pub fn read(
        directive: &Directive,
        lines: &[Line],
        block: &Zones,
        loader: &mut Loader,
    ) -> Option<ZoneFile> {
        let (path, own) = directive.arguments.split_first()?;
        let zones = Zones::of(own, block);
        let mut records = None;
        // One file for several zones is read again for each, under another origin.
        if let (Content::Text(text), [(origin, _)]) =
            (loader.mounts.content(path.text()), &zones.iter().take(2).collect::<Vec<_>>()[..])
        {
            records = parse(&text, origin);
        }
        let mut all = records.iter().flatten().flat_map(|(_, (records, _))| records);
        if records.is_some() && !loader.is_cut && !all.any(|record| *record == Record::Authority) {
            loader.refuse(&INVALID_SETTING, path.place(), "This zone file has no SOA record");
        }
        Some(ZoneFile { place: directive.line(), zones, fallthrough: fallthrough(lines), records })
    }
}

fn parse(text: &Excerpt, zone: &str) -> Option<ZoneNames> {
    let mut records = BTreeMap::new();
    let (mut origin, mut owner, mut in_brackets) = (zone.to_owned(), zone.to_owned(), false);
    for line in text.text().lines() {
        let code = line.split(';').next().unwrap_or(line);
        let continues = in_brackets;
        in_brackets = (in_brackets || code.contains('(')) && !line.contains(')');
        let fields: Vec<&str> = code.split_whitespace().collect();
        let data = match fields[..] {
            _ if continues => continue,
            [] | ["$TTL", ..] => continue,
            ["$ORIGIN", name] => {
                origin = absolute(name, &origin);
                continue;
            }
            _ if code.starts_with(char::is_whitespace) => &fields[..],
            _ => {
                owner = absolute(fields[0], &origin);
                &fields[1..]
            }
        };
        if owner.len() > 253 || origin.len() > 253 {
            return None;
        }
        let place = text.token(code.trim()).place;
        for name in suffixes(&owner).take_while(|name| name.len() >= zone.len()).take(8) {
            records.entry(name.to_owned()).or_insert((Vec::new(), place.clone()));
        }
        records.entry(owner.clone()).or_insert((Vec::new(), place)).0.push(Record::parse(data, &origin)?);
    }
    Some(records)
}

fn absolute(name: &str, origin: &str) -> String {
    match name {
        "@" => origin.to_owned(),
        _ if name.ends_with('.') || origin.is_empty() => names::canonical(name),
        _ => format!("{}.{origin}", name.to_ascii_lowercase()),
    }
}
