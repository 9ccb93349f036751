//! The choice of network plugin, and the plugins that have few settings.

use super::prelude::*;
use super::{calico, cilium};
use crate::base::net::{self, LeadingZeros};

const PLUGINS: &str =
    "kubenet external kopeio cni weave flannel calico canal kuberouter amazonvpc cilium gce kindnet";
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

fn only_one(check: &mut Check, _: Node) {
    let spec = check.spec;
    let plugins = PLUGINS.split(' ').map(|name| spec.at(&["networking.", name].concat()));
    // Before 1.32, `cni` excludes only the plugins that stand before it.
    let mut chosen = plugins
        .filter(|plugin| plugin.is_present())
        .skip_while(|plugin| plugin.key() == "cni" && !spec.since(32));
    let Some(first) = chosen.next() else { return };
    for other in chosen {
        check
            .forbid(other, "a cluster has one network plugin")
            .related(Some(&first.key_place()), "The other one");
    }
}

fn kindnet_range_fault(text: &str) -> Option<&'static str> {
    (!text.is_empty() && net::parse_cidr(text, LeadingZeros::Refused).is_none())
        .then(|| net::cidr_fault(text))
}
