//! Lookups as the caller gets them.

use serde::Serialize;

use super::SourceLocation;
use super::location::Locator;
pub use crate::dns::chain::HopKind;
use crate::dns::{self, PodResolv, Step, Trace, chain};
pub use crate::dns::{LookupStatus, Outcome};
use crate::model::Model;
use crate::request::Resolver;

/// One name's way through a resolver.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Lookup {
    pub name: String,
    pub resolver: Resolver,
    pub status: LookupStatus,
    /// It ends with an address, certainly or presumably, even if the input does not show which.
    pub is_answered: bool,
    /// Index into `steps`: the last, or in a lookup that fails, the last whose way breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deciding_step: Option<usize>,
    /// In the order tried, without the final dot; A and AAAA for one name count as one step.
    pub steps: Vec<LookupStep>,
    pub addresses: Vec<String>,
    /// Queries sent, counting A and AAAA apart and leaving out retries.
    pub queries: usize,
    /// How it ends, and what that depends on.
    pub because: String,
    /// The same name through each other resolver whose walk differs.
    pub differing: Vec<Lookup>,
}

/// One name that is asked for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LookupStep {
    pub query: String,
    pub outcome: Outcome,
    pub assumed: bool,
    /// Why this is the outcome, and why the resolver then goes on or stops.
    pub because: String,
    /// The plugin that wrote the reply, an upstream as `upstreams` spells it, or "none". Absent with `zone`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_by: Option<String>,
    /// The query's way, from the pod to whoever answers. Empty with `zone`.
    pub hops: Vec<Hop>,
}

/// One stop on a query's way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Hop {
    pub kind: HopKind,
    /// An address, a server block's zone, a plugin's name or a record's.
    pub label: String,
    /// What happens to the query there.
    pub because: String,
    /// Absent where the stop is not in the input, as in a default Corefile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SourceLocation>,
    /// The query goes wrong here, rather than just finding no such name.
    pub breaks: bool,
}

pub(super) fn lookups(pod: &dns::Pod, resolv: &PodResolv, model: &Model, locator: &Locator) -> Vec<Lookup> {
    let request = model.settings.request;
    let chosen = request.resolver.unwrap_or_default();
    let lookup = |name: &String| {
        let trace = |resolver| model.trace(name, resolver, pod, resolv);
        let own = trace(chosen);
        let others =
            [Resolver::Glibc, Resolver::Musl, Resolver::Go].into_iter().filter(|&other| other != chosen);
        let differing = others
            .map(|other| (other, trace(other)))
            .filter(|(_, theirs)| !theirs.takes_same_way(&own))
            .map(|(other, theirs)| Lookup::new(name, other, theirs, locator))
            .collect();
        Lookup { differing, ..Lookup::new(name, chosen, own, locator) }
    };
    request.lookups.iter().map(lookup).collect()
}

impl Lookup {
    fn new(name: &str, resolver: Resolver, trace: Trace, locator: &Locator) -> Lookup {
        let (is_answered, deciding_step) = (trace.failure().is_none(), trace.deciding_step());
        let Trace { status, steps, addresses, queries, because } = trace;
        let name = name.to_owned();
        let steps = steps.into_iter().map(|step| LookupStep::new(step, locator)).collect();
        Lookup {
            name,
            resolver,
            status,
            is_answered,
            deciding_step,
            steps,
            addresses,
            queries,
            because,
            differing: Vec::new(),
        }
    }
}

impl LookupStep {
    fn new(Step { query, reply }: Step, locator: &Locator) -> LookupStep {
        let hop = |chain::Hop { kind, label, because, place, breaks }| {
            let location = place.map(|place| locator.location(&place));
            Hop { kind, label, because: because.into_owned(), location, breaks }
        };
        LookupStep {
            query,
            outcome: reply.outcome,
            assumed: reply.assumed,
            because: reply.because.into_owned(),
            answered_by: reply.author.name().map(str::to_owned),
            hops: reply.hops.into_iter().rev().map(hop).collect(),
        }
    }
}
