//! The report agrees with itself: no trace is answered where a finding says otherwise, and no chain
//! breaks for Service names without a finding. Clusters are drawn with fixed seeds.

use std::collections::BTreeSet;

use kubeplumb::Analysis;
use kubeplumb::report::{Diagnostic, Lookup, Severity};

use crate::support::*;

/// The first of each list is sound, and is drawn most often.
const PLUGINS: [&[&str]; 4] = [
    &[
        "kubernetes cluster.local in-addr.arpa",
        "kubernetes in-addr.arpa ip6.arpa",
        "kubernetes prod.internal in-addr.arpa",
        "kubernetes",
        "log",
    ],
    &[
        "forward . /etc/resolv.conf",
        "forward . 192.0.2.1",
        "forward . 127.0.0.1",
        "forward . 10.96.0.10",
        "errors",
    ],
    &["loop\nready", "ready", "loop"],
    &[
        "cache 30",
        "cahce 30",
        "hosts {\n192.0.2.7 git.example.org\n}",
        "hosts {\n192.0.2.7 git.example.org\nfallthrough\n}",
        "template IN A {\nmatch ^git\nrcode NXDOMAIN\n}",
        "template ANY ANY local {\nrcode NXDOMAIN\n}",
        "acl {\nblock\n}",
    ],
];
const BLOCKS: &[&str] =
    &["", "corp.example {\nforward . 192.0.2.2\n}", "local {\nforward . 192.0.2.2\n}", ". {\nlog\n}"];
const NODES: &[&str] =
    &["nameserver 192.0.2.53\n", "nameserver 127.0.0.1\n", "nameserver 10.96.0.10\n", "search lan\n"];
const KUBELETS: &[&str] = &[
    "clusterDNS: [10.96.0.10]\nclusterDomain: cluster.local\n",
    "clusterDNS: [10.96.0.11]\nclusterDomain: cluster.local\n",
    "clusterDNS: [10.96.0.10]\nclusterDomain: corp.internal\n",
    "clusterDNS: [169.254.20.10]\nclusterDomain: cluster.local\n",
];
const DEPLOYMENT: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: app}\nspec:\n  containers: [{name: a, image: a}]\n---\n\
    apiVersion: v1\nkind: Pod\nmetadata: {name: coredns}\nspec:\n  dnsPolicy: Default\n  containers:\n  \
    - {name: coredns, image: coredns/coredns:1.12.1, readinessProbe: {httpGet: {port: 8181}}}\n";

fn draw<'a>(choices: &[&'a str], random: &mut Random) -> &'a str {
    if random.below(3) == 0 { choices[random.below(choices.len())] } else { choices[0] }
}

fn drawn_report(seed: u64) -> (Analysis, String) {
    let random = &mut Random(seed);
    let plugins = PLUGINS.map(|choices| draw(choices, random)).join("\n");
    let corefile = format!(".:53 {{\n{plugins}\n}}\n{}\n", draw(BLOCKS, random));
    let files = [
        ("Corefile", &*corefile),
        ("resolv.conf", draw(NODES, random)),
        ("kubelet.yaml", draw(KUBELETS, random)),
        ("install.sh", "kubeadm init\n"),
        ("pods.yaml", DEPLOYMENT),
    ];
    let options = r#"{"lookups": ["kubernetes.default", "www.example.org"]}"#;
    (report_with(options, &files), format!("seed {seed}: {:?}", &files[..3]))
}

/// Whether a finding says that no Service name resolves, and whether it says so of outside names.
fn denies(found: &Diagnostic) -> [bool; 2] {
    let is_error = found.severity == Severity::Error;
    match found.rule.as_str() {
        _ if found.rejected_by.is_some() => [true, true],
        "coredns/probe-unserved" | "service/cluster-dns-mismatch" => [true, true],
        "resolv/no-nameserver" => [found.message.contains("exits"); 2],
        "coredns/no-cluster-zone" | "coredns/services-unreachable" => [true, false],
        "coredns/no-fallthrough" => [is_error, is_error],
        "domain/mismatch" => [found.message.contains("No Service name resolves"), false],
        "coredns/no-upstream" | "coredns/forwards-to-itself" => [false, true],
        "resolv/loopback-nameserver" => [false, found.message.contains("forwards to itself")],
        _ => [false, false],
    }
}

fn uses_cache(lookup: &Lookup) -> bool {
    lookup.steps.iter().flat_map(|step| &step.hops).any(|hop| hop.kind == kubeplumb::report::HopKind::Cache)
}

#[test]
fn no_trace_is_answered_where_a_finding_says_otherwise() {
    let (mut denying_rules, mut answered) = (BTreeSet::new(), 0);
    for seed in 0..600 {
        let (report, input) = drawn_report(seed);
        let [service, outside] = &report.pods[0].lookups[..] else { panic!("{input}") };
        for found in &report.diagnostics {
            let [denies_services, denies_outside] = denies(found);
            assert!(!(denies_services && service.is_answered), "{}\n{input}", found.message);
            // The cache sends outside names past CoreDNS.
            assert!(
                !(denies_outside && outside.is_answered) || uses_cache(outside),
                "{}\n{input}",
                found.message
            );
            if denies_services || denies_outside {
                denying_rules.insert(found.rule.clone());
            }
        }
        assert!((service.is_answered && outside.is_answered) || !problems(&report).is_empty(), "{input}");
        answered += usize::from(service.is_answered);
    }
    assert!(denying_rules.len() >= 11 && answered > 100, "{answered} {denying_rules:?}");
}

#[test]
fn no_conformance_case_has_services_answered_beside_a_finding_that_denies_it() {
    let mut denied = 0;
    for mut case in conformance_cases() {
        let text = case["request"]["files"].to_string();
        if !text.contains("Corefile") || !case["request"]["zone"].is_null() {
            continue;
        }
        case["request"]["lookups"] = serde_json::json!(["kubernetes.default"]);
        let report = kubeplumb::analyze(&serde_json::from_value(case["request"].take()).unwrap()).unwrap();
        let is_of_dns = |found: &&Diagnostic| found.rule.starts_with("coredns/") && denies(found)[0];
        let Some(found) = report.diagnostics.iter().find(is_of_dns) else { continue };
        let mut lookups = report.pods.iter().take(1).flat_map(|pod| &pod.lookups);
        assert!(!lookups.any(|lookup| lookup.is_answered), "{}: {}", case["id"], found.message);
        denied += 1;
    }
    assert!(denied > 5);
}
