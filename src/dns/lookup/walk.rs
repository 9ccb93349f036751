//! The order in which a resolver tries a name, which all three share but for `Reading`'s differences.

use super::resolver::{Next, Reading};
use super::{LookupStatus, Outcome, Reply, Step, Trace};
use crate::base::names;
use crate::base::wording::{count, quote};
use crate::dns::PodResolv;
use crate::request::Resolver;

pub struct Query<'q> {
    pub name: &'q str,
    /// The search domain that made the name.
    pub suffix: Option<&'q str>,
    pub resolver: Resolver,
    pub asks_for_ipv6: bool,
}

pub type Ask<'a> = &'a dyn Fn(&Query) -> Reply;

pub fn walk(written: &str, resolver: Resolver, resolv: &PodResolv, ask: Ask) -> Trace {
    let reading = Reading::new(resolver, resolv);
    let name = names::without_root(written);
    if !reading.accepts(name) {
        return Trace::without_query(
            Vec::new(),
            "It is not a host name that this resolver can send, so nothing is asked.",
        );
    }
    let mut walk = Walk { reading, ask, name, steps: Vec::new(), notes: Vec::new() };
    if name.len() < written.len() {
        walk.notes.push("The final dot skips the search list.".to_owned());
        walk.query(name, None);
    } else {
        walk.search();
    }
    walk.finish()
}

struct Walk<'a> {
    reading: Reading<'a>,
    ask: Ask<'a>,
    name: &'a str,
    steps: Vec<Step>,
    /// What shaped the walk as a whole.
    notes: Vec<String>,
}

impl Walk<'_> {
    fn search(&mut self) {
        let dots = self.name.matches('.').count();
        let goes_first = dots >= self.reading.ndots;
        self.explain_order(dots, goes_first);
        if goes_first
            && (self.query(self.name, None) == Outcome::Answer || self.reading.resolver == Resolver::Musl)
        {
            return;
        }
        let suffixes = std::mem::take(&mut self.reading.suffixes);
        let mut was_tried = goes_first;
        for &suffix in &suffixes {
            let candidate = self.reading.candidate(self.name, suffix);
            was_tried |= candidate.as_deref() == Some(self.name);
            let outcome = candidate.map(|candidate| self.query(&candidate, Some(suffix)));
            if outcome == Some(Outcome::Answer) {
                return;
            }
            let reply = outcome.and(self.steps.last()).map(|step| &step.reply);
            let next = self.reading.after(reply);
            self.explain_next(suffix, outcome, &next);
            match next {
                Next::Suffix => {}
                Next::NameAsWritten => break,
                Next::GiveUp => return,
            }
        }
        if dots == 0 && !suffixes.is_empty() && self.reading.spares_bare_label {
            self.notes.push("With `no-tld-query`, a name with no dot is not tried as it is.".to_owned());
        } else if !was_tried {
            self.query(self.name, None);
        }
    }

    fn query(&mut self, name: &str, suffix: Option<&str>) -> Outcome {
        let Reading { resolver, asks_for_ipv6, .. } = self.reading;
        let reply = (self.ask)(&Query { name, suffix, resolver, asks_for_ipv6 });
        let outcome = reply.outcome;
        self.steps.push(Step { query: name.to_owned(), reply });
        outcome
    }

    fn explain_order(&mut self, dots: usize, goes_first: bool) {
        let Reading { ndots, resolver, .. } = self.reading;
        let order = match (goes_first, resolver) {
            _ if self.reading.ignores_search_line => "but musl ignores a search line this long",
            _ if self.reading.suffixes.is_empty() => "and there is no search domain",
            (false, _) => "so the search domains come first",
            (true, Resolver::Musl) => "so musl tries it only as it is",
            (true, _) => "so it is tried as it is first",
        };
        let verb = if self.reading.is_ndots_assumed { "is blanked out and taken to be" } else { "is" };
        self.notes.push(format!("The name has {} and `ndots` {verb} {ndots}, {order}.", count(dots, "dot")));
    }

    fn explain_next(&mut self, suffix: &str, outcome: Option<Outcome>, next: &Next) {
        let resolver = self.reading.name();
        let action = match next {
            Next::Suffix => "goes on",
            Next::NameAsWritten => "drops the remaining search domains",
            Next::GiveUp => "gives up, and never tries the name as it is",
        };
        let last = if outcome.is_some() { self.steps.last_mut() } else { None };
        match last {
            Some(Step { reply, .. }) => {
                // A reason that has its own "so" takes a new sentence.
                reply.because = match reply.because.contains(", so ") {
                    true => format!("{} {resolver} {action}.", reply.because).into(),
                    false => {
                        format!("{}, so {resolver} {action}.", reply.because.trim_end_matches('.')).into()
                    }
                }
            }
            None => self
                .notes
                .push(format!("With {} it makes no valid query, so {resolver} {action}.", quote(suffix))),
        }
    }

    fn finish(mut self) -> Trace {
        let queries = self.steps.len() * if self.reading.asks_for_ipv6 { 2 } else { 1 };
        let Some(Step { query, reply }) = self.steps.last() else {
            return Trace::without_query(Vec::new(), &self.notes.join(" "));
        };
        let is_found = reply.has_address();
        let ending = if is_found { "It ends" } else { "It fails" };
        self.notes.push(format!("{ending} at {}.", quote(query)));
        if !is_found {
            let broken = self.steps.iter().rev().flat_map(|step| &step.reply.hops).find(|hop| hop.breaks);
            self.notes.extend(broken.map(|hop| hop.because.to_string()));
        }
        let guess = reply.assumed.then_some("The input does not determine that last answer.");
        self.notes.extend(reply.caveat.or(guess).map(str::to_owned));
        let status = match is_found {
            _ if reply.assumed => LookupStatus::Assumed,
            true => LookupStatus::Resolved,
            false => LookupStatus::Failed,
        };
        let addresses = reply.addresses.clone();
        Trace { status, steps: self.steps, addresses, queries, because: self.notes.join(" ") }
    }
}
