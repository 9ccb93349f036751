//! The resolv.conf that Talos writes for the kubelet. It never holds the host's own 127.0.0.53.

use super::config::{self, Config};
use crate::base::{Sourced, net};
use crate::cluster::{Cluster, ResolvLists, ResolvSource};
use crate::fields::Validator;
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::input::yaml::Node;
use crate::installers::shared::{Value, node, values};

/// Set the pod CIDRs and the kubelet first.
pub fn read(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    let mut nameservers = upstreams(config, cluster, validator);
    let host_cache = host_cache(config, cluster, validator);
    if !host_cache.is_empty() {
        nameservers = host_cache;
    } else if nameservers.is_empty() && !config.items(config::NAMESERVERS).into_iter().any(is_encrypted) {
        let because =
            "Talos's default, used unless DHCP, the platform or the rest of the config names servers.";
        nameservers.extend(["1.1.1.1", "8.8.8.8"].map(|server| Sourced::assumed(server.to_owned(), because)));
    }
    nameservers.truncate(MAX_NAMESERVERS);
    let searches = searches(config, cluster);
    cluster.kubelet.resolv_conf =
        Some(ResolvSource::Written(ResolvLists { nameservers, searches, options: Vec::new() }));
    validator.findings.assume(
        "The Talos node gets no search domains from DHCP or its platform.",
        Some("talosctl read /system/resolved/resolv.conf"),
    );
}

/// The servers that the kubelet's file may name. Only the host's cache can use the encrypted ones.
fn upstreams(config: &Config, cluster: &mut Cluster, validator: &mut Validator) -> Vec<Value> {
    let mut servers = Vec::new();
    for item in config.items(config::NAMESERVERS) {
        check_protocol(item, validator);
        let in_document = item.get("address").token();
        let is_refused = match &in_document {
            Some(server) => {
                validator.address(&server.part(0..node::without_zone(&server.text).len())).is_none()
            }
            // A bare item of a `ResolverConfig` is refused for its type.
            None => item.path().starts_with("nameservers"),
        };
        if is_refused {
            continue;
        }
        let Some(server) = in_document.or_else(|| item.token()) else { continue };
        if node::add_nameserver(&server, cluster, validator.findings) && !is_encrypted(item) {
            servers.push(server.into());
        }
    }
    servers
}

fn is_encrypted(server: Node) -> bool {
    matches!(server.get("protocol").str(), "DoT" | "DoH")
}

fn check_protocol(server: Node, validator: &mut Validator) {
    let (protocol, name) = (server.get("protocol"), server.get("tlsServerName"));
    if is_encrypted(server) {
        validator.required(name, "the server's certificate is checked against it");
    } else if validator.one_of(protocol, &["Do53", "DoT", "DoH"]) && name.is_set() && !protocol.is_unknown() {
        validator
            .forbidden(name, "the server is asked over plain DNS")
            .help("Set `protocol` to `DoT` or `DoH`.");
    }
}

/// The addresses at which pods reach the host's own DNS cache, if they are sent there.
fn host_cache(config: &Config, cluster: &Cluster, validator: &mut Validator) -> Vec<Value> {
    let forwards = config.get(config::FORWARD_TO_HOST);
    if !forwards.is_true() {
        return Vec::new();
    }
    let is_1_14 = cluster.tool_version.value.since(1, 14);
    if is_1_14 && (config.is_unset(config::HOST_DNS) || config.get(config::HOST_DNS).bool() == Some(false)) {
        validator
            .forbidden(forwards, "it needs `enabled: true` beside it")
            .help("Turn both on, or both off.");
    }
    let has_pods = |is_ipv6: bool| match &cluster.pod_ranges[..] {
        [] => !is_ipv6,
        ranges => ranges.iter().any(|range| net::is_ipv6(range.value) == is_ipv6),
    };
    let because = "With `forwardKubeDNSToHost`, pods reach the node's DNS cache at this address.";
    [("169.254.116.108", has_pods(false)), ("fd54:616c:6f73:0:204f:5320:444e:531", is_1_14 && has_pods(true))]
        .into_iter()
        .filter(|(_, is_used)| *is_used)
        .map(|(address, _)| Sourced::derived(address.to_owned(), because).at(forwards.place()))
        .collect()
}

fn searches(config: &Config, cluster: &Cluster) -> Vec<Value> {
    let mut searches = values(config.tokens(config::SEARCH_DOMAINS));
    // From 1.14 a list in the config is the whole search line.
    let is_complete =
        cluster.tool_version.value.since(1, 14) && config.get(config::SEARCH_DOMAINS).is_present();
    let hostname = config.get(config::HOSTNAME);
    let domain = hostname.str().split_once('.').map(|(_, domain)| domain).filter(|domain| !domain.is_empty());
    if !is_complete
        && !config.get(config::NO_DEFAULT_SEARCH).is_true()
        && let Some(domain) = domain
    {
        searches.push(
            Sourced::derived(domain.to_owned(), "The domain of the node's host name.").at(hostname.place()),
        );
    }
    searches
}
