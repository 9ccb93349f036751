//! The values of the charts that set addresses or DNS: in a file of their own, or in the object that
//! installs the chart. No chart is rendered.

mod cni;
mod coredns;
mod releases;

use super::{Context, Observed, Reader};
use crate::base::{Findings, Token};
use crate::input::yaml::{Kind, Node};
use crate::input::{self, Piece, Role};

pub static READER: Reader = Reader { read, rules: &[] };

struct Chart {
    /// How its names end, since distributions put their own in front.
    names: &'static [&'static str],
    title: &'static str,
    /// Whether values have keys that only this chart has.
    is_shown_by: fn(Node) -> bool,
    read: fn(&Values, &Context, &mut Observed, &mut Findings),
}

static CHARTS: [&Chart; 4] = [&coredns::CHART, &cni::CILIUM, &cni::CALICO, &cni::FLANNEL];

struct Values<'a> {
    piece: &'a Piece,
    root: Node<'a>,
    /// Where the chart is installed, if that is stated.
    namespace: Option<Token>,
}

fn named(name: &str) -> Option<&'static Chart> {
    CHARTS.into_iter().find(|chart| chart.names.iter().any(|ending| name.ends_with(ending)))
}

pub fn identify(piece: &Piece, chart: &str, findings: &mut Findings) {
    findings
        .identify(piece.id, format!("{chart}'s values"))
        .partial("Only its addresses and DNS settings are checked. The chart is not rendered.");
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some(document) = piece.document() else { return };
    let mut read_values = |chart: &Chart, root: Node, namespace: Option<Token>| {
        (chart.read)(&Values { piece, root, namespace }, context, observed, findings);
        identify(piece, chart.title, findings);
    };
    for release in releases::in_object(piece, document) {
        let Some(chart) = named(release.chart) else { continue };
        for values in release.values {
            if values.kind() == Kind::Map {
                read_values(chart, values, release.namespace.clone());
            }
            for tree in input::documents_in(values).unwrap_or_default() {
                read_values(chart, tree.root(), release.namespace.clone());
            }
        }
    }
    let root = document.root();
    if !document.kind().is_empty() {
        return;
    }
    // A chart that wraps another has that one's values under its name.
    for field in root.fields() {
        let is_values = |chart: &&Chart| piece.from.role.is_values() || (chart.is_shown_by)(field);
        if let Some(chart) = named(field.key()).filter(is_values)
            && field.fields().any(|inner| inner.key() != "enabled")
            && field.get("enabled").bool() != Some(false)
        {
            return read_values(chart, field, None);
        }
    }
    if let Some(chart) = chart_of_file(piece, root) {
        read_values(chart, root, None);
    }
}

/// A chart's own defaults are in force only where nothing overrules them, which is not known.
fn chart_of_file(piece: &Piece, root: Node) -> Option<&'static Chart> {
    let is_in_path = |chart: &Chart| {
        let mut names = piece.from.file_name.rsplit(['/', '\\']).take(4);
        piece.from.role == Role::ChartValues
            && names.any(|name| chart.names.iter().any(|ending| name.contains(ending)))
    };
    if piece.from.role == Role::ChartDefaults {
        return None;
    }
    let shown = CHARTS.into_iter().find(|chart| (chart.is_shown_by)(root));
    shown.or_else(|| CHARTS.into_iter().find(|chart| is_in_path(chart)))
}
