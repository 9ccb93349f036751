//! A Service's endpoints, as tables and `describe` show them.

use crate::base::Place;
use crate::base::net::{self, LeadingZeros};
use crate::observed::endpoints::{Endpoint, Endpoints};
use crate::observed::kubectl::description::Description;
use crate::observed::kubectl::table::{Row, is_age};
use crate::observed::kubectl::{Kind, Metadata};
use crate::observed::service::DNS_NAMES;

/// The slice table lists unready addresses like ready ones, so only an empty cell there tells anything.
pub fn of_row(row: &Row) -> Endpoints {
    let is_slice = row.kind == Kind::EndpointSlice;
    let cell = row.cells.get(if is_slice { 2 } else { 0 }).copied().unwrap_or("");
    let mut endpoints = empty(&row.metadata, is_slice, row.metadata.place.clone());
    if is_age(cell) && !is_slice {
        endpoints.hides_unready = true;
    } else if !matches!(cell, "<none>" | "<unset>") {
        endpoints.is_partial = is_slice || row.cells.contains(&"more...");
        if !is_slice {
            add(&mut endpoints, cell, true);
        }
    }
    endpoints
}

pub fn of_description(metadata: Metadata, description: &Description) -> Option<Endpoints> {
    let is_slice = description.entry("AddressType").is_some();
    let list = description.entry(if is_slice { "Endpoints" } else { "Subsets" })?;
    let place = description.entry("Addresses").unwrap_or(list);
    let mut endpoints = empty(&metadata, is_slice, description.place(place));
    endpoints.is_partial = description.is_cut;
    for entry in &description.entries {
        match entry.label.trim_start_matches("- ") {
            "Addresses" => add(&mut endpoints, entry.value, true),
            "NotReadyAddresses" => add(&mut endpoints, entry.value, false),
            "Ready" => endpoints
                .endpoints
                .last_mut()
                .into_iter()
                .for_each(|last| last.is_ready = entry.value != "false"),
            _ => {}
        }
    }
    let ports = description.section("Ports");
    if !ports.is_empty() && !description.is_cut {
        endpoints.has_udp_port = Some(ports.iter().any(|port| port.value.ends_with("UDP")));
    }
    Some(endpoints)
}

/// A described Service has an `Endpoints` line for each port.
pub fn of_service(metadata: Metadata, description: &Description) -> Option<Endpoints> {
    let mut endpoints = empty(&metadata, false, description.place(description.entry("Endpoints")?));
    for entry in description.entries.iter().filter(|entry| entry.label == "Endpoints") {
        endpoints.is_partial |= entry.value.ends_with("more...");
        add(&mut endpoints, entry.value.split(' ').next().unwrap_or(""), true);
    }
    Some(endpoints)
}

fn empty(metadata: &Metadata, is_slice: bool, list_place: Place) -> Endpoints {
    let name = metadata.name.as_str();
    let stem =
        name.rsplit_once('-').filter(|(_, suffix)| is_slice && suffix.len() == 5).map(|(stem, _)| stem);
    let service = metadata.labels.get("kubernetes.io/service-name").or(stem).unwrap_or(name);
    let usual = if DNS_NAMES.contains(&service) { "kube-system" } else { "default" };
    Endpoints {
        service: service.to_owned(),
        namespace: metadata.namespace.as_deref().unwrap_or(usual).to_owned(),
        place: metadata.place.clone(),
        list_place,
        is_slice,
        is_live: true,
        ..Endpoints::default()
    }
}

/// Addresses with or without ports, between commas.
fn add(endpoints: &mut Endpoints, list: &str, is_ready: bool) {
    for item in list.split(',').map(str::trim).filter(|item| !matches!(*item, "" | "<none>")) {
        let parse = |text: &str| net::parse_ip(text.trim_matches(['[', ']']), LeadingZeros::Decimal);
        let Some(address) = parse(item).or_else(|| parse(item.rsplit_once(':')?.0)) else {
            endpoints.is_partial = true;
            continue;
        };
        // Each port repeats the addresses.
        if endpoints.endpoints.iter().take(16).all(|known| known.address != address) {
            endpoints.endpoints.push(Endpoint { address, hostname: None, pod_name: None, is_ready });
        }
    }
}
