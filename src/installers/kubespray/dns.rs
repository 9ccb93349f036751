//! Kubespray installs DNS itself, at other addresses than kubeadm would, behind a cache on each node.

use std::net::IpAddr;

use super::variables::Variables;
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced, Token, Version};
use crate::cluster::{Cluster, CoreDns, Kubelet, ResolvSource, StubDomain, address_in};
use crate::fields::REQUIRED;
use crate::input::{Form, Piece, embedded};
use crate::installers::shared::Value;

/// The variable of each DNS Service, and its default offset in the service CIDR.
const SERVICES: [(&str, u8); 2] = [("skydns_server", 3), ("skydns_server_secondary", 4)];

pub fn derive(variables: &Variables, pieces: &[&Piece], cluster: &mut Cluster, findings: &mut Findings) {
    let mode = variables.value("dns_mode");
    let count = match mode.as_ref().map(|mode| mode.value.as_str()) {
        Some("coredns_dual") => 2,
        Some("manual" | "none") => 0,
        _ => 1,
    };
    let addresses =
        SERVICES[..count].iter().map(|&(name, offset)| service_address(variables, name, offset, cluster));
    cluster.dns_service_ips = addresses.flatten().collect();
    if count == 0 {
        cluster.drop_dns_service("With this `dns_mode`, Kubespray makes no DNS Service.");
    }
    cluster.dns_service_name = "coredns";
    cluster.coredns = coredns(variables);
    cluster.forwards_to_node_dns &= !variables.field("upstream_dns_servers").is_filled();
    cluster.kubelet.cluster_dns = match (variables.flag("enable_nodelocaldns"), mode) {
        (Some(true), _) => node_local_cache(variables, cluster),
        (Some(false), Some(mode)) if count == 0 => without_service(variables, &mode, findings),
        (Some(false), _) => Kubelet::pointing_at(&cluster.dns_service_ips, &cluster.domain).cluster_dns,
        (None, _) => None,
    };
    cluster.kubelet.resolv_conf = variables.value("kube_resolv_conf").map(ResolvSource::Path);
    let rewrites_hosts =
        variables.is("resolvconf_mode", "host_resolvconf") && !variables.is("dns_mode", "none");
    if rewrites_hosts && !pieces.iter().any(|piece| piece.text_of(Form::ResolvConf).is_some()) {
        cluster.kubelet.search_override = host_searches(variables, &cluster.domain.value);
        findings.assume(
            "Kubespray rewrites the DNS settings of each host, and what comes of that depends on the host.",
            Some("cat /etc/resolv.conf"),
        );
    }
}

fn coredns(variables: &Variables) -> CoreDns {
    let tokens = |name| -> Vec<Token> {
        let values = variables.list(name).into_iter();
        values.map(|value| Token::new(&value.value, value.place.unwrap_or_default())).collect()
    };
    let stubs = |name| -> Vec<StubDomain> {
        let mut stubs = Vec::new();
        for entry in variables.field(name).items() {
            let servers: Vec<_> = entry.get("nameservers").tokens().into_iter().take(15).collect();
            for mut domain in entry.get("zones").tokens() {
                domain.text.truncate(domain.text.strip_suffix(":53").unwrap_or(&domain.text).len());
                stubs.push(StubDomain { domain, servers: servers.clone() });
            }
        }
        stubs
    };
    let version = variables.value("coredns_version");
    CoreDns {
        image_tag: version.and_then(|version| Some(version.with(Version::parse(&version.value)?))),
        upstreams: tokens("upstream_dns_servers"),
        cache_upstreams: tokens("upstream_dns_servers"),
        stub_domains: stubs("coredns_external_zones"),
        cache_stub_domains: stubs("nodelocaldns_external_zones"),
        old_domains: tokens("old_dns_domains"),
        hosts: embedded(variables.field("dns_etchosts")),
        ..CoreDns::default()
    }
}

/// The sample inventory restates the default as a Jinja expression, whose offset users then edit.
fn service_address(
    variables: &Variables,
    name: &str,
    offset: u8,
    cluster: &Cluster,
) -> Option<Sourced<IpAddr>> {
    if let Some(value) = variables.value(name) {
        return address(&value);
    }
    let offset = match variables.field(name).raw_text() {
        Some(expression) => {
            expression.split("ipaddr(").find_map(|call| call.split_once(')')?.0.parse().ok())?
        }
        None => offset,
    };
    address_in(cluster.service_ranges.first()?, offset)
}

fn node_local_cache(variables: &Variables, cluster: &mut Cluster) -> Option<Vec<Value>> {
    let cache = variables.value("nodelocaldns_ip")?;
    let cache = cache.because("`enable_nodelocaldns` is on, so pods ask the cache at `nodelocaldns_ip`.");
    cluster.node_local_dns = address(&cache);
    Some(vec![cache])
}

fn without_service(variables: &Variables, mode: &Value, findings: &mut Findings) -> Option<Vec<Value>> {
    if mode.value == "none" {
        return Some(Vec::new());
    }
    let field = variables.field("manual_dns_server");
    if !field.is_set() && !variables.is_fragment {
        let message =
            "`dns_mode` is `manual`, but `manual_dns_server` is not set, so pods get no nameserver.";
        findings.add(&REQUIRED, mode.place.clone()?, message).help("Set it to your DNS server's address.");
    }
    Some(vec![variables.resolve(field)?])
}

/// The search line that Kubespray writes on each host, where the user has a say in it.
fn host_searches(variables: &Variables, domain: &str) -> Option<Sourced<Vec<String>>> {
    if !variables.is_known("searchdomains") {
        return None;
    }
    let own = variables.list("searchdomains");
    let mut searches = Vec::new();
    if variables.flag("remove_default_searchdomains") != Some(true) {
        searches.extend([format!("default.svc.{domain}"), format!("svc.{domain}")]);
    }
    searches.extend(own.iter().map(|value| value.value.clone()));
    Some(own.first()?.derive(searches, "Kubespray writes `searchdomains` into each host's resolv.conf."))
}

pub fn address(value: &Value) -> Option<Sourced<IpAddr>> {
    Some(value.with(net::parse_ip(&value.value, LeadingZeros::Decimal)?))
}
