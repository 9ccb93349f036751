//! `kubeplumb.yaml`.

use kubeplumb::Analysis;
use kubeplumb::report::ReportVerdict;

use crate::support::*;

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.1\n\
    networking:\n  serviceSubnet: 10.1.0.0/16\n  podSubnet: 10.244.0.0/16\n";
const K3S: &str = "cluster-cidr: 10.42.0.0/16\nservice-cidr: 10.43.0.0/16\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: db}\nspec: {clusterIP: 10.43.0.50, ports: [{port: 80}]}\n";
const RESOLV_CONF: &str = "nameserver 192.0.2.1\nsearch localhost\n";

fn check(options: &str, config: &str, files: &[(&str, &str)]) -> Analysis {
    report_with(options, &[files, &[("kubeplumb.yaml", &format!("version: 1\n{config}"))]].concat())
}

fn places(report: &Analysis) -> Vec<String> {
    let problems =
        report.diagnostics.iter().filter(|found| found.severity != kubeplumb::report::Severity::Info);
    problems
        .map(|found| format!("{} {}:{}", found.rule, found.location.file, found.location.range.start.line))
        .collect()
}

#[test]
fn stated_clusters_overrule_the_folders_and_may_share_a_file() {
    let files = [("a/kubeadm.yaml", KUBEADM), ("b/config.yaml", K3S), ("a/db.yaml", SERVICE)];
    let stated = |first| {
        format!("clusters:\n- {{name: one, files: [{first}]}}\n- {{name: two, files: [b, db.yaml]}}\n")
    };
    let report = check("{}", &stated("kubeadm.yaml"), &files);
    assert_eq!(places(&report), NONE);
    let names: Vec<_> = report.clusters.iter().map(|cluster| cluster.stated_name.as_deref()).collect();
    assert_eq!((names, report.inputs[2].cluster), (vec![Some("one"), Some("two")], Some(1)));
    let shared = check("{}", &stated("a"), &files);
    assert_eq!(places(&shared), ["service/address-outside-range a/db.yaml:4"]);
    assert_eq!((shared.inputs[2].cluster, &shared.inputs[2].other_clusters[..]), (Some(0), &[1][..]));
}

