//! A name's way through a pod's resolver: each query, its outcome, and why the walk goes on or stops.

mod outside;
mod records;
mod resolver;
mod walk;
mod zone;

use serde::Serialize;

pub use outside::{COMMON_TLDS, wildcard_service};
pub(super) use records::Records;
pub use resolver::MUSL_SEARCH_BYTES;
pub use zone::Zone;

use super::{Dns, Pod, PodResolv, is_loopback};
use crate::base::{Text, names};
use crate::observed::Observed;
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

    pub fn takes_same_way(&self, other: &Trace) -> bool {
        let queries = self.steps.iter().map(|step| &step.query);
        self.addresses == other.addresses && queries.eq(other.steps.iter().map(|step| &step.query))
    }
}

impl Dns {
    pub fn trace(
        &self,
        name: &str,
        resolver: Resolver,
        pod: &Pod,
        resolv: &PodResolv,
        observed: &Observed,
    ) -> Trace {
        if let Some(address) = resolver::literal(name, resolver) {
            return Trace::without_query(vec![address.to_string()], "It is an address, so nothing is asked.");
        }
        let aliases = pod.workload(observed).into_iter().flat_map(|workload| &workload.host_aliases);
        let aliased: Vec<_> =
            aliases.filter(|(alias, _)| alias.eq_ignore_ascii_case(name)).map(|(_, ip)| ip.clone()).collect();
        if !aliased.is_empty() {
            return Trace::without_query(
                aliased,
                "`hostAliases` puts it into the pod's hosts file, which is read first.",
            );
        }
        if let Some(zone) = &self.zone {
            return walk::walk(name, resolver, resolv, &|query, _| zone.reply(query));
        }
        if name.eq_ignore_ascii_case("localhost") {
            return Trace::without_query(
                outside::loopback(),
                "It stands in every pod's hosts file, which is read first.",
            );
        }
        if !pod.host_network && resolv.nameservers.iter().all(|server| is_loopback(server.text())) {
            return Trace::without_query(
                Vec::new(),
                "The pod has no nameserver but its own loopback, so no query is answered.",
            );
        }
        let asks_cluster = self.asks_cluster_dns(resolv);
        walk::walk(name, resolver, resolv, &|query, suffix| {
            let query = names::canonical(query);
            self.records.reply(&query, asks_cluster).unwrap_or_else(|| outside::reply(&query, suffix))
        })
    }
}
