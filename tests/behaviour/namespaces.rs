//! System namespaces, and the scripts and bundles that touch them.

use crate::support::{NONE, findings, problems, report, report_with};

const UNPROTECTED: &str = "kube-apiserver --disable-admission-plugins=ServiceAccount,NamespaceLifecycle\n";

fn namespace(metadata: &str) -> String {
    format!("apiVersion: v1\nkind: Namespace\nmetadata: {{{metadata}}}\n")
}

#[test]
fn the_list_follows_the_release_and_the_admission_plugin() {
    let listed = |version: &str, flags: &str| {
        let report = report_with(&format!(r#"{{"kubernetesVersion": "{version}"}}"#), &[("paste", flags)]);
        report.clusters[0].namespaces.iter().map(|namespace| namespace.deletable).collect::<Vec<_>>()
    };
    assert_eq!(listed("1.13", "kube-apiserver --v=2\n"), [false; 3]);
    assert_eq!(listed("1.14", "kube-apiserver --v=2\n"), [false, false, false, true]);
    assert_eq!(listed("1.34", UNPROTECTED), [true; 4]);
}

#[test]
fn commands_that_fail_are_refusals() {
    for (command, rule) in [
        ("kubectl --context prod create ns default", "namespace/creates-system"),
        ("kubectl delete namespaces shop kube-public --wait=false", "namespace/deletes-system"),
        ("oc delete pod/default ns/kube-system", "namespace/deletes-system"),
        ("kubectl delete ns --all", "namespace/deletes-system"),
        ("kubectl create namespace My_Team", "field/invalid"),
    ] {
        assert_eq!(findings(&report(command)), [format!("{rule} at 1 by kube-apiserver")], "{command}");
    }
}

#[test]
fn ordinary_commands_are_left_alone() {
    for command in [
        "kubectl create ns kube-system --dry-run=client -o yaml | kubectl apply -f -",
        "kubectl get ns kube-system || kubectl create ns kube-system",
        "kubectl create ns \"$NAME\"",
        "kubectl delete all --all -n default",
        "kubectl delete ns -l team=default",
        "kubectl delete ns shop --namespace default",
    ] {
        assert_eq!(problems(&report(&format!("kubectl create ns shop\n{command}\n"))), NONE, "{command}");
    }
}

#[test]
fn a_deletion_that_goes_through_is_a_warning() {
    assert_eq!(findings(&report("kubectl delete ns kube-node-lease\n")), ["namespace/deletes-system at 1"]);
    assert_eq!(
        findings(&report(&format!("{UNPROTECTED}kubectl delete ns kube-system\n"))),
        ["namespace/deletes-system at 2"]
    );
}

#[test]
fn a_bundle_owns_a_namespace_but_kubectls_output_does_not() {
    assert_eq!(
        findings(&report(&namespace("name: kube-system"))),
        ["namespace/owns-system at metadata.name"]
    );
    assert_eq!(findings(&report(&namespace("name: kube-system, uid: 5c1f"))), NONE);
}

#[test]
fn a_name_is_one_label() {
    assert_eq!(
        findings(&report(&namespace("name: team.a"))),
        ["field/invalid at metadata.name by kube-apiserver"]
    );
    assert_eq!(
        findings(&report(&namespace("name: 123"))),
        ["field/wrong-type at metadata.name by kube-apiserver"]
    );
    assert_eq!(findings(&report(&namespace("name: kube-extra"))), NONE);
}

#[test]
fn a_flags_value_is_not_taken_for_the_verb() {
    let found = findings(&report("kubectl --request-timeout 5s delete ns kube-system\n"));
    assert_eq!(found, ["namespace/deletes-system at 1 by kube-apiserver"]);
}
