//! `networking.calico`.

use super::prelude::*;
use crate::base::net::{self, LeadingZeros};
use crate::installers::kops::forms::pattern;

const MODES: &[&str] = &["Always", "CrossSubnet", "Never"];

pub const ROWS: &[Row] = &[
    (
        "awsSrcDstCheck",
        Invalid("an IPv6 cluster takes only `DoNothing`"),
        &[Since(26), Ipv6, IsNot("awsSrcDstCheck", "DoNothing")],
    ),
    ("awsSrcDstCheck", OneOf(&["Enable", "Disable", "DoNothing"]), &[]),
    ("bpfEnabled", NotTrue(NEEDS_KUBE_PROXY_OFF), &[Since(36), KUBE_PROXY_ON]),
    ("bpfExternalServiceMode", OneOf(&["Tunnel", "DSR"]), &[]),
    ("bpfLogLevel", OneOf(&["Off", "Info", "Debug"]), &[]),
    ("chainInsertMode", OneOf(&["insert", "append"]), &[]),
    ("encapsulationMode", OneOf(&["ipip", "vxlan", "none"]), &[]),
    (
        "encapsulationMode",
        Invalid("an IPv6 cluster takes only `none`"),
        &[Ipv6, IsNot("encapsulationMode", "none")],
    ),
    ("encapsulationMode", Invalid("that is for IPv6 clusters"), &[Ipv4, Is("encapsulationMode", "none")]),
    (
        "encapsulationMode",
        Invalid("Azure carries only `vxlan`"),
        &[Since(35), On(&[Azure]), IsNot("encapsulationMode", "vxlan")],
    ),
    ("ipipMode", OneOf(MODES), &[]),
    ("vxlanMode", OneOf(MODES), &[]),
    ("", Custom(modes_suit_encapsulation), &[]),
    ("ipv4AutoDetectionMethod", Form(|method| detection_fault(method, false)), &[]),
    ("ipv6AutoDetectionMethod", Form(|method| detection_fault(method, true)), &[]),
    ("iptablesBackend", OneOf(&["Auto", "Legacy", "NFT"]), &[]),
    ("typhaReplicas", AtLeast(0), &[]),
    ("wireguardEnabled", NotTrue(NO_IPV6), &[Since(26), Ipv6]),
];

fn modes_suit_encapsulation(check: &mut Check, calico: Node) {
    let (spec, written) = (check.spec, calico.get("encapsulationMode"));
    let encapsulation = match written.str() {
        known @ ("ipip" | "vxlan" | "none") => known,
        _ if !written.is_unset() => return,
        _ if spec.is_on(Azure) && spec.since(35) => "vxlan",
        _ if spec.is_ipv6() => "none",
        _ => "ipip",
    };
    for (key, needed) in [("ipipMode", "ipip"), ("vxlanMode", "vxlan")] {
        let mode = calico.get(key);
        if matches!(mode.str(), "Always" | "CrossSubnet") && encapsulation != needed {
            check.invalid(
                mode,
                &format!("it needs `encapsulationMode: {needed}`, and this cluster has `{encapsulation}`"),
            );
        }
    }
}

fn detection_fault(method: &str, is_ipv6: bool) -> Option<&'static str> {
    let (name, argument) = method.split_once('=').unwrap_or((method, ""));
    match name {
        _ if argument.contains('=') => Some("it holds more than one `=`"),
        "first-found" => None,
        "can-reach" => net::parse_ip(argument, LeadingZeros::Decimal)
            .is_none_or(|address| address.is_ipv6() != is_ipv6)
            .then_some("`can-reach=` needs an address of this field's family"),
        "interface" | "skip-interface" if argument.is_empty() || argument.trim_start().starts_with(',') => {
            Some("it needs `=` and then patterns for interface names")
        }
        "interface" | "skip-interface" => argument.split(',').map(str::trim).find_map(pattern::fault),
        _ => Some("kOps takes `first-found`, `can-reach=`, `interface=` and `skip-interface=`"),
    }
}
