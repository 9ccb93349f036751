use indoc::indoc;

use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::observed::symptom::{Fault, Lookup};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/api-unreachable",
    title: "A pod cannot reach the API",
    severity: Severity::Warning,
    summary: "An error line shows that a pod cannot reach the API at its Service's address.",
    explanation: indoc! {"
        No machine has that address. kube-proxy, on the pod's own node, leads it to the API server. CoreDNS
        needs it too, and is not ready without it. So the fault is in kube-proxy, in a firewall or in the
        routes, and not in the pod that logs the line.
    "},
    faulty: Example::of("error: dial tcp 10.96.0.1:443: i/o timeout\n"),
    sound: Example::of("kubernetes.default.svc.cluster.local has address 10.96.0.1\n"),
    suspect: Some(Suspect::ServiceProxy),
    nature: Nature::Failure,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let symptoms = &model.observed.symptoms;
    let is_failing = symptoms.complaints.of_lookups.is_some()
        || symptoms.complaints.in_output.is_some()
        || symptoms.of(Fault::SilentUpstream).next().is_some()
        || symptoms.lookups.iter().any(Lookup::has_failed);
    if let Some(place) = &symptoms.waiting_for_api
        && is_failing
        && symptoms.of(Fault::ApiUnreachable).next().is_none()
    {
        let message = "CoreDNS keeps waiting for the API, and is not ready until it has read the Services. It cannot \
            reach the API from its pod, or may not list them.";
        findings
            .add(&RULE, place.clone(), message)
            .help("The reason is in the lines of its log that say `Failed`.");
    }
    for sighting in symptoms.of(Fault::ApiUnreachable) {
        let Some(address) = sighting.peer else { continue };
        let how = if sighting.line.contains("no route") {
            "A firewall on the node rejects it, or kube-proxy has written no rule for it."
        } else if sighting.line.contains("refused") {
            "The API server is down, or its Service has no endpoint."
        } else {
            "Either kube-proxy has written no rule for it, or the traffic is dropped on its way."
        };
        let message = format!("A pod cannot reach the API at `{address}`, its Service's address. {how}");
        findings.add(&RULE, sighting.place.clone(), message).help(sighting.error.help);
    }
}
