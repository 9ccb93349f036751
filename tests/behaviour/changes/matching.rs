//! Which clusters are compared, and what of the baseline reaches the report.

use kubeplumb::report::ReportVerdict;
use kubeplumb::{Analysis, analyze};

use super::{KUBEADM, changes, compare_files, edit};
use crate::support::{diagnostic, problems, request};

fn spec(name: &str, services: &str) -> String {
    let name = if name.is_empty() { String::new() } else { format!("clusterName: {name}\n") };
    KUBEADM.replace("10.96.0.0/16", services) + &name
}

/// For each cluster, how many values change, or `None` if it is new. Then the files of those that are gone.
fn outcome(report: &Analysis) -> (Vec<Option<usize>>, Vec<&str>) {
    let counts = report.clusters.iter().map(|cluster| Some(cluster.comparison.as_ref()?.changes.len()));
    (
        counts.collect(),
        report.baseline.as_ref().unwrap().gone_clusters.iter().map(|gone| &*gone.file).collect(),
    )
}

#[test]
fn a_name_counts_before_a_path() {
    let (shop, blog) = (spec("shop", "10.96.0.0/16"), spec("blog", "10.97.0.0/16"));
    let swapped =
        compare_files("{}", &[("a.yaml", &shop), ("b.yaml", &blog)], &[("a.yaml", &blog), ("b.yaml", &shop)]);
    assert_eq!(outcome(&swapped), (vec![Some(0), Some(0)], vec![]));
    let renamed = compare_files("{}", &[("a.yaml", &shop)], &[("a.yaml", &blog)]);
    assert_eq!(outcome(&renamed), (vec![Some(4)], vec![]));
    let other = compare_files("{}", &[("a.yaml", &shop)], &[("b.yaml", &blog)]);
    assert_eq!((outcome(&other), changes(&other)), ((vec![None], vec!["a.yaml"]), vec![]));
}

#[test]
fn clusters_of_one_name_or_none_are_matched_by_path() {
    for name in ["", "kubernetes"] {
        let [a, b, c] = ["10.96.0.0/16", "10.97.0.0/16", "10.98.0.0/16"].map(|cidr| spec(name, cidr));
        let old = [("prod/k.yaml", &*a), ("staging/k.yaml", &*b)];
        let report =
            compare_files("{}", &old, &[("dev/k.yaml", &c), ("staging/k.yaml", &b), ("prod/k.yaml", &c)]);
        assert_eq!(outcome(&report), (vec![None, Some(0), Some(4)], vec![]), "{name}");
        let report = compare_files("{}", &old, &[("staging/k.yaml", &b)]);
        assert_eq!(outcome(&report), (vec![Some(0)], vec!["prod/k.yaml"]), "{name}");
    }
}

#[test]
fn a_moved_folder_and_two_lone_files_are_still_compared() {
    let [a, b] = ["10.96.0.0/16", "10.97.0.0/16"].map(|cidr| spec("", cidr));
    let old = [("prod/k.yaml", &*a), ("staging/k.yaml", &*b)];
    let moved = compare_files("{}", &old, &[("envs/prod/k.yaml", &b), ("envs/staging/k.yaml", &b)]);
    assert_eq!(outcome(&moved), (vec![Some(4), Some(0)], vec![]));
    assert_eq!(
        outcome(&compare_files("{}", &[("old.yaml", &a)], &[("new.yaml", &b)])),
        (vec![Some(4)], vec![])
    );
}

#[test]
fn an_empty_baseline_makes_every_cluster_new_and_an_unread_one_does_not() {
    let new = [("a.yaml", KUBEADM)];
    let report = compare_files("{}", &[], &new);
    assert_eq!((outcome(&report), report.verdict), ((vec![None], vec![]), ReportVerdict::Clean));
    for old in [("a.yaml", "networking: [\n  ]]: {"), ("notes.txt", "Remember the milk.\n")] {
        let report = compare_files("{}", &[old], &new);
        assert_eq!((report.verdict, problems(&report)), (ReportVerdict::Inconclusive, vec![]), "{old:?}");
    }
}

#[test]
fn only_new_leaves_out_what_the_baseline_had_wherever_it_now_stands() {
    let old = "search localhost\nnameserver 192.0.2.1\n";
    let only_new =
        |old: &[(&str, &str)], new: &[(&str, &str)]| compare_files(r#"{"onlyNew": true}"#, old, new);
    let shifted = format!("# Written by hand.\n{old}");
    for name in ["a/resolv.conf", "moved/resolv.conf"] {
        let report = only_new(&[("a/resolv.conf", old)], &[(name, &shifted)]);
        assert_eq!((problems(&report), &*report.headline), (vec![], "No new problems found"));
        assert!(report.baseline.unwrap().known_findings > 0);
    }
    let copied = only_new(&[("a/resolv.conf", old)], &[("0/resolv.conf", old), ("a/resolv.conf", old)]);
    assert_eq!(diagnostic(&copied, "resolv/search-localhost").location.file, "0/resolv.conf");
    assert_eq!(problems(&copied).len(), 1);
    assert_eq!(problems(&compare_files("{}", &[("resolv.conf", old)], &[("resolv.conf", old)])).len(), 1);
}

#[test]
fn a_malformed_request_names_the_baseline() {
    assert_eq!(analyze(&request(r#"{"onlyNew": true}"#, &[])).unwrap_err().field, "onlyNew");
    let twice = r#"{"baseline": [{"name": "a", "text": ""}, {"name": "a", "text": ""}]}"#;
    assert_eq!(analyze(&request(twice, &[])).unwrap_err().field, "baseline[1].name");
}

#[test]
fn a_secret_of_the_baseline_is_concealed() {
    const SECRET: &str = "Zq7vK2mXw9pLr4Tn";
    for padding in 0..70 {
        let gap = "a".repeat(padding);
        let old = format!(
            "k3s server --token {SECRET} --node-label x{gap}=1 --service-cidr 10.43.0.0/16 --node-label y{gap}{gap}=1 --agent-token {SECRET}\n"
        );
        let report = edit(&old, &[("10.43", "10.44"), (SECRET, "another-one-1")]);
        assert!(
            diagnostic(&report, "change/service-cidr-moves")
                .before
                .as_ref()
                .unwrap()
                .text
                .contains("10.43.0.0/16")
        );
        let json = serde_json::to_string(&report).unwrap();
        assert!(!json.contains(&SECRET[..3]) && !json.contains(&SECRET[13..]), "{padding}");
    }
    let old = format!(
        "version: v1alpha1\nmachine: {{type: controlplane}}\ncluster:\n  controlPlane:\n    \
         endpoint: https://admin:{SECRET}@a.example.com:6443\n"
    );
    let report = edit(&old, &[(&format!("admin:{SECRET}@"), "")]);
    assert_eq!(changes(&report), ["warning token-issuer 5"]);
    assert!(!serde_json::to_string(&report).unwrap().contains(SECRET));
}
