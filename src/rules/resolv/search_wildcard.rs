use indoc::indoc;

use super::{OUTSIDE_NAME, advise_removal, reaches_pods, zone_reply};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect, names};
use crate::dns::{Outcome, wildcard_service};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-wildcard",
    title: "Search domain has a wildcard",
    severity: Severity::Warning,
    summary: "A search domain has a wildcard record, which catches pods' outside lookups.",
    explanation: indoc! {"
        With `ndots:5`, a name with fewer than five dots is tried with each search domain before it
        is tried as it is. The first answer ends the lookup, so the pod connects to the wildcard's
        address instead. That usually shows as a certificate for the wrong name.

        It is reported for public wildcard services such as `nip.io`, and where `zone` shows it.
    "},
    faulty: Example::of("search 203.0.113.7.nip.io\nnameserver 192.0.2.53\n"),
    sound: Example::of("search corp.example.com\nnameserver 192.0.2.53\n"),
    suspect: Some(Suspect::SearchDomain),
    upstream: "kubelet: `generateSearchesForDNSClusterFirst` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for suffix in model.suffixes().iter().filter(|suffix| !names::is_within(&suffix.name, "localhost")) {
        let shown = zone_reply(model, suffix).filter(|(_, outcome)| *outcome == Outcome::Answer);
        let (name, witness) = match (shown, wildcard_service(&suffix.name)) {
            (Some((name, _)), _) => (name, "The given zone has an answer for that".to_owned()),
            (None, Some(service)) => (OUTSIDE_NAME, format!("`{service}` answers for any name below it")),
            (None, None) => continue,
        };
        let message = format!(
            "{}, so {} is tried as {} first. {witness}, so the pod connects to the wrong address.",
            reaches_pods(suffix),
            quote(name),
            quote(&format!("{name}.{}", suffix.name)),
        );
        advise_removal(findings.add(&RULE, suffix.place.clone(), message), suffix);
    }
}
