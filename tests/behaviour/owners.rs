//! Several clusters in one report: what each is called, and what belongs to which.

use crate::support::{findings, report_with};

const KOPS: &str = include_str!("../../www/examples/service-range.txt");

fn kubeadm(lines: &str) -> String {
    format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n{lines}")
}

fn labels(files: &[(&str, &str)]) -> Vec<String> {
    report_with("{}", files).clusters.into_iter().map(|cluster| cluster.label).collect()
}

#[test]
fn clusters_are_told_apart_by_name_then_host_then_file_then_line() {
    let plain = kubeadm("");
    let named = kubeadm("clusterName: prod\ncontrolPlaneEndpoint: a.example.com\n");
    let hosted = kubeadm("clusterName: kubernetes\ncontrolPlaneEndpoint: b.example.com:6443\n");
    assert_eq!(labels(&[("a.yaml", &plain)]), ["kubeadm cluster"]);
    assert_eq!(
        labels(&[("a/k.yaml", &named), ("b/k.yaml", &hosted), ("c/k.yaml", &plain)]),
        ["prod", "b.example.com", "kubeadm in c/k.yaml"]
    );
    let pasted = format!("$ cat a.yaml\n{plain}$ cat b.yaml\n{plain}");
    let by_line = labels(&[("paste", &pasted)]);
    assert!(by_line.iter().all(|label| label.starts_with("kubeadm at paste:")), "{by_line:?}");
    assert_ne!(by_line[0], by_line[1]);
}

#[test]
fn problems_gaps_and_assumptions_say_whose_they_are() {
    let sound = kubeadm("kubernetesVersion: v1.34.1\napiServer: {certSANs: [a.example.com]}\n");
    let faulty = kubeadm("networking: {podSubnet: 10.100.0.0/16}\n");
    let report =
        report_with(r#"{"verify": ["a.example.com"]}"#, &[("a/k.yaml", &sound), ("b/k.yaml", &faulty)]);
    assert_eq!(report.diagnostics.iter().map(|found| found.cluster).collect::<Vec<_>>(), [Some(1)]);
    assert_eq!(report.gaps.iter().map(|gap| gap.cluster).collect::<Vec<_>>(), [Some(1)]);

    let report = report_with("{}", &[("a/k.yaml", &sound), ("b/kops.yaml", KOPS)]);
    let assumes = |cluster: usize, words: &str| {
        report.clusters[cluster].assumptions.iter().any(|&at| report.assumptions[at].contains(words))
    };
    assert_eq!([assumes(0, "kOps release"), assumes(1, "kOps release")], [false, true]);
    assert!(assumes(0, "resolv.conf") && assumes(1, "resolv.conf"));
}

#[test]
fn an_upgrade_can_be_for_one_installer() {
    let options = r#"{"toolVersion": {"kops": "1.27"}, "upgradeTo": {"kops": "1.28"}}"#;
    let report = report_with(
        options,
        &[("a/kops.yaml", KOPS), ("b/k.yaml", &kubeadm("kubernetesVersion: v1.34.1\n"))],
    );
    assert_eq!(
        report.clusters.iter().map(|cluster| cluster.upgrade.is_some()).collect::<Vec<_>>(),
        [true, false]
    );
    assert!(report.diagnostics.iter().all(|found| found.cluster == Some(0)), "{:?}", findings(&report));

    let misspelt = report_with(r#"{"upgradeTo": {"kosp": "1.28"}}"#, &[("kops.yaml", KOPS)]);
    assert!(misspelt.assumptions.iter().any(|text| text.starts_with("`upgradeTo` names `kosp`")));
}
