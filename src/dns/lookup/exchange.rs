//! One name's A and AAAA queries to a pod's nameservers, and what its resolver makes of the replies.

use super::walk::Query;
use crate::base::wording::quote;
use crate::base::{Place, Set, Text, names};
use crate::dns::chain::{Chain, Hop, HopKind, Outcome, RecordType, Reply, Server, Trouble};
use crate::request::Resolver;

/// One `nameserver` of a pod.
pub struct Nameserver<'a> {
    pub address: &'a str,
    pub place: Option<&'a Place>,
    /// `None` where nothing listens there.
    pub server: Option<Server<'a>>,
    /// Who is there, as a sentence.
    pub because: Text,
}

/// glibc and Go ask the next nameserver after a failure. musl asks all at once, and takes the first reply.
pub fn ask(chain: &Chain, nameservers: &[Nameserver], query: &Query) -> Reply {
    let mut replies: Vec<Reply> = nameservers.iter().map(|own| ask_one(chain, own, query)).collect();
    let is_final = |reply: &Reply| !reply.outcome.is_server_failure() || reply.spares_aaaa;
    let is_heard = |reply: &Reply| reply.trouble != Some(Trouble::Silence);
    let Some(first) = replies.iter().position(is_final) else {
        let heard = replies.iter().rposition(is_heard).unwrap_or(0);
        let none =
            || Reply::known(Outcome::Servfail, "The pod has no nameserver.").troubled(Trouble::Silence);
        return replies.into_iter().nth(heard).unwrap_or_else(none);
    };
    let outcome = replies[first].outcome;
    let is_race = query.resolver == Resolver::Musl
        && replies.iter().any(|other| is_final(other) && other.outcome != outcome);
    let mut reply = replies.swap_remove(first);
    if is_race {
        reply.because =
            format!("{} Another nameserver differs, and musl takes the faster.", reply.because).into();
        return reply.doubted(true);
    }
    if let (Some(pod), true) = (reply.hops.last_mut(), first > 0) {
        pod.because = format!("{} The nameserver before it fails.", pod.because).into();
    }
    reply
}

fn ask_one(chain: &Chain, nameserver: &Nameserver, query: &Query) -> Reply {
    let Nameserver { address, place, server, ref because } = *nameserver;
    let Some(server) = server else {
        let reply = Reply::known(Outcome::Servfail, because.clone()).troubled(Trouble::Silence);
        return reply.at(HopKind::Pod, address, place);
    };
    let name = names::canonical(query.name);
    let ask = |record_type| usable(chain.ask(server, &name, record_type, query.suffix), query.resolver);
    let mut reply = ask(RecordType::A);
    if query.asks_for_ipv6 {
        reply = combine(reply, ask(RecordType::Aaaa), query.resolver);
    }
    // An Endpoints object and its mirrored slice list the same addresses.
    let mut seen = Set::default();
    reply.addresses.retain(|address| seen.insert(address.clone()));
    reply.via(Hop::new(HopKind::Pod, address, place, because.clone()))
}

/// Only glibc checks that the records have the name that it asked for.
fn usable(mut reply: Reply, resolver: Resolver) -> Reply {
    let Some(owner) = reply.owner.take() else { return reply };
    if resolver != Resolver::Glibc {
        for hop in reply.hops.iter_mut().filter(|hop| hop.label == "rewrite") {
            hop.breaks = false;
        }
        return reply;
    }
    let because = format!("The records are named {}, so glibc discards them.", quote(&owner));
    Reply { because: because.into(), ..reply }.with(Vec::new()).troubled(Trouble::NoAddress)
}

fn combine(mut a: Reply, mut aaaa: Reply, resolver: Resolver) -> Reply {
    let is_error = |reply: &Reply| !matches!(reply.outcome, Outcome::Answer | Outcome::Nodata);
    if resolver == Resolver::Musl && is_error(&a) {
        return a;
    }
    if resolver == Resolver::Musl && is_error(&aaaa) {
        aaaa.because = format!("For AAAA: {} musl takes that for the whole name.", aaaa.because).into();
        return aaaa;
    }
    match (a.has_address(), aaaa.has_address()) {
        (true, true) => {
            // Resolvers hand out the IPv6 loopback first.
            let at = if aaaa.addresses == ["::1"] { 0 } else { a.addresses.len() };
            a.addresses.splice(at..at, aaaa.addresses);
            a
        }
        (false, true) if !aaaa.addresses.is_empty() || a.outcome == Outcome::Nodata && a.assumed => aaaa,
        // A name whose addresses are not shown is taken to have the usual, IPv4 ones.
        (false, true) => a.doubted(true),
        (false, false) if a.outcome != Outcome::Answer && aaaa.outcome == Outcome::Answer => aaaa,
        (false, false) if a.outcome.is_server_failure() && !aaaa.outcome.is_server_failure() => {
            a.because = format!("{} The AAAA query does not fail.", a.because).into();
            Reply { spares_aaaa: true, ..a }
        }
        (_, false) => a,
    }
}
