use indoc::indoc;

use super::known_error::report;
use crate::base::{Example, Nature, Rule, Severity};
use crate::observed::symptom::Fault;
use crate::rules::Check;

pub static CHECK: Check =
    Check { rule: &RULE, run: |model, findings| report(&CHECK, Fault::MissingResolvConf, model, findings) };

static RULE: Rule = Rule {
    id: "symptom/missing-resolv-conf",
    title: "The kubelet's resolv.conf is missing",
    severity: Severity::Error,
    summary: "An error line shows that the file in the kubelet's `resolvConf` does not exist.",
    explanation: indoc! {"
        The kubelet reads it for every pod. Often the path was chosen on a node with systemd-resolved, and
        then shared with one that has none.
    "},
    faulty: Example::of(
        "Warning  FailedCreatePodSandBox  open /etc/resolv.conf: no such file or directory\n",
    ),
    sound: Example::of("nameserver 192.0.2.53\n"),
    nature: Nature::Failure,
    ..Rule::usual()
};
