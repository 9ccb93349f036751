//! One cluster domain everywhere, and what a Corefile serves and forwards.

use kubeplumb::report::Severity;

use crate::support::{NONE, findings, fixed, problems, report, report_with};

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking:\n  dnsDomain: corp.internal\n";

fn together(texts: &[&str]) -> kubeplumb::Analysis {
    report_with("{}", &["a", "b", "c", "d", "e"].into_iter().zip(texts.iter().copied()).collect::<Vec<_>>())
}

fn kubelet(domain: &str) -> String {
    format!(
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [10.96.0.10]\nclusterDomain: {domain}\n"
    )
}

fn corefile(zones: &str, line: &str) -> String {
    format!(
        ".:53 {{\n    kubernetes {zones} in-addr.arpa {{\n        pods insecure\n    }}\n    {line}\n}}\n"
    )
}

fn serving(zones: &str) -> String {
    corefile(zones, "forward . /etc/resolv.conf")
}

fn pod(argument: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: app}}\nspec:\n  containers:\n  - {{name: app, image: app, args: ['{argument}']}}\n"
    )
}

fn certificate(domain: &str) -> String {
    format!(
        "DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc, DNS:kubernetes.default.svc.{domain}, IP Address:10.96.0.1\n"
    )
}

#[test]
fn one_diagnostic_names_every_side() {
    let report = together(&[
        KUBEADM,
        &kubelet("cluster.local"),
        &serving("corp.internal"),
        &certificate("corp.internal"),
        &pod("db.shop.svc.cluster.local"),
    ]);
    assert_eq!(findings(&report), ["domain/mismatch at clusterDomain"]);
    let files: Vec<&str> = report.diagnostics[0].related.iter().map(|side| side.file.as_str()).collect();
    assert_eq!(files, ["a", "c", "d", "e"]);
    assert_eq!(report.diagnostics[0].severity, Severity::Error);
}

#[test]
fn a_certificate_for_another_domain_is_one_warning_with_the_steps() {
    let report = together(&[KUBEADM, &certificate("cluster.local")]);
    assert_eq!(findings(&report), ["domain/mismatch at 1"]);
    assert_eq!(report.diagnostics[0].severity, Severity::Warning);
    assert!(report.diagnostics[0].help.as_ref().unwrap().contains("kubeadm init phase certs"));
}

#[test]
fn letter_case_and_a_final_dot_make_no_other_domain() {
    assert_eq!(problems(&together(&[&kubelet("Corp.Internal"), &serving("corp.internal.")])), NONE);
}

#[test]
fn a_corefile_may_serve_several_domains() {
    let old_name = pod("db.shop.svc.cluster.local");
    assert_eq!(findings(&together(&[KUBEADM, &serving("cluster.local corp.internal"), &old_name])), NONE);
    let rewriting = corefile(
        "corp.internal",
        "rewrite name suffix .cluster.local .corp.internal answer auto\n    forward . 192.0.2.53",
    );
    assert_eq!(findings(&together(&[KUBEADM, &rewriting, &old_name])), NONE);
}

#[test]
fn the_plugin_takes_its_blocks_zone_and_a_placeholder_is_unknown() {
    let own_block = "cluster.local:53 {\n    kubernetes\n}\n.:53 {\n    forward . 192.0.2.53\n}\n";
    assert_eq!(findings(&together(&[KUBEADM, own_block])), ["domain/mismatch at 1"]);
    assert_eq!(findings(&together(&[KUBEADM, &serving("CLUSTER_DOMAIN")])), NONE);
}

#[test]
fn only_service_names_count_in_workloads() {
    for argument in [
        "https://api.eu.svc.example.com",
        "db.shop.svc",
        "db.shop.svc.$(DOMAIN)",
        "db.shop.svc.clusterset.local",
        ".svc.cluster.local",
    ] {
        assert_eq!(findings(&together(&[KUBEADM, &pod(argument)])), NONE, "{argument}");
    }
    for argument in
        ["$(POD).db.$(NS).svc.cluster.local.", "db.shop.svc.old.internal", "db.default.svc.k8s.example"]
    {
        assert_eq!(
            findings(&together(&[KUBEADM, &pod(argument)])),
            ["domain/mismatch at spec.containers[0].args[0]"],
            "{argument}"
        );
    }
}

#[test]
fn an_assumed_domain_is_no_side() {
    assert_eq!(problems(&report(&pod("db.shop.svc.corp.internal"))), NONE);
}

#[test]
fn the_fix_rewrites_only_the_domain() {
    let text = |domain: &str| {
        let alias = format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: db}}\nspec: {{type: ExternalName, externalName: db.shop.svc.{domain}}}\n"
        );
        format!(
            "{}---\n{}---\n{alias}",
            kubelet("corp.internal"),
            pod(&format!("pg://db.shop.svc.{domain}:5432/x"))
        )
    };
    let stale = text("cluster.local");
    assert_eq!(fixed(&stale, &report(&stale), "domain/mismatch"), text("corp.internal"));
}

#[test]
fn reverse_zones_alone_serve_no_service() {
    assert_eq!(findings(&together(&[KUBEADM, &serving("")])), ["coredns/no-cluster-zone at 2"]);
}

#[test]
fn an_upstream_may_not_lead_back() {
    let forwarding = |line| findings(&together(&[KUBEADM, &corefile("corp.internal", line)]));
    for line in ["forward . 192.0.2.53 127.0.0.1", "forward . [::1]:53", "forward . 10.96.0.10"] {
        assert_eq!(forwarding(line), ["coredns/forwards-to-itself at 5"], "{line}");
    }
    for line in [
        "forward . 127.0.0.1:5353",
        "forward . tls://192.0.2.53",
        "forward . <redacted>",
        "import custom/*",
        "...",
    ] {
        assert_eq!(forwarding(line), NONE, "{line}");
    }
    assert_eq!(forwarding("cache 30"), ["coredns/no-upstream at 1"]);
    assert_eq!(forwarding("forward . 192.0.2.53,192.0.2.54"), ["coredns/no-upstream at 5 by CoreDNS"]);
}

#[test]
fn a_node_that_uses_cluster_dns_closes_the_circle() {
    let table = "kube-dns   ClusterIP   10.96.0.10   <none>   53/UDP   4d\n";
    let report = together(&[table, &serving("cluster.local"), "nameserver 10.96.0.10\n"]);
    assert_eq!(problems(&report), ["coredns/forwards-to-itself at 1"]);
}

#[test]
fn a_node_local_cache_may_forward_to_the_dns_service() {
    let cache = "corp.internal:53 {\n    bind 169.254.20.10\n    forward . 10.96.0.10\n}\n";
    assert_eq!(findings(&together(&[KUBEADM, cache])), NONE);
}

#[test]
fn a_pods_own_search_domain_states_the_cluster_domain_too() {
    let pod = "dnsConfig:\n  searches: [shop.svc.cluster.local]\n";
    let report = report_with("{}", &[("kubelet.yaml", "clusterDomain: corp.internal\n"), ("pod.yaml", pod)]);
    assert_eq!(findings(&report), ["domain/mismatch at dnsConfig.searches[0]"]);
}

#[test]
fn a_fragment_may_start_inside_a_container() {
    let env = "env:\n- name: URL\n  value: http://api.shop.svc.cluster.local\n";
    let report = report_with("{}", &[("kubelet.yaml", "clusterDomain: corp.internal\n"), ("part.yaml", env)]);
    assert_eq!(findings(&report), ["domain/mismatch at env[0].value"]);
}
