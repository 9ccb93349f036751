use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Rule, Severity};
use crate::observed::symptom::Complaint;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/servers-disagree",
    title: "Servers' settings differ",
    severity: Severity::Error,
    summary: "A k3s or RKE2 server does not join, because one of its settings differs from the cluster's.",
    explanation: indoc! {"
        A joining server does not inherit the first server's settings. It must repeat the pod and service
        CIDRs, the DNS address and domain, Flannel's settings, secrets encryption and some of the
        `disable` options. A setting that is left out counts as its default.
    "},
    faulty: Example::of("level=warning msg=\"critical configuration mismatched: cluster-domain\"\n"),
    sound: Example::of("k3s server --cluster-init --cluster-domain k8s.example\n"),
    nature: Nature::Failure,
    upstream: "k3s: `compareConfig` in `pkg/cluster`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let all =
        model.observed.symptoms.refusals.iter().filter(|line| line.complaint == Complaint::ServersDisagree);
    let is_any_named = all.clone().any(|line| !line.name.is_empty());
    for line in all {
        if !line.name.is_empty() {
            let name = quote(&line.name);
            let message = format!(
                "A joining server exits, because its {name} is not that of the cluster's other servers."
            );
            findings
                .add(&RULE, line.place.clone(), message)
                .related(line.setting.as_ref(), "One server sets it here")
                .help(format!(
                    "Give every server the first one's {name}. Left out, it counts as the default."
                ));
        } else if !is_any_named {
            let message =
                "A joining server exits, because a setting differs from that of the cluster's other servers.";
            findings.add(&RULE, line.place.clone(), message).help(
                "Repeat the first server's CIDRs, `cluster-dns`, `cluster-domain`, `flannel-` and `disable` options. \
                 Newer releases name the setting in the line above this one.",
            );
        }
    }
}
