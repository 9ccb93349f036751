//! Whether a lookup ended at a search domain, rather than at the name that was meant.

use std::net::IpAddr;

use crate::base::{Index, names};
use crate::model::Suffix;
use crate::observed::symptom::{Lookup, Outcome, ends_at_top_level};
use crate::rules::Model;

/// Content networks append their own domain to a customer's name, in an alias.
const CONTENT_NETWORKS: &[&str] = &["edgekey.", "edgesuite.", "akadns.", "akamai", "cdn", "fastly"];

/// The search domains that lookups are held against.
pub struct Search<'s> {
    model: &'s Model<'s>,
    pub suffixes: Vec<Suffix<'s>>,
    positions: Index,
}

/// A lookup that ended at a search domain.
pub struct Catch<'c> {
    pub name: &'c str,
    pub suffix: &'c str,
    /// Where the input sets the domain, if it does.
    pub setting: Option<&'c Suffix<'c>>,
    pub harm: &'static str,
}

impl<'s> Search<'s> {
    /// `None` where the input shows no lookup.
    pub fn of(model: &'s Model<'s>) -> Option<Self> {
        model.observed.symptoms.lookups.first()?;
        let suffixes = model.suffixes();
        let mut positions = Index::new();
        for (position, suffix) in suffixes.iter().enumerate().rev() {
            positions.insert(suffix.name.clone(), position);
        }
        Some(Search { model, suffixes, positions })
    }

    pub fn catch<'c>(&'c self, lookup: &'c Lookup) -> Option<Catch<'c>> {
        let harm = harm(lookup)?;
        let mut splits = splits(lookup, &self.model.searched_domain().value);
        let listed = splits.clone().find(|(_, suffix)| self.positions.contains_key(*suffix));
        let has_no_list = self.model.observed.resolv_files.is_empty();
        let (name, suffix) = listed
            .or_else(|| splits.find(|(name, suffix)| has_no_list && is_credible(lookup, name, suffix)))?;
        let setting = self.positions.get(suffix).map(|&position| &self.suffixes[position]);
        Some(Catch { name, suffix, setting, harm })
    }
}

fn harm(lookup: &Lookup) -> Option<&'static str> {
    match lookup.outcome {
        Outcome::Answer(None) => Some("exists, so the search ends there and the name itself is never tried."),
        Outcome::Answer(_) => Some("was answered, so the pod connects to the wrong machine."),
        _ if lookup.is_followed_by_answer => None,
        Outcome::NoData => {
            Some("got an empty answer, after which musl and others never try the name itself.")
        }
        Outcome::ServerFailure => Some("got an error, after which many resolvers never try the name itself."),
        _ => None,
    }
}

/// The ways to read the printed name as a full name and a search domain that is not the cluster's.
fn splits<'l>(lookup: &'l Lookup, domain: &'l str) -> impl Iterator<Item = (&'l str, &'l str)> + Clone {
    let all = lookup.name.match_indices('.').map(|(at, _)| (&lookup.name[..at], &lookup.name[at + 1..]));
    all.filter(move |(name, suffix)| {
        let last = name.rsplit_once('.').map_or("", |(_, last)| last);
        let is_full = match &lookup.asked {
            Some(asked) if asked != name => false,
            _ if ends_at_top_level(name) => true,
            // With no command, only an empty answer shows that the printed name is not the one meant.
            None if lookup.outcome != Outcome::NoData => false,
            _ => (2..=3).contains(&last.len()) || name.matches('.').count() > 1,
        };
        is_full && !names::is_within(suffix, domain) && !suffix.split('.').any(|label| label == "svc")
    })
}

/// Whether a suffix is a search domain, where no search list is there to tell.
fn is_credible(lookup: &Lookup, name: &str, suffix: &str) -> bool {
    let is_country = suffix.len() == 2;
    let is_shown = lookup.asked.is_some()
        || suffix.ends_with("localhost")
        || (ends_at_top_level(name)
            && (lookup.outcome == Outcome::NoData || local_address(lookup).is_some()));
    is_shown && !is_country && !CONTENT_NETWORKS.iter().any(|network| suffix.contains(network))
}

/// An answer that leads to the pod itself or into a private network.
pub fn local_address(lookup: &Lookup) -> Option<IpAddr> {
    let Outcome::Answer(Some(address)) = lookup.outcome else { return None };
    let is_private = matches!(address, IpAddr::V4(address) if address.is_private());
    (is_private || address.is_loopback()).then_some(address)
}
