//! kubectl's tables, other than that of Services. A row is known by the shape of its cells, since the
//! heading is often grepped away and a browser collapses the spaces between columns.

use super::{Kind, Labels, Metadata, Query, Selector};
use crate::base::{Token, among, names};
use crate::input::{Excerpt, Form, Next, Provenance, Recogniser, first_line};

pub const FORM: Form = Form::Other("table of objects");

pub static RECOGNISER: Recogniser = Recogniser {
    form: FORM,
    starts: |rest| Heading::of(first_line(rest)).is_some() || shape(first_line(rest), None).is_some(),
    continues,
    is_promised,
    #[cfg(test)]
    own: &[
        "NAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          6s",
        "kube-system   coredns-6f6b679f8f-x2x9z   0/1   CrashLoopBackOff   4 (3s ago)   22s",
        "NAME       ENDPOINTS   AGE\nkube-dns               20s",
        "daemonset.apps/kube-proxy 3 3 3 3 3 <none> 7s",
        "w1   NotReady   <none>   3d   v1.31.4+k3s1",
        "NAME   PODCIDR\nw1     <none>",
    ],
    #[cfg(test)]
    not_own: &[
        "only 1/2 Running since Monday",
        "NAME   DATA   AGE\ncoredns   1   3d",
        "ratio: 1/2 Running 0 5s",
    ],
    ..Recogniser::BARE
};

/// The columns by which a heading is known, in the order in which they are tried.
const HEADINGS: [(&str, Kind); 8] = [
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

pub struct Table<'t> {
    pub rows: Vec<Row<'t>>,
    pub unread: Vec<&'t str>,
}

pub struct Row<'t> {
    pub kind: Kind,
    pub metadata: Metadata,
    /// Those after the name.
    pub cells: Vec<&'t str>,
    /// It was picked by name or by a filter, so it says nothing of its fellows.
    pub is_picked: bool,
    heading: Option<Heading<'t>>,
    text: &'t Excerpt,
}

#[derive(Clone, Copy)]
struct Heading<'t> {
    kind: Kind,
    line: &'t str,
}

