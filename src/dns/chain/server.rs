//! A query's way through one server: the choice of block, and the order of its plugins.

use super::{At, Hop, HopKind, MOST_VISITS, Outcome, Reply, Run, Server, Stage, Trouble, stages};
use crate::base::wording::quote;
use crate::input::corefile::written;
use crate::observed::corefile::zones::DNS_PORT;

impl<'a> Run<'a> {
    pub(super) fn server(&mut self, server: Server<'a>, name: &str, is_from_pod: bool) -> Reply {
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
        if kind == HopKind::Block
            && !self.ignores_crash
            && let Some(crash) = chain.crash.get_or_init(|| chain.find_crash())
        {
            return crash.clone();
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
            (None, _) => "No Corefile shows this block, so the default one is used.".to_owned(),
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
    pub(super) fn next(&mut self, at: At<'a>, name: &str) -> Reply {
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
    pub(super) fn alias(&mut self, at: At<'a>, target: &str) -> Reply {
        as_alias(self.follow(at, target), target)
    }

    /// An alias's target is looked up afresh, from the choice of block on.
    pub(super) fn follow(&mut self, at: At<'a>, target: &str) -> Reply {
        let suffix = self.suffix.take();
        let reply = self.server(at.server, target, at.is_from_pod);
        self.suffix = suffix;
        reply
    }
}

/// The reply that holds an alias, and whatever its target gave.
pub(super) fn as_alias(mut reply: Reply, target: &str) -> Reply {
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
