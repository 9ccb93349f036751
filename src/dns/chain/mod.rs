//! Who answers a query: the node-local cache, CoreDNS's server block, its plugins, or an upstream.
//! Traces and rules both ask here, so they cannot disagree.

mod filters;
mod forward;
mod kubernetes;
mod local_data;
mod outside;
mod records;
mod reply;
mod server;
mod zone;

use std::cell::OnceCell;
use std::net::IpAddr;

pub use outside::{COMMON_TLDS, loopback, wildcard_service};
pub use records::Records;
pub use reply::{Author, Hop, HopKind, Outcome, RecordType, Reply, Trouble};
use server::as_alias;
pub use zone::{Upstreams, Zone};

use crate::base::net::IpNet;
use crate::base::{Place, Sourced, Text, Version};
use crate::observed::corefile::{Block, Corefile, MOST_RULES};

/// Aliases and forwards can lead on for ever, and to several servers at each turn.
const MOST_VISITS: usize = 64;
/// Where a plugin stops following aliases within its own data.
const LONGEST_ALIAS_CHAIN: usize = 8;

/// A label that no Corefile means.
pub const ANY_LABEL: &str = "kubeplumb-probe";

/// The servers as one pod on one node meets them.
pub struct Chain<'a> {
    pub cluster_dns: &'a Corefile,
    pub node_cache: &'a Corefile,
    pub records: &'a Records,
    pub upstreams: &'a Upstreams,
    /// The cluster domain, which a Corefile's placeholder stands for. Canonical, as is the next.
    pub domain: &'a str,
    pub searched_domain: String,
    pub dns_addresses: &'a [Sourced<IpAddr>],
    /// `None` where the input does not show them.
    pub node_servers: Option<Vec<Sourced<String>>>,
    pub node_searches: &'a [Sourced<String>],
    /// `None` on the host network, where CoreDNS cannot tell which pod asks.
    pub namespace: Option<&'a str>,
    /// The pod's address is in these. Empty if that is not known.
    pub sources: Vec<IpNet>,
    /// What keeps queries from CoreDNS, apart from its Corefile.
    pub outage: Option<Outage>,
    /// Why CoreDNS exits after it has loaded its Corefile, once that has been asked.
    pub crash: OnceCell<Option<Reply>>,
}

pub struct Outage {
    pub because: Text,
    pub place: Option<Place>,
}

/// Who is at an address.
#[derive(Clone, Copy, PartialEq)]
pub enum Server<'a> {
    /// With the port that it is asked at.
    ClusterDns(u16),
    /// With the address that it is asked at, if known.
    NodeCache(Option<IpAddr>),
    /// As it is written, with its place.
    Outside(&'a str, Option<&'a Place>),
}

pub struct Probe {
    pub reply: Reply,
    /// The upstreams on the way that lead back.
    pub loops: Vec<Place>,
}

/// One query on its way.
struct Run<'a> {
    chain: &'a Chain<'a>,
    record_type: RecordType,
    /// The search domain that made the name.
    suffix: Option<&'a str>,
    /// The blocks that it is inside, each with the name that it has there.
    inside: Vec<(&'a Block, String)>,
    visits: usize,
    /// The upstreams that lead back.
    loops: Vec<Place>,
    /// CoreDNS is taken to run, whatever its start would bring.
    ignores_crash: bool,
}

/// Where in a block a query is.
#[derive(Clone, Copy)]
struct At<'a> {
    server: Server<'a>,
    corefile: &'a Corefile,
    block: &'a Block,
    /// The zone that chose the block is not the root.
    is_stub: bool,
    /// It came straight from the pod, so CoreDNS sees the pod's address.
    is_from_pod: bool,
    ahead: &'static [Stage],
}

#[derive(Clone, Copy)]
enum Stage {
    Acl,
    Rewrite,
    Autopath,
    Template,
    Hosts,
    Kubernetes,
    File,
    Backend,
}

/// The order in which plugins see a query, whatever order they are written in. `forward` is last.
fn stages(release: Option<Version>) -> &'static [Stage] {
    use Stage::*;
    match release {
        Some(release) if release >= Version::new(1, 14, 7) => {
            &[Rewrite, Autopath, Acl, Template, Hosts, Kubernetes, File, Backend]
        }
        Some(release) if release >= Version::new(1, 14, 2) => {
            &[Rewrite, Acl, Autopath, Template, Hosts, Kubernetes, File, Backend]
        }
        _ => &[Acl, Rewrite, Autopath, Template, Hosts, Kubernetes, File, Backend],
    }
}

impl<'a> Chain<'a> {
    /// `name` is canonical, and `suffix` is the search domain that made it.
    pub fn ask(&self, server: Server, name: &str, record_type: RecordType, suffix: Option<&str>) -> Reply {
        Run { suffix, ..self.run(record_type) }.server(server, name, true)
    }

    pub fn cluster_dns(&self) -> Server<'a> {
        Server::ClusterDns(self.cluster_dns.port())
    }

    /// What the Corefile does with a name, were CoreDNS running.
    pub fn probe(&self, server: Server, name: &str, record_type: RecordType) -> Probe {
        let mut run = Run { ignores_crash: true, ..self.run(record_type) };
        Probe { reply: run.server(server, name, true), loops: run.loops }
    }

    /// What a block does with a name that one of its rewrites has made.
    pub fn probe_rewritten(&'a self, server: Server<'a>, block: &'a Block, name: &str) -> Reply {
        let corefile =
            if matches!(server, Server::NodeCache(_)) { self.node_cache } else { self.cluster_dns };
        let ahead = &[Stage::Template, Stage::Hosts, Stage::Kubernetes, Stage::File, Stage::Backend];
        let at = At { server, corefile, block, is_stub: true, is_from_pod: true, ahead };
        Run { ignores_crash: true, ..self.run(RecordType::A) }.next(at, name)
    }

    /// The name of the API server's Service, which every cluster has.
    pub fn api_name(&self) -> String {
        format!("kubernetes.default.svc.{}", self.domain)
    }

    fn run(&self, record_type: RecordType) -> Run<'_> {
        Run {
            chain: self,
            record_type,
            suffix: None,
            inside: Vec::new(),
            visits: 0,
            loops: Vec::new(),
            ignores_crash: false,
        }
    }

    fn find_crash(&self) -> Option<Reply> {
        let corefile = self.cluster_dns;
        let down = |because: &str, place: Option<&Place>| {
            let reply = Reply::known(Outcome::Servfail, because.to_owned()).troubled(Trouble::Silence);
            Some(reply.at(HopKind::Block, "CoreDNS", place))
        };
        if let Some(outage) = &self.outage {
            return down(&outage.because, outage.place.as_ref());
        }
        if let (Some(forward), Some([])) = (&corefile.forwards_to_resolv_conf, self.node_servers.as_deref()) {
            return down(
                "CoreDNS does not start: it forwards to the node's resolv.conf, which has no nameserver.",
                Some(forward),
            );
        }
        let (position, ..) = corefile.listeners.find("", (None, corefile.port()), self.domain)?;
        corefile.blocks[position].loop_check.as_ref()?;
        let Probe { reply, loops } = self.probe(self.cluster_dns(), ANY_LABEL, RecordType::A);
        if reply.trouble != Some(Trouble::Loop) {
            return None;
        }
        down(
            "CoreDNS exits as it starts: the `loop` plugin finds that its upstream leads back to it.",
            loops.first(),
        )
    }
}
