//! The resolv.conf that Talos writes for the kubelet. It never holds the host's own 127.0.0.53.

use indoc::indoc;

use super::config::{self, Config};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Rule, Severity, Sourced};
use crate::cluster::{Cluster, Network, ResolvLists, ResolvSource};
use crate::fields::Judge;

pub static NAMESERVER_DROPPED: Rule = Rule {
    id: "talos/nameserver-dropped",
    severity: Severity::Warning,
    summary: "A machine's nameserver is not an address, so Talos drops it.",
    explanation: indoc! {"
        `talosctl validate` passes any text in `machine.network.nameservers`, and the node leaves out
        what is not an IP address without a word. With no entry left it uses the servers from DHCP, or
        else 1.1.1.1 and 8.8.8.8, which know none of your private names.
    "},
    faulty: Example::of("machine:\n  network:\n    nameservers: [dns.example.com]\n"),
    sound: Example::of("machine:\n  network:\n    nameservers: [192.168.10.1]\n"),
};

/// Set the pod ranges and the kubelet first.
pub fn read(config: &Config, cluster: &mut Cluster, judge: &mut Judge) {
    let mut nameservers = upstreams(config, cluster, judge);
    let host_cache = host_cache(config, cluster, judge);
    if !host_cache.is_empty() {
        nameservers = host_cache;
    } else if nameservers.is_empty() {
        let because =
            "Talos's default, used unless DHCP, the platform or the rest of the config names servers.";
        nameservers.extend(["1.1.1.1", "8.8.8.8"].map(|server| Sourced::assumed(server.to_owned(), because)));
    }
    nameservers.truncate(3);
    let searches = searches(config, cluster);
    cluster.kubelet.resolv_conf =
        Some(ResolvSource::Written(ResolvLists { nameservers, searches, options: Vec::new() }));
    judge.findings.assume(
        "The Talos node gets no search domains from DHCP or its platform.",
        Some("talosctl read /system/resolved/resolv.conf"),
    );
}

fn upstreams(config: &Config, cluster: &mut Cluster, judge: &mut Judge) -> Vec<Sourced<String>> {
    let mut servers = Vec::new();
    for item in config.items(config::NAMESERVERS) {
        let in_document = item.get("address").token();
        let Some(token) = in_document.clone().or_else(|| item.token()) else { continue };
        let without_zone = token.text.split_once('%').filter(|(bare, _)| bare.contains(':'));
        match net::parse_ip(without_zone.map_or(&token.text, |(bare, _)| bare), LeadingZeros::Refused) {
            Some(address) => {
                let address = Sourced::set(address, token.place.clone());
                cluster.networks.push(Network::address("the node's nameserver", &address));
                servers.push(token.into());
            }
            None if in_document.is_some() => _ = judge.address(&token),
            // A bare item of a `ResolverConfig` is refused for its type.
            None if judge.findings.is_refused(Some(&item.place())) => {}
            None => {
                let message =
                    format!("{} is not an IP address, so Talos drops this nameserver.", quote(&token.text));
                let finding = judge.findings.add(&NAMESERVER_DROPPED, token.place, message);
                finding.help("Write the server's address, with no port.");
            }
        }
    }
    servers
}

/// The addresses at which pods reach the host's own DNS cache, if they are sent there.
fn host_cache(config: &Config, cluster: &Cluster, judge: &mut Judge) -> Vec<Sourced<String>> {
    let forwards = config.get(config::FORWARD_TO_HOST);
    if !forwards.is_true() {
        return Vec::new();
    }
    let is_1_14 = cluster.tool_version.value.since(1, 14);
    if is_1_14 && (config.is_unset(config::HOST_DNS) || config.get(config::HOST_DNS).bool() == Some(false)) {
        judge.forbidden(forwards, "it needs `enabled: true` beside it").help("Turn both on, or both off.");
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

fn searches(config: &Config, cluster: &Cluster) -> Vec<Sourced<String>> {
    let mut searches: Vec<Sourced<String>> =
        config.tokens(config::SEARCH_DOMAINS).into_iter().map(Sourced::from).collect();
    // From 1.14 a list in the config is the whole search line.
    let is_complete =
        cluster.tool_version.value.since(1, 14) && config.get(config::SEARCH_DOMAINS).is_present();
    let hostname = config.get(config::HOSTNAME);
    let domain = hostname.str().split_once('.').map(|(_, domain)| domain).filter(|domain| !domain.is_empty());
    if let Some(domain) = domain.filter(|_| !is_complete && !config.get(config::NO_DEFAULT_SEARCH).is_true())
    {
        searches.push(
            Sourced::derived(domain.to_owned(), "The domain of the node's host name.").at(hostname.place()),
        );
    }
    searches
}
