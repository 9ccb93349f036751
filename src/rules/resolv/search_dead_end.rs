use indoc::indoc;

use super::{advise_removal, reaches_pods, zone_reply};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::dns::Outcome;
use crate::request::Resolver;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-dead-end",
    title: "Search domain stops musl",
    severity: Severity::Warning,
    summary: "A search domain does not say that unknown names do not exist, which stops musl.",
    explanation: indoc! {"
        A resolver goes on to the next search domain after NXDOMAIN. Some DNS hosts give an empty
        answer (NODATA) instead, and a broken zone gives SERVFAIL or REFUSED. musl, the C library of
        Alpine images, gives up at any of these, so no outside name with fewer than five dots
        resolves. glibc and Go still get to the name itself.

        It is reported only where `zone` shows it.
    "},
    faulty: Example::with(
        r#""zone": {"*.lan.example.com": "NODATA"}"#,
        "search lan.example.com\nnameserver 192.0.2.53\n",
    ),
    sound: Example::with(r#""zone": {}"#, "search lan.example.com\nnameserver 192.0.2.53\n"),
    suspect: Some(Suspect::SearchDomain),
    has_fix: true,
    upstream: "musl: `name_from_dns_search` in `src/network/lookup_name.c`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let rules_out_musl = model.settings.request.resolver.is_some_and(|resolver| resolver != Resolver::Musl);
    for suffix in &model.suffixes() {
        let (name, answer) = match zone_reply(model, suffix) {
            Some((name, Outcome::Nodata)) => (name, "an empty answer"),
            Some((name, Outcome::Servfail)) => (name, "SERVFAIL"),
            Some((name, Outcome::Refused)) => (name, "REFUSED"),
            _ => continue,
        };
        let message = format!(
            "{}, and {} gets {answer}. A musl (Alpine) pod gives up there, and never tries {} itself.",
            reaches_pods(suffix),
            quote(&format!("{name}.{}", suffix.name)),
            quote(name),
        );
        let finding = findings.add(&RULE, suffix.place.clone(), message);
        if rules_out_musl && answer != "REFUSED" {
            finding.severity(Severity::Info);
        }
        advise_removal(finding, suffix);
    }
}