impl<'t> Heading<'t> {
    fn of(line: &'t str) -> Option<Heading<'t>> {
        if !line.starts_with('N') || !among("NAME NAMESPACE NODE", cells(line).next()?) || line.len() > 1024 {
            return None;
        }
        let has = |column: &str| cells(line).any(|cell| cell == column);
        let kind = HEADINGS.iter().find(|(columns, _)| columns.split(' ').all(has)).map(|(_, kind)| *kind);
        let is_namespaces = cells(line).take(3).eq(["NAME", "STATUS", "AGE"]);
        let kind = kind.filter(|&kind| kind != Kind::Namespace || is_namespaces);
        Some(Heading { kind: kind.or(cells(line).any(is_pod_cidr_column).then_some(Kind::Node))?, line })
    }

    fn has(self, column: &str) -> bool {
        cells(self.line).any(|cell| cell == column)
    }
}

fn is_pod_cidr_column(column: &str) -> bool {
    among("PODCIDR PODCIDRS CIDR CIDRS", &column.replace(['-', '_'], "").to_ascii_uppercase())
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split_ascii_whitespace().take(MOST_CELLS)
}

fn continues(next: &Next) -> bool {
    let heading = if next.follows_blank { None } else { Heading::of(first_line(next.so_far).trim_end()) };
    let Some(heading) = heading else {
        let first = first_line(next.so_far);
        let hint = shape(first, Some(ENDPOINTS)).map(|_| ENDPOINTS);
        return !next.follows_blank && shape(next.line.content, hint).is_some();
    };
    if shape(next.line.content, Some(heading)).is_some() {
        return true;
    }
    // A row that cannot be read must not end the table, or those below it would seem absent.
    next.line.content.contains("   ") && !next.starts_any_form() && !next.is_sentence()
}

/// With no heading, a row of Endpoints that has only unready addresses is a name and an age.
fn is_promised(line: &str, from: &Provenance) -> bool {
    from.is_output_of("kubectl")
        && from.is_output_of("ep endpoints")
        && shape(line, Some(ENDPOINTS)).is_some()
}

/// Behind one of these names, `<none>` and an age are a row of Endpoints.
const WITH_ENDPOINTS: &str = "kube-dns kube-controller-manager kube-scheduler";

const ENDPOINTS: Heading = Heading { kind: Kind::Endpoints, line: "" };

/// The kind of object in a row, and the position of its name.
fn shape(line: &str, heading: Option<Heading>) -> Option<(Kind, usize)> {
    let mut words = cells(line);
    let has_heading = heading.is_some_and(|heading| !heading.line.is_empty());
    let first = words.next().filter(|first| is_name(first, has_heading))?;
    let mut row = [first; 10];
    row[1..].fill_with(|| words.next().unwrap_or(""));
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

pub fn parse<'t>(text: &'t Excerpt, query: &Query) -> Table<'t> {
    let is_row = |line: &&str| !matches!(*line, "" | "...") && !line.starts_with('#');
    let mut lines = text.text().lines().map(str::trim).filter(is_row).peekable();
    let heading = lines.peek().and_then(|line| Heading::of(line));
    let promised = (query.only_kind() == Some(Kind::Endpoints)).then_some(ENDPOINTS);
    let mut table = Table { rows: Vec::new(), unread: Vec::new() };
    for line in lines.skip(usize::from(heading.is_some())) {
        let is_asked_for = |&(kind, _): &(Kind, usize)| {
            heading.is_some() || query.only_kind().is_none_or(|asked| asked == kind)
        };
        let Some((kind, position)) = shape(line, heading.or(promised)).filter(is_asked_for) else {
            table.unread.push(line);
            continue;
        };
        let all: Vec<&str> = cells(line).collect();
        let name = all[position].rsplit('/').next().unwrap_or("");
        let column = if position == 1 { Some(all[0]) } else { None };
        let mut metadata = Metadata::named(text.token(name), column.or(query.namespace()));
        let cells = all[position + 1..].to_vec();
        metadata.labels = labels(kind, &cells, heading, query);
        let is_picked = query.is_picky;
        table.rows.push(Row { kind, metadata, cells, is_picked, heading, text });
    }
    table
}

/// The last column of `--show-labels`, else those by which the rows were chosen.
fn labels(kind: Kind, cells: &[&str], heading: Option<Heading>, query: &Query) -> Labels {
    let last = cells.last().copied().unwrap_or("");
    let is_shown = match heading {
        Some(heading) => heading.has("LABELS") && (last.contains('=') || last == "<none>"),
        None => last.contains('=') && matches!(kind, Kind::Pod | Kind::Namespace | Kind::Node),
    };
    if is_shown {
        return Labels::of_text([last].into_iter());
    }
    let plain = query.selector().filter(|text| text.contains('=') && !text.contains('('));
    plain.map(|text| Selector::of_text(text, Default::default()).implied_labels()).unwrap_or_default()
}

impl<'t> Row<'t> {
    pub fn token(&self, cell: &str) -> Token {
        self.text.token(cell)
    }

    /// `None` where the heading is not shown.
    pub fn has_column(&self, column: &str) -> Option<bool> {
        Some(self.heading?.has(column))
    }

    /// The cells that `-o wide` adds.
    pub fn after_age(&self) -> &[&'t str] {
        let age = self.cells.iter().position(|cell| is_age(cell));
        age.map_or(&[], |position| &self.cells[position + 1..])
    }

    /// In custom columns, which have no spaces in them.
    pub fn pod_cidr_cell(&self) -> Option<&'t str> {
        let position = cells(self.heading?.line).position(is_pod_cidr_column)?;
        self.cells.get(position.checked_sub(1)?).copied()
    }
}
