//! Keys, tokens and passwords leave neither in shared text nor in a report.

use kubeplumb::{Analysis, apply_edits, redact, rules};

use crate::support::*;

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const HEX: &str = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";
const BASE64: &str = "n4bQgYhMfWWaL+qgxVrQFaO/TxsrC4Is0V1sFbDwCgg=";

fn json(report: &Analysis) -> String {
    serde_json::to_string(report).unwrap()
}

/// With one word for both stand-ins.
fn blanked(text: &str) -> String {
    redact(text).text.replace("REDACTED-MALFORMED", "REDACTED")
}

#[test]
fn a_secret_is_known_by_its_place_and_nothing_else_is_blanked() {
    let mut wrong = Vec::new();
    for shape in include_str!("shapes.txt").split("\n=== ").skip(1) {
        let (name, shape) = shape.split_once('\n').unwrap();
        for line_end in ["\n", "\r\n"] {
            let shape = format!("{shape}\n").replace('\n', line_end);
            let text = shape.replace('§', "hunter2");
            if blanked(&text) != shape.replace("$§", "§").replace('§', "REDACTED") {
                wrong.push(format!("{name}:\n{}", blanked(&text)));
                break;
            }
            assert!(!json(&report(&text)).contains("hunter2"), "{name}");
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_secret_is_known_by_its_look() {
    // In two parts, so that scanners do not take this file for a leak.
    let prefixed = ["ghp", "_", "x7Kq2mVn9Lp4Rt8Wz1Yb5Cd3"].concat();
    let key_id = ["AKIA", "QWERTYUIOPASDFGH"].concat();
    let k3s = format!("K10{HEX}::server:hunter2");
    for secret in
        [HEX, BASE64, "abc123.0123456789abcdef", "eyJhbGciOiJ9.eyJzdWIiOjF9.c2ln", &prefixed, &key_id, &k3s]
    {
        for shape in
            ["[upload-certs] Using certificate key:\n§\n", "It printed §.\n", "anything: §\n", "- §\n"]
        {
            assert_eq!(blanked(&shape.replace('§', secret)), shape.replace('§', "REDACTED"));
        }
    }
    for (shape, secret) in [
        ("cluster:\n  id: §\n", "a-b_9f86d081884c7d659a2feaa0c55ad015a3bf4f1="),
        ("{\"auths\": {\"r.example.com\": {\"auth\": \"§\"}}}\n", "dXNlcjpodW50ZXIy"),
        ("url: https://hooks.example.com/services/T01/B02/§\n", "x7Kq2mVn9Lp4Rt8Wz1Yb5Cd3"),
        ("datastore-endpoint: postgres://k3s:§@db:5432/k3s\n", "ab/c@d#e"),
        ("admin:$apr1$§\n", "x7Kq2mVn$9Lp4Rt8Wz1Yb5Cd3e/f.g0"),
        ("\x1b[36mtoken\x1b[0m: \x1b[32m§\x1b[0m\ncluster-cidr: 10.42.0.5/16\n", "hunter2"),
        ("\u{feff}token:\u{a0}“§”\n", "hunter2"),
    ] {
        assert_eq!(
            blanked(&shape.replace('§', secret)).replace(['“', '”'], ""),
            shape.replace('§', "REDACTED").replace(['“', '”'], "")
        );
    }
}

#[test]
fn a_secret_of_several_lines_keeps_its_lines_and_margins() {
    let line = &BASE64[..40];
    for shape in [
        "> -----BEGIN EC PRIVATE KEY-----\n> §\n> §\n> -----END EC PRIVATE KEY-----\n",
        "-----BEGIN PRIVATE KEY-----\n§\n§\n\nand so on\n",
        "user:\n    client-key-data: §\n§\n",
    ] {
        let redaction = redact(&shape.replace('§', line));
        assert_eq!(redaction.text.replace("-MALFORMED", ""), shape.replace('§', "REDACTED"));
        let lines: Vec<_> = redaction.blanked.iter().map(|secret| (secret.line, secret.end_line)).collect();
        assert_eq!(lines, [(2, 3)], "{shape}");
    }
}

#[test]
fn hashes_certificates_names_and_references_stay() {
    let line = &BASE64[..40];
    for text in [
        format!("image: registry.k8s.io/pause@sha256:{HEX}\ncontainerID: containerd://{HEX}\n"),
        format!("annotations:\n  checksum/config: {HEX}\nassets:\n- {HEX}@https://example.com/kubelet\n"),
        format!("{HEX}  kubeadm\ncommit {}\n", &HEX[..40]),
        format!("server: https://{}.gr7.eu-west-1.eks.amazonaws.com\n", HEX[..32].to_uppercase()),
        format!("-----BEGIN CERTIFICATE-----\n{line}\n{line}\n-----END CERTIFICATE-----\n"),
        format!("publicKey: {BASE64}\nssh_authorized_keys:\n- ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{line} me\n"),
        "automountServiceAccountToken: false\nsecret:\n  secretName: default-token-x7k2p\n".into(),
        "tolerations:\n- key: node.kubernetes.io/not-ready\nsubnets: [{id: subnet-0a1b2c3d4e5f67890}]\n"
            .into(),
        "kubeadm init --token-ttl=0 --token $TOKEN --skip-token-print\n".into(),
        format!("uses: actions/checkout@{}\nhttpTokens: required\npassword: $${{DB_PASSWORD}}\n", &HEX[..40]),
        "crashLoopBackOffMaxContainerRestartPeriod: 30s\n".into(),
        "cannot get token: lookup sts failed\n".into(),
        "discovery:\n  bootstrapToken: # from the first node\n    apiServerEndpoint: cp:6443\n".into(),
        "imagePullSecrets:\n- name: pull-secret\ndnsConfig:\n  options:\n  - value: \"1\"\n    name: ndots\n"
            .into(),
        "configStore:\n  secrets: s3://state-a1b2c3d4/secrets\nauthorization: RBAC\n".into(),
    ] {
        assert_eq!(redact(&text).text, text);
    }
}

#[test]
fn a_report_quotes_no_part_of_a_secret() {
    let long = format!("{HEX}{HEX}");
    for password in ["hunter2", "Hunter/2two", &long] {
        let report = report(&format!(
            "{KUBEADM}controlPlaneEndpoint: https://admin:{password}@api.example.com:6443\n"
        ));
        assert!(
            report.diagnostics[0].message.contains("admin:REDACTED"),
            "{}",
            report.diagnostics[0].message
        );
        assert!(!json(&report).to_lowercase().contains(&password[..6].to_lowercase()));
    }
}

#[test]
fn a_report_quotes_no_short_password() {
    let report = report(&format!("{KUBEADM}controlPlaneEndpoint: https://admin:zq7@api.example.com:6443\n"));
    assert!(report.diagnostics[0].message.contains("admin:REDACTED"));
}

#[test]
fn a_line_that_is_too_dense_to_search_is_blanked() {
    let redaction = redact(&format!("{}hunter2\n", "name/".repeat(1000)));
    assert!(redaction.text.ends_with("REDACTED\n"));
    assert_eq!(redaction.blanked[0].what, "text that is too dense to search");
}

#[test]
fn a_password_that_is_a_common_word_blanks_no_answer() {
    let with =
        |password: &str| report(&format!("k3s server --token {password} --cluster-cidr 10.42.0.5/16\n"));
    assert_eq!(with("kubernetes"), with("abcdefghij"));
}

#[test]
fn a_fix_leaves_a_secret_in_the_file_and_out_of_the_report() {
    let text = "k3s server --token=“hunter2-hunter2”\n";
    let report = report(text);
    assert!(!json(&report).contains("hunter2"));
    let fix = report.diagnostics[0].fix.as_ref().unwrap();
    assert_eq!(apply_edits(text, &fix.edits).unwrap(), "k3s server --token=\"hunter2-hunter2\"\n");
}

#[test]
fn a_malformed_secret_is_still_refused_after_blanking() {
    let text = "kubeadm init --token hunter2\n";
    assert_eq!(redact(text).text, "kubeadm init --token REDACTED-MALFORMED\n");
    assert_eq!(problems(&report(text)).len(), 1);
    assert_eq!(problems(&report(&redact(text).text)), problems(&report(text)));
}

/// How each piece was read, what was found on which line, and the answers.
fn meaning(report: &Analysis) -> Vec<String> {
    // This finding is that the secret is there.
    let found = report.diagnostics.iter().filter(|found| !found.rule.ends_with("private-key"));
    let found = found
        .map(|found| format!("{} {:?} {}", found.rule, found.rejected_by, found.location.range.start.line));
    let inputs = report.inputs.iter().filter(|input| !input.kind.contains("private key"));
    let inputs = inputs.map(|input| format!("{} {:?} {}", input.kind, input.status, input.range.end.line));
    let clusters = report.clusters.iter().map(|cluster| {
        format!(
            "{:?} {:?} {:?}",
            cluster.name,
            values(&cluster.api_server_sans),
            cluster.cluster_domain.value
        )
    });
    let pods = report
        .pods
        .iter()
        .map(|pod| format!("{} {:?}", pod.name, pod.dns.as_ref().map(|dns| &dns.resolv_conf)));
    found.chain(inputs).chain(clusters).chain(pods).collect()
}

#[test]
fn blanking_changes_neither_structure_nor_findings() {
    let mut requests = Vec::new();
    for case in conformance_cases() {
        let Ok(request) = serde_json::from_value::<kubeplumb::Request>(case["request"].clone()) else {
            continue;
        };
        requests.push((case["id"].to_string(), request));
    }
    for rule in rules() {
        for example in [rule.faulty, rule.sound] {
            requests.push((rule.id.clone(), request(&example.options, &[("paste.txt", &example.text)])));
        }
    }
    for shape in include_str!("shapes.txt").split("\n=== ").skip(1) {
        let (name, shape) = shape.split_once('\n').unwrap();
        requests.push((name.to_owned(), request("{}", &[("paste.txt", &shape.replace('§', "hunter2"))])));
    }
    let (mut tried, mut changed) = (0, Vec::new());
    for (name, original) in requests {
        let mut shared = original.clone();
        for file in &mut shared.files {
            let kubeplumb::FileContent::Text(text) = &mut file.text else { continue };
            let blanked = redact(text).text;
            assert_eq!(blanked.lines().count(), text.lines().count(), "{name}");
            *text = blanked;
        }
        if format!("{:?}", shared.files) == format!("{:?}", original.files) {
            continue;
        }
        tried += 1;
        let [before, after] =
            [original, shared].map(|request| meaning(&kubeplumb::analyze(&request).unwrap()));
        if before != after {
            changed.push(format!("{name}:\n{before:?}\n{after:?}"));
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
    assert!(tried > 50, "{tried}");
}
