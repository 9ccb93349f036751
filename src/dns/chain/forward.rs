//! The `forward` plugin, and the servers outside the cluster that it asks.

use std::net::IpAddr;

use super::{At, Author, Hop, HopKind, MOST_RULES, Outcome, Reply, Run, Server, Trouble, outside};
use crate::base::wording::quote;
use crate::base::{Place, names, net};
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::observed::corefile::plugins::{Forward, Target};
use crate::observed::corefile::zones::{DNS_PORT, endpoint};

const NODE_SERVER: &str = "<node-nameserver>";

impl<'a> Run<'a> {
    pub(super) fn forward(&mut self, at: At<'a>, name: &str) -> Reply {
        let forwards = &at.block.forwards;
        let mut passed = Vec::new();
        let mut reply = None;
        for (position, forward) in forwards.iter().enumerate().take(MOST_RULES) {
            let label = if forward.is_grpc { "grpc" } else { "forward" };
            if !forward.takes(name, self.chain.domain) {
                if forward.zone.find(name, self.chain.domain).is_some() {
                    passed.push(Hop::plugin(label, &forward.place, "The name is under its `except`."));
                }
                continue;
            }
            let mut own = self.ask_upstreams(at, forward, name);
            let code = own.outcome.code();
            let is_handed_on =
                own.trouble != Some(Trouble::Silence) && forward.next.iter().any(|next| next == code);
            if is_handed_on && position + 1 < forwards.len() {
                passed.push(Hop::plugin(
                    label,
                    &forward.place,
                    format!("Its upstream says {code}, which `next` hands on."),
                ));
                continue;
            }
            let because = match (forward.zone_name(), position) {
                ("", 0) => "It takes every name that is left.",
                _ => "It is the first `forward` of the block that takes the name.",
            };
            // CoreDNS tells its client of the silence, with SERVFAIL.
            own.trouble.take_if(|trouble| *trouble == Trouble::Silence);
            reply = Some(own.via(Hop::plugin(label, &forward.place, because)));
            break;
        }
        let mut reply = reply.unwrap_or_else(|| {
            if let Some(last) = passed.last_mut() {
                last.breaks = true;
            }
            let because = "No plugin of the block answers or forwards this name.";
            Reply::known(Outcome::Servfail, because).doubted(!at.corefile.is_whole)
        });
        reply.hops.extend(passed.into_iter().rev());
        reply
    }

    /// Any reply is final. Only silence leads to another upstream.
    fn ask_upstreams(&mut self, at: At<'a>, forward: &'a Forward, name: &str) -> Reply {
        let is_stub = at.is_stub || !forward.zone_name().is_empty();
        let mut replies = Vec::new();
        for (text, place, target) in self.upstreams_of(forward) {
            let reply = match self.inner_server(at, target) {
                Some(server) => self.server(server, name, false),
                None => self.outside(text, place, name, is_stub),
            };
            if reply.trouble == Some(Trouble::Loop) {
                self.loops.extend(place.cloned());
            }
            replies.push(reply);
        }
        let is_final = |reply: &Reply| {
            reply.trouble != Some(Trouble::Silence)
                && forward.failover.iter().all(|code| code != reply.outcome.code())
        };
        let Some(first) = replies.iter().position(is_final) else {
            let heard =
                replies.iter().rposition(|reply| reply.trouble != Some(Trouble::Silence)).unwrap_or(0);
            let none =
                || Reply::known(Outcome::Servfail, "The node's resolv.conf has no nameserver to forward to.");
            return replies.into_iter().nth(heard).unwrap_or_else(none);
        };
        let differs = |reply: &Reply| {
            let own = &replies[first];
            let are_shown = !reply.addresses.is_empty() && !own.addresses.is_empty();
            reply.outcome != own.outcome
                || (are_shown && reply.addresses.iter().any(|address| !own.addresses.contains(address)))
        };
        let other = replies.iter().position(|reply| is_final(reply) && differs(reply));
        let (Some(other), false) = (other, forward.is_sequential) else { return replies.swap_remove(first) };
        // The worse reply is the one to know of.
        let (shown, hidden) = if replies[other].has_address() { (first, other) } else { (other, first) };
        let because = format!(
            "{} Another upstream says {}, and `forward` picks one at random.",
            replies[shown].because,
            replies[hidden].outcome.code()
        );
        let mut reply = replies.swap_remove(shown).doubted(true).troubled(Trouble::Chance);
        reply.because = because.into();
        reply
    }

