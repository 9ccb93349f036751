//! A KubeProxyConfiguration, alone or beside an installer's input.

use indoc::indoc;

use super::{Context, Observed, Reader};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Rule, Severity, Sourced};
use crate::fields::{Decoder, Schema};
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};

pub static READER: Reader = Reader { read, rules: &[&PROXY_RANGE_DIFFERS] };

const KIND: &str = "KubeProxyConfiguration";
static SCHEMA: Schema = Schema::new(include_str!("fields.txt"));

macro_rules! with_range {
    ($range:literal) => {
        Example::of(concat!(
            "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking:\n  podSubnet: 10.244.0.0/16\n",
            "---\napiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nclusterCIDR: ",
            $range
        ))
    };
}

static PROXY_RANGE_DIFFERS: Rule = Rule {
    id: "network/proxy-range-differs",
    title: "kube-proxy has another pod CIDR",
    severity: Severity::Warning,
    summary: "kube-proxy is given another pod CIDR than the cluster has.",
    explanation: indoc! {"
        kube-proxy masquerades traffic to a Service unless it comes from `clusterCIDR`. With the wrong
        CIDR there, servers see a node's address in place of the calling pod's, and network policies
        misjudge it. kubeadm fills the field in when it is left out, and keeps any other value.
    "},
    faulty: with_range!("10.32.0.0/16\n"),
    sound: with_range!("10.244.0.0/16\n"),
    has_fix: true,
    upstream: "kubeadm: `kubeProxyConfig.Default` in `cmd/kubeadm/app/componentconfigs`",
    ..Rule::usual()
};

fn read(piece: &Piece, context: &Context, _: &mut Observed, findings: &mut Findings) {
    let Some(document) = piece.document().filter(|document| document.kind() == KIND) else { return };
    findings.identify(piece.id, KIND).partial("Only its keys, types and `clusterCIDR` are checked.");
    let program = context.loader_of(piece, "kube-proxy");
    Decoder::new(&SCHEMA, program, context.kubernetes.value, "").check(document.root(), KIND, findings);
    if let Some(cluster) = context.cluster {
        compare(document.root().get("clusterCIDR"), &cluster.pod_ranges, findings);
    }
}

fn compare(field: Node, pods: &[Sourced<IpNet>], findings: &mut Findings) {
    // More than two ranges are a fault of their own.
    let ([first] | [first, _], Kind::String) = (pods, field.kind()) else { return };
    let is_pod_range = |text: &str| {
        let range = net::parse_cidr(text.trim(), LeadingZeros::Decimal).map(|range| range.trunc());
        pods.iter().any(|pods| Some(pods.value) == range)
    };
    let written = || field.str().split(',');
    if !field.is_set() || (written().count() == pods.len() && written().all(is_pod_range)) {
        return;
    }
    let ranges: Vec<String> = pods.iter().map(|range| range.value.to_string()).collect();
    let message = format!(
        "kube-proxy's `clusterCIDR` is {}, but pods get addresses from {}, so it mistakes which traffic comes \
         from pods and masquerades the wrong packets.",
        quote(field.str()),
        list(&ranges, "and")
    );
    findings
        .add(&PROXY_RANGE_DIFFERS, field.place(), message)
        .related(first.place.as_ref(), "The pod CIDR")
        .help("Give it the pod CIDR.")
        .fix("Use the pod CIDR", &[field.set_string(&ranges.join(","))]);
}
