//! kubectl's tables, with or without their headings.

mod recogniser;
mod shape;

pub use recogniser::{FORM, RECOGNISER};
pub use shape::{fraction, is_age, is_service_type};

use super::{Kind, Labels, Metadata, Query, Selector};
use crate::base::Token;
use crate::input::Excerpt;
use shape::{ENDPOINTS, Heading, cells, is_pod_cidr_column, shape};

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

pub fn parse<'t>(text: &'t Excerpt, query: &Query) -> Table<'t> {
    let is_row = |line: &&str| !matches!(*line, "" | "...") && !line.starts_with('#');
    let mut lines = text.text().lines().map(str::trim).filter(is_row).peekable();
    let heading = lines.peek().and_then(|line| Heading::of(line));
    let promised = (query.only_kind() == Some(Kind::Endpoints)).then_some(ENDPOINTS);
    let mut table = Table { rows: Vec::new(), unread: Vec::new() };
    for line in lines.skip(usize::from(heading.is_some())) {
        // Other kinds' rows look like those of pods and workloads, but none like a Service's.
        let is_asked_for = |&(kind, _): &(Kind, usize)| {
            heading.is_some() || kind == Kind::Service || query.only_kind().is_none_or(|asked| asked == kind)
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
    let plain = query.selector.as_deref().filter(|text| text.contains('=') && !text.contains('('));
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
