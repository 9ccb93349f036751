use indoc::indoc;

use crate::base::{Example, Findings, Nature, Rule, Severity};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/known-error",
    severity: Severity::Warning,
    summary: "A log line or event has a known cause in the cluster's ranges or DNS settings.",
    explanation: indoc! {"
        CoreDNS, the kubelet, the controller manager, the API server and the network plugins each have a
        few messages that nearly always mean the same thing. The finding says what that is. To have the
        cause confirmed, paste the file that it names together with the line.
    "},
    faulty: Example::of("Warning  MissingClusterDNS  4s  kubelet  pod: \"web\"\n"),
    sound: Example::of("Warning  BackOff  4s  kubelet  pod: \"web\"\n"),
    nature: Nature::Failure,
    ..Rule::USUAL
};

fn run(model: &Model, findings: &mut Findings) {
    for (error, place) in &model.observed.symptoms.errors {
        findings.add(&RULE, place.clone(), error.meaning).help(error.help);
    }
}
