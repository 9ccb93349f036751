//! The output of `kubectl describe`, as lines with a label, a value and a depth.

use super::{Kind, Labels, Metadata, Query};
use crate::base::{Place, Token};
use crate::input::{Excerpt, Piece};

pub struct Description<'t> {
    pub text: &'t Excerpt,
    pub entries: Vec<Entry<'t>>,
    /// Lines were left out, or their depth is lost.
    pub is_cut: bool,
}

#[derive(Clone, Copy)]
pub struct Entry<'t> {
    indent: usize,
    /// Empty where the line goes on with a value, or is a row of a table.
    pub label: &'t str,
    pub value: &'t str,
}

/// Labels that only one kind has, in the order in which they are tried.
const SIGNS: [(&[&str], Kind); 10] = [
    (&["Policy Types", "Allowing egress traffic", "Allowing ingress traffic"], Kind::NetworkPolicy),
    (&["PolicyRule"], Kind::ClusterRole),
    (&["Subsets"], Kind::Endpoints),
    (&["AddressType"], Kind::EndpointSlice),
    (&["Desired Number of Nodes Scheduled"], Kind::DaemonSet),
    (&["StrategyType"], Kind::Deployment),
    (&["Pod Template"], Kind::OtherWorkload),
    (&["Containers", "Last State", "Restart Count", "Controlled By", "Start Time"], Kind::Pod),
    (&["PodCIDR", "PodCIDRs", "System Info", "Taints", "Roles"], Kind::Node),
    (&["Session Affinity", "TargetPort", "Endpoints", "External Name"], Kind::Service),
];

impl<'t> Description<'t> {
    pub fn parse(piece: &Piece, text: &'t Excerpt) -> Description<'t> {
        let entries = text.text().lines().filter(|line| !line.trim().is_empty()).map(Entry::of).collect();
        // Copied from a web page, it has lost the indentation that shows what belongs to what.
        let is_collapsed = !text.text().contains("  ") && !text.text().contains('\t');
        Description { text, entries, is_cut: piece.from.is_cut || is_collapsed }
    }

    pub fn kind(&self, query: &Query) -> Option<Kind> {
        let shows = |labels: &[&str]| self.entries.iter().any(|entry| labels.contains(&entry.label));
        // Any custom resource may have these labels somewhere below its `Spec`.
        if shows(&["API Version"]) {
            return None;
        }
        let is_namespace = self.value("Status") == Some("Active");
        let by_labels = SIGNS.iter().find(|(labels, _)| shows(labels)).map(|(_, kind)| *kind);
        by_labels.or(query.only_kind()).or(is_namespace.then_some(Kind::Namespace))
    }

    pub fn metadata(&self, query: &Query) -> Metadata {
        let first = self.entries.first().copied().unwrap_or(Entry::of(""));
        let name = match first.label {
            "Name" => self.text.token(first.value),
            _ => Token::new(query.only_name().unwrap_or(""), self.place(&first)),
        };
        let namespace = self.value("Namespace").or(query.namespace());
        Metadata { labels: self.labels(&self.entries), ..Metadata::named(name, namespace) }
    }

    /// The first `Labels` among these lines.
    pub fn labels(&self, entries: &[Entry]) -> Labels {
        let Some(position) = entries.iter().position(|entry| entry.label == "Labels") else {
            return Labels::default();
        };
        let lines = &entries[position..=position + below(entries, position).len()];
        let mut labels = Labels::of_text(lines.iter().map(|entry| entry.value));
        labels.is_complete &= !self.is_cut;
        labels
    }

    /// The first line with this label, at any depth.
    pub fn entry(&self, label: &str) -> Option<&Entry<'t>> {
        self.entries.iter().find(|entry| entry.label == label)
    }

    pub fn value(&self, label: &str) -> Option<&'t str> {
        self.entry(label).map(|entry| entry.value).filter(|value| !value.is_empty())
    }

    /// The lines below the first with this label.
    pub fn section(&self, label: &str) -> &[Entry<'t>] {
        let position = self.entries.iter().position(|entry| entry.label == label);
        position.map_or(&[], |position| below(&self.entries, position))
    }

    /// Its value, or its label if that is blank.
    pub fn place(&self, entry: &Entry) -> Place {
        self.text.token(if entry.value.is_empty() { entry.label } else { entry.value }).place
    }
}

/// The lines that are indented under the one at `position`.
pub fn below<'e, 't>(entries: &'e [Entry<'t>], position: usize) -> &'e [Entry<'t>] {
    let rest = &entries[position + 1..];
    &rest[..rest.iter().take_while(|entry| entry.indent > entries[position].indent).count()]
}

impl<'t> Entry<'t> {
    fn of(line: &'t str) -> Entry<'t> {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        let is_labelled = |(label, value): &(&str, &str)| {
            !label.contains("  ") && (value.is_empty() || value.starts_with([' ', '\t']))
        };
        let (label, value) = content.split_once(':').filter(is_labelled).unwrap_or((&content[..0], content));
        Entry { indent, label, value: value.trim_start() }
    }
}
