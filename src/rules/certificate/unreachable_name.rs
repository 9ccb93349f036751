//! Forms of the API Service's name that DNS never answers.

use indoc::indoc;

use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "certificate/unreachable-name",
    title: "A SAN that no client uses",
    severity: Severity::Warning,
    summary: "The certificate holds a form of the API Service's name that no search path leads to.",
    explanation: indoc! {"
        A pod's search domains complete `kubernetes`, `kubernetes.default` and
        `kubernetes.default.svc` to the full name. Nothing completes a name that stops inside the
        cluster domain, such as `kubernetes.default.svc.cluster`, or one that skips a label, such as
        `kubernetes.svc.cluster.local`.

        Such a name breaks nothing. It shows that the list was written by hand rather than made from
        the cluster domain, so it will not follow when that domain changes.
    "},
    faulty: Example::of(
        "DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc, DNS:kubernetes.default.svc.cluster\n",
    ),
    sound: Example::of(
        "DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc, DNS:kubernetes.default.svc.cluster.local\n",
    ),
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for certificate in model.api_certificates() {
        let sans: Vec<_> =
            model.unreachable_sans(certificate).into_iter().map(|at| &certificate.sans[at]).collect();
        let Some(first) = sans.first() else { continue };
        let message = format!(
            "No search path leads from {} to the API Service, so no pod can connect by that. Nothing breaks because of it.",
            list(sans.iter().map(|san| &san.value), "or")
        );
        findings
            .add(&RULE, first.span.into(), message)
            .help("Leave it out when the certificate is next issued, and make the full name from the cluster domain.");
    }
}
