//! The order in which a resolver tries a name, which all three share but for `Reading`'s differences.

use super::resolver::{Next, Reading};
use super::{LookupStatus, LookupStep, Outcome, Reply, Trace};
use crate::base::names;
use crate::base::wording::{count, quote};
use crate::dns::PodResolv;
use crate::request::Resolver;

/// DNS's reply to a query, given with the suffix that made it.
pub type Ask<'a> = &'a dyn Fn(&str, Option<&str>) -> Reply;

pub fn walk(written: &str, resolver: Resolver, resolv: &PodResolv, ask: Ask) -> Trace {
    let reading = Reading::new(resolver, resolv);
    let name = names::without_root(written);
    if !reading.accepts(name) {
        return Trace::without_query(
            Vec::new(),
            "It is not a host name that this resolver can send, so nothing is asked.",
        );
    }
    let mut walk = Walk { reading, ask, name, steps: Vec::new(), last: None, notes: Vec::new() };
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
    steps: Vec<LookupStep>,
    last: Option<Reply>,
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
            let next = self.reading.after(outcome);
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

    fn query(&mut self, query: &str, suffix: Option<&str>) -> Outcome {
        let mut reply = (self.ask)(query, suffix);
        if !self.reading.asks_for_ipv6 && !reply.addresses.is_empty() {
            reply.addresses.retain(|address| !address.contains(':'));
            if reply.addresses.is_empty() {
                reply =
                    Reply::known(Outcome::Nodata, "It has only IPv6 addresses, and `no-aaaa` asks for none.");
            }
        }
        let Reply { outcome, assumed, .. } = reply;
        self.steps.push(LookupStep {
            query: query.to_owned(),
            outcome,
            assumed,
            because: reply.because.to_string(),
        });
        self.last = Some(reply);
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
        match self.steps.last_mut().filter(|_| outcome.is_some()) {
            Some(step) => {
                step.because = format!("{}, so {resolver} {action}.", step.because.trim_end_matches('.'))
            }
            None => self
                .notes
                .push(format!("With {} it makes no valid query, so {resolver} {action}.", quote(suffix))),
        }
    }

    fn finish(mut self) -> Trace {
        let queries = self.steps.len() * if self.reading.asks_for_ipv6 { 2 } else { 1 };
        let (Some(reply), Some(step)) = (self.last, self.steps.last()) else {
            return Trace::without_query(Vec::new(), &self.notes.join(" "));
        };
        let is_found = reply.outcome == Outcome::Answer;
        let ending = if is_found { "It ends" } else { "It fails" };
        self.notes.push(format!("{ending} at {}.", quote(&step.query)));
        let guess = reply.assumed.then_some("The input does not settle that last answer.");
        self.notes.extend(reply.caveat.or(guess).map(str::to_owned));
        let status = match is_found {
            _ if reply.assumed => LookupStatus::Assumed,
            true => LookupStatus::Resolved,
            false => LookupStatus::Failed,
        };
        Trace {
            status,
            steps: self.steps,
            addresses: reply.addresses,
            queries,
            because: self.notes.join(" "),
        }
    }
}
