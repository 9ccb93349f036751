//! `kubectl create namespace` for one that is always there.

use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity};
use crate::observed::apiserver::PROGRAM;
use crate::observed::namespace::Action;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "namespace/creates-system",
    title: "Command creates a system namespace",
    severity: Severity::Error,
    summary: "A command creates a namespace that the API server makes for itself.",
    explanation: indoc! {"
        The API server makes `default`, `kube-system`, `kube-public` and `kube-node-lease` as it
        starts, and makes them again within a minute if they go missing. Creating one fails because
        it exists already, which ends a script that runs under `set -e`.

        Such a line is usually left over from before Kubernetes 1.3, when `kube-system` had to be
        made by hand. Where the script catches the failure, this is only a note.
    "},
    faulty: Example::of("kubectl create namespace kube-system\n"),
    sound: Example::of("kubectl create namespace monitoring\n"),
    upstream: "kube-apiserver: `createNamespaceIfNeeded` in `pkg/controlplane/controller/systemnamespaces`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for (used, namespace) in super::uses(model, Action::Create) {
        let outcome = if used.failure_is_handled {
            "has no effect"
        } else {
            "fails, and ends a script that runs under `set -e`"
        };
        let message = format!("The API server makes `{}` itself, so this command {outcome}.", namespace.name);
        let finding = findings.add(&RULE, used.name.place.clone(), message).help("Remove the command.");
        if used.failure_is_handled {
            finding.severity(Severity::Info);
        } else {
            finding.rejected_by(PROGRAM);
        }
    }
}
