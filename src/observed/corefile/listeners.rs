//! Which zones each block serves on which port, and that no two serve the same.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use super::block::Block;
use super::loader::Loader;
use super::rules::SYNTAX;
use super::zones::{self, CLUSTER_DOMAIN, DNS_PORT, Zones, split_port, zone_name};
use crate::base::wording::quote;
use crate::base::{Place, Version, map_of, names};
use crate::input::corefile::{self as syntax, Word, plugins};

/// More addresses than any real block binds. It keeps zones times addresses small.
const MOST_BINDS: usize = 8;

/// For each port, zone and bound address, the block's position and its word for the zone.
#[derive(Default)]
pub struct Listeners {
    zones: BTreeMap<(u16, String, Address), (usize, Place)>,
    bound: BTreeSet<IpAddr>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Address {
    Every,
    Bound(IpAddr),
    Unknown,
}

impl Listeners {
    /// The block with the longest zone for `name`, and that zone. With no address, any that is bound counts.
    pub fn find<'n>(
        &self,
        name: &'n str,
        (address, port): (Option<IpAddr>, u16),
        cluster_domain: &str,
    ) -> Option<(usize, &'n str, &Place)> {
        zones::suffixes(name).find_map(|zone| {
            let unknown = if zone == cluster_domain { Some(CLUSTER_DOMAIN) } else { None };
            let mut entries = [Some(zone), unknown].into_iter().flatten().flat_map(|key| self.on(port, key));
            let (_, (block, place)) = entries.find(|(bound, _)| match (bound, address) {
                (Address::Bound(bound), Some(address)) => *bound == address || bound.is_unspecified(),
                // A socket on the very address takes its queries from one on all addresses.
                (Address::Every, Some(address)) => !self.binds(address),
                _ => true,
            })?;
            Some((*block, zone, place))
        })
    }

    pub fn binds(&self, address: IpAddr) -> bool {
        self.bound.contains(&address)
    }

    pub fn has_port(&self, port: u16) -> bool {
        let first = self.zones.range((port, String::new(), Address::Every)..).next();
        first.is_some_and(|((found, ..), _)| *found == port)
    }

