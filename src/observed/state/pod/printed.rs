//! A pod or a workload in a table, or as `describe` prints it.

use super::{Health, PodState, Replicas};
use crate::base::Token;
use crate::base::net::{self, LeadingZeros};
use crate::input::{is_blank, is_shown_address};
use crate::observed::kubectl::description::{Description, Entry, below};
use crate::observed::kubectl::table::{Row, fraction};
use crate::observed::kubectl::{Kind, Labels, Metadata};
use crate::observed::state::hosts;

const MANY_RESTARTS: u32 = 5;

pub fn of_row(row: &Row) -> PodState {
    let mut pod = PodState::new(row.kind, row.metadata.clone());
    let number = |position: usize| row.cells.get(position)?.parse::<u32>().ok();
    let first = row.cells[0];
    if row.kind != Kind::Pod {
        // The column shows the workload's own labels, and not those of its pods.
        pod.metadata.labels = Labels::default();
        let ready = if row.kind == Kind::DaemonSet { number(2) } else { number(3) };
        let counts = fraction(first).or(ready.zip(number(0)));
        let place = row.token(first).place;
        pod.replicas = counts.map(|(ready, desired)| Replicas { desired, ready: Some(ready), place });
        return pod;
    }
    let is_ready = fraction(first).is_some_and(|(ready, all)| ready == all);
    let mut health = Health::new(is_ready, row.token(row.cells[1]), row.is_picked);
    // `212 (20s ago)`. Seconds are printed only for the first ten minutes.
    let is_recent = row.cells.get(3).is_some_and(|ago| ago.starts_with('(') && ago.ends_with('s'));
    if is_recent && number(2).is_some_and(|restarts| restarts >= MANY_RESTARTS) {
        health.keeps_restarting = Some(row.token(row.cells[2]));
    }
    pod.health = Some(health);
    let node = match *row.after_age() {
        [address, node, ..] if address == "<none>" || is_shown_address(address) => {
            pod.address = net::parse_ip(address, LeadingZeros::Decimal);
            Some(node)
        }
        [node, ..] if row.has_column("IP") == Some(false) && row.has_column("NODE") == Some(true) => {
            Some(node)
        }
        _ => None,
    };
    pod.node = node.filter(|node| *node != "<none>" && !is_blank(node)).map(|node| row.token(node));
    pod
}

pub fn of_description(kind: Kind, mut metadata: Metadata, description: &Description) -> PodState {
    if kind != Kind::Pod {
        metadata.labels = description.labels(description.section("Pod Template"));
    }
    let mut pod = PodState::new(kind, metadata);
    pod.image = description.value("Image").map(|image| description.text.token(image));
    pod.ports = ports(description);
    let limit = description.section("Limits").iter().find(|entry| entry.label == "memory");
    pod.memory_limit = limit.map(|entry| description.text.token(entry.value));
    add_short_names(description, &mut pod.short_names);
    if kind != Kind::Pod {
        pod.replicas = replicas(kind, description);
        return pod;
    }
    let address = |text: &str| net::parse_ip(text, LeadingZeros::Decimal);
    pod.address = description.value("IP").and_then(address);
    if let Some((node, own)) = description.value("Node").and_then(|node| node.split_once('/')) {
        pod.node = Some(description.text.token(node));
        pod.is_on_host_network = pod.address.is_some() && address(own) == pod.address;
    }
    pod.health = health(description);
    pod
}

/// `53/UDP (dns), 53/TCP (dns-tcp)`. Older releases print no names.
fn ports(description: &Description) -> Option<Vec<(String, u16)>> {
    let lines = description.entries.iter().filter(|entry| matches!(entry.label, "Port" | "Ports"));
    let port = |text: &str| {
        let name = text.split_once('(')?.1.trim_end_matches(')');
        Some((name.to_owned(), text.trim().split('/').next()?.parse().ok()?))
    };
    let ports: Vec<_> = lines.flat_map(|entry| entry.value.split(',')).map(port).collect::<Option<_>>()?;
    if ports.is_empty() || description.is_cut { None } else { Some(ports) }
}

fn add_short_names(description: &Description, names: &mut Vec<Token>) {
    let entries = &description.entries;
    let mut position = 0;
    while position < entries.len() {
        let label = entries[position].label;
        let lines =
            if matches!(label, "Environment" | "Args" | "Command") { below(entries, position) } else { &[] };
        let values: Vec<Token> = lines.iter().map(|entry| description.text.token(entry.value)).collect();
        if label == "Environment" {
            lines
                .iter()
                .zip(&values)
                .for_each(|(entry, value)| hosts::add_short_names(entry.label, value, names));
        } else {
            hosts::add_from_arguments(&values, names);
        }
        position += 1 + lines.len();
    }
}

/// `2 desired | 2 updated | 2 total | 0 available | 2 unavailable`, or a DaemonSet's lines.
fn replicas(kind: Kind, description: &Description) -> Option<Replicas> {
    let number = |text: &str| text.split_whitespace().next()?.parse::<u32>().ok();
    let (entry, ready) = match kind {
        Kind::Deployment => {
            let entry = description.entry("Replicas")?;
            (entry, entry.value.split('|').find(|part| part.contains(" available")))
        }
        Kind::DaemonSet => (
            description.entry("Desired Number of Nodes Scheduled")?,
            description.value("Number of Nodes Scheduled with Available Pods"),
        ),
        _ => return None,
    };
    Some(Replicas {
        desired: number(entry.value)?,
        ready: ready.and_then(number),
        place: description.place(entry),
    })
}

fn health(description: &Description) -> Option<Health> {
    let entries = &description.entries[..];
    let token = |text: &str| description.text.token(text);
    let phase = description.value("Status").and_then(|status| status.split(' ').next());
    let mut conditions = description.section("Conditions").iter();
    let condition = conditions.find_map(|entry| Some(entry.value.strip_prefix("Ready ")?.trim() == "True"));
    let unready = entries.iter().find(|entry| entry.label == "Ready" && entry.value == "False");
    let waiting = reason(entries, "State", "Waiting");
    let is_ready = match condition {
        Some(is_ready) => is_ready,
        None if unready.is_some() || waiting.is_some() || phase.is_some_and(|phase| phase != "Running") => {
            false
        }
        None => description.value("Ready")? == "True",
    };
    let has_ended = matches!(phase, Some("Succeeded" | "Failed" | "Terminating"));
    let of_container =
        if has_ended { None } else { waiting.or_else(|| reason(entries, "State", "Terminated")) };
    let status = match of_container.filter(|&reason| reason != "Completed").or(phase) {
        Some(status) => token(status),
        None => Token::new("Running", description.place(unready.or(entries.first())?)),
    };
    let mut health = Health::new(is_ready, status, true);
    health.evidence.extend(unready.map(|entry| description.place(entry)));
    health.last_end = reason(entries, "Last State", "Terminated").map(token);
    let warning = description.section("Events").iter().rfind(|entry| entry.value.starts_with("Warning "));
    health.complaint = warning.and_then(|entry| entry.value.rsplit("  ").next()).map(token);
    Some(health)
}

/// The `Reason` directly below the first line with this label and value.
fn reason<'t>(entries: &[Entry<'t>], label: &str, value: &str) -> Option<&'t str> {
    let is_it =
        |pair: &&[Entry]| pair[0].label == label && pair[0].value == value && pair[1].label == "Reason";
    entries.windows(2).find(is_it).map(|pair| pair[1].value)
}
