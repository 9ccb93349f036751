//! Files that are found in a folder, and the kustomizations among them.

use indoc::indoc;
use kubeplumb::report::ReportVerdict;
use kubeplumb::{File, can_matter};

use super::*;
use crate::support::*;

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers: [{name: web}]\n";

#[test]
fn a_file_that_cannot_be_read_keeps_the_verdict_open() {
    let files = [("resolv.conf", "nameserver 192.0.2.1\n")];
    assert_eq!(report_with("{}", &files).verdict, ReportVerdict::Clean);
    let report = report_with(r#"{"unreadable": [{"name": "prod/", "reason": "permission denied"}]}"#, &files);
    assert_eq!(report.verdict, ReportVerdict::Inconclusive);
}

#[test]
fn some_files_matter_by_their_name_alone() {
    for (name, matters) in [("app/Chart.yaml", true), ("prod.tfvars.json", true), ("app/other.yaml", false)] {
        assert_eq!(
            can_matter(&File::new(name, &format!("{{\"description\": \"{}\"}}\n", "a".repeat(20_000)))),
            matters,
            "{name}"
        );
    }
}

#[test]
fn a_file_may_end_in_a_separator() {
    let other = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n";
    let report = in_folder(&[("all.yaml", &format!("{other}---\n{POD}  dnsPolicy: Cluster\n---\n# end\n"))]);
    assert_eq!(problems(&report), ["field/unsupported at spec.dnsPolicy by kube-apiserver"]);
}

#[test]
fn a_setting_s_name_in_capitals_is_a_placeholder_only_in_a_folder() {
    let text = "apiVersion: v1\nkind: Service\nmetadata: {name: dns}\nspec:\n  clusterIP: CLUSTER_DNS_IP\n  ports: [{port: 53}]\n";
    assert_eq!(problems(&in_folder(&[("dns.yaml", text)])), NONE);
    let named = report_with("{}", &[("dns.yaml", text)]);
    assert_eq!(named.diagnostics[0].location.path.as_deref(), Some("spec.clusterIP"));
}

#[test]
fn a_base_has_a_namespace_only_where_its_overlays_agree() {
    let refusal = ["field/invalid at metadata.namespace by kube-apiserver"];
    let pod = POD.replace("name: web\n", "name: web\n  namespace: Not_Valid\n");
    for (first, second, namespace, expected) in [
        ("namespace: shop", "namespace: shop", Some("shop"), &NONE[..]),
        ("namespace: shop", "namespace: test", None, &NONE),
        ("namespace: shop", "", None, &NONE),
        ("", "", None, &refusal),
    ] {
        let overlay = |line| format!("{line}\nresources: [../base]\n");
        let files = [
            ("base/kustomization.yaml", "resources: [pod.yaml]\n"),
            ("base/pod.yaml", &pod),
            ("a/kustomization.yaml", &overlay(first)),
            ("b/kustomization.yaml", &overlay(second)),
        ];
        let report = report_with("{}", &files);
        assert_eq!(problems(&report), expected, "{first}, {second}");
        assert_eq!(report.pods[0].namespace == "shop", namespace.is_some(), "{first}, {second}");
    }
}

#[test]
fn a_replacement_may_choose_an_item_by_a_field() {
    let pod = format!("{POD}  hostAliases:\n  - {{ip: later, hostnames: [db]}}\n");
    let kustomization = indoc! {"
        resources: [pod.yaml]
        replacements:
        - source: {kind: ConfigMap, name: settings, fieldPath: data.db}
          targets:
          - select: {kind: Pod}
            fieldPaths: ['spec.hostAliases.[ip=later].ip']
    "};
    let with = |text| problems(&report_with("{}", &[("kustomization.yaml", text), ("pod.yaml", &pod)]));
    assert_eq!(with(kustomization), NONE);
    let other_item = kustomization.replace("=later", "=other");
    assert_eq!(with(&other_item), ["field/invalid at spec.hostAliases[0].ip by kube-apiserver"]);
}

#[test]
fn tags_around_literal_settings_hide_none_of_them() {
    for lines in [
        "clusterDNS: {{ toYaml .Values.more | nindent 0 }}\n- 10.96.0.10\n",
        "clusterDNS:\n  [10.96.0.10] # or {{ dns_address }}\n",
        "maxPods: {{ add 100\n  10 }}\n",
    ] {
        let report = in_folder(&[("kubelet.yaml.tmpl", &format!("{KUBELET}{lines}clusterDomain: .local\n"))]);
        assert_eq!(problems(&report), ["kubelet/malformed-domain at clusterDomain"], "{lines}");
    }
}
