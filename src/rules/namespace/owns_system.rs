//! A bundle with a Namespace object for one that is always there.

use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity};
use crate::observed::namespace::Action;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "namespace/owns-system",
    title: "Bundle owns a system namespace",
    severity: Severity::Warning,
    summary: "A bundle has its own Namespace object for a system namespace.",
    explanation: indoc! {"
        The namespace exists before any bundle is applied, and all components share it.
        `kubectl create` and `helm install` fail on the object. `kubectl apply` puts the bundle's
        labels on the real namespace, where they can change Pod Security levels and which webhooks
        run. Removing the bundle later tries to delete the namespace.

        Leave the object out: the others can still name the namespace in `metadata.namespace`. If
        the object is there only to label the namespace, turn Flux's or Argo CD's pruning off for it,
        or silence this rule.
    "},
    faulty: Example::of("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: kube-system\n"),
    sound: Example::of("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: monitoring\n"),
    depends_on_use: true,
    upstream: "kube-apiserver: `createNamespaceIfNeeded` in `pkg/controlplane/controller/systemnamespaces`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for (used, namespace) in super::uses(model, Action::Declare) {
        let removal = if namespace.deletable { "deletes the namespace with all in it" } else { "fails" };
        let message = format!(
            "`{}` belongs to the API server. Creating this object fails, applying it changes the shared namespace's labels, and removing the bundle {removal}.",
            namespace.name
        );
        findings.add(&RULE, used.name.place.clone(), message).help("Leave this object out of the bundle.");
    }
}
