//! The plugins that stop or change a query before it is answered: `acl`, `rewrite` and `autopath`.

use super::{At, Hop, HopKind, MOST_RULES, Outcome, Reply, Run, Trouble};
use crate::base::wording::quote;
use crate::base::{Version, names, net};
use crate::observed::corefile::plugins::{Action, Effect, PodRecords, Policy};

impl<'a> Run<'a> {
    pub(super) fn acl(&mut self, at: At<'a>, name: &str) -> Reply {
        let domain = self.chain.domain;
        let acls = at.block.acls.iter().take(MOST_RULES).filter(|acl| acl.zones.find(name, domain).is_some());
        let mut is_guessed = false;
        for policy in acls.flat_map(|acl| &acl.policies).take(MOST_RULES) {
            if !policy.types.is_empty() && policy.types.iter().all(|kind| kind != self.record_type.name()) {
                continue;
            }
            let fits = self.fits_source(policy, at);
            is_guessed |= fits.is_none();
            // Whoever wrote it is taken to let pods through.
            if !fits.unwrap_or(policy.action == Action::Allow) {
                continue;
            }
            let (outcome, because) = match policy.action {
                Action::Allow => {
                    let hop = Hop::plugin("acl", &policy.place, "This line allows the query.");
                    return self.next(at, name).doubted(is_guessed).via(hop);
                }
                Action::Block => (Outcome::Refused, "`acl` blocks the query."),
                Action::Filter => (Outcome::Nodata, "`acl` filters the query, which gives an empty reply."),
                Action::Drop => (Outcome::Servfail, "`acl` drops the query, so no reply comes."),
            };
            let trouble = (policy.action == Action::Drop).then_some(Trouble::Silence);
            let reply = Reply { trouble, ..Reply::known(outcome, because) };
            return reply.doubted(is_guessed).by_plugin("acl", &policy.place);
        }
        self.next(at, name).doubted(is_guessed)
    }

    /// `None` where the asker's address is not known well enough.
    fn fits_source(&self, policy: &Policy, at: At) -> Option<bool> {
        let nets = || policy.sources.iter().take(MOST_RULES).flatten();
        if policy.sources.is_empty() || nets().any(|net| net.prefix_len() == 0 && !net::is_ipv6(*net)) {
            return Some(true);
        }
        if !at.is_from_pod {
            return None;
        }
        let own = self.chain.sources.first()?;
        if nets().any(|net| net.contains(own)) {
            return Some(true);
        }
        let is_known = nets().count() == policy.sources.len() && !nets().any(|net| net::overlap(*net, *own));
        is_known.then_some(false)
    }

    pub(super) fn rewrite(&mut self, at: At<'a>, name: &str) -> Reply {
        let asked = format!("{name}.");
        let mut current = asked.clone();
        let (mut renames, mut hops) = (Vec::new(), Vec::new());
        let mut is_guessed = at.block.rewrites.len() > MOST_RULES;
        for rule in at.block.rewrites.iter().take(MOST_RULES) {
            let Ok(matched) = rule.apply(&current, self.record_type.name()) else {
                is_guessed = true;
                hops.push(Hop::plugin(
                    "rewrite",
                    &rule.place,
                    "Its pattern is not modelled, and is taken not to match.",
                ));
                continue;
            };
            let Some(sent) = matched else { continue };
            let because = match &rule.effect {
                Effect::Rename(rename) => {
                    renames.push((rename, hops.len(), current, sent.clone()));
                    format!(
                        "The name becomes {}, and stays in this block.",
                        quote(names::without_root(&sent))
                    )
                }
                Effect::Nothing => "This rule matches, and leaves the name as it is.".to_owned(),
                Effect::Unmodelled => {
                    is_guessed = true;
                    "This rule matches. What it changes is not modelled.".to_owned()
                }
            };
            if !is_sendable(&sent) {
                return Reply::known(Outcome::Servfail, "`rewrite` makes a name that is not valid.")
                    .by_plugin("rewrite", &rule.place);
            }
            hops.push(Hop::plugin("rewrite", &rule.place, because));
            current = sent;
            if rule.stops {
                break;
            }
        }
        let mut reply = self.next(at, names::without_root(&current)).doubted(is_guessed);
        if let (Some(&(_, last, ..)), Outcome::Answer) = (renames.last(), reply.outcome) {
            if at.corefile.release >= Some(Version::new(1, 11, 4)) {
                renames.reverse();
            }
            let mut owner = reply.owner.take().map_or(current, |owner| owner + ".");
            for (rename, _, before, after) in &renames {
                owner = rename.restore(&owner, before, after);
            }
            if owner != asked {
                hops[last].because =
                    format!("{} The records do not get the old name back.", hops[last].because).into();
                hops[last].breaks = true;
                reply.owner = Some(names::canonical(&owner));
            }
        }
        reply.hops.extend(hops.into_iter().rev());
        reply
    }

    pub(super) fn autopath(&mut self, at: At<'a>, name: &str) -> Reply {
        let (Some((place, _)), Some((base, suffixes))) = (&at.block.autopath, self.search_path(at, name))
        else {
            return self.next(at, name);
        };
        if base.is_empty() {
            let because = "`autopath` fails a query for the pod's first search domain itself.";
            return Reply::known(Outcome::Servfail, because).at(HopKind::Plugin, "autopath", Some(place));
        }
        let own_suffix = self.suffix;
        let first = self.next(at, name);
        // These two fail without writing a reply, which `autopath` takes for a miss.
        let is_unwritten = |reply: &Reply| {
            reply.outcome.is_server_failure() && (reply.is_by("hosts") || reply.is_by("template"))
        };
        let is_miss = |reply: &Reply| reply.outcome == Outcome::Nxdomain || is_unwritten(reply);
        if !is_miss(&first) {
            return first;
        }
        for suffix in suffixes {
            let tried = if suffix.is_empty() { base.to_owned() } else { format!("{base}.{suffix}") };
            self.suffix =
                self.chain.node_searches.iter().map(|own| own.value.as_str()).find(|own| *own == suffix);
            let reply = self.next(at, &tried);
            self.suffix = own_suffix;
            if !is_miss(&reply) {
                let because =
                    format!("It walks the search list for the pod, and stops at {}.", quote(&tried));
                return Reply { owner: None, ..reply }.via(Hop::plugin("autopath", place, because));
            }
        }
        first.via(Hop::plugin(
            "autopath",
            place,
            "It walks the search list inside this block, and finds nothing.",
        ))
    }

    /// The name as the pod was given it, and the search domains after the first.
    fn search_path<'n>(&self, at: At, name: &'n str) -> Option<(&'n str, Vec<String>)> {
        let chain = self.chain;
        at.block.autopath.as_ref()?.1.find(name, chain.domain)?;
        let kubernetes = at.block.kubernetes.as_ref()?;
        if kubernetes.pods != PodRecords::Verified || !at.is_from_pod {
            return None;
        }
        let (zone, _) = kubernetes.zones.find(name, chain.domain)?;
        let first = format!("{}.svc.{zone}", chain.namespace?);
        let base = if name == first { "" } else { name.strip_suffix(&first)?.strip_suffix('.')? };
        let mut suffixes = vec![format!("svc.{zone}"), zone.to_owned()];
        suffixes.extend(chain.node_searches.iter().take(32).map(|search| names::canonical(&search.value)));
        suffixes.push(String::new());
        Some((base, suffixes))
    }
}

fn is_sendable(name: &str) -> bool {
    let name = names::without_root(name);
    name.len() <= 253 && (name.is_empty() || name.split('.').all(|label| (1..=63).contains(&label.len())))
}
