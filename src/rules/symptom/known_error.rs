use indoc::indoc;

use super::silent_upstream;
use crate::base::{Example, Finding, Findings, Nature, Rule, Severity, Suspect};
use crate::observed::symptom::{Fault, Sighting};
use crate::rules::{Check, Model, network, service};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/known-error",
    title: "Error with a known cause",
    severity: Severity::Warning,
    summary: "A log line or event has a known cause in the cluster's CIDRs or DNS settings.",
    explanation: indoc! {"
        CoreDNS, the kubelet, the controller manager, the API server and the network plugins each have a
        few messages that nearly always mean the same thing. The finding says what that is. To have the
        cause confirmed, paste the file that it names together with the line.
    "},
    faulty: Example::of("Warning  MissingClusterDNS  4s  kubelet  pod: \"web\"\n"),
    sound: Example::of("Warning  BackOff  4s  kubelet  pod: \"web\"\n"),
    nature: Nature::Failure,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let symptoms = &model.observed.symptoms;
    for sighting in &symptoms.errors {
        let Fault::Other(suspect) = sighting.error.fault else { continue };
        let refusal = symptoms.refusals.iter().find(|refusal| refusal.extent.contains(sighting.place.span));
        let setting = refusal.and_then(|refusal| refusal.setting.as_ref());
        add(&RULE, sighting, findings).blames(suspect).related(setting, "The value that was refused");
    }
    for sighting in symptoms.of(Fault::NoUpstream) {
        add(&RULE, sighting, findings).blames(Some(Suspect::Upstream)).severity(Severity::Error);
    }
    for sighting in symptoms.of(Fault::SilentUpstream) {
        silent_upstream::explain(sighting, model, add(&RULE, sighting, findings));
    }
    // The same faults are also found in settings, and have their rules there.
    report(&network::unusable_pod_range::CHECK, Fault::UnusablePodCidr, model, findings);
    report(&service::unusable_range::CHECK, Fault::UnusableServiceCidr, model, findings);
}

/// Reports each line that shows a fault.
pub(super) fn report(check: &Check, fault: Fault, model: &Model, findings: &mut Findings) {
    for sighting in model.observed.symptoms.of(fault) {
        add(check.rule, sighting, findings);
    }
}

fn add<'f>(rule: &'static Rule, sighting: &Sighting, findings: &'f mut Findings) -> &'f mut Finding {
    findings.add(rule, sighting.place.clone(), sighting.error.meaning).help(sighting.error.help).seen()
}
