//! A KubeProxyConfiguration beside kubeadm's own documents.

use super::NAME;
use super::config::{Config, Setting};
use super::document::SCHEMA;
use super::rules::PROXY_RANGE;
use crate::base::Findings;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::cluster::Cluster;
use crate::fields::Decoder;
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};

const KIND: &str = "KubeProxyConfiguration";

pub fn check(pieces: &[&Piece], config: &Config, cluster: &Cluster, findings: &mut Findings) {
    for piece in pieces {
        let Some(document) = piece.document().filter(|document| document.kind() == KIND) else { continue };
        findings.took(piece.id, KIND).partial("Only its keys, types and `clusterCIDR` are checked.");
        Decoder::new(&SCHEMA, NAME, cluster.tool_version.value, "").check(document.root(), KIND, findings);
        if matches!(config.pod_subnet, Setting::Given(_)) {
            compare_ranges(document.root().get("clusterCIDR"), cluster, findings);
        }
    }
}

fn compare_ranges(field: Node, cluster: &Cluster, findings: &mut Findings) {
    let pods = &cluster.pod_ranges;
    let (Some(first), Kind::String) = (pods.first(), field.kind()) else { return };
    let written = field.str().split(',').map(|text| net::parse_cidr(text.trim(), LeadingZeros::Decimal));
    let is_pod_range = |range: net::IpNet| pods.iter().any(|pods| pods.value == range.trunc());
    let agrees =
        written.clone().count() == pods.len() && written.clone().all(|range| range.is_some_and(is_pod_range));
    if agrees || !field.is_set() {
        return;
    }
    let ranges: Vec<String> = pods.iter().map(|range| range.value.to_string()).collect();
    let message = format!(
        "kube-proxy's `clusterCIDR` is {}, but pods get addresses from {}. kubeadm keeps it, so kube-proxy \
         mistakes which traffic comes from pods and masquerades the wrong packets.",
        quote(field.str()),
        list(&ranges, "and")
    );
    findings
        .add(&PROXY_RANGE, field.place(), message)
        .related(first.place.as_ref(), "The pod range")
        .help("Leave `clusterCIDR` out, and kubeadm fills it in.")
        .fix("Use the pod range", &[field.set_string(&ranges.join(","))]);
}
