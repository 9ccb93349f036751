//! The DNS servers as the pods of one node meet them.

use std::cell::OnceCell;
use std::net::IpAddr;

use super::health::Obstacle;
use super::{Model, Node};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Sourced, Text, names};
use crate::cluster::ResolvSource;
use crate::dns::chain::{Chain, Outage, Server};
use crate::dns::{Contributor, Nameserver, Pod, PodOrigin, PodResolv, STUB_ADDRESS, Word};
use crate::input::resolv_conf::MAX_NAMESERVERS;

/// The clouds' metadata server, which answers for the cluster where their own DNS is used.
const METADATA_SERVER: &str = "169.254.169.254";

impl Model<'_> {
    /// For a pod of no particular namespace on this node. CoreDNS is taken to run on a node like it.
    pub fn chain<'m>(&'m self, node: &'m Node) -> Chain<'m> {
        let pod_cidrs = self.cluster.iter().flat_map(|cluster| &cluster.pod_ranges);
        Chain {
            cluster_dns: self.observed.cluster_dns(),
            node_cache: self.observed.node_cache(),
            records: &self.records,
            upstreams: &self.upstreams,
            domain: &self.effective.domains.served,
            searched_domain: names::canonical(&node.domain().value),
            dns_addresses: &self.effective.dns_addresses,
            node_servers: self.inherited_servers(node),
            node_searches: node.resolv.lists.as_ref().map_or(&[], |lists| &lists.searches),
            namespace: None,
            sources: pod_cidrs.filter(|cidr| !cidr.is_assumed()).map(|cidr| cidr.value).collect(),
            outage: self.dns_outage(),
            crash: OnceCell::new(),
        }
    }

    /// What keeps queries from reaching CoreDNS, whatever its Corefile says.
    fn dns_outage(&self) -> Option<Outage> {
        if let Some(Obstacle { because, place }) = self.obstacle_for_all() {
            return Some(Outage { because: because.clone().into(), place: Some(place.clone()) });
        }
        let probe = self.observed.unserved_probes().iter().take(2).find(|probe| probe.is_readiness)?;
        let because = "No CoreDNS pod is ready, since no plugin answers its readiness probe.";
        Some(Outage { because: because.into(), place: Some(probe.place.clone()) })
    }

    /// The nameservers of a pod with `dnsPolicy: Default`, such as CoreDNS. `None` where they are not known.
    fn inherited_servers(&self, node: &Node) -> Option<Vec<Sourced<String>>> {
        if let (Some(ResolvSource::Path(path)), []) = (&node.kubelet.resolv_conf, &node.resolv.read[..]) {
            if path.value.is_empty() {
                return Some(vec![path.with("127.0.0.1".to_owned())]);
            }
            if path.value.ends_with("/stub-resolv.conf") {
                return Some(vec![path.with(STUB_ADDRESS.to_owned())]);
            }
        }
        let servers: Vec<_> =
            node.resolv.lists.as_ref()?.nameservers.iter().take(MAX_NAMESERVERS).cloned().collect();
        let file = node.resolv.read.first();
        // Installers point the kubelet away from systemd-resolved's stub file.
        let is_likely_unread = file.is_some_and(|file| !file.is_certain)
            && servers.iter().any(|server| server.value == STUB_ADDRESS);
        let is_whole = file.is_some_and(|file| !self.observed.resolv_files[file.index].is_partial);
        (!is_likely_unread && (is_whole || !servers.is_empty())).then_some(servers)
    }

    /// Who is at each of a pod's nameservers.
    pub fn nameservers<'m>(&'m self, pod: &Pod, resolv: &'m PodResolv) -> Vec<Nameserver<'m>> {
        let words = resolv.nameservers.iter().take(MAX_NAMESERVERS);
        let nameserver = |word: &'m Word| {
            let (server, because) = self.server_at(word, pod);
            Nameserver { address: word.text(), place: word.source.place.as_ref(), server, because }
        };
        words.map(nameserver).collect()
    }

    /// The node-local cache, if an ordinary pod of this node asks it first.
    pub fn cache_of(&self, node: &Node) -> Option<Server<'static>> {
        self.cache_at(node.cluster_servers().first()?)
    }

    fn server_at<'m>(&self, word: &'m Word, pod: &Pod) -> (Option<Server<'m>>, Text) {
        let node = self.node_of(pod);
        let address = net::parse_ip(word.text(), LeadingZeros::Decimal);
        if address.is_some_and(net::is_own_machine) && !pod.host_network {
            return (None, "The pod's nameserver is its own loopback, where nothing answers.".into());
        }
        let is_meant = word.from == Contributor::Cluster
            || node.cluster_servers().iter().any(|server| server.value == word.text())
            || address.is_some_and(|address| {
                self.is_dns_address(address) || self.observed.node_cache().listeners.binds(address)
            });
        let outside = Some(Server::Outside(word.text(), word.source.place.as_ref()));
        if !is_meant || address.is_some_and(net::is_own_machine) {
            return (outside, "This pod does not ask cluster DNS.".into());
        }
        if let Some(obstacle) = self.obstacle(pod) {
            return (None, obstacle.because.clone().into());
        }
        if let Some(cache) = self.cache_at(&word.source) {
            return (Some(cache), "The node-local cache listens at the pod's nameserver.".into());
        }
        // An installer's default may have been changed along with the pasted Service.
        let is_pasted = matches!(pod.origin, PodOrigin::File(_));
        let is_uncertain = word.source.is_assumed()
            || (self.effective.is_dns_service_pasted && !is_pasted && !word.source.is_set());
        let fault = address.and_then(|address| Some((address, self.misdirection(address, &node.kubelet)?)));
        match fault {
            Some((address, fault)) if !is_uncertain => {
                let because = format!("The pod's nameserver is `{address}`, {}.", fault.why);
                (if self.is_in_service_cidr(address) { None } else { outside }, because.into())
            }
            _ if self.upstreams.get(word.text()).is_some()
                && !address.is_some_and(|own| self.is_dns_address(own)) =>
            {
                (outside, "The pod's nameserver is one of `upstreams`.".into())
            }
            _ => {
                let port = self.observed.cluster_dns().port();
                (Some(Server::ClusterDns(port)), "The pod's nameserver leads to cluster DNS.".into())
            }
        }
    }

    fn cache_at(&self, nameserver: &Sourced<String>) -> Option<Server<'static>> {
        let cluster = self.cluster.as_ref();
        if cluster.is_some_and(|cluster| cluster.coredns.is_on_each_node)
            || nameserver.value == METADATA_SERVER
        {
            return None;
        }
        let cache = self.observed.node_cache();
        let address = net::parse_ip(&nameserver.value, LeadingZeros::Decimal);
        if address.is_some_and(|address| cache.listeners.binds(address)) {
            return Some(Server::NodeCache(address));
        }
        let installed = cluster.and_then(|cluster| cluster.node_local_dns.as_ref());
        let is_its_own = |address: IpAddr| {
            net::is_link_local(address) || installed.is_some_and(|own| own.value == address)
        };
        // A second, unfilled `bind` stands for the DNS Service's address.
        let takes_service = cache.blocks.first().is_some_and(|block| matches!(block.binds[..], [_, None]));
        let is_shown = self.observed.is_node_cache_shown();
        let is_likely = is_shown && (nameserver.is_assumed() || takes_service);
        (is_likely || address.is_some_and(is_its_own)).then_some(Server::NodeCache(None))
    }
}
