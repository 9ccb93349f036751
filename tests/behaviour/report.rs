//! Positions, edits, silencing and malformed requests.

use kubeplumb::report::{Edit, TextPosition, TextRange};
use kubeplumb::{analyze, apply_edits};

use crate::support::{diagnostic, findings, problems, report, report_with, request, underlined};

const HEAD: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const MALFORMED: &str = "network/malformed-range at networking.podSubnet by kubeadm";

fn edit(start: (u32, u32), end: (u32, u32), text: &str) -> Edit {
    let [start, end] = [start, end].map(|(line, column)| TextPosition { line, column });
    Edit { range: TextRange { start, end }, text: text.to_owned() }
}

#[test]
fn columns_count_utf16_units_also_on_long_lines() {
    let name = "😀".repeat(200);
    let text = format!(
        "\u{feff}{{\"apiVersion\": \"kubeadm.k8s.io/v1beta4\", \"kind\": \"ClusterConfiguration\", \"clusterName\": \"{name}\", \"networking\": {{\"podSubnet\": \"banana\"}}}}"
    );
    let range = diagnostic(&report(&text), "network/malformed-range").location.range;
    let before = &text['\u{feff}'.len_utf8()..text.find("banana").unwrap()];
    assert_eq!(range.start, TextPosition { line: 1, column: before.encode_utf16().count() as u32 + 1 });
    assert_eq!(underlined(&text, range), "banana");
}

#[test]
fn edits_keep_everything_else_in_any_order() {
    let edits = [edit((2, 3), (2, 4), "B"), edit((1, 1), (1, 2), "A")];
    assert_eq!(apply_edits("\u{feff}a\r\n😀b\r\n", &edits).unwrap(), "\u{feff}A\r\n😀B\r\n");
}

#[test]
fn edits_that_overlap_or_lie_outside_are_refused() {
    let field = |edits: &[Edit]| apply_edits("abc\nd", edits).unwrap_err().field;
    assert_eq!(field(&[edit((1, 1), (1, 3), ""), edit((1, 2), (1, 4), "")]), "edits[1].range");
    assert_eq!(field(&[edit((1, 9), (1, 9), "")]), "edits[0].range");
    assert_eq!(field(&[edit((1, 3), (1, 1), "")]), "edits[0].range");
}

#[test]
fn a_rule_is_left_out_by_id_or_family() {
    let text = format!("{HEAD}networking:\n  podSubnet: banana\n");
    let with =
        |ignore: &str| problems(&report_with(&format!(r#"{{"ignore": ["{ignore}"]}}"#), &[("a", &text)]));
    assert_eq!(with("net"), [MALFORMED]);
    assert!(with("network").is_empty() && with("network/malformed-range").is_empty());
}

#[test]
fn a_comment_silences_its_line_the_next_line_or_the_file() {
    let with = |lines: &str| problems(&report(&format!("{HEAD}{lines}")));
    assert!(with("networking:\n  podSubnet: banana # kubeplumb-ignore network/malformed-range\n").is_empty());
    assert!(
        with("networking:\n  # kubeplumb-ignore network -- filled in later\n  podSubnet: banana\n")
            .is_empty()
    );
    assert!(with("networking:\n  podSubnet: banana\n# kubeplumb-ignore-file field, network\n").is_empty());
    assert_eq!(with("# kubeplumb-ignore network\nnetworking:\n  podSubnet: banana\n"), [MALFORMED]);
    assert_eq!(with("networking:\n  podSubnet: banana # kubeplumb-ignore field\n"), [MALFORMED]);
}

#[test]
fn a_value_of_the_wrong_type_is_not_judged_again() {
    let text = format!("{HEAD}networking:\n  podSubnet: 24\n");
    assert_eq!(problems(&report(&text)), ["field/wrong-type at networking.podSubnet by kubeadm"]);
}

#[test]
fn a_malformed_request_names_its_field() {
    let field = |options| analyze(&request(options, &[("a", "")])).unwrap_err().field;
    assert_eq!(field(r#"{"upgradeTo": "next"}"#), "upgradeTo");
    assert_eq!(field(r#"{"toolVersion": {"kops": "x"}}"#), "toolVersion.kops");
    assert_eq!(field(r#"{"networks": [{"name": "VPN", "cidr": "10.0.0.0"}]}"#), "networks[0].cidr");
    assert_eq!(field(r#"{"zone": {"a.example": ["nowhere"]}}"#), "zone.a.example");
    assert_eq!(analyze(&request("{}", &[("a", ""), ("a", "")])).unwrap_err().field, "files[1].name");
}

#[test]
fn an_upgrade_target_is_never_dropped_in_silence() {
    let upgrade = |text| report_with(r#"{"upgradeTo": "1.36"}"#, &[("a", text)]);
    let lone_file = upgrade("nameserver 192.0.2.53\n");
    assert_eq!(findings(&lone_file), ["input/upgrade-not-checked at 1"]);
    assert!(problems(&lone_file).is_empty());
    let flags = upgrade("kube-apiserver --service-cluster-ip-range=10.96.0.0/12\n");
    assert_eq!(problems(&flags), ["input/upgrade-not-checked at 1"]);
}

#[test]
fn a_version_for_no_installer_is_named() {
    let options =
        r#"{"toolVersion": {"kubadm": "1.34", "RKE2": "1.34", "talosctl": "1.12", "kops": "1.34"}}"#;
    let mut assumptions = report_with(options, &[("a", HEAD)]).assumptions;
    assumptions.retain(|text| text.contains("no installer"));
    assert_eq!(
        assumptions,
        [
            "`toolVersion` names `kubadm`, which is no installer, so that version is not used. Did you mean `kubeadm`?"
        ]
    );
}

#[test]
fn a_kubernetes_beyond_the_known_ones_is_an_assumption() {
    let admits = |version: &str| {
        let report = report(&format!("{HEAD}kubernetesVersion: {version}\n"));
        report.assumptions.iter().any(|assumption| assumption.contains("is assumed to behave like"))
    };
    assert_eq!([admits("v1.34.1"), admits("v1.99.0")], [false, true]);
}

#[test]
fn a_patchs_directives_are_no_unknown_keys() {
    let patch = "spec:\n  $setElementOrder/containers: [{name: app}]\n  dnsPolicy: Default\n  containers: [{name: app}]\n";
    let report = report(patch);
    assert_eq!((problems(&report), report.pods.len()), (vec![], 1));
    assert!(report.pods[0].location.is_some());
}

#[test]
fn redact_keeps_the_path_that_it_was_released_under() {
    assert_eq!(kubeplumb::report::redact("password: hunter2-abc\n").text, "password: REDACTED\n");
}
