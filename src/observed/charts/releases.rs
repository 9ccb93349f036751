//! The objects that install a chart, and where each keeps the chart's name, values and namespace.

use crate::base::Token;
use crate::input::yaml::Node;
use crate::input::{Document, Piece};

pub struct Release<'t> {
    pub chart: &'t str,
    /// Each is a mapping, a string of YAML, or absent.
    pub values: Vec<Node<'t>>,
    pub namespace: Option<Token>,
}

pub fn in_object<'t>(piece: &Piece, document: &'t Document) -> Vec<Release<'t>> {
    let root = document.root();
    match (document.group_and_version().0, document.kind()) {
        ("helm.toolkit.fluxcd.io" | "helm.fluxcd.io", "HelmRelease") => {
            let names = "spec.chart.spec.chart spec.chart.name spec.chartRef.name metadata.name";
            let namespace = root.at("spec.targetNamespace").token().or_else(|| piece.namespace());
            vec![release(root, names, "spec.values", namespace)]
        }
        ("argoproj.io", "Application") => {
            let spec = root.get("spec");
            let sources = spec.get("sources").items().chain([spec.get("source")]);
            let namespace = spec.at("destination.namespace").token();
            // Given both, Argo CD passes over the string.
            let values = |source: Node| {
                if source.at("helm.valuesObject").is_present() { "helm.valuesObject" } else { "helm.values" }
            };
            sources.map(|source| release(source, "chart path", values(source), namespace.clone())).collect()
        }
        // Its own namespace is that of the controller of k3s and RKE2, and not the chart's.
        ("helm.cattle.io", "HelmChart" | "HelmChartConfig") => {
            let namespace = root.at("spec.targetNamespace").token();
            vec![release(root, "spec.chart metadata.name", "spec.valuesContent spec.values", namespace)]
        }
        ("kustomize.config.k8s.io", _) => {
            let charts = root.get("helmCharts").items();
            charts
                .map(|chart| release(chart, "name", "valuesInline", chart.get("namespace").token()))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Of the paths in `names`, the first that is set counts.
fn release<'t>(node: Node<'t>, names: &str, values: &str, namespace: Option<Token>) -> Release<'t> {
    Release {
        chart: names.split(' ').find_map(|path| node.at(path).text()).unwrap_or(""),
        values: values.split(' ').map(|path| node.at(path)).collect(),
        namespace,
    }
}
