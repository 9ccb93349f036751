//! The cluster's DNS type, and DNS inside it.

use std::net::IpAddr;

use indoc::indoc;

use super::prelude::*;
use crate::base::wording::{list, quote};
use crate::base::{Example, Rule, Severity, Sourced};
use crate::installers::kops::derive::dns;
use crate::installers::kops::example::example;
use crate::installers::kops::release::GOSSIP_REMOVED_SINCE;

pub static CLUSTER_DNS_MISMATCH: Rule = Rule {
    id: "kops/cluster-dns-mismatch",
    title: "Nothing listens at the pods' nameserver",
    severity: Severity::Error,
    summary: "The kubelets would send pods to an address where no DNS server listens.",
    explanation: indoc! {"
        A kubelet's `clusterDNS` must be `kubeDNS.serverIP`, or the `localIP` of NodeLocal DNS. With
        that cache and Cilium or IPVS, only the cache's address will do.

        Both default to the tenth address of the service CIDR, but neither follows the other: whoever
        sets one has to set both. The feature flag `ExperimentalClusterDNS` turns the first check off.
    "},
    faulty: Example::of(example!("  kubelet:\n    clusterDNS: 10.96.0.10\n")),
    sound: Example::of(example!("  kubelet:\n    clusterDNS: 100.64.0.10\n")),
    upstream: "kOps: `ValidateCluster` in `pkg/apis/kops/validation`",
    has_fix: true,
    ..Rule::usual()
};

const ADDRESS: &[Row] = &[("", Address, &[])];
const CACHE_ON: When = True("kubeDNS.nodeLocalDNS.enabled");
const EXTERNAL_DNS: When = Is("externalDns.provider", "external-dns");

pub static ROWS: &[Row] = &[
    ("topology.dns.type", OneOf(&["Public", "Private", "None"]), &[]),
    ("topology.dns.type", Custom(type_suits_cloud), &[]),
    (
        "externalDns.provider",
        OneOf(&["dns-controller", "external-dns", "none"]),
        &[Off("externalDns.disable")],
    ),
    ("externalDns.provider", Custom(has_a_zone), &[EXTERNAL_DNS, Off("externalDns.disable")]),
    ("externalDns.provider", Invalid(NO_IPV6), &[Since(26), Until(26), EXTERNAL_DNS, Ipv6]),
    ("externalDns.watchNamespace", OneOf(&["kube-system"]), &[]),
    ("kubeDNS.upstreamNameservers", Each(ADDRESS), &[]),
    (
        "kubeDNS.stubDomains",
        Each(&[("", Required("a stub domain needs a server"), &[]), ("", Each(ADDRESS), &[])]),
        &[],
    ),
    (
        "kubeDNS.provider",
        Invalid("NodeLocal DNS needs `CoreDNS`"),
        &[CACHE_ON, IsNot("kubeDNS.provider", "CoreDNS")],
    ),
    ("kubeDNS.nodeLocalDNS.localIP", Address, &[CACHE_ON]),
    ("kubeDNS.serverIP", Custom(server_in_service_range), &[]),
    ("kubelet.clusterDNS", Custom(reaches_a_server), &[]),
    ("masterKubelet.clusterDNS", Custom(reaches_a_server), &[Has("masterKubelet.clusterDNS")]),
    ("kubelet", Custom(passes_before_defaults), &[]),
    ("masterKubelet", Custom(passes_before_defaults), &[]),
];

fn type_suits_cloud(check: &mut Check, node: Node) {
    let spec = check.spec;
    let Some((cloud, dns_type)) = spec.cloud.zip(spec.dns_type) else { return };
    let has_gossip = !matches!(cloud, Linode | Metal) || !spec.since(36) || spec.since(GOSSIP_REMOVED_SINCE);
    let allowed = cloud.dns_types(spec.release.minor);
    if allowed.contains(&dns_type) || (spec.is_gossip() && has_gossip) {
        return;
    }
    let why = format!("on this cloud, kOps {} takes only {}", spec.version, list(allowed, "or"));
    if node.is_set() {
        check.invalid(node, &why);
    } else {
        check.missing(node, &format!("it defaults to `Public`, but {why}"));
    }
}

fn has_a_zone(check: &mut Check, provider: Node) {
    if check.spec.has_no_dns() || (check.spec.is_gossip() && !check.spec.since(GOSSIP_REMOVED_SINCE)) {
        check.invalid(provider, "it needs a DNS zone, which gossip and DNS type `None` do without");
    }
}

fn server_in_service_range(check: &mut Check, node: Node) {
    let spec = check.spec;
    let address = check.address(node);
    let Some(range) = &spec.ranges.services else { return };
    if address.is_some_and(|address| !range.value.contains(&address)) {
        check
            .invalid(node, &format!("it must lie in the service CIDR, `{}`", range.value))
            .related(range.place.as_ref(), range.because.clone());
    } else if node.is_unset() && dns::server(spec).is_none() {
        let cause = spec.at(if range.is_set() { "serviceClusterIPRange" } else { "nonMasqueradeCIDR" });
        check.invalid(cause, "the service CIDR then has no tenth address to give the DNS Service");
    }
}

fn reaches_a_server(check: &mut Check, node: Node) {
    let spec = check.spec;
    let (server_ip, local_ip) = (spec.at("kubeDNS.serverIP"), spec.at("kubeDNS.nodeLocalDNS.localIP"));
    if server_ip.is_unknown() || local_ip.is_unknown() {
        return;
    }
    let Some(server) = dns::server(spec) else { return };
    let is_misplaced =
        spec.ranges.services.as_ref().is_some_and(|range| !range.value.contains(&server.value));
    let cache = dns::cache(spec);
    let cache_is_broken = cache.is_none() && spec.at("kubeDNS.nodeLocalDNS.enabled").is_true();
    if is_misplaced || cache_is_broken {
        return;
    }
    let given = match (node.token(), dns::kubelet_default(spec)) {
        (Some(token), _) => token.text,
        (None, Some(default)) if node.is_unset() => default.value.to_string(),
        _ => return,
    };
    // kOps compares text, so another spelling of the same address does not match.
    let spelt = |node: Node, address: &Sourced<IpAddr>| {
        node.token().map_or(address.value.to_string(), |token| token.text)
    };
    let cache_text = cache.as_ref().map_or(local_ip.str().to_owned(), |cache| spelt(local_ip, cache));
    let skips_services =
        spec.at("kubeProxy.proxyMode").str() == "ipvs" || spec.at("networking.cilium").is_present();
    let (wanted, text, role) = match &cache {
        _ if given == cache_text => return,
        Some(cache) if skips_services => {
            (cache, cache_text, "with Cilium or IPVS it must be the node's cache")
        }
        _ if given == spelt(server_ip, &server) => return,
        Some(cache) => (cache, cache_text, "that is not the DNS Service, and the node's cache is"),
        None => (&server, spelt(server_ip, &server), "the DNS Service is"),
    };
    let verb = if node.is_set() { "is" } else { "defaults to" };
    let message = format!("`{}` {verb} {}, but {role} at {}.", node.path(), quote(&given), quote(&text));
    check
        .refuse(&CLUSTER_DNS_MISMATCH, if node.is_set() { node } else { server_ip }, message)
        .related(if node.is_set() { wanted.place.as_ref() } else { None }, wanted.because.clone())
        .help(format!("Set `{}` to {}.", node.path(), quote(&text)))
        .fix(format!("Point the kubelet at {}", quote(&text)), &[node.set_string(&text)]);
}

/// With `serverIP` and a `nodeLocalDNS` block, the first pass compares fields that are still empty.
fn passes_before_defaults(check: &mut Check, kubelet: Node) {
    let spec = check.spec;
    let (given, server) = (kubelet.get("clusterDNS"), spec.at("kubeDNS.serverIP"));
    let local_ip = spec.at("kubeDNS.nodeLocalDNS.localIP");
    let is_compared = kubelet.is_present()
        && dns::server(spec).is_some_and(|server| server.is_set())
        && spec.at("kubeDNS.nodeLocalDNS").is_present();
    if !is_compared
        || given.is_unknown()
        || local_ip.is_unknown()
        || [server.str(), local_ip.str()].contains(&given.str())
    {
        return;
    }
    let message = format!(
        "With `serverIP` and `nodeLocalDNS` both set, kOps compares `{}` with them before it fills in any default, and finds no match.",
        given.path()
    );
    check
        .refuse(&CLUSTER_DNS_MISMATCH, given, message)
        .help("Write out both `localIP` and `clusterDNS`, or leave `serverIP` out.");
}
