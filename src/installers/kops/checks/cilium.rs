//! `networking.cilium`.

use super::prelude::*;
use crate::installers::kops::forms::version;

const ENI: When = Is("ipam", "eni");

pub const ROWS: &[Row] = &[
    ("version", Custom(supported_version), &[]),
    ("hubble.enabled", NotTrue(NEEDS_CERT_MANAGER), &[NO_CERT_MANAGER]),
    (
        "hubble",
        Absent("the block alone turns Hubble on, which needs `certManager.enabled: true`"),
        &[Lacks("hubble.enabled"), NO_CERT_MANAGER],
    ),
    ("enableNodePort", NotTrue(NEEDS_KUBE_PROXY_OFF), &[KUBE_PROXY_ON]),
    ("enablePolicy", OneOf(&["default", "always", "never"]), &[]),
    ("tunnel", OneOf(&["vxlan", "geneve", "disabled"]), &[]),
    ("monitorAggregation", OneOf(&["low", "medium", "maximum"]), &[]),
    ("identityAllocationMode", OneOf(&["crd", "kvstore"]), &[]),
    (
        "identityAllocationMode",
        Invalid("that needs `etcdManaged: true`"),
        &[Is("identityAllocationMode", "kvstore"), Off("etcdManaged")],
    ),
    (
        "etcdManaged",
        NotTrue("it needs an entry named `cilium` in `etcdClusters`"),
        &[NoItem("/etcdClusters[].name", "cilium")],
    ),
    ("bpfLBAlgorithm", OneOf(&["random", "maglev"]), &[]),
    ("bpfLBSockHostNSOnly", NotTrue("it needs `bpfLBSock: true`"), &[Since(34), Off("bpfLBSock")]),
    ("enableEncryption", NotTrue(NO_IPV6), &[Since(26), Ipv6]),
    ("encryptionType", OneOf(&["ipsec", "wireguard"]), &[]),
    ("encryptionType", Unset("it needs `enableEncryption: true`"), &[Since(26), Off("enableEncryption")]),
    (
        "encryptionType",
        Invalid("that needs `enableL7Proxy: false`"),
        &[Until(28), Is("encryptionType", "wireguard"), NotOff("enableL7Proxy")],
    ),
    ("enableL7Proxy", Custom(has_iptables_rules), &[NotOff("enableL7Proxy")]),
    ("ipam", OneOf(&["hostscope", "kubernetes", "crd", "eni"]), &[]),
    ("ipam", Invalid(AWS_ONLY), &[ENI, OFF_AWS]),
    ("ipam", Invalid(NO_IPV6), &[ENI, Ipv6]),
    ("disableMasquerade", NotFalse("this kOps takes `eni` only without masquerading"), &[Until(25), ENI]),
    ("disableMasquerade", NotTrue(ENI_MASQUERADES), &[Since(26), Until(35), ENI]),
    ("masquerade", NotFalse(ENI_MASQUERADES), &[Since(26), Until(35), ENI]),
    ("ingress.defaultLoadBalancerMode", OneOf(&["shared", "dedicated"]), &[NotOff("ingress.enabled")]),
];

const ENI_MASQUERADES: &str = "this kOps takes `eni` only with masquerading";

fn supported_version(check: &mut Check, node: Node) {
    let Some(text) = node.token().map(|token| token.text) else { return };
    let wanted = check.spec.release.cilium;
    let fits = text.strip_prefix('v').and_then(version::strict).is_some_and(|version| {
        // The test in 1.25 lets any minor through from patch 5 on.
        version.number.minor == wanted || (!check.spec.since(26) && version.number.patch() >= Some(5))
    });
    if !fits {
        check
            .invalid(node, &format!("this kOps takes only Cilium 1.{wanted}, written like `v1.{wanted}.2`"))
            .help("Leave the field out, and each kOps release installs the Cilium that it was tested with.");
    }
}

fn has_iptables_rules(check: &mut Check, proxy: Node) {
    let cilium = check.spec.at("networking.cilium");
    if check.object.is_switched_off(cilium, "IPTablesRulesNoinstall", "installIptablesRules") {
        check.invalid(
            proxy,
            "the L7 proxy, which is on unless this is `false`, needs Cilium's iptables rules",
        );
    }
}
