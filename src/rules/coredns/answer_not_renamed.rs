//! A `rewrite` that changes the question's name, and leaves the new name on the answer.

use indoc::indoc;

use super::{blocks, breaks_lookup};
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::input::corefile::written;
use crate::observed::corefile::plugins::{Effect, Rename, Rewrite};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/answer-not-renamed",
    title: "Rewritten answer has the wrong name",
    severity: Severity::Warning,
    summary: "A `rewrite` answers under another name than the one asked for, which glibc discards.",
    explanation: indoc! {"
        Only an `exact` rewrite gives the records their old name back by itself. After `prefix`,
        `suffix`, `substring` or `regex` they keep the new one, unless the rule ends in
        `answer auto` or has an `answer name` rule that restores it.

        musl and Go use such records, and `dig` shows them. glibc does not, so the lookup fails only
        in images such as Debian's and Ubuntu's.
    "},
    faulty: Example::of(indoc! {"
        .:53 {
            rewrite name suffix .old.example .svc.cluster.local
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
    "}),
    sound: Example::of(indoc! {"
        .:53 {
            rewrite name suffix .old.example .svc.cluster.local answer auto
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
    "}),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `ServeDNS` in `plugin/rewrite`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let traces = model.first_traces();
    for block in blocks(model) {
        // A rule that goes on may leave the answer to a later one.
        let last_answer_rule = block
            .rewrites
            .iter()
            .rposition(|rule| rename_of(rule).is_some_and(|own| !own.answer_rules.is_empty()));
        for (position, rule) in block.rewrites.iter().enumerate() {
            let (Some(rename), Some(place)) = (rename_of(rule), written(&rule.place)) else { continue };
            let is_restored = rename.is_undone
                || !rename.answer_rules.is_empty()
                || (!rule.stops && last_answer_rule > Some(position));
            if !is_restored && !rename.is_dead {
                let message = "This `rewrite` leaves the new name on the records, so glibc discards them and finds no address.";
                findings
                    .add(&RULE, place.clone(), message)
                    .help("End the rule with `answer auto`, which needs CoreDNS 1.8.4.")
                    .fix("Add `answer auto`", std::slice::from_ref(&rename.add_answer_rule));
            } else if !rename.answer_rules.is_empty() && breaks_lookup(&traces, place) {
                let message = "The answer rule of this `rewrite` does not give the records the name that was asked for, so glibc discards them.";
                findings.add(&RULE, place.clone(), message).help("Write `answer auto` in its place.");
            }
        }
    }
}

fn rename_of(rule: &Rewrite) -> Option<&Rename> {
    match &rule.effect {
        Effect::Rename(rename) => Some(rename),
        _ => None,
    }
}