    fn upstreams_of(&self, forward: &'a Forward) -> Vec<(&'a str, Option<&'a Place>, Target)> {
        let mut upstreams = Vec::new();
        for upstream in &forward.upstreams {
            match (upstream.target, &self.chain.node_servers) {
                (Target::NodeServers, None) => upstreams.push((NODE_SERVER, None, Target::Unknown)),
                (Target::NodeServers, Some(servers)) => {
                    for server in servers.iter().take(MAX_NAMESERVERS) {
                        let target = endpoint(&server.value)
                            .map_or(Target::Unknown, |(address, port)| Target::Address(address, port));
                        upstreams.push((&server.value, server.place.as_ref(), target));
                    }
                }
                (target, _) => upstreams.push((&upstream.word.text, Some(&upstream.word.place), target)),
            }
        }
        upstreams
    }

    /// The cluster's own server at an upstream's address, if there is one.
    fn inner_server(&self, at: At, target: Target) -> Option<Server<'a>> {
        let chain = self.chain;
        let (address, port) = match target {
            Target::ClusterDns => return Some(chain.cluster_dns()),
            Target::Address(address, port) => (address, port),
            Target::NodeServers | Target::Unknown => return None,
        };
        let is_cache = matches!(at.server, Server::NodeCache(_));
        if !is_cache && net::is_own_machine(address) {
            return at.corefile.listeners.has_port(port).then_some(Server::ClusterDns(port));
        }
        if port != DNS_PORT {
            return None;
        }
        if chain.node_cache.listeners.binds(address) {
            return Some(Server::NodeCache(Some(address)));
        }
        let is_dns_service = chain.dns_addresses.iter().any(|dns| dns.value == address);
        (is_dns_service || (is_cache && self.is_caches_way_to_cluster_dns(address)))
            .then(|| chain.cluster_dns())
    }

    /// The cache often reaches CoreDNS through a Service of its own, which the input need not show.
    fn is_caches_way_to_cluster_dns(&self, address: IpAddr) -> bool {
        let chain = self.chain;
        if let Some(name) = chain.records.service_at(address) {
            return name.ends_with(".kube-system") && name.contains("dns");
        }
        let cache = chain.node_cache;
        let sends_there = |zone: &str| {
            let Some((position, found, _)) = cache.listeners.find(zone, (None, DNS_PORT), chain.domain)
            else {
                return false;
            };
            let mut upstreams =
                cache.blocks[position].forwards.iter().take(1).flat_map(|forward| &forward.upstreams);
            !found.is_empty()
                && upstreams.any(|upstream| upstream.target == Target::Address(address, DNS_PORT))
        };
        chain.upstreams.get(&spelling(address, DNS_PORT)).is_none()
            && [chain.domain, "cluster.local", "in-addr.arpa"].into_iter().any(sends_there)
    }

    /// `is_stub` says that it was chosen for the name's own domain.
    pub(super) fn outside(&self, text: &str, place: Option<&Place>, name: &str, is_stub: bool) -> Reply {
        let mut server = endpoint(text).map_or(text.to_owned(), |(address, port)| spelling(address, port));
        let Some(given) = self.chain.upstreams.get(&server) else {
            let reply = Reply { author: Author::Upstream(server.clone()), ..self.guess(name, is_stub) };
            return reply.at(HopKind::Upstream, &server, place);
        };
        server.clone_from(&given.key);
        let reply = match &given.zone {
            Some(zone) => zone.reply(name, &quote(&server)).of_type(self.record_type),
            None => {
                let because = format!("{} is unreachable, so the query times out.", quote(&server));
                Reply::known(Outcome::Servfail, because).troubled(Trouble::Silence)
            }
        };
        Reply { author: Author::Upstream(server.clone()), ..reply }.at(HopKind::Upstream, &server, place)
    }

    /// What a server whose data is not known is assumed to say.
    pub(super) fn guess(&self, name: &str, is_stub: bool) -> Reply {
        let chain = self.chain;
        let because = if names::is_within(name, chain.domain) {
            "A name of the cluster is assumed not to exist outside cluster DNS.".to_owned()
        } else if !chain.searched_domain.is_empty() && names::is_within(name, &chain.searched_domain) {
            format!("Cluster DNS serves {}, not this domain.", quote(chain.domain))
        } else if !is_stub && outside::is_short_service_name(name, chain.records) {
            "It reads as a Service's short name, which is assumed not to exist outside the cluster."
                .to_owned()
        } else {
            // A rewrite may have taken the search domain off.
            let suffix = self.suffix.filter(|suffix| names::is_within(name, &names::canonical(suffix)));
            return outside::reply(name, suffix, is_stub).of_type(self.record_type);
        };
        Reply::assumed(Outcome::Nxdomain, because)
    }
}

/// A server as the request's `upstreams` spells it.
pub fn spelling(address: IpAddr, port: u16) -> String {
    match (port, address) {
        (DNS_PORT, _) => address.to_string(),
        (_, IpAddr::V4(_)) => format!("{address}:{port}"),
        (_, IpAddr::V6(_)) => format!("[{address}]:{port}"),
    }
}
