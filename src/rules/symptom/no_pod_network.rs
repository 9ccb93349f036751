use indoc::indoc;

use super::known_error::report;
use crate::base::{Example, Nature, Rule, Severity, Suspect};
use crate::observed::symptom::Fault;
use crate::rules::Check;

pub static CHECK: Check =
    Check { rule: &RULE, run: |model, findings| report(&CHECK, Fault::NoPodNetwork, model, findings) };

static RULE: Rule = Rule {
    id: "symptom/no-pod-network",
    title: "The node has no pod network",
    severity: Severity::Warning,
    summary: "An error line shows that a node's network plugin is missing or has not started.",
    explanation: indoc! {"
        Until it runs, only pods on the host network start, and CoreDNS is not one of them. A new node
        prints this for a minute or so. If it goes on, the reason is in the log of the plugin's pod.
    "},
    faulty: Example::of("Warning  FailedCreatePodSandBox  open /run/flannel/subnet.env: no such file\n"),
    sound: Example::of("FLANNEL_NETWORK=10.244.0.0/16\n"),
    suspect: Some(Suspect::PodNetwork),
    nature: Nature::Failure,
    ..Rule::usual()
};