#[test]
fn a_version_comes_from_the_request_then_the_cluster_then_the_top() {
    let config =
        "toolVersion: 1.30\nclusters:\n- {name: one, files: [a], toolVersion: {k3s: v1.33.1+k3s1}}\n";
    let versions = |options| {
        let report = check(options, config, &[("a/config.yaml", K3S), ("b/config.yaml", K3S)]);
        report.clusters.into_iter().map(|cluster| cluster.tool_version.value).collect::<Vec<_>>()
    };
    assert_eq!(versions("{}"), ["1.33.1", "1.30"]);
    assert_eq!(versions(r#"{"toolVersion": "1.34"}"#), ["1.34", "1.34"]);
}

#[test]
fn a_cluster_s_networks_hold_for_it_alone() {
    let config = "clusters:\n- {name: one, files: [a], networks: {vpn: 10.43.0.0/24}}\n";
    let report = check("{}", config, &[("a/config.yaml", K3S), ("b/config.yaml", K3S)]);
    assert_eq!(places(&report), ["network/overlaps-outside a/config.yaml:2"]);
}

#[test]
fn stated_cidrs_stand_in_for_a_spec_and_give_way_to_one() {
    let config = "clusters:\n- name: managed\n  files: ['**']\n  serviceCidrs: [172.20.0.0/16]\n";
    let report = check("{}", config, &[("db.yaml", SERVICE)]);
    assert_eq!(places(&report), ["service/address-outside-range db.yaml:4"]);
    assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "172.20.0.1");
    let report = check("{}", config, &[("db.yaml", SERVICE), ("config.yaml", K3S)]);
    assert_eq!(places(&report), ["config/no-effect kubeplumb.yaml:5"]);
}

#[test]
fn rules_are_ignored_by_path() {
    let files = [("lab/resolv.conf", RESOLV_CONF), ("prod/resolv.conf", RESOLV_CONF)];
    let report = check("{}", "ignore:\n- {rules: [resolv/search-localhost], files: [lab]}\n", &files);
    assert_eq!(places(&report), ["resolv/search-localhost prod/resolv.conf:2"]);
    assert_eq!(places(&check("{}", "ignore:\n- rules: [resolv]\n", &files)), NONE);
}

#[test]
fn patterns_start_from_its_folder_however_the_files_are_named() {
    let options = r#"{"config": {"name": "../rules.yaml", "workingDirectory": "/repo/lab"}}"#;
    let config = "version: 1\nignore:\n- {rules: [resolv], files: [/lab]}\n";
    let names = ["resolv.conf", "/repo/lab/a/resolv.conf", "../prod/resolv.conf", "/lab/resolv.conf"];
    let files = [&names.map(|name| (name, RESOLV_CONF))[..], &[("../rules.yaml", config)]].concat();
    let expected =
        ["../prod/resolv.conf", "/lab/resolv.conf"].map(|name| format!("resolv/search-localhost {name}:2"));
    assert_eq!(places(&report_with(options, &files)), expected);
}

#[test]
fn a_cluster_with_no_files_is_reported_unless_the_run_is_partial() {
    let (config, files) = ("clusters:\n- name: gone\n  files: [old]\n", [("config.yaml", K3S)]);
    assert_eq!(places(&check("{}", config, &files)), ["config/no-effect kubeplumb.yaml:4"]);
    assert_eq!(
        places(&check(r#"{"config": {"name": "kubeplumb.yaml", "isPartial": true}}"#, config, &files)),
        NONE
    );
}

#[test]
fn each_fault_is_named_at_its_line_and_nothing_is_checked() {
    let cases = [
        ("", 1, "`version: 1`"),
        ("version: 2\nfuture: true\n", 1, "Upgrade kubeplumb"),
        ("version: 1\nexcludes: [a]\n", 2, "Did you mean `exclude`?"),
        ("version: 1\nexclude: charts\n", 2, "must be a list"),
        ("version: 1\nexclude:\n  - **/charts\n", 3, "in quotes"),
        ("version: 1\nexclude:\n  - '!charts'\n", 3, "starts with `!`"),
        ("version: 1\nexclude:\n  - a\n  -\n", 4, "is empty"),
        ("version: 1\nexclude: [a]\nexclude: [b]\n", 3, "written twice"),
        ("version: 1\nclusters:\n  - prod\n", 3, "must be a mapping"),
        ("version: 1\nclusters:\n  - name: prod\n", 3, "needs `files`"),
        (
            "version: 1\nclusters:\n  - {name: a, files: [a]}\n  - {name: a, files: [b]}\n",
            4,
            "earlier cluster",
        ),
        ("version: 1\nnetworks:\n  vpn: 10.8.0.0\n", 3, "is not a CIDR"),
        ("version: 1\ntoolVersion:\n  kubadm: '1.34'\n", 3, "Did you mean `kubeadm`?"),
        ("version: 1\nkubernetesVersion: latest\n", 2, "is not a version"),
        (
            "version: 1\nignore:\n  - rules: [resolv/search-locahost]\n",
            3,
            "Did you mean `resolv/search-localhost`?",
        ),
    ];
    for (config, line, words) in cases {
        let report = report_with("{}", &[("resolv.conf", RESOLV_CONF), ("kubeplumb.yaml", config)]);
        assert_eq!(places(&report), [format!("config/invalid kubeplumb.yaml:{line}")], "{config}");
        let fault = &report.diagnostics[0];
        let text = format!("{} {}", fault.message, fault.help.as_deref().unwrap_or(""));
        assert!(text.contains(words), "{text}");
        assert_eq!(report.verdict, ReportVerdict::Unchecked);
    }
}
