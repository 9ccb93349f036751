//! The kubelet's recipe for a pod's resolv.conf: a base by policy, the pod's `dnsConfig` on top,
//! and the limits last.

mod assumptions;
mod resolv;

pub use resolv::{Contributor, PodResolv, Word};

use super::{NodeResolv, Pod, PodOrigin};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Sourced, Version};
use crate::cluster::{Kubelet, ResolvLists, ResolvSource};
use crate::input::is_blank;
use crate::input::resolv_conf::{NAMESERVER, OPTIONS, SEARCH, SearchLimits};
use crate::observed::Observed;
use crate::observed::resolv_file::{Dropped, drop_all, merges_options};
use crate::observed::workload::DnsConfig;
use crate::request::DnsPolicy;

/// Every pod repeats the node's lists, so absurd ones are cut, far beyond the kubelet's own limits.
const MOST_WORDS: usize = 100;
const MOST_BYTES: usize = 8192;

/// `clusterDNS` and `clusterDomain`, with the likeliest values standing in for unknown ones.
pub struct Wiring {
    pub servers: Vec<Sourced<String>>,
    pub domain: Sourced<String>,
}

/// What all pods of a node have in common.
pub struct Synthesis {
    /// The usable part of `clusterDNS`, in canonical form.
    pub servers: Vec<Sourced<String>>,
    pub domain: Sourced<String>,
    limits: SearchLimits,
    merges_options: bool,
    skipped_servers: Vec<Dropped>,
    host: ResolvLists,
    lost_in_file: Vec<Dropped>,
    /// With an empty `resolvConf`: what a pod on the node's DNS gets instead of a server.
    loopback: Option<Sourced<String>>,
    /// The node's file is one that the kubelet cannot read.
    is_broken: bool,
    is_file_guessed: bool,
    host_assumption: Option<&'static str>,
}

impl Synthesis {
    pub fn new(
        kubelet: &Kubelet,
        wiring: Wiring,
        node: &NodeResolv,
        observed: &Observed,
        kubernetes: Version,
    ) -> Self {
        let file = node.read.first().map(|file| &observed.resolv_files[file.index]);
        let (servers, skipped_servers) = usable_servers(bounded(&wiring.servers));
        let lists = node.lists.clone().unwrap_or_default();
        let mut host = ResolvLists {
            nameservers: bounded(&lists.nameservers),
            searches: bounded(&lists.searches),
            options: bounded(&lists.options),
        };
        let is_cut = host.searches.len() < lists.searches.len() || host.options.len() < lists.options.len();
        let loopback = loopback(kubelet);
        if host.nameservers.is_empty() && loopback.is_none() && file.is_none_or(|file| file.is_partial) {
            let because = "A placeholder for the node's nameservers, which the input does not show.";
            host.nameservers.push(Sourced::assumed("<node-nameserver>".to_owned(), because));
        }
        let unknown = "The node's resolv.conf is not in the input, so it is assumed to add no search domain.";
        let too_long = "The node's lists are too long to repeat for each pod, so only their start is used.";
        let lost = file.into_iter().flat_map(|file| &file.dropped).take(MOST_WORDS);
        let mut domain = wiring.domain;
        domain.value = domain.value.chars().take(MOST_BYTES / 2).collect();
        Synthesis {
            servers,
            domain,
            limits: SearchLimits::of(kubernetes, kubelet.expanded_dns_config),
            merges_options: merges_options(kubernetes),
            skipped_servers,
            host,
            lost_in_file: lost.filter(|lost| lost.word.value.len() < 256).cloned().collect(),
            loopback,
            is_broken: file.is_some_and(|file| file.lines_of(NAMESERVER).any(|line| line.values.is_empty())),
            is_file_guessed: node.is_guessed,
            host_assumption: node
                .assumption
                .or(node.lists.is_none().then_some(unknown))
                .or(is_cut.then_some(too_long)),
        }
    }

