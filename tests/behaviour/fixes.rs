//! What single fixes write, where a careless one would do harm.

use kubeplumb::{File, FileContent, Request, analyze};

use crate::support::*;

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const INVISIBLE: &str = "input/invisible-character";

fn is_safe(text: &str, rule: &str) -> bool {
    diagnostic(&report(text), rule).fix.as_ref().unwrap().safe
}

#[test]
fn invisible_characters_are_safely_replaced_only_in_the_layout_of_a_file_that_does_not_load() {
    let broken = format!("{KUBEADM}apiServer:\n  certSANs:\n  - a.example\n\u{a0} -\u{a0}b.example\n");
    let text = format!("{broken}clusterName: a\u{a0}b\n");
    assert!(is_safe(&text, INVISIBLE));
    assert_eq!(fixed(&text, &report(&text), INVISIBLE), text.replacen('\u{a0}', " ", 2));
    for valid in ["clusterName: a\u{200b}b\n", "networking:\n\u{a0}\u{a0}dnsDomain: corp.example\n"] {
        assert!(!is_safe(&format!("{KUBEADM}{valid}"), INVISIBLE), "{valid}");
    }
}

#[test]
fn invisible_characters_in_the_values_of_a_secret_are_its_own_business() {
    let secret =
        "apiVersion: v1\nkind: Secret\nstringData:\n  password: a\u{a0}b\u{200b}\n  key: |\n    \u{a0}c\n";
    let report = report_with("{}", &[("a.yaml", KUBEADM), ("b.yaml", secret)]);
    assert_eq!(findings(&report), NONE);
}

#[test]
fn a_tab_that_is_content_in_a_block_of_text_stays() {
    let with_block = |block: &str| format!("{KUBEADM}etcd:\n\tlocal:\n\t\tdataDir: |{block}");
    for (block, mended) in [
        ("\n\t\t\tall:\n\t\t\t\tmake\n\t\t\t\t\n", "\n      all:\n      \tmake\n      \t\n"),
        ("\n      all:\n      \tmake\n", "\n      all:\n      \tmake\n"),
        ("2\n\t\t\t\tmake\n", "2\n      \tmake\n"),
    ] {
        let text = with_block(block);
        let expected = format!("{KUBEADM}etcd:\n  local:\n    dataDir: |{mended}");
        assert_eq!(fixed(&text, &report(&text), "yaml/tab"), expected);
    }
}

#[test]
fn a_fix_in_a_document_that_was_not_checked_is_not_safe() {
    assert!(!is_safe("apiVersion: v1\nkind: Secret\nstringData:\n\tpassword: a\n", "yaml/tab"));
}

#[test]
fn a_stray_carriage_return_is_named_and_gets_no_space() {
    for line in ["clusterName: a\rb", "clusterName:\ra", "cluster\rName: a"] {
        let text = format!("{KUBEADM}{line}\nkubernetesVersion: v1.34.1\n");
        let report = report(&text);
        let fault = diagnostic(&report, "yaml/syntax");
        assert_eq!((underlined(&text, fault.location.range).as_str(), &fault.fix), ("\r", &None), "{line:?}");
    }
}

#[test]
fn the_gossip_fix_fills_an_empty_last_load_balancer() {
    let head = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata:\n  name: a.k8s.local\nspec:\n  \
        cloudProvider: aws\n  api:\n    loadBalancer:";
    let text = format!("{head}\n");
    assert_eq!(
        fixed(&text, &report(&text), "kops/gossip"),
        format!("{head} {{class: Network, type: Public}}\n  topology:\n    dns:\n      type: None\n")
    );
}

#[test]
fn the_gossip_fix_keeps_json_valid() {
    let text = r#"{"apiVersion": "kops.k8s.io/v1alpha2", "kind": "Cluster", "metadata": {"name": "a.k8s.local"},
        "spec": {"cloudProvider": "aws", "gossipConfig": {}, "dnsControllerGossipConfig": {}}}"#;
    let mended: serde_json::Value = serde_json::from_str(&fixed(text, &report(text), "kops/gossip")).unwrap();
    let expected = serde_json::json!({"cloudProvider": "aws", "topology": {"dns": {"type": "None"}},
        "api": {"loadBalancer": {"class": "Network", "type": "Public"}}});
    assert_eq!(mended["spec"], expected);
}

#[test]
fn a_file_that_is_not_text_is_not_read() {
    let bytes = [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\n", KUBEADM.as_bytes(), b"a:\n\tb:\xa0c\n"].concat();
    let file = File { text: FileContent::Bytes(bytes), ..File::new("logo.png", "") };
    let report = analyze(&Request { files: vec![file], ..Request::default() }).unwrap();
    assert_eq!(findings(&report), ["input/unrecognised at 1"]);
    assert_eq!(report.diagnostics[0].message, "This file is not text, so it was not checked.");
}
