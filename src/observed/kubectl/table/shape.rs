//! Which kind of object a heading or a row shows. A row is known by the shape of its cells, since the
//! heading is often grepped away and a browser collapses the spaces between columns.

use crate::base::net::{self, LeadingZeros};
use crate::base::{among, names};
use crate::input::is_shown_address;
use crate::observed::kubectl::Kind;

/// The columns by which a heading is known, in the order in which they are tried.
const HEADINGS: [(&str, Kind); 10] = [
    ("CLUSTER-IP", Kind::Service),
    ("CLUSTER_IP", Kind::Service),
    ("READY STATUS", Kind::Pod),
    ("DESIRED READY AVAILABLE", Kind::DaemonSet),
    ("UP-TO-DATE AVAILABLE", Kind::Deployment),
    ("ADDRESSTYPE", Kind::EndpointSlice),
    ("ENDPOINTS", Kind::Endpoints),
    ("POD-SELECTOR", Kind::NetworkPolicy),
    ("STATUS VERSION AGE", Kind::Node),
    ("STATUS AGE", Kind::Namespace),
];

/// No table has more, and no more of a line is looked at.
const MOST_CELLS: usize = 32;

#[derive(Clone, Copy)]
pub struct Heading<'t> {
    pub kind: Kind,
    pub line: &'t str,
}

impl<'t> Heading<'t> {
    pub fn of(line: &'t str) -> Option<Heading<'t>> {
        if !line.starts_with('N') || !among("NAME NAMESPACE NODE", cells(line).next()?) || line.len() > 1024 {
            return None;
        }
        let has = |column: &str| cells(line).any(|cell| cell == column);
        let kind = HEADINGS.iter().find(|(columns, _)| columns.split(' ').all(has)).map(|(_, kind)| *kind);
        let is_namespaces = cells(line).take(3).eq(["NAME", "STATUS", "AGE"]);
        let kind = kind.filter(|&kind| kind != Kind::Namespace || is_namespaces);
        Some(Heading { kind: kind.or(cells(line).any(is_pod_cidr_column).then_some(Kind::Node))?, line })
    }

    pub fn has(self, column: &str) -> bool {
        cells(self.line).any(|cell| cell == column)
    }
}

pub fn is_pod_cidr_column(column: &str) -> bool {
    among("PODCIDR PODCIDRS CIDR CIDRS", &column.replace(['-', '_'], "").to_ascii_uppercase())
}

pub fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split_ascii_whitespace().take(MOST_CELLS)
}

/// Behind one of these names, `<none>` and an age are a row of Endpoints.
const WITH_ENDPOINTS: &str = "kube-dns kube-controller-manager kube-scheduler";

pub const ENDPOINTS: Heading = Heading { kind: Kind::Endpoints, line: "" };

/// The kind of object in a row, and the position of its name.
pub fn shape(line: &str, heading: Option<Heading>) -> Option<(Kind, usize)> {
    let mut words = cells(line);
    let has_heading = heading.is_some_and(|heading| !heading.line.is_empty());
    let row = [(); 10].map(|()| words.next().unwrap_or(""));
    let is_under_services = heading.is_some_and(|heading| heading.kind == Kind::Service);
    if is_under_services || !has_heading {
        let may_be_sentence = line.starts_with(char::is_uppercase) && !line.contains("  ");
        let is_name_at = |&position: &usize| {
            let after = &row[position + 1..];
            (is_under_services && starts_service(after[0])) || (!may_be_sentence && is_service(after))
        };
        if !row[0].ends_with(':')
            && let Some(position) = (0..2).find(is_name_at)
        {
            return Some((Kind::Service, position));
        }
    }
    if !is_name(row[0], has_heading) {
        return None;
    }
    let positions = match heading {
        Some(heading) if heading.line.is_empty() => 0..2,
        Some(heading) if heading.line.starts_with("NAMESPACE") => 1..2,
        Some(_) => 0..1,
        None => 0..2,
    };
    positions.rev().find_map(|position| {
        if !is_name(row[position], has_heading) {
            return None;
        }
        let after = &row[position + 1..];
        let kind = match heading {
            Some(heading) if fits(after, heading) => Some(heading.kind),
            // Old releases print Nodes under the heading that Namespaces have.
            Some(heading) => {
                kind_by_cells(after).filter(|&kind| kind == Kind::Node && heading.kind == Kind::Namespace)
            }
            None if among(WITH_ENDPOINTS, row[position]) && after[0] == "<none>" && is_age(after[1]) => {
                Some(Kind::Endpoints)
            }
            None => kind_by_cells(after),
        };
        let prefixed = row[position].split_once('/').map(|(resource, _)| Kind::of_resource(resource));
        Some((kind.filter(|&kind| prefixed.is_none_or(|named| named == Some(kind)))?, position))
    })
}

