//! The choice of network plugin, and the plugins that have few settings.

use super::prelude::*;
use super::{calico, cilium};
use crate::base::net::{self, LeadingZeros};

const GONE: &str = "kOps no longer has this plugin";
const GONE_WITH_KUBERNETES: &str = "kOps does not run this plugin on this version of Kubernetes";

pub static ROWS: &[Row] = &[
    ("networking.classic", Absent(GONE), &[]),
    ("networking.romana", Absent(GONE), &[]),
    ("networking.lyftvpc", Absent(GONE), &[]),
    ("networking.weave", Absent(GONE), &[Since(28)]),
    ("networking.weave", Absent(GONE_WITH_KUBERNETES), &[KubernetesSince(23)]),
    (
        "networking.external",
        Absent("use `cni: {}` to bring a plugin of your own"),
        &[Since(26), KubernetesSince(26)],
    ),
    ("networking.canal", Absent(GONE_WITH_KUBERNETES), &[Since(28), KubernetesSince(28)]),
    ("networking.flannel", Absent(GONE_WITH_KUBERNETES), &[Since(28), Until(31), KubernetesSince(28)]),
    ("", Block(IPV4_ONLY), &[Ipv6]),
    ("networking.amazonvpc", Absent(AWS_ONLY), &[OFF_AWS]),
    ("networking.gce", Absent("it exists only on GCE"), &[NotOn(&[Gce])]),
    ("networking.kuberouter", Absent(NEEDS_KUBE_PROXY_OFF), &[KUBE_PROXY_ON]),
    ("networking", Custom(only_one), &[]),
    ("networking.flannel.backend", OneOf(&["udp", "vxlan"]), &[]),
    ("networking.kindnet.masquerade", Block(KINDNET_MASQUERADE), &[]),
    ("networking.canal", Block(CANAL), &[Until(33)]),
    ("networking.calico", Block(calico::ROWS), &[]),
    ("networking.cilium", Block(cilium::ROWS), &[]),
];

const IPV4_ONLY: &[Row] = &[
    ("networking.amazonvpc", Absent(NO_IPV6), &[]),
    ("networking.canal", Absent(NO_IPV6), &[]),
    ("networking.flannel", Absent(NO_IPV6), &[]),
    ("networking.gce", Absent(NO_IPV6), &[]),
    ("networking.kopeio", Absent(NO_IPV6), &[]),
    ("networking.kubenet", Absent(NO_IPV6), &[]),
    ("networking.kuberouter", Absent(NO_IPV6), &[]),
    ("networking.weave", Absent(NO_IPV6), &[]),
];

const KINDNET_MASQUERADE: &[Row] =
    &[("nonMasqueradeCIDRs", Each(&[("", Form(kindnet_range_fault), &[])]), &[True("enabled")])];

const CANAL: &[Row] = &[
    ("chainInsertMode", OneOf(&["insert", "append"]), &[]),
    ("defaultEndpointToHostAction", OneOf(&["ACCEPT", "DROP", "RETURN"]), &[]),
    ("iptablesBackend", OneOf(&["Auto", "Legacy", "NFT"]), &[]),
    ("logSeveritySys", OneOf(&["INFO", "DEBUG", "WARNING", "ERROR", "CRITICAL", "NONE"]), &[]),
];

fn only_one(check: &mut Check, networking: Node) {
    let is_plugin = |key: &str| {
        let own_spellings: &[_] = if check.object.is_v1alpha3 {
            &["amazonVPC", "kubeRouter", "gcp"]
        } else {
            &["amazonvpc", "kuberouter", "gce"]
        };
        own_spellings.contains(&key)
            || [
                "kubenet", "external", "cni", "kopeio", "weave", "flannel", "calico", "canal", "cilium",
                "kindnet",
            ]
            .contains(&key)
    };
    let plugins: Vec<_> =
        networking.fields().filter(|field| field.is_present() && is_plugin(field.key())).collect();
    for other in plugins.iter().skip(1) {
        check
            .forbid(*other, "a cluster has one network plugin")
            .related(Some(&plugins[0].key_place()), "The first one");
    }
}

fn kindnet_range_fault(text: &str) -> Option<&'static str> {
    (!text.is_empty() && net::parse_cidr(text, LeadingZeros::Refused).is_none())
        .then(|| net::cidr_fault(text))
}
