use std::net::{Ipv4Addr, Ipv6Addr};

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Index, Rule, Severity, names};
use crate::dns::Suffix;
use crate::observed::symptom::{Lookup, Outcome};
use crate::rules::{Check, Site};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/caught-by-search",
    severity: Severity::Warning,
    summary: "Lookup output shows that an outside name ended at a search domain.",
    explanation: indoc! {"
        With `ndots:5` a pod tries `example.org` with each search domain before it tries the name itself.
        That is harmless while each of those tries is answered with \"no such name\". A domain with a
        wildcard record gives an address instead, and the pod connects to the wrong machine. One whose
        servers give an empty answer or an error ends the search for musl and for some other resolvers.

        `ndots:5` gets the blame, but the fault is the domain, which pods inherit from the node.
    "},
    faulty: Example::of(indoc! {"
        $ nslookup example.org
        Name:    example.org.lan.example.com
        Address: 192.0.2.80
    "}),
    sound: Example::of(indoc! {"
        $ nslookup example.org
        Name:    example.org
        Address: 203.0.113.7
    "}),
};

/// Labels that end a full name, and hardly ever stand in the middle of one.
const TOP_LEVEL: &[&str] = &["com", "org", "net", "io", "gov", "edu", "info", "local", "example"];

/// Content networks append their own domain to a customer's name, in an alias.
const CONTENT_NETWORKS: &[&str] = &["edgekey.", "edgesuite.", "akadns.", "akamai", "cdn", "fastly"];

/// Search domains that are reported with no lookup to show for them.
const WITH_OWN_RULES: &[&str] = &["localhost", "nip.io", "sslip.io"];

const HELP: &str = "Take the search domain out of the file that the kubelet reads, then recreate the pods. \
    Until then, a final dot on a name skips the search list.";

fn run(site: &Site, findings: &mut Findings) {
    let Some(search) = Search::of(site) else { return };
    let searches_localhost = search.suffixes.iter().any(|suffix| names::is_within(&suffix.name, "localhost"));
    let mut reported = Index::new();
    for lookup in &site.observed.symptoms.lookups {
        match search.catch(lookup) {
            Some(catch) if reported.insert(catch.suffix.to_owned(), 0).is_none() => {
                report(lookup, &catch, findings)
            }
            None if !searches_localhost => check_loopback(lookup, findings),
            _ => {}
        }
    }
}

/// The search domains that lookups are held against.
pub struct Search<'s> {
    site: &'s Site<'s>,
    suffixes: Vec<Suffix<'s>>,
    positions: Index,
}

/// A lookup that ended at a search domain.
pub struct Catch<'c> {
    name: &'c str,
    suffix: &'c str,
    /// Where the input sets the domain, if it does.
    setting: Option<&'c Suffix<'c>>,
    harm: &'static str,
}

impl<'s> Search<'s> {
    /// `None` where the input shows no lookup.
    pub fn of(site: &'s Site<'s>) -> Option<Self> {
        site.observed.symptoms.lookups.first()?;
        let suffixes = site.dns.suffixes(&site.observed);
        let mut positions = Index::new();
        for (position, suffix) in suffixes.iter().enumerate().rev() {
            positions.insert(suffix.name.clone(), position);
        }
        Some(Search { site, suffixes, positions })
    }

    pub fn catch<'c>(&'c self, lookup: &'c Lookup) -> Option<Catch<'c>> {
        let harm = harm(lookup)?;
        let mut splits = splits(lookup, &self.site.dns.domain().value);
        let listed = splits.clone().find(|(_, suffix)| self.positions.contains_key(*suffix));
        let has_no_list = self.site.observed.resolv_files.is_empty();
        let (name, suffix) = listed
            .or_else(|| splits.find(|(name, suffix)| has_no_list && is_credible(lookup, name, suffix)))?;
        let setting = self.positions.get(suffix).map(|&position| &self.suffixes[position]);
        Some(Catch { name, suffix, setting, harm })
    }
}

fn report(lookup: &Lookup, &Catch { name, suffix, setting, harm }: &Catch, findings: &mut Findings) {
    let message = format!(
        "The lookup of {} ended at the search domain {}: {} {harm}",
        quote(name),
        quote(suffix),
        quote(&lookup.name)
    );
    match setting {
        None => _ = findings.add(&RULE, lookup.place.clone(), message).help(HELP),
        Some(_) if WITH_OWN_RULES.iter().any(|zone| names::is_within(suffix, zone)) => {}
        Some(setting) => {
            findings
                .add(&RULE, setting.place.clone(), message)
                .related(Some(&lookup.place), "The lookup ended here")
                .related(setting.in_pod_file, "The pod has it here")
                .help(HELP);
        }
    }
}

fn harm(lookup: &Lookup) -> Option<&'static str> {
    match lookup.outcome {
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

fn ends_at_top_level(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, last)| TOP_LEVEL.contains(&last))
}

/// Whether a suffix is a search domain, where no search list is there to tell.
fn is_credible(lookup: &Lookup, name: &str, suffix: &str) -> bool {
    let is_country = suffix.len() == 2;
    let is_shown = lookup.asked.is_some()
        || suffix.ends_with("localhost")
        || (lookup.outcome == Outcome::NoData && ends_at_top_level(name));
    is_shown && !is_country && !CONTENT_NETWORKS.iter().any(|network| suffix.contains(network))
}

/// ping may print the name as it was typed, and then only the address gives the search domain away.
fn check_loopback(lookup: &Lookup, findings: &mut Findings) {
    let Outcome::Answer(Some(address)) = lookup.outcome else { return };
    // Debian gives a machine's own name 127.0.1.1.
    let is_localhosts = address == Ipv4Addr::LOCALHOST || address == Ipv6Addr::LOCALHOST;
    if is_localhosts && ends_at_top_level(&lookup.name) && !lookup.name.contains("127") {
        let message = format!(
            "{} was answered with `{address}`, so the pod connects to itself. A search domain under \
             `localhost` does that.",
            quote(&lookup.name)
        );
        findings
            .add(&RULE, lookup.place.clone(), message)
            .help("Look for `localhost` in the `search` line of the pod's and the node's resolv.conf.");
    }
}
