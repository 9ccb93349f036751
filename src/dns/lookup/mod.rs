//! A name's way through a pod's resolver: each query, its outcome, and why the walk goes on or stops.

mod exchange;
mod resolver;
mod walk;

use serde::Serialize;

pub use exchange::Nameserver;
pub use resolver::MUSL_SEARCH_BYTES;

use super::PodResolv;
use super::chain::{self, Author, Chain, Outcome, Reply, Zone};
use crate::request::Resolver;

pub struct Trace {
    pub status: LookupStatus,
    pub steps: Vec<Step>,
    pub addresses: Vec<String>,
    /// Counting A and AAAA apart.
    pub queries: usize,
    pub because: String,
}

/// One name that is asked for. The reply's reason also says why the resolver then goes on or stops.
pub struct Step {
    pub query: String,
    pub reply: Reply,
}

/// How a lookup ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum LookupStatus {
    Resolved,
    Failed,
    /// It ends at an outside name whose answer cannot be known from the input.
    Assumed,
}

impl Trace {
    /// A lookup that ends before DNS is asked.
    fn without_query(addresses: Vec<String>, because: &str) -> Trace {
        let status = if addresses.is_empty() { LookupStatus::Failed } else { LookupStatus::Resolved };
        Trace { status, steps: Vec::new(), addresses, queries: 0, because: because.to_owned() }
    }

    /// Why it gives no address, whether that is certain or rests on an assumed answer.
    pub fn failure(&self) -> Option<&str> {
        match self.steps.last() {
            Some(step) if step.reply.has_address() => None,
            None if self.status != LookupStatus::Failed => None,
            _ => Some(&self.because),
        }
    }

    /// The position of the step that best shows why it ends as it does.
    pub fn deciding_step(&self) -> Option<usize> {
        let last = self.steps.len().checked_sub(1)?;
        if self.failure().is_none() {
            return Some(last);
        }
        let is_broken = |step: &Step| step.reply.hops.iter().any(|hop| hop.breaks);
        Some(self.steps.iter().rposition(is_broken).unwrap_or(last))
    }

    pub fn takes_same_way(&self, other: &Trace) -> bool {
        let queries = self.steps.iter().map(|step| &step.query);
        self.addresses == other.addresses && queries.eq(other.steps.iter().map(|step| &step.query))
    }
}

/// A pod that looks a name up.
pub struct Client<'a> {
    pub resolv: &'a PodResolv,
    pub resolver: Resolver,
    /// Each name of `hostAliases` with its address.
    pub host_aliases: &'a [(String, String)],
}

/// Who answers a pod.
pub enum Dns<'a> {
    Zone(&'a Zone),
    /// With the pod's nameservers, in order.
    Chain(&'a Chain<'a>, &'a [Nameserver<'a>]),
}

pub fn trace(name: &str, client: &Client, dns: &Dns) -> Trace {
    let &Client { resolv, resolver, .. } = client;
    if let Some(address) = resolver::literal(name, resolver) {
        return Trace::without_query(vec![address.to_string()], "It is an address, so nothing is asked.");
    }
    let aliases = client.host_aliases.iter().filter(|(alias, _)| alias.eq_ignore_ascii_case(name));
    let aliased: Vec<_> = aliases.map(|(_, address)| address.clone()).collect();
    if !aliased.is_empty() {
        let because = "`hostAliases` puts it into the pod's hosts file, which is read first.";
        return Trace::without_query(aliased, because);
    }
    match *dns {
        Dns::Zone(zone) => walk::walk(name, resolver, resolv, &|query| {
            let reply = Reply { author: Author::Zone, ..zone.reply(query.name, "The given zone") };
            if query.asks_for_ipv6 { reply } else { reply.of_type(chain::RecordType::A) }
        }),
        Dns::Chain(..) if name.eq_ignore_ascii_case("localhost") => {
            Trace::without_query(chain::loopback(), "It is in every pod's hosts file, which is read first.")
        }
        Dns::Chain(chain, servers) => {
            walk::walk(name, resolver, resolv, &|query| exchange::ask(chain, servers, query))
        }
    }
}
