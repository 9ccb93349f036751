//! A stored manifest shows no failure. Only what was read from a running cluster does.

use kubeplumb::Analysis;
use kubeplumb::report::{ReportVerdict, Severity};

use crate::support::*;

const PERMISSION: &str = "health/dns-permission-missing";
const PODS_DOWN: &str = "health/dns-pods-down";

fn role(resources: &str) -> String {
    format!(
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {{name: 'system:coredns'}}\n\
         rules: [{{apiGroups: [''], resources: [{resources}], verbs: [list, watch]}}]\n"
    )
}

fn old_role() -> String {
    role("endpoints, services, pods, namespaces")
}

fn deployment(replicas: u32, image: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: coredns, namespace: kube-system}}\nspec:\n  \
         replicas: {replicas}\n  template: {{spec: {{containers: [{{name: coredns, image: '{image}'}}]}}}}\n"
    )
}

#[track_caller]
fn is_only_likely(report: &Analysis, rule: &str) {
    assert_eq!(diagnostic(report, rule).consequence, "Likely to cause trouble");
    assert_eq!((report.headline.as_str(), &report.conclusion), ("Likely to cause trouble", &None));
}

#[track_caller]
fn is_failing(report: &Analysis, rule: &str) {
    assert_eq!(diagnostic(report, rule).consequence, "Already failing");
    assert_eq!(report.headline, "This output shows a failure");
}

fn next_command(text: &str) -> String {
    report(text).conclusion.unwrap().next.unwrap().command
}

#[test]
fn a_role_fails_now_only_in_a_running_cluster_without_ready_dns_pods() {
    is_only_likely(&report(&old_role()), PERMISSION);
    is_only_likely(&in_folder(&[("rbac.yaml", &role("pods, namespaces"))]), PERMISSION);
    let fetched = format!("$ kubectl get clusterrole system:coredns -o yaml\n{}", old_role());
    is_failing(&report(&fetched), PERMISSION);
    let ready = "$ kubectl -n kube-system get pods\ncoredns-5d78c9869d-x2x9z 1/1 Running 0 9d\n";
    is_only_likely(&report(&format!("{fetched}{ready}")), PERMISSION);
}

#[test]
fn an_old_role_in_a_folder_is_a_problem_only_beside_a_new_coredns() {
    let beside = |image| in_folder(&[("rbac.yaml", &old_role()), ("dns.yaml", &deployment(2, image))]);
    for report in [in_folder(&[("rbac.yaml", &old_role())]), beside("example.com/coredns-operator:2.0.0")] {
        assert_eq!(diagnostic(&report, PERMISSION).severity, Severity::Info);
        assert_eq!((report.verdict, report.conclusion), (ReportVerdict::Clean, None));
    }
    assert_eq!(findings(&beside("coredns/coredns:1.6.7")), NONE);
    is_only_likely(&beside("coredns/coredns:1.11.3"), PERMISSION);
}

#[test]
fn the_kubernetes_version_tells_whether_an_old_role_will_do() {
    let on =
        |version| report_with(&format!(r#"{{"kubernetesVersion": "{version}"}}"#), &[("a", &old_role())]);
    assert_eq!(findings(&on("1.20")), NONE);
    is_only_likely(&on("1.22"), PERMISSION);
}

#[test]
fn no_replicas_are_a_failure_only_where_the_cluster_shows_it() {
    let stored = deployment(0, "coredns/coredns:1.11.3");
    is_only_likely(&report(&stored), PODS_DOWN);
    is_only_likely(&in_folder(&[("dns.yaml", &stored)]), PODS_DOWN);
    for text in [
        format!("$ kubectl -n kube-system get deployment coredns -o yaml\n{stored}"),
        format!("{stored}status: {{observedGeneration: 2}}\n"),
        format!("{stored}$ kubectl -n kube-system get endpoints\nkube-dns <none> 3d\n"),
    ] {
        is_failing(&report(&text), PODS_DOWN);
    }
}

#[test]
fn other_stored_objects_that_look_down_are_quiet() {
    for text in [
        "apiVersion: v1\nkind: Endpoints\nmetadata: {name: kube-dns, namespace: kube-system}\nsubsets: []\n",
        "apiVersion: v1\nkind: Node\nmetadata: {name: w1}\nspec: {podCIDR: 10.244.0.0/24}\n---\n\
         apiVersion: v1\nkind: Node\nmetadata: {name: w2}\nspec: {}\n",
        "apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: kube-proxy, namespace: kube-system}\n\
         spec: {template: {spec: {containers: [{name: a, image: a}]}}}\n\
         status: {desiredNumberScheduled: 3, numberReady: 0}\n",
    ] {
        let report = in_folder(&[("object.yaml", text)]);
        assert_eq!((problems(&report), report.conclusion), (Vec::new(), None), "{text}");
    }
}

#[test]
fn a_log_is_asked_for_only_where_a_dns_pod_has_run() {
    for absent in [
        "deployment.apps/coredns 0/0 0 0 3d\n",
        "$ kubectl -n kube-system get pods -l k8s-app=kube-dns\nNo resources found in kube-system namespace.\n",
    ] {
        assert!(next_command(absent).ends_with("nslookup kubernetes.default"), "{absent}");
    }
    for (status, verb) in [
        ("Pending", " describe "),
        ("ContainerCreating", " describe "),
        ("ImagePullBackOff", " describe "),
        ("CrashLoopBackOff", " logs "),
        ("Running", " logs "),
    ] {
        let command = next_command(&format!("coredns-5d78c9869d-x2x9z 0/1 {status} 0 22m\n"));
        assert!(command.contains(verb), "{status}: {command}");
    }
}
