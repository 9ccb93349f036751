//! The verdict says no more than is known, and agrees with the rest of the report.

use kubeplumb::Analysis;
use kubeplumb::report::{Coverage, ReportVerdict, Severity, Verdict};

use crate::support::*;

const SPEC: &str =
    "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n";

fn beside_spec(options: &str, text: &str) -> Analysis {
    report_with(options, &[("kubeadm.yaml", SPEC), ("paste", text)])
}

#[track_caller]
fn assert_open(report: &Analysis, words: &str) {
    assert_eq!(report.verdict, ReportVerdict::Inconclusive, "{:?}", findings(report));
    assert!(report.gaps.iter().any(|gap| gap.what.contains(words)), "{:?}", report.gaps);
}

#[test]
fn objects_that_set_no_address_do_not_count_against_a_clean_verdict() {
    let report = beside_spec("{}", "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n");
    assert_eq!((report.verdict, report.headline.as_str()), (ReportVerdict::Clean, "No problems found"));
    assert_eq!(crate::support::report("Good morning, all.\n").verdict, ReportVerdict::Unchecked);
}

#[test]
fn a_failing_lookup_or_name_is_not_clean() {
    assert_open(&report_with(r#"{"lookups": ["db.example"], "zone": {}}"#, &[("a", SPEC)]), "db.example");
    assert_open(&report_with(r#"{"verify": ["localhost"]}"#, &[("a", SPEC)]), "localhost");
}

#[test]
fn what_was_left_unread_is_named() {
    assert_open(
        &report_with("{}", &[("a", "kubeadm init --config x.yaml\n"), ("b", "nameserver 192.0.2.1\n")]),
        "--config",
    );
    let cidr = |number| {
        format!(
            "---\napiVersion: networking.k8s.io/v1\nkind: ServiceCIDR\nmetadata:\n  name: c{number}\nspec:\n  \
             cidrs: [10.200.{number}.0/24]\n"
        )
    };
    assert_open(&beside_spec("{}", &(0..70).map(cidr).collect::<String>()), "service CIDRs");
}

#[test]
fn a_lookup_is_tried_in_pods_that_the_report_has_no_room_for() {
    let pod = |name: &str, more: &str| {
        format!(
            "---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\nspec:\n{more}  containers:\n  - {{name: c, \
             image: web}}\n"
        )
    };
    let mut text: String = (0..520).map(|number| pod(&format!("p{number}"), "")).collect();
    text += &pod("last", "  dnsPolicy: Default\n");
    let report = beside_spec(r#"{"lookups": ["kubernetes.default"]}"#, &text);
    assert_eq!(report.omitted.pods, 21);
    assert!(report.pods.iter().any(|pod| pod.name == "last"));
    assert_open(&report, "`last`");
}

/// Settings that a program which kubeplumb does not know might read.
const UNKNOWN_FORMS: &[&str] = &[
    "apiVersion: distro.example/v1\nkind: Cluster\nmetadata:\n  name: a\nspec:\n  NAME: VALUE\n",
    "{\"apiVersion\": \"distro.example/v1\", \"kind\": \"Install\", \"network\": {\"NAME\": \"VALUE\"}}\n",
    "$ distroctl up --NAME=VALUE\n",
    "$ cat distro.toml\n[network]\nNAME = \"VALUE\"\n",
];
const SETTINGS: &[(&str, &str)] = &[
    ("serviceCIDR", "10.0.0.0/16"),
    ("pod_subnet", "10.1.0.0/16"),
    ("cluster-dns-ip", "10.0.0.10"),
    ("dnsDomain", "corp.local"),
    ("extra_nameservers", "192.0.2.1"),
];

#[test]
fn a_setting_that_is_not_read_is_never_clean_nor_said_to_have_no_bearing() {
    let sound: Vec<_> = rules_of_inputs().into_iter().map(|rule| rule.sound).collect();
    let mut beside_clean = 0;
    for seed in 0..300 {
        let random = &mut Random(seed);
        let (example, (name, value)) = (random.pick(&sound), random.pick(SETTINGS));
        let unknown = random.pick(UNKNOWN_FORMS).replace("NAME", name).replace("VALUE", value);
        let alone = report_with(&example.options, &[("sound", &example.text)]);
        beside_clean += usize::from(alone.verdict == ReportVerdict::Clean);

        let report = report_with(&example.options, &[("sound", &example.text), ("unknown", &unknown)]);
        assert_ne!(report.verdict, ReportVerdict::Clean, "seed {seed}: {unknown}");
        let is_there =
            |gap: &&kubeplumb::report::Gap| gap.location.as_ref().is_some_and(|at| at.file == "unknown");
        assert!(
            report.gaps.iter().find(is_there).is_some_and(|gap| gap.what.contains(name)),
            "seed {seed}: {unknown}"
        );
        for input in report.inputs.iter().filter(|input| input.file == "unknown") {
            assert_eq!(input.status, Coverage::Skipped, "seed {seed}: {unknown}");
            assert!(!input.note.as_deref().unwrap_or("").contains("no bearing"), "seed {seed}: {unknown}");
        }
    }
    assert!(beside_clean > 100);
}

#[test]
fn the_verdict_follows_from_the_findings_of_any_two_examples() {
    let examples: Vec<_> = rules_of_inputs().into_iter().flat_map(|rule| [rule.faulty, rule.sound]).collect();
    for seed in 0..500 {
        let random = &mut Random(seed);
        let (first, second) = (random.pick(&examples), random.pick(&examples));
        let report = report_with(&first.options, &[("a", &first.text), ("b", &second.text)]);
        let is_read = report.inputs.iter().any(|input| input.status != Coverage::Skipped);
        let is_consistent = match report.verdict {
            ReportVerdict::Unchecked => !is_read,
            ReportVerdict::Problems => !problems(&report).is_empty(),
            ReportVerdict::Inconclusive => problems(&report).is_empty() && !report.gaps.is_empty(),
            ReportVerdict::Clean => is_read && problems(&report).is_empty() && report.gaps.is_empty(),
        };
        assert!(is_consistent, "seed {seed}: {:?} with {:?}", report.verdict, findings(&report));
        assert_eq!(report.headline == "No problems found", report.verdict == ReportVerdict::Clean);
        assert!(report.gaps.iter().all(|gap| !gap.what.is_empty() && !gap.to_add.is_empty()), "seed {seed}");
        for refusal in report.diagnostics.iter().filter(|found| found.rejected_by.is_some()) {
            assert_eq!(refusal.severity, Severity::Error, "seed {seed}");
        }
    }
}

#[test]
fn no_name_verifies_that_a_finding_says_the_certificate_lacks() {
    let names = [
        "kubernetes",
        "kubernetes.default",
        "kubernetes.default.svc",
        "kubernetes.default.svc.cluster.local",
        "10.96.0.1",
        "api.example.com",
    ];
    let spec = format!("{SPEC}apiServer:\n  certSANs: [api.example.com]\n");
    let options = serde_json::json!({ "verify": names }).to_string();
    let mut said_to_lack = 0;
    for seed in 0..100 {
        let random = &mut Random(seed);
        let mut text = String::new();
        for _ in 0..1 + random.below(2) {
            let mut held = names.to_vec();
            held.remove(1 + random.below(names.len() - 1));
            let spell =
                |name: &&str| format!("{}:{name}", if name.starts_with('1') { "IP Address" } else { "DNS" });
            let list: Vec<String> = held.iter().map(spell).collect();
            text += &format!(
                "$ openssl x509 -in apiserver.crt -noout -ext subjectAltName\nX509v3 Subject Alternative Name:\n    {}\n",
                list.join(", ")
            );
        }
        let report = report_with(&options, &[("kubeadm.yaml", &spec), ("paste", &text)]);
        for verification in &report.verifications {
            let lacks = format!("`{}`", verification.name);
            if report
                .diagnostics
                .iter()
                .any(|found| found.rule.starts_with("certificate/") && found.message.contains(&lacks))
            {
                assert_eq!(verification.verdict, Verdict::Fails, "seed {seed}: {lacks}");
                said_to_lack += 1;
            }
        }
    }
    assert!(said_to_lack >= 100);
}

#[test]
fn a_complaint_is_no_gap_once_its_cause_is_found() {
    let paste = |plugin| {
        format!(
            "My pods can't resolve anything.\n\n$ kubectl exec web -- nslookup kubernetes.default\n\
             ;; connection timed out; no servers could be reached\n$ cat Corefile\n\
             .:53 {{\n  kubernetes cluster.local\n  forward . 192.0.2.1\n  {plugin} 30\n}}\n"
        )
    };
    let complains =
        |plugin| report(&paste(plugin)).gaps.iter().any(|gap| gap.what.contains("This shows a failure"));
    assert_eq!((complains("cache"), complains("cahce")), (true, false));
}