    /// Each zone with its port, its block's position and its word.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u16, usize, &Place)> {
        self.zones.iter().map(|((port, zone, _), (block, place))| (zone.as_str(), *port, *block, place))
    }

    /// Takes over the zones of blocks that were appended at `offset`, where they are new.
    pub fn append(&mut self, other: Listeners, offset: usize) {
        for (key, (block, place)) in other.zones {
            self.zones.entry(key).or_insert((block + offset, place));
        }
    }

    fn on(&self, port: u16, zone: &str) -> impl Iterator<Item = (Address, &(usize, Place))> {
        let range = (port, zone.to_owned(), Address::Every)..=(port, zone.to_owned(), Address::Unknown);
        self.zones.range(range).map(|((.., address), entry)| (*address, entry))
    }

    /// Reads a block that is to stand at `position`.
    pub fn read_block(&mut self, written: &syntax::Block, position: usize, loader: &mut Loader) -> Block {
        let Some(first) = written.keys.first() else {
            let place =
                written.directives.first().map(|directive| directive.name.place()).unwrap_or_default();
            if loader.is_cut {
                self.zones.entry((DNS_PORT, String::new(), Address::Every)).or_insert((position, place));
            }
            return Block { is_loose: true, ..Block::read(&written.directives, Zones::root(), loader) };
        };
        let is_stray = first.is("}") || plugins::is_plain_name(first.text());
        if !is_stray {
            return self.read_keyed(written, position, loader);
        }
        // All that goes wrong in such a block has the one cause.
        let outer = std::mem::take(&mut loader.findings);
        let block = self.read_keyed(written, position, loader);
        let is_refused = loader.refusal().is_some();
        loader.findings = outer;
        let (fault, help) = if first.is("}") {
            (
                "This brace closes nothing, and is taken for a zone".to_owned(),
                "Remove it, or look for a brace too many above.",
            )
        } else {
            let fault = format!(
                "{} is outside every server block, where its line is read as a list of zones",
                quote(first.text())
            );
            (
                fault,
                "Look for a closing brace too many above. In `coredns-custom`, plugins need a key that ends in `.override`.",
            )
        };
        if is_refused {
            loader.refuse(&SYNTAX, first.place(), &fault).help(help);
        } else if first.is("}") || written.keys.len() > 1 || written.opening.is_none() {
            loader.misread(first, format!("{fault}.")).help(help);
        }
        block
    }

    fn read_keyed(&mut self, written: &syntax::Block, position: usize, loader: &mut Loader) -> Block {
        let has_kubernetes = written.directives.iter().any(|directive| directive.name.is("kubernetes"));
        let mut served = Vec::new();
        for key in &written.keys {
            let (host, port) = split_port(key.text().strip_suffix(',').unwrap_or(key.text()));
            let mut zone = zone_name(host);
            if zones::is_unknown(&zone) && has_kubernetes {
                zone = CLUSTER_DOMAIN.to_owned();
            } else if !zones::is_unknown(&zone) {
                check_zone(key, host, loader);
            }
            if loader.release() >= Version::new(1, 14, 7) {
                zone.make_ascii_lowercase();
            }
            served.push((port, zone, key.place()));
        }
        let zones = served.iter().map(|(_, zone, place)| (zone.to_ascii_lowercase(), place.clone()));
        let block = Block::read(&written.directives, Zones::new(map_of(zones)), loader);
        self.bound.extend(block.binds.iter().flatten());
        let mut addresses: Vec<_> = block
            .binds
            .iter()
            .take(MOST_BINDS)
            .map(|bind| bind.map_or(Address::Unknown, Address::Bound))
            .collect();
        if addresses.is_empty() {
            addresses.push(Address::Every);
        }
        if block.has_view {
            addresses = vec![Address::Unknown];
        }
        for (port, zone, place) in served {
            self.add(port, zone, &addresses, (position, place), loader);
        }
        block
    }

    fn add(
        &mut self,
        port: u16,
        zone: String,
        addresses: &[Address],
        entry: (usize, Place),
        loader: &mut Loader,
    ) {
        let clashes = |other: Address| {
            let is_known = other != Address::Unknown && !addresses.contains(&Address::Unknown);
            is_known
                && (other == Address::Every || addresses == [Address::Every] || addresses.contains(&other))
        };
        let earlier = self.on(port, &zone).take(MOST_BINDS).find(|(other, _)| clashes(*other));
        if !loader.is_cut
            && !zones::is_unknown(&zone)
            && let Some((_, (_, earlier))) = earlier
        {
            let fault = format!("The zone {} is served twice on port {port}", quote(&format!("{zone}.")));
            loader.refuse_twice(earlier, &entry.1, &fault).help("Merge the two blocks.");
        }
        for &address in addresses {
            self.zones.entry((port, zone.clone(), address)).or_insert(entry.clone());
        }
    }
}

fn check_zone(key: &Word, host: &str, loader: &mut Loader) {
    let name = names::without_root(host);
    let has_leading_dot = name.starts_with('.');
    let is_malformed = host.is_empty()
        || host.ends_with(':')
        || host.contains("..")
        || name.len() > 253
        || name.split('.').any(|label| label.len() > 63)
        || (has_leading_dot && loader.release() >= Version::new(1, 9, 4));
    let text = key.text();
    let (why, meant) = if text.ends_with('{') {
        ("the brace is part of its name", None)
    } else if has_leading_dot || name.starts_with("*.") {
        ("a zone already covers all names below it", Some(text.trim_start_matches(['*', '.']).to_owned()))
    } else if name.contains(',') {
        ("only a space parts two zones", None)
    } else if name.bytes().any(|byte| byte.is_ascii_uppercase()) && loader.release() < Version::new(1, 14, 7)
    {
        ("before CoreDNS 1.14.7 its capitals count", Some(text.to_ascii_lowercase()))
    } else if is_malformed {
        ("it is no domain name", None)
    } else {
        return;
    };
    let finding = if is_malformed {
        loader.refuse(&SYNTAX, key.place(), &format!("The zone {} is refused: {why}", quote(text)))
    } else {
        loader.misread(key, format!("No name is in the zone {}: {why}.", quote(text)))
    };
    match meant {
        Some(meant) => finding.suggest(&meant, key.token.replace(&meant)),
        None => finding.fix("Add a space", &[key.detach_brace()]),
    };
}
