use indoc::indoc;

use super::known_error::report;
use crate::base::{Example, Nature, Rule, Severity, Suspect};
use crate::observed::symptom::Fault;
use crate::rules::Check;

pub static CHECK: Check =
    Check { rule: &RULE, run: |model, findings| report(&CHECK, Fault::UntranslatedReply, model, findings) };

static RULE: Rule = Rule {
    id: "symptom/untranslated-reply",
    title: "DNS reply from the wrong address",
    severity: Severity::Error,
    summary: "A DNS reply came from a pod's address rather than the Service's.",
    explanation: indoc! {"
        kube-proxy rewrites a query's address to that of a DNS pod, and the reply's address back. Between
        two pods on one bridge the reply skips that step, unless the kernel passes bridged traffic to
        iptables. So lookups fail only when the chosen DNS pod is on the client's own node.
    "},
    faulty: Example::of(";; reply from unexpected source: 10.244.0.3#53, expected 10.96.0.10#53\n"),
    sound: Example::of("db.shop.svc.cluster.local has address 10.96.4.7\n"),
    suspect: Some(Suspect::ServiceProxy),
    nature: Nature::Failure,
    ..Rule::usual()
};
