//! `kubeplumb.yaml`.

use kubeplumb::{Choice, File, Listing, analyze, choose_entries};

use crate::support::*;

#[test]
fn a_value_of_the_wrong_form_is_named() {
    let long = format!("# {}", "a".repeat(256 << 10));
    for (text, message) in [
        ("ignore:\n- {rules: [resolv], files: []}", "`files` is empty."),
        ("networks: [10.8.0.0/16]", "`networks` must be a mapping"),
        ("clusters:\n- {name: prod, files: [prod], clusterDomain: .local}", "`.local` is not a domain"),
        ("kubernetesVersion: [1.34]", "`kubernetesVersion` must be a string"),
        ("exclude:\n- {path: charts}", "`exclude[0]` must be a string"),
        (&long, "This file must be text of at most 256 KiB."),
    ] {
        let report = report_with("{}", &[("kubeplumb.yaml", &format!("version: 1\n{text}\n"))]);
        let found = diagnostic(&report, "config/invalid");
        assert!(found.message.starts_with(message), "{}", found.message);
        assert_eq!(report.diagnostics.len(), 1, "{message}");
    }
}

#[test]
fn a_stated_domain_is_the_cluster_s() {
    let config = "version: 1\nclusters:\n- {name: prod, files: [prod], clusterDomain: corp.test}\n";
    let kubelet = format!("{}clusterDomain: corp.test\n", super::KUBELET);
    let report = report_with("{}", &[("kubeplumb.yaml", config), ("prod/kubelet.yaml", &kubelet)]);
    assert_eq!(report.clusters[0].cluster_domain.value, "corp.test");
}

#[test]
fn the_request_must_hold_the_file_that_it_names() {
    let request = request(r#"{"config": {"name": "ci.yaml"}}"#, &[("resolv.conf", "nameserver 192.0.2.1\n")]);
    assert_eq!(analyze(&request).unwrap_err().field, "config.name");
}

#[test]
fn a_walk_skips_what_is_excluded_below_the_file_s_folder() {
    let listing = Listing {
        entries: ["infra/old/", "infra/new/", "old/"].map(str::to_owned).to_vec(),
        config: Some(File::new("infra/kubeplumb.yaml", "version: 1\nexclude: [old]\n")),
        ..Listing::default()
    };
    assert_eq!(choose_entries(&listing).unwrap(), [Choice::Excluded, Choice::Open, Choice::Open]);
}

#[test]
fn the_file_may_start_with_a_directive() {
    let text = "%YAML 1.2\n---\nversion: 1\nexcludes: [charts]\n";
    let report = report_with("{}", &[("kubeplumb.yaml", text)]);
    assert_eq!(underlined(text, diagnostic(&report, "config/invalid").location.range), "excludes");
}
