//! The table that `kubectl get services` prints, with or without its heading.

use super::recogniser::TABLE;
use super::{Port, Service, namespace_shown, usual_namespace};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::count;
use crate::base::{Findings, Sourced};
use crate::input::{Excerpt, Piece};
use crate::observed::Context;
use crate::observed::state::{Selector, is_age};

pub fn read(piece: &Piece, context: &Context, findings: &mut Findings) -> Vec<Service> {
    let Some(text) = piece.text_of(TABLE) else { return Vec::new() };
    let namespace = namespace_shown(piece);
    let is_row = |line: &&str| !matches!(line.trim(), "" | "...") && !line.contains("CLUSTER-IP");
    let rows: Vec<&str> = text.text().lines().filter(is_row).collect();
    // `--show-labels` adds a column that looks the same, and comes after it.
    let has_flag =
        |flag: &str| piece.from.command.as_ref().is_some_and(|command| command.flag(flag).is_some());
    let is_wide =
        piece.from.command.iter().flat_map(|command| &command.words).any(|word| word.text.ends_with("wide"));
    let has_selector = match text.text().lines().find(|line| line.contains("CLUSTER-IP")) {
        Some(heading) => heading.contains("SELECTOR"),
        None => is_wide || (!has_flag("--show-labels") && !text.text().contains("cluster-service=")),
    };
    let services: Vec<Service> =
        rows.iter().filter_map(|line| row(text, line, namespace.as_deref(), has_selector, context)).collect();
    let reading = findings.identify(piece.id, "table of Services");
    if services.len() < rows.len() {
        let what = format!("{} of Services could not be read.", count(rows.len() - services.len(), "row"));
        reading.partial(what.clone());
        findings.leave_open(
            what,
            "Paste the output of `kubectl get services -A -o yaml`.",
            Some(piece.span.into()),
        );
    }
    services
}

/// Columns are found from the type, since those before it vary. Old releases print no type.
fn row(
    text: &Excerpt,
    line: &str,
    namespace: Option<&str>,
    has_selector: bool,
    context: &Context,
) -> Option<Service> {
    let cells: Vec<&str> = line.split_ascii_whitespace().collect();
    let is_type = |cell: &str| matches!(cell, "ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName");
    let address = |cell: &str| net::parse_ip(cell, LeadingZeros::Refused);
    let (before, after) =
        cells.split_at(cells.iter().position(|cell| is_type(cell) || address(cell).is_some())?);
    let (kind, after) = if is_type(after[0]) { (after[0], &after[1..]) } else { ("", after) };
    let ([.., name_cell], [cluster_ip, others @ ..]) = (before, after) else { return None };
    let name = name_cell.rsplit('/').next()?;
    let namespace = if let [column, _] = before { Some(*column) } else { namespace };
    let set = |address| {
        Sourced::set(address, text.token(cluster_ip).place).because("Shown in the table of Services.")
    };
    let target = if kind == "ExternalName" { others.first().copied() } else { None };
    let listed: Vec<&str> = others.iter().flat_map(|cell| cell.split(',')).collect();
    let ports: Vec<Port> = listed.iter().filter_map(|word| Port::of_text(&text.token(word))).collect();
    let selector = match *others {
        [_, _, _, cell, ..] if has_selector && (cell.contains('=') || cell == "<none>") => Some(cell),
        _ => None,
    };
    Some(Service {
        name: name.to_owned(),
        namespace: namespace.unwrap_or_else(|| usual_namespace(name, context)).to_owned(),
        place: text.token(name).place,
        cluster_ips: address(cluster_ip).map(set).into_iter().collect(),
        is_headless: *cluster_ip == "None",
        external_name: target.map(|target| text.token(target)),
        is_live: true,
        has_dns_port: listed.iter().any(|port| port.split([':', '/']).next() == Some("53")),
        is_namespace_shown: namespace.is_some(),
        selector: selector.map(|cell| Selector::of_text(cell, text.token(cell).place)),
        // A row that was shortened by hand has lost its age too.
        shows_all_ports: others.iter().any(|cell| is_age(cell)),
        ports,
        required_families: Vec::new(),
    })
}
