//! A `forward` whose names an earlier one of its block takes.

use indoc::indoc;

use super::blocks;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::input::corefile::written;
use crate::observed::corefile::MOST_RULES;
use crate::observed::corefile::plugins::Forward;
use crate::observed::corefile::zones::is_unknown;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/forward-shadowed",
    title: "A forward is never reached",
    severity: Severity::Warning,
    summary: "A `forward` is never reached, because an earlier one takes its names.",
    explanation: indoc! {"
        Server blocks are chosen by the longest zone, but the `forward` lines of one block are tried
        in written order. The first that covers a name has it, unless the name is under its `except`
        or its `next` hands the reply on.

        Imports count where they appear. AKS imports `.override` keys below its own `forward .`, so a
        `forward` there has no effect.
    "},
    faulty: Example::of(".:53 {\n    forward . 192.0.2.53\n    forward corp.example 192.0.2.54\n}\n"),
    sound: Example::of(".:53 {\n    forward corp.example 192.0.2.54\n    forward . 192.0.2.53\n}\n"),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `ServeDNS` in `plugin/forward`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for block in blocks(model) {
        for (position, later) in block.forwards.iter().enumerate().take(MOST_RULES) {
            let Some(place) = written(&later.place) else { continue };
            let Some(earlier) = block.forwards[..position].iter().find(|earlier| shadows(earlier, later))
            else {
                let is_above_default =
                    block.forwards[position..].iter().any(|own| written(&own.place).is_none());
                if later.is_imported && is_above_default && !model.observed.is_cluster_dns_shown() {
                    findings.leave_open(
                        "This `forward` works only if the Corefile imports it above its own. AKS and older k3s releases import it below.",
                        "Add the Corefile: `kubectl -n kube-system get configmap coredns -o yaml`.",
                        Some(place.clone()),
                    );
                }
                continue;
            };
            let (names, help) = match later.zone_name() {
                "" => ("its names".to_owned(), "List both upstreams in one `forward`, or remove one."),
                zone => (
                    format!("the names under {}", quote(zone)),
                    "Move it above that line, or into a server block for its zone. In `coredns-custom`, that is a `.server` key.",
                ),
            };
            findings
                .add(
                    &RULE,
                    place.clone(),
                    format!("This `forward` is never reached: an earlier one takes {names}."),
                )
                .related(written(&earlier.place), "It takes them first")
                .help(help);
        }
    }
}

fn shadows(earlier: &Forward, later: &Forward) -> bool {
    // An import above the installer's own line is the way to replace that.
    let is_override = earlier.is_imported && !later.is_imported;
    let zone = later.zone_name();
    let hands_on = !earlier.next.is_empty() || (zone == earlier.zone_name() && !earlier.except.is_empty());
    !is_override && !hands_on && !is_unknown(zone) && earlier.takes(zone, ".")
}
