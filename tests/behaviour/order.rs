//! Shuffling one cluster's files, or its nodes, changes no finding.

use kubeplumb::{Analysis, Request, analyze};

use crate::support::*;

/// `name_line` gives the words for a file's line, which must not depend on the order either.
fn unordered(report: &Analysis, name_line: impl Fn(&str, u32) -> String) -> Vec<String> {
    let mut found = vec![format!("{:?}", report.verdict)];
    for diagnostic in &report.diagnostics {
        let place = name_line(&diagnostic.location.file, diagnostic.location.range.start.line);
        found.push(format!(
            "{} {:?} at {place}: {}",
            diagnostic.rule, diagnostic.severity, diagnostic.message
        ));
    }
    found.sort();
    found
}

fn by_file(file: &str, line: u32) -> String {
    format!("{file}:{line}")
}

#[test]
fn the_order_of_a_conformance_cases_files_changes_no_finding() {
    let (mut tried, mut differing) = (0, Vec::new());
    for (seed, case) in (0..).zip(conformance_cases()) {
        let mut request: Request = serde_json::from_value(case["request"].clone()).unwrap();
        if request.files.len() < 2 || request.files.iter().any(|file| file.name.is_none()) {
            continue;
        }
        let expected = unordered(&analyze(&request).unwrap(), by_file);
        request.files.reverse();
        let reversed = unordered(&analyze(&request).unwrap(), by_file);
        Random(seed).shuffle(&mut request.files);
        for found in [reversed, unordered(&analyze(&request).unwrap(), by_file)] {
            if found != expected {
                differing.push(format!("{}:\n  {expected:?}\n  {found:?}", case["id"]));
                break;
            }
        }
        tried += 1;
    }
    assert!(tried > 100);
    assert!(differing.is_empty(), "{}", differing.join("\n"));
}

const SPECS: &[&str] = &[
    "",
    "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n",
    "k3s server --service-cidr 10.96.0.0/16 --cluster-dns 10.96.0.10\n",
];
const SERVERS: &[&str] = &["10.96.0.10", "10.96.0.10", "10.99.0.10", "169.254.20.10", "127.0.0.1"];
const DOMAINS: &[&str] = &["cluster.local", "cluster.local", "corp.local"];
const RESOLV_CONFS: &[&str] = &[
    "nameserver 192.0.2.1\n",
    "nameserver 192.0.2.2\nsearch corp.example\n",
    "nameserver 192.0.2.1\nsearch localhost\n",
    "nameserver 127.0.0.53\n",
    "nameserver 10.96.0.53\n",
];

/// The paths and texts of a node's files, of which it shows one or both.
fn node_files(random: &mut Random) -> Vec<(&'static str, String)> {
    let kubelet = format!(
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [{}]\nclusterDomain: {}\n",
        random.pick(SERVERS),
        random.pick(DOMAINS)
    );
    let mut files = vec![
        ("var/lib/kubelet/config.yaml", kubelet),
        ("etc/resolv.conf", random.pick(RESOLV_CONFS).to_string()),
    ];
    random.shuffle(&mut files);
    files.truncate(1 + random.below(2));
    files
}

#[test]
fn the_order_of_nodes_in_a_transcript_changes_no_finding() {
    let mut with_problems = 0;
    for seed in 0..200 {
        let random = &mut Random(seed);
        let spec = *random.pick(SPECS);
        let mut outputs = Vec::new();
        for node in 0..2 + random.below(3) {
            for (path, text) in node_files(random) {
                outputs.push(format!("root@w{node}:~# cat /{path}\n{text}"));
            }
        }
        let mut findings_of_a_shuffle = || {
            random.shuffle(&mut outputs);
            let text = outputs.concat();
            let lines: Vec<&str> = text.lines().collect();
            let by_prompt = |file: &str, line: u32| {
                if file != "paste" {
                    return by_file(file, line);
                }
                let above = &lines[..line as usize];
                let prompt = above.iter().rposition(|line| line.starts_with("root@")).unwrap();
                above[prompt..].join("\n")
            };
            unordered(&report_with("{}", &[("paste", &text), ("spec", spec)]), by_prompt)
        };
        let expected = findings_of_a_shuffle();
        assert_eq!(findings_of_a_shuffle(), expected, "seed {seed}");
        with_problems += usize::from(expected.contains(&"Problems".to_owned()));
    }
    assert!(with_problems > 100);
}
