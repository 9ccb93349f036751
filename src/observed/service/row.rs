//! A Service as a row of kubectl's table.

use super::{Port, Service, usual_namespace};
use crate::base::Sourced;
use crate::base::net::{self, LeadingZeros};
use crate::input::Piece;
use crate::observed::Context;
use crate::observed::kubectl::table::{self, Row, is_age, is_service_type};
use crate::observed::kubectl::{Kind, Query, Selector};

pub fn read_all(piece: &Piece, context: &Context) -> Vec<Service> {
    let Some(text) = piece.text_of(table::FORM) else { return Vec::new() };
    // `--show-labels` adds a column that looks like the selector, and comes after it.
    let mut words = piece.from.command.iter().flat_map(|command| &command.words);
    let is_wide = words.clone().any(|word| word.text.ends_with("wide"));
    let shows_labels =
        words.any(|word| word.text.starts_with("--show-labels")) || text.text().contains("cluster-service=");
    let rows = table::parse(text, &Query::of(piece)).rows;
    let own = rows.iter().filter(|row| row.kind == Kind::Service);
    own.map(|row| read(row, row.has_column("SELECTOR").unwrap_or(is_wide || !shows_labels), context))
        .collect()
}

fn read(row: &Row, has_selector: bool, context: &Context) -> Service {
    // Old releases print no type.
    let cells = &row.cells[usize::from(is_service_type(row.cells[0]))..];
    let (cluster_ip, others) = cells.split_first().unwrap_or((&"", &[]));
    let set = |address| {
        Sourced::set(address, row.token(cluster_ip).place).because("Shown in the table of Services.")
    };
    let target = if row.cells[0] == "ExternalName" { others.first() } else { None };
    let listed: Vec<&str> = others.iter().flat_map(|cell| cell.split(',')).collect();
    let selector = match *others {
        [_, _, _, cell, ..] if has_selector && (cell.contains('=') || cell == "<none>") => Some(cell),
        _ => None,
    };
    let (name, namespace) = (&row.metadata.name, row.metadata.namespace.as_deref());
    Service {
        name: name.clone(),
        namespace: namespace.unwrap_or_else(|| usual_namespace(name, context)).to_owned(),
        place: row.metadata.place.clone(),
        cluster_ips: net::parse_ip(cluster_ip, LeadingZeros::Refused).map(set).into_iter().collect(),
        is_headless: *cluster_ip == "None",
        external_name: target.map(|target| row.token(target)),
        is_live: true,
        has_dns_port: listed.iter().any(|port| port.split([':', '/']).next() == Some("53")),
        is_namespace_shown: namespace.is_some(),
        selector: selector.map(|cell| Selector::of_text(cell, row.token(cell).place)),
        ports: listed.iter().filter_map(|word| Port::of_text(&row.token(word))).collect(),
        // A row that was shortened by hand has lost its age too.
        shows_all_ports: others.iter().any(|cell| is_age(cell)),
        required_families: Vec::new(),
    }
}
