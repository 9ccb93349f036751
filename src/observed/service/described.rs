//! A Service as `kubectl describe` prints it.

use super::{Service, ports, usual_namespace};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced};
use crate::input::{Form, Piece};
use crate::observed::Context;
use crate::observed::kubectl::description::Description;
use crate::observed::kubectl::{Kind, Query, Selector};

pub fn read(piece: &Piece, context: &Context, findings: &mut Findings) -> Option<Service> {
    let text = piece.text_of(Form::Description)?;
    let (description, query) = (&Description::parse(piece, text), &Query::of(piece));
    let metadata = description.metadata(query);
    if description.kind(query)? != Kind::Service || metadata.name.is_empty() {
        return None;
    }
    findings
        .identify(piece.id, "description of a Service")
        .partial("Its addresses are read, and the DNS Service's selector, ports and endpoints.");
    let addresses = description.value("IP").into_iter().chain(description.value("IPs"));
    let mut cluster_ips: Vec<Sourced<_>> = Vec::new();
    for word in addresses.flat_map(|list| list.split(',')).take(3) {
        let address = net::parse_ip(word, LeadingZeros::Refused);
        if let Some(address) =
            address.filter(|address| cluster_ips.iter().all(|known| known.value != *address))
        {
            cluster_ips.push(Sourced::set(address, text.token(word).place));
        }
    }
    let ports = ports::of_description(description);
    let selector = description.entry("Selector");
    Some(Service {
        is_namespace_shown: metadata.namespace.is_some(),
        namespace: metadata.namespace.unwrap_or_else(|| usual_namespace(&metadata.name, context).to_owned()),
        name: metadata.name,
        place: metadata.place,
        cluster_ips,
        is_headless: description.value("IP") == Some("None"),
        external_name: description.value("External Name").map(|name| text.token(name)),
        is_live: true,
        has_dns_port: ports.iter().any(|port| port.number == 53),
        selector: selector.map(|entry| Selector::of_text(entry.value, description.place(entry))),
        shows_all_ports: !description.is_cut && description.entry("Session Affinity").is_some(),
        ports,
        required_families: Vec::new(),
    })
}
