//! Files that were found in a folder: what is unrelated in them is skipped, and nothing else.

use kubeplumb::report::{Coverage, Severity};
use kubeplumb::{Analysis, File, FileContent, Request, analyze, can_matter, rules};

use crate::support::*;

const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: Db}\nspec: {ports: [{port: 80}]}\n";
const BROKEN_CRD: &str =
    "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: [dnsPolicy\n";

fn found(files: &[(&str, &str)]) -> Analysis {
    let files = files.iter().map(|(name, text)| File { found: true, ..File::new(name, text) }).collect();
    analyze(&Request { files, ..Request::default() }).unwrap()
}

#[test]
fn unrelated_documents_are_skipped_and_the_rest_keep_their_lines() {
    for line_end in ["\n", "\r\n"] {
        let text = format!("{BROKEN_CRD}---\n{SERVICE}--- # again\n{BROKEN_CRD}").replace('\n', line_end);
        let report = found(&[("all.yaml", &text)]);
        assert_eq!(findings(&report), ["field/invalid at metadata.name by kube-apiserver"]);
        assert_eq!(report.diagnostics[0].location.range.start.line, 7);
        assert_eq!(report.inputs.len(), 1);
    }
}

#[test]
fn a_file_with_nothing_to_read_leaves_no_trace() {
    let others = [
        ("tsconfig.json", "{\n  // strict\n  \"a\": 1, /* b */\n}\n"),
        ("empty.yaml", ""),
        ("ci.yaml", "a: [\n"),
    ];
    let report = found(&[&others[..], &[("resolv.conf", "nameserver 192.0.2.1\n")]].concat());
    assert_eq!(findings(&report), NONE);
    assert_eq!(report.inputs.iter().map(|input| &input.file).collect::<Vec<_>>(), ["resolv.conf"]);
}

#[test]
fn a_manifest_that_is_too_broken_to_be_recognised_is_reported() {
    assert_eq!(found(&[("db.yaml", &format!("[\n{SERVICE}"))]).diagnostics[0].rule, "yaml/syntax");
}

#[test]
fn what_can_matter_is_told_in_any_encoding() {
    let matters =
        |name, bytes: Vec<u8>| can_matter(&File { text: FileContent::Bytes(bytes), ..File::new(name, "") });
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(matters("a.yaml", utf16(SERVICE)) && matters("a.yaml", utf16(&format!("\u{feff}{SERVICE}"))));
    assert!(
        !matters("a.yaml", utf16(BROKEN_CRD)) && !matters("a.yaml", format!("\u{feff}{BROKEN_CRD}").into())
    );
    assert!(matters("up.sh", "kind create cluster\n".into()) && !matters("build.sh", "make all\n".into()));
    let dashboard =
        format!("{{\"panels\": [{}{{}}], \"title\": \"DNS\"}}", "{\"kind\": \"Service\"},".repeat(30_000));
    assert!(!matters("dashboard.json", dashboard.into()));
}

