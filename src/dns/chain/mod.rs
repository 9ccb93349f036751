//! Who answers a query: the node-local cache, CoreDNS's server block, its plugins, or an upstream.
//! Traces and rules both ask here, so they cannot disagree.

mod filters;
mod forward;
mod kubernetes;
mod local_data;
mod outside;
mod records;
mod reply;
mod zone;

use std::cell::OnceCell;
use std::net::IpAddr;

pub use outside::{COMMON_TLDS, loopback, wildcard_service};
pub use records::Records;
pub use reply::{Author, Hop, HopKind, Outcome, RecordType, Reply, Trouble};
pub use zone::{Upstreams, Zone};

use crate::base::net::IpNet;
use crate::base::wording::quote;
use crate::base::{Place, Sourced, Text, Version};
use crate::input::corefile::written;
use crate::observed::corefile::zones::DNS_PORT;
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

impl<'a> Run<'a> {
    fn server(&mut self, server: Server<'a>, name: &str, is_from_pod: bool) -> Reply {
        let chain = self.chain;
        let (corefile, listener, kind, title) = match server {
            Server::Outside(address, place) => return self.outside(address, place, name, false),
            Server::ClusterDns(port) => (chain.cluster_dns, (None, port), HopKind::Block, "CoreDNS"),
            Server::NodeCache(address) => {
                (chain.node_cache, (address, DNS_PORT), HopKind::Cache, "The node-local cache")
            }
        };
        if let Some(refusal) = &corefile.refusal {
            let reply =
                Reply::known(Outcome::Servfail, format!("{title} does not start with this Corefile."));
            return reply.troubled(Trouble::Silence).at(kind, "Corefile", Some(refusal));
        }
        if kind == HopKind::Block && !self.ignores_crash {
            if let Some(crash) = chain.crash.get_or_init(|| chain.find_crash()) {
                return crash.clone();
            }
        }
        let Some((position, zone, place)) = corefile.listeners.find(name, listener, chain.domain) else {
            let reply = Reply::known(Outcome::Refused, format!("{title} has no server block for this name."));
            return reply.doubted(!corefile.is_whole).at(kind, "no block", Some(&corefile.place));
        };
        let block = &corefile.blocks[position];
        let label = format!("{}:{}", if zone.is_empty() { "." } else { zone }, listener.1);
        self.visits += 1;
        if self.visits > MOST_VISITS
            || self.inside.iter().any(|(own, asked)| std::ptr::eq(*own, block) && asked == name)
        {
            let reply =
                Reply::known(Outcome::Servfail, "The query comes back to a block that it has been through.");
            return reply.troubled(Trouble::Loop).at(kind, &label, Some(place));
        }
        if !block.has_handlers {
            let reply =
                Reply::known(Outcome::Refused, "Its server block has no plugin that handles queries.");
            return reply.doubted(corefile.is_cut).at(kind, &label, Some(place));
        }
        self.inside.push((block, name.to_owned()));
        let at = At {
            server,
            corefile,
            block,
            is_stub: !zone.is_empty(),
            is_from_pod,
            ahead: stages(corefile.release),
        };
        let mut reply = self.next(at, name).doubted(corefile.is_cut);
        self.inside.pop();
        if let Some(plugin) = &block.unmodelled {
            let because = "What this plugin does to the query is not modelled.";
            reply = reply.doubted(true).via(Hop::plugin(&plugin.text, &plugin.place, because));
        }
        let why = match (written(place), zone) {
            (None, _) => "No Corefile shows this block, so the default one stands in.".to_owned(),
            (_, "") => "No block has a longer zone for the name, so the root block takes it.".to_owned(),
            _ => format!("{} is the longest zone that holds the name.", quote(zone)),
        };
        let mut hop = Hop::new(kind, &label, Some(place), why);
        if reply.hops.is_empty() {
            hop.because = reply.because.clone();
            hop.breaks = true;
        }
        reply.via(hop)
    }

    /// Hands the query to the next plugin.
    fn next(&mut self, at: At<'a>, name: &str) -> Reply {
        let Some((stage, ahead)) = at.ahead.split_first() else { return self.forward(at, name) };
        let at = At { ahead, ..at };
        match stage {
            Stage::Acl => self.acl(at, name),
            Stage::Rewrite => self.rewrite(at, name),
            Stage::Autopath => self.autopath(at, name),
            Stage::Template => self.template(at, name),
            Stage::Hosts => self.hosts(at, name),
            Stage::Kubernetes => self.kubernetes(at, name),
            Stage::File => self.file(at, name),
            Stage::Backend => self.backend(at, name),
        }
    }

    /// A plugin has an alias for the name.
    fn alias(&mut self, at: At<'a>, target: &str) -> Reply {
        as_alias(self.follow(at, target), target)
    }

    /// An alias's target is looked up afresh, from the choice of block on.
    fn follow(&mut self, at: At<'a>, target: &str) -> Reply {
        let suffix = self.suffix.take();
        let reply = self.server(at.server, target, at.is_from_pod);
        self.suffix = suffix;
        reply
    }
}

/// The reply that holds an alias, and whatever its target gave.
fn as_alias(mut reply: Reply, target: &str) -> Reply {
    if reply.has_address() {
        reply.because = format!("An alias for {}. {}", quote(target), reply.because).into();
        return reply;
    }
    let because =
        format!("An alias for {}, which gives no address. The alias alone ends the search.", quote(target));
    if let Some(last) = reply.hops.first_mut() {
        last.breaks = true;
    }
    Reply { outcome: Outcome::Answer, because: because.into(), ..reply }.troubled(Trouble::NoAddress)
}
