//! `kubectl delete namespace` for one that the cluster needs.

use indoc::indoc;

use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity};
use crate::observed::apiserver::PROGRAM;
use crate::observed::namespace::{Action, NamespaceUse};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "namespace/deletes-system",
    title: "Command deletes a system namespace",
    severity: Severity::Error,
    summary: "A command deletes a system namespace.",
    explanation: indoc! {"
        The API server refuses to delete `default`, `kube-system` and `kube-public`, so the command
        fails. With `--all` it fails too, but only after every other namespace has been deleted.

        `kube-node-lease` can be deleted, as can all four where the NamespaceLifecycle admission
        plugin is off. The namespace comes back within a minute, but empty, so that is a warning.

        Delete the objects that you own instead, by name or by label.
    "},
    faulty: Example::of("kubectl delete namespace kube-system\n"),
    sound: Example::of("kubectl delete namespace monitoring\n"),
    upstream: "kube-apiserver: `Admit` in `k8s.io/apiserver/pkg/admission/plugin/namespace/lifecycle`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for (used, namespace) in super::uses(model, Action::Delete) {
        let message = match namespace.deletable {
            true => format!(
                "Deleting `{}` destroys all that is in it, and the API server then makes it again, empty.",
                namespace.name
            ),
            false => format!("The API server refuses to delete `{}`, so this command fails.", namespace.name),
        };
        report(
            used,
            message,
            !namespace.deletable,
            "Delete the objects that you own in it, by name or by label.",
            findings,
        );
    }
    let mut protected = model.system_namespaces();
    protected.retain(|namespace| !namespace.deletable);
    for used in model.observed.namespaces.iter().filter(|used| used.action == Action::DeleteAll) {
        let message = match list(protected.iter().map(|namespace| namespace.name), "and").as_str() {
            "" => "This deletes the system namespaces too, with the cluster's own components in them."
                .to_owned(),
            names => format!(
                "The API server refuses to delete {names}, so this command deletes all other namespaces and then fails."
            ),
        };
        report(
            used,
            message,
            !protected.is_empty(),
            "Name your own namespaces, or select them by a label with `-l`.",
            findings,
        );
    }
}

fn report(
    used: &NamespaceUse,
    message: String,
    is_refused: bool,
    help: &'static str,
    findings: &mut Findings,
) {
    let finding = findings.add(&RULE, used.name.place.clone(), message).help(help);
    if is_refused {
        finding.rejected_by(PROGRAM);
    } else {
        finding.severity(Severity::Warning);
    }
}