/// Under a heading a name may be blanked out in any way.
fn is_name(cell: &str, has_heading: bool) -> bool {
    let is_plain = |character: char| names::is_host_character(character) || matches!(character, '/' | '*');
    if has_heading {
        return !cell.is_empty() && !cell.ends_with(':') && cell != "-";
    }
    cell.starts_with(|first: char| first.is_ascii_lowercase() || first.is_ascii_digit())
        && cell.chars().all(is_plain)
}

/// The type and the address. Old releases print no type.
fn is_service(cells: &[&str]) -> bool {
    if is_service_type(cells[0]) {
        let is_external =
            cells[2].is_empty() || cells[2].contains(['<', '.', ':', '/']) || is_shown_address(cells[2]);
        return (is_shown_address(cells[1]) || cells[1] == "None") && is_external;
    }
    let has_ports = || cells.iter().any(|cell| cell.contains("/TCP") || cell.contains("/UDP"));
    cells[1] == "<none>" && is_shown_address(cells[0]) && has_ports()
}

fn starts_service(cell: &str) -> bool {
    is_service_type(cell) || cell == "None" || net::parse_ip(cell, LeadingZeros::Refused).is_some()
}

pub fn is_service_type(cell: &str) -> bool {
    matches!(cell, "ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName")
}

fn kind_by_cells(cells: &[&str]) -> Option<Kind> {
    let numbers = cells.iter().take_while(|cell| is_number(cell)).count();
    if fraction(cells[0]).is_some() {
        if is_status(cells[1]) && is_number(cells[2]) {
            return Some(Kind::Pod);
        }
        let is_deployment = is_number(cells[1]) && is_number(cells[2]) && is_age(cells[3]);
        return is_deployment.then_some(Kind::Deployment);
    }
    match numbers {
        4 if is_age(cells[4]) => Some(Kind::Deployment),
        5 if is_age(cells[6]) => Some(Kind::DaemonSet),
        0 if among("IPv4 IPv6", cells[0]) && cells[3..].iter().any(|cell| is_age(cell)) => {
            Some(Kind::EndpointSlice)
        }
        0 if is_node_status(cells[0]) && (is_age(cells[1]) || is_age(cells[2])) => Some(Kind::Node),
        0 if is_address_list(cells[0]) && (is_age(cells[1]) || cells[1] == "+") => Some(Kind::Endpoints),
        0 if cells[0] == "Active" && is_age(cells[1]) => Some(Kind::Namespace),
        _ => None,
    }
}

fn fits(cells: &[&str], heading: Heading) -> bool {
    match heading.kind {
        Kind::Pod => fraction(cells[0]).is_some() && is_status(cells[1]),
        Kind::Endpoints => {
            let is_unready = is_age(cells[0]) && (cells[1].is_empty() || cells[1].contains('='));
            is_unready || cells[0] == "<none>" || is_address_list(cells[0])
        }
        Kind::NetworkPolicy => cells.iter().any(|cell| is_age(cell)),
        Kind::Namespace => among("Active Terminating", cells[0]),
        Kind::Node if !heading.has("STATUS") => {
            cells.iter().any(|cell| cell.contains('/') || *cell == "<none>")
        }
        kind => kind_by_cells(cells) == Some(kind),
    }
}

fn is_number(cell: &str) -> bool {
    cell.parse::<u32>().is_ok()
}

fn is_status(cell: &str) -> bool {
    cell.starts_with(|first: char| first.is_ascii_uppercase())
}

fn is_node_status(cell: &str) -> bool {
    among("Ready NotReady Unknown", cell.split(',').next().unwrap_or(cell))
}

fn is_address_list(cell: &str) -> bool {
    let first = cell.split(',').next().unwrap_or(cell);
    first.rsplit_once(':').is_some_and(|(host, port)| host.contains(['.', ':']) && is_number(port))
}

/// `5s`, `3h12m` or `2y41d`.
pub fn is_age(cell: &str) -> bool {
    let is_unit = |character| "smhdy".contains(character);
    let is_span = cell.starts_with(|first: char| first.is_ascii_digit())
        && cell.ends_with(is_unit)
        && cell.chars().all(|character| character.is_ascii_digit() || is_unit(character));
    is_span || cell == "<invalid>" || cell == "<unknown>"
}

/// `1/2`.
pub fn fraction(cell: &str) -> Option<(u32, u32)> {
    let (part, whole) = cell.split_once('/')?;
    Some((part.parse().ok()?, whole.parse().ok()?))
}
