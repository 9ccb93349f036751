use std::net::{Ipv4Addr, Ipv6Addr};

use indoc::indoc;

use super::search::{Catch, Search, local_address};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Index, Nature, Rule, Set, Severity, Suspect, names};
use crate::observed::symptom::{Lookup, Outcome, ends_at_top_level};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/caught-by-search",
    title: "A search domain caught the lookup",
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
    suspect: Some(Suspect::SearchDomain),
    nature: Nature::Failure,
    ..Rule::usual()
};

/// Search domains that are reported with no lookup to show for them.
const WITH_OWN_RULES: &[&str] = &["localhost", "nip.io", "sslip.io"];

const HELP: &str = "Take the search domain out of the file that the kubelet reads, then recreate the pods. \
    Until then, a final dot on a name skips the search list.";

fn run(model: &Model, findings: &mut Findings) {
    let Some(search) = Search::of(model) else { return };
    let searches_localhost = search.suffixes.iter().any(|suffix| names::is_within(&suffix.name, "localhost"));
    let mut reported = Set::default();
    for lookup in &model.observed.symptoms.lookups {
        match search.catch(lookup) {
            Some(catch) if reported.insert(catch.suffix.to_owned()) => report(lookup, &catch, findings),
            None if !searches_localhost => check_loopback(lookup, findings),
            _ => {}
        }
    }
    if reported.is_empty() && !searches_localhost {
        check_two_answers(&model.observed.symptoms.lookups, findings);
    }
}

/// BusyBox's nslookup skips the search list for a name with a dot, and ping does not.
fn check_two_answers(lookups: &[Lookup], findings: &mut Findings) {
    let mut public = Index::new();
    for (position, lookup) in lookups.iter().enumerate() {
        if matches!(lookup.outcome, Outcome::Answer(Some(_))) && local_address(lookup).is_none() {
            public.insert(lookup.name.clone(), position);
        }
    }
    for lookup in lookups.iter().filter(|lookup| lookup.is_ping && ends_at_top_level(&lookup.name)) {
        let (Some(address), Some(&other)) = (local_address(lookup), public.get(&lookup.name)) else {
            continue;
        };
        if address.is_loopback() {
            continue;
        }
        let message = format!(
            "{} has a public address, but ping was given `{address}`. A search domain with a wildcard record does that.",
            quote(&lookup.name)
        );
        findings
            .add(&RULE, lookup.place.clone(), message)
            .related(Some(&lookups[other].place), "The public answer")
            .help(HELP);
        return;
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
        None => {
            findings.add(&RULE, lookup.place.clone(), message).help(HELP);
        }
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
