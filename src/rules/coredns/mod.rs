//! Corefiles that start, and still break lookups. These rules ask the same chain as the traces do.

mod answer_not_renamed;
mod bypassed_by_cache;
mod forward_shadowed;
mod forwards_to_itself;
mod mixed_upstreams;
mod no_cluster_zone;
mod no_fallthrough;
mod no_upstream;
mod probe_unserved;
mod rewrite_misses_cluster;
mod services_unreachable;

use super::{Check, Model};
use crate::base::Place;
use crate::dns::Trace;
use crate::dns::chain::{ANY_LABEL, Chain, Hop, Server};
use crate::model::Node;
use crate::observed::corefile::zones::{CLUSTER_DOMAIN, DNS_PORT};
use crate::observed::corefile::{Block, Corefile, CorefileRole};

pub static CHECKS: &[&Check] = &[
    &forwards_to_itself::CHECK,
    &no_upstream::CHECK,
    &no_cluster_zone::CHECK,
    &no_fallthrough::CHECK,
    &services_unreachable::CHECK,
    &answer_not_renamed::CHECK,
    &rewrite_misses_cluster::CHECK,
    &forward_shadowed::CHECK,
    &bypassed_by_cache::CHECK,
    &probe_unserved::CHECK,
    &mixed_upstreams::CHECK,
];

/// The pasted Corefiles, and the default one, which may import what the user wrote.
fn corefiles<'m>(model: &'m Model) -> impl Iterator<Item = &'m Corefile> {
    let default = (!model.observed.is_cluster_dns_shown()).then(|| model.observed.cluster_dns());
    model.observed.corefiles.iter().chain(default)
}

fn blocks<'m>(model: &'m Model) -> impl Iterator<Item = &'m Block> {
    corefiles(model).flat_map(|corefile| &corefile.blocks)
}

/// A server block, with a way to send a query into it.
struct Entrance<'m> {
    chain: &'m Chain<'m>,
    server: Server<'static>,
    block: &'m Block,
    zone: &'m str,
}

/// Visits each block of each Corefile that loads, by its first zone.
fn for_each_block(model: &Model, visit: &mut dyn FnMut(&Entrance)) {
    for corefile in corefiles(model).filter(|corefile| corefile.refusal.is_none()) {
        let mut chain = model.chain(&model.nodes[0]);
        let is_cache = corefile.role == CorefileRole::NodeCache;
        *(if is_cache { &mut chain.node_cache } else { &mut chain.cluster_dns }) = corefile;
        let mut is_visited = vec![false; corefile.blocks.len()];
        for (zone, port, position, _) in corefile.listeners.iter() {
            if std::mem::replace(&mut is_visited[position], true) || (is_cache && port != DNS_PORT) {
                continue;
            }
            let server = if is_cache { Server::NodeCache(None) } else { Server::ClusterDns(port) };
            let zone = if zone == CLUSTER_DOMAIN { chain.domain } else { zone };
            visit(&Entrance { chain: &chain, server, block: &corefile.blocks[position], zone });
        }
    }
}

/// The first node whose pods ask the node-local cache, with that cache.
fn cached_node<'m>(model: &'m Model) -> Option<(&'m Node, Server<'static>)> {
    model.nodes.iter().find_map(|node| Some((node, model.cache_of(node)?)))
}

/// A name in the zone that no line of a Corefile means.
fn any_name_in(zone: &str) -> String {
    format!("{ANY_LABEL}.{}", if zone.is_empty() { "example" } else { zone })
}

/// Whether a requested lookup fails, and breaks at this place on its way.
fn breaks_lookup(traces: &[Trace], place: &Place) -> bool {
    let is_it = |hop: &Hop| hop.breaks && hop.place.as_ref() == Some(place);
    let mut failed = traces.iter().filter(|trace| trace.failure().is_some());
    failed.any(|trace| trace.steps.iter().any(|step| step.reply.hops.iter().any(is_it)))
}
