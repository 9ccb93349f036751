//! A name's way through a pod's resolver: each query, its outcome, and why the walk goes on or stops.

mod outside;
mod records;
mod resolver;
mod walk;
mod zone;

use serde::Serialize;

pub use outside::{COMMON_TLDS, wildcard_service};
pub use records::Records;
pub use resolver::MUSL_SEARCH_BYTES;
pub use zone::Zone;

use super::{PodResolv, is_loopback};
use crate::base::{Text, names};
use crate::request::Resolver;

pub struct Trace {
    pub status: LookupStatus,
    pub steps: Vec<LookupStep>,
    pub addresses: Vec<String>,
    /// Counting A and AAAA apart.
    pub queries: usize,
    pub because: String,
}

/// One name that is asked for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LookupStep {
    pub query: String,
    pub outcome: Outcome,
    pub assumed: bool,
    /// Why this is the outcome, and why the resolver then goes on or stops.
    pub because: String,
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

/// What DNS says to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Answer,
    Nxdomain,
    Nodata,
    Servfail,
    Refused,
}

/// What DNS says of one name, and how that is known.
#[derive(Clone)]
pub struct Reply {
    pub outcome: Outcome,
    /// Empty also for an answer whose addresses the input does not show.
    pub addresses: Vec<String>,
    assumed: bool,
    because: Text,
    /// What an assumed answer depends on, for a lookup that ends with it.
    caveat: Option<&'static str>,
}

impl Reply {
    fn known(outcome: Outcome, because: impl Into<Text>) -> Reply {
        Reply { outcome, addresses: Vec::new(), assumed: false, because: because.into(), caveat: None }
    }

    fn assumed(outcome: Outcome, because: impl Into<Text>) -> Reply {
        Reply { assumed: true, ..Reply::known(outcome, because) }
    }

    fn with(self, addresses: Vec<String>) -> Reply {
        Reply { addresses, ..self }
    }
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
            Some(step) if step.outcome == Outcome::Answer => None,
            None if self.status != LookupStatus::Failed => None,
            _ => Some(&self.because),
        }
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
    pub host_network: bool,
    /// Each name of `hostAliases` with its address.
    pub host_aliases: &'a [(String, String)],
    /// The cluster domain of its kubelet.
    pub searched_domain: &'a str,
    pub server: Server,
}

/// Who is at a pod's nameservers.
#[derive(PartialEq)]
pub enum Server {
    ClusterDns,
    Outside,
    /// With the reason, as a sentence.
    Nobody(String),
}

pub fn trace(name: &str, client: &Client, records: &Records, zone: Option<&Zone>) -> Trace {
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
    if let Some(zone) = zone {
        return walk::walk(name, resolver, resolv, &|query, _| zone.reply(query));
    }
    if name.eq_ignore_ascii_case("localhost") {
        let because = "It stands in every pod's hosts file, which is read first.";
        return Trace::without_query(outside::loopback(), because);
    }
    if !client.host_network && resolv.nameservers.iter().all(|server| is_loopback(server.text())) {
        let because = "The pod has no nameserver but its own loopback, so no query is answered.";
        return Trace::without_query(Vec::new(), because);
    }
    if let Server::Nobody(because) = &client.server {
        return Trace::without_query(Vec::new(), &format!("{because} No query is answered."));
    }
    let searched = names::canonical(client.searched_domain);
    walk::walk(name, resolver, resolv, &|query, suffix| {
        let query = names::canonical(query);
        let reply = records.reply(&query, client.server == Server::ClusterDns, &searched);
        reply.unwrap_or_else(|| outside::reply(&query, suffix))
    })
}
