//! A NetworkPolicy as `describe` prints it. `<none>` as a selector means all, and as the rules nothing.

use super::{Direction, Peer, Policy, PolicyRule, PortRule};
use crate::base::net::{self, LeadingZeros};
use crate::observed::kubectl::description::{Description, Entry};
use crate::observed::kubectl::{Metadata, Selector};

pub fn read(metadata: Metadata, description: &Description) -> Policy {
    let own = description.entries.iter().take_while(|entry| !entry.label.starts_with("Allowing"));
    let pods = own.into_iter().find(|entry| entry.label == "PodSelector");
    Policy {
        pods: match pods {
            Some(entry) => Selector::of_text(entry.value, description.place(entry)),
            None => Selector::of_text("...", metadata.place.clone()),
        },
        metadata,
        ingress: direction(description, "Allowing ingress traffic", "Ingress"),
        egress: direction(description, "Allowing egress traffic", "Egress"),
        is_found: false,
    }
}

/// Old releases print both directions, whatever the types are.
fn direction(description: &Description, label: &str, name: &str) -> Option<Direction> {
    let types = description.value("Policy Types");
    if types.is_some_and(|types| !types.contains(name)) {
        return None;
    }
    let place = description.place(description.entry(label)?);
    let mut rules = Vec::new();
    for lines in description.section(label).split(|entry| entry.value.starts_with("---")) {
        if lines.first().is_some_and(|first| !first.label.is_empty()) {
            rules.push(rule(lines, description));
        }
    }
    Some(Direction { place, rules, is_partial: description.is_cut || types.is_none() })
}

fn rule(lines: &[Entry], description: &Description) -> PolicyRule {
    let mut rule = PolicyRule { place: description.place(&lines[0]), ..PolicyRule::default() };
    for entry in lines {
        let place = description.place(entry);
        match (entry.label, rule.peers.last_mut()) {
            _ if entry.value.starts_with("<any>") => {}
            ("To Port" | "To Port Range", _) => rule.ports.push(PortRule { place, ..port(entry.value) }),
            ("To" | "From", _) => rule.peers.push(Peer { place, ..Peer::default() }),
            ("NamespaceSelector", Some(peer)) => {
                peer.namespaces = Some(Selector::of_text(entry.value, place))
            }
            ("PodSelector", Some(peer)) => peer.pods = Some(Selector::of_text(entry.value, place)),
            ("CIDR", Some(peer)) => {
                peer.block = net::parse_cidr(entry.value, LeadingZeros::Decimal);
                peer.is_unknown |= peer.block.is_none();
                peer.place = place;
            }
            ("Except", Some(peer)) => {
                for text in entry.value.split(',').map(str::trim).filter(|text| !text.is_empty()) {
                    let exception = net::parse_cidr(text, LeadingZeros::Decimal);
                    peer.is_unknown |= exception.is_none();
                    peer.exceptions.extend(exception);
                }
            }
            ("IPBlock", _) => {}
            _ => rule.peers.push(Peer { place, is_unknown: true, ..Peer::default() }),
        }
    }
    rule
}

/// `53/UDP`, `dns/UDP`, `50-60/UDP`, or `<nil>/UDP` for every port.
fn port(text: &str) -> PortRule {
    let Some((port, protocol)) = text.split_once('/') else {
        return PortRule { is_unknown: true, ..PortRule::default() };
    };
    let (first, last) = port.split_once('-').unwrap_or((port, port));
    let numbers = first.parse().ok().zip(last.parse().ok());
    let name = if numbers.is_some() || port == "<nil>" { None } else { Some(port.to_owned()) };
    PortRule { is_udp: protocol == "UDP", numbers, name, ..PortRule::default() }
}