    pub fn resolv_of(&self, pod: &Pod, config: Option<&DnsConfig>) -> Result<PodResolv, &'static str> {
        if self.is_broken {
            return Err("The kubelet cannot read the node's resolv.conf, so it starts no pod.");
        }
        let mut resolv = match pod.policy {
            Some(DnsPolicy::None) if pod.origin == PodOrigin::Sample => {
                return Err(
                    "With `dnsPolicy: None` a pod needs a `dnsConfig`. Paste its manifest to see its file.",
                );
            }
            Some(DnsPolicy::None) => PodResolv::default(),
            _ if pod.asks_for_cluster_dns() && !self.servers.is_empty() => self.cluster_base(&pod.namespace),
            _ => self.host_base(),
        };
        if pod.asks_for_cluster_dns() {
            resolv.dropped.extend_from_slice(&self.skipped_servers);
        }
        if let Some(config) = config {
            resolv.merge(config);
        }
        resolv.cut_to(self.limits);
        Ok(resolv)
    }

    fn cluster_base(&self, namespace: &str) -> PodResolv {
        let ndots = Sourced::default(
            "ndots:5".to_owned(),
            "The kubelet gives this to every pod that uses cluster DNS.",
        );
        let mut resolv = PodResolv {
            nameservers: Word::all(&self.servers, Contributor::Cluster),
            searches: Word::all(&self.cluster_suffixes(namespace), Contributor::Cluster),
            options: Word::all(&[ndots], Contributor::Cluster),
            dropped: self.lost_in_file.clone(),
            ..PodResolv::default()
        };
        resolv.searches.extend(Word::all(&self.host.searches, Contributor::Node));
        if !self.domain.value.is_empty() {
            resolv.drop_repeats(SEARCH);
        }
        let known: Vec<_> =
            self.host.nameservers.iter().filter(|server| !server.is_assumed()).cloned().collect();
        drop_all(&mut resolv.dropped, NAMESERVER, &known, "The pod asks cluster DNS instead.");
        let why = "The node's options do not reach a pod that uses cluster DNS.";
        drop_all(&mut resolv.dropped, OPTIONS, &self.host.options, why);
        resolv
    }

    fn cluster_suffixes(&self, namespace: &str) -> Vec<Sourced<String>> {
        let domain = &self.domain;
        if domain.value.is_empty() {
            return Vec::new();
        }
        vec![
            domain.derive(
                format!("{namespace}.svc.{}", domain.value),
                "Added by the kubelet, to find a Service of this namespace by its bare name.",
            ),
            domain.derive(
                format!("svc.{}", domain.value),
                "Added by the kubelet, to find `service.namespace`.",
            ),
            domain.clone().because(format!("The cluster domain. {}", domain.because)),
        ]
    }

    fn host_base(&self) -> PodResolv {
        if let Some(loopback) = &self.loopback {
            return PodResolv {
                nameservers: Word::all(std::slice::from_ref(loopback), Contributor::Cluster),
                searches: Word::all(&[loopback.with(".".to_owned())], Contributor::Cluster),
                ..PodResolv::default()
            };
        }
        let mut resolv = PodResolv::of(&self.host, Contributor::Node);
        resolv.dropped.clone_from(&self.lost_in_file);
        if self.merges_options {
            resolv.merge_options();
        }
        resolv
    }
}

fn bounded(words: &[Sourced<String>]) -> Vec<Sourced<String>> {
    let mut bytes = 0;
    let fits = |word: &&Sourced<String>| {
        bytes += word.value.len();
        bytes <= MOST_BYTES
    };
    words.iter().take(MOST_WORDS).take_while(fits).cloned().collect()
}

fn usable_servers(written: Vec<Sourced<String>>) -> (Vec<Sourced<String>>, Vec<Dropped>) {
    let (mut usable, mut skipped) = (Vec::new(), Vec::new());
    for server in written {
        match net::parse_ip(&server.value, LeadingZeros::Decimal) {
            Some(address) => usable.push(server.with(address.to_string())),
            None if is_blank(&server.value) => usable.push(server),
            None => drop_all(
                &mut skipped,
                NAMESERVER,
                &[server],
                "The kubelet skips an entry that is no address.",
            ),
        }
    }
    (usable, skipped)
}

fn loopback(kubelet: &Kubelet) -> Option<Sourced<String>> {
    let Some(ResolvSource::Path(path)) = &kubelet.resolv_conf else { return None };
    let is_ipv6 = kubelet.node_ip.as_ref().is_some_and(|address| address.value.is_ipv6());
    let address = if is_ipv6 { "::1" } else { "127.0.0.1" };
    let because = "With an empty `resolvConf`, the kubelet gives this in place of the node's settings.";
    path.value.is_empty().then(|| path.derive(address.to_owned(), because))
}