#[test]
fn tasks_schemas_and_dashboards_cannot_matter_but_patches_and_playbooks_can() {
    let matters = |name, text| can_matter(&File::new(name, text));
    assert!(!matters("main.yml", "---\n- name: Restart kubelet\n  service: {name: kubelet}\n"));
    assert!(!matters("a.json", r#"{"$schema": "x", "properties": {"dnsPolicy": {}}}"#));
    assert!(!matters("a.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  dns.json: '{\"gridPos\": 1}'\n"));
    assert!(matters("a.yaml", "- op: add\n  path: /cluster/network/dnsDomain\n  value: a.local\n"));
    assert!(matters("site.yml", "- hosts: all\n  vars:\n    kube_service_addresses: 10.0.0.0/18\n"));
}

#[test]
fn a_secret_is_concealed_in_whichever_document_of_a_found_file_it_stands() {
    let (secret, sound) = ("ghp_aB3dE5fG7hI9jK1lM3nO5pQ7rS9tU1vW3xY5", SERVICE.replace("Db", "db"));
    let pod = format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  dnsPolicy: {secret}\n  containers: [{{name: a}}]\n"
    );
    for parts in [[&pod, &sound, &sound], [&sound, &pod, &sound], [&sound, &sound, &pod]] {
        for brief in [false, true] {
            let text = parts.map(String::as_str).join(&format!("---\n{BROKEN_CRD}---\n"));
            let files = [("all.yaml", &text), ("db.yaml", &sound)];
            let files = files.iter().map(|(name, text)| File { found: true, ..File::new(name, text) });
            let report = analyze(&Request { files: files.collect(), brief, ..Request::default() }).unwrap();
            let json = serde_json::to_string(&report).unwrap();
            assert!(json.contains("REDACTED") && !json.contains(secret), "{json}");
        }
    }
}

#[test]
fn a_brief_report_has_the_problems_clusters_and_verdict_of_the_full_one() {
    let mut notes = 0;
    for rule in rules() {
        let request = request(&rule.faulty.options, &[("example", &rule.faulty.text)]);
        let full = analyze(&request).unwrap();
        let brief = analyze(&Request { brief: true, ..request }).unwrap();
        assert_eq!(problems(&brief), problems(&full), "{}", rule.id);
        assert_eq!((brief.verdict, &brief.gaps), (full.verdict, &full.gaps), "{}", rule.id);
        let cidrs = |report: &Analysis| -> Vec<_> {
            report.clusters.iter().map(|cluster| cluster.service_cidrs.clone()).collect()
        };
        assert_eq!(cidrs(&brief), cidrs(&full), "{}", rule.id);
        assert_eq!((brief.pods.len(), brief.omitted.pods), (0, full.pods.len()), "{}", rule.id);
        assert_eq!(brief.omitted.notes, Some(full.diagnostics.len() - brief.diagnostics.len()));
        notes += brief.omitted.notes.unwrap();
    }
    assert!(notes > 10);
}

/// If this fails for a new reader, add its kind or a word of its format to src/input/sift.rs.
#[test]
fn no_whole_document_that_a_reader_takes_is_skipped() {
    let mut texts: Vec<(String, String)> = Vec::new();
    for rule in rules() {
        texts.extend([rule.faulty.text, rule.sound.text].map(|text| (rule.id.clone(), text)));
    }
    for case in conformance_cases() {
        let files = case["request"]["files"].as_array().unwrap().iter();
        texts.extend(
            files.filter_map(|file| Some((case["id"].to_string(), file["text"].as_str()?.to_owned()))),
        );
    }
    let read = |report: &Analysis| {
        let inputs = report.inputs.iter().filter(|input| input.status != Coverage::Skipped);
        inputs.map(|input| (input.kind.clone(), input.range.start.line)).collect::<Vec<_>>()
    };
    let (mut compared, mut lost) = (0, Vec::new());
    // These are never sifted, and are most of the cases.
    texts.retain(|(_, text)| !text.contains("apiVersion: kops") && !text.contains("apiVersion: kubeadm"));
    // In a folder, YAML with no `kind` needs evidence of what it is.
    texts.retain(|(_, text)| text.contains("apiVersion") || text.contains("version: v1alpha1"));
    texts.sort_by(|a, b| a.1.cmp(&b.1));
    texts.dedup_by(|a, b| a.1 == b.1);
    for (id, text) in texts {
        let named = report_with("{}", &[("input.yaml", &text)]);
        let is_yaml = named.inputs.iter().all(|input| input.read_as.is_some())
            && named
                .diagnostics
                .iter()
                .all(|found| found.severity == Severity::Info || !found.rule.starts_with("yaml/"));
        if is_yaml && !read(&named).is_empty() {
            compared += 1;
            // Its reader may still call it a patch of nothing, and says so under the same kind.
            let listed = found(&[("input.yaml", &text)]).inputs;
            let is_listed = |(kind, line): &(String, u32)| {
                listed.iter().any(|input| input.kind == *kind && input.range.start.line == *line)
            };
            if !read(&named).iter().all(is_listed) {
                lost.push(id);
            }
        }
    }
    assert_eq!(lost, NONE);
    assert!(compared > 150, "only {compared} inputs were compared");
}

#[test]
fn an_unknown_installers_service_cidr_keeps_a_folder_from_being_clean() {
    let object = |field| format!("apiVersion: distro.example/v1\nkind: Install\nspec:\n  {field}\n");
    let gaps =
        |field| found(&[("resolv.conf", "nameserver 192.0.2.1\n"), ("a.yaml", &object(field))]).gaps.len();
    assert_eq!((gaps("serviceCIDR: 10.0.0.0/16"), gaps("dnsPolicy: Default")), (1, 0));
}
