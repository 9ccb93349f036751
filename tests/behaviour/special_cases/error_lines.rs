//! Error lines: repeats, rarer wordings, and the pasted line that each is about.

use super::*;

fn messages(text: &str) -> Vec<String> {
    report(text).diagnostics.into_iter().map(|found| found.message).collect()
}

#[test]
fn rarer_wordings_name_the_setting_and_its_value() {
    for (line, words) in [
        (
            r#"error: couldn't use "eth0" as "apiserver-advertise-address", must be ipv4 or ipv6 address"#,
            "`eth0` for `--apiserver-advertise-address`",
        ),
        (r#"error: json: unknown field "podSubnets""#, "`podSubnets`"),
        ("error: spec.maxPods: Invalid value: -1: must not be negative", "`-1` for `spec.maxPods`"),
        (r#"level=error msg="failed:\nnetworking.dnsDomain: Required value""#, "`networking.dnsDomain`"),
    ] {
        let [message] = &messages(line)[..] else { panic!("{line}: {:?}", messages(line)) };
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_repeated_error_is_reported_once_at_its_fullest_line() {
    let field = r#"networking.podSubnet: Invalid value: "10.244.0.0/33""#;
    let unknown = "Error during parsing: Unknown directive 'proxy'";
    let cidr = "Error: failed to create cluster: the pod CIDR overlaps";
    let unreachable =
        r#"Get "https://[fd00:10:96::1]:443/version": dial tcp [fd00:10:96::1]:443: i/o timeout"#;
    table(
        &[
            (
                &*format!("{field}: couldn't\n{field}: couldn't parse subnet\n{field}: couldn't\n"),
                &["symptom/refused-setting at 2"],
            ),
            (
                &format!("{unknown}\n/etc/coredns/Corefile:8 - {unknown}\n{unknown}\n"),
                &["symptom/refused-corefile at 2"],
            ),
            (&format!("{cidr}\n{cidr} with 10.0.0.0/16\n{cidr}\n"), &["symptom/refused-cidr at 2"]),
            (
                &format!("{unreachable}\n$ kubectl logs web\n{unreachable}\n"),
                &["symptom/api-unreachable at 1"],
            ),
        ],
        |text| problems(&report(text)),
    );
}

#[test]
fn corefile_errors_past_the_limit_are_said_to_be_left_out() {
    let line = |number| {
        format!("/etc/coredns/Corefile:8 - Error during parsing: Unknown directive 'plugin{number}'\n")
    };
    let report = report(&(0..40).map(line).collect::<String>());
    assert_eq!(problems(&report).iter().filter(|found| found.starts_with("symptom/")).count(), 32);
    assert!(report.inputs[0].note.as_ref().is_some_and(|note| note.contains("first")), "{:?}", report.inputs);
}

#[test]
fn an_error_goes_to_the_pasted_setting_only_where_that_is_certain() {
    let object =
        "apiVersion: example.com/v1\nkind: Cluster\nspec:\n  api:\n    port: 6443\n    host: a.example\n";
    let run = "$ kubeadm init --node-name=cp1.example --control-plane-endpoint=cp1.example\n";
    table(
        &[
            ((object, "spec.api.address: Required value"), &["symptom/refused-setting api"]),
            (
                (object, "spec.api.host: Required value"),
                &["symptom/refused-setting spec.api.host: Required value"],
            ),
            ((object, "unknown flag: --port"), &["symptom/refused-setting unknown flag"]),
            (
                (run, "spec.api.address: Required value"),
                &["symptom/refused-setting spec.api.address: Required value"],
            ),
        ],
        |(setting, error)| {
            let marks = marks(&format!("{setting}\n$ journalctl\nerror: {error}\n"));
            marks.iter().map(|mark| mark.split(" by ").next().unwrap().to_owned()).collect()
        },
    );
    let error = r#"error: invalid argument "cp1.example" for "--control-plane-endpoint" flag: it is taken"#;
    let report = report(&format!("{run}{error}\n"));
    assert_eq!(
        diagnostic(&report, "symptom/refused-setting").location.path.as_deref(),
        Some("--control-plane-endpoint")
    );
}

#[test]
fn a_corefile_error_with_no_line_number_goes_to_the_plugin_that_it_names() {
    let corefile = "lab {\n    forward . 192.0.2.54\n    extra 1\n}\n.:53 {\n    extra 2\n    kubernetes cluster.local\n    forward . 192.0.2.53\n}\n";
    table(
        &[
            ("plugin/extra: this plugin can only be used once per Server Block", &["6"]),
            ("no action found for directive 'extra' with server type 'dns' (missing a plugin?)", &["3"]),
            ("plugin/extra: invalid port", &["11"]),
        ],
        |error| {
            let report = report(&format!("{corefile}$ kubectl -n kube-system logs coredns-a\n{error}\n"));
            let refusals = report.diagnostics.iter().filter(|found| found.rule == "symptom/refused-corefile");
            refusals.map(|found| found.location.range.start.line.to_string()).collect()
        },
    );
}

#[test]
fn digs_status_is_a_failure_and_an_alias_is_an_answer() {
    let dig = "$ kubectl exec web -- dig www.example.org\n;; ->>HEADER<<- opcode: QUERY, status: SERVFAIL, id: 4711\n";
    assert_eq!(problems(&report(dig)), ["symptom/failed-lookup at 2"]);
    let alias = "$ kubectl exec web -- nslookup db\nServer:  10.96.0.10\nAddress: 10.96.0.10#53\n\n\
        ** server can't find db.shop.svc.cluster.local: NXDOMAIN\n";
    assert_eq!(findings(&report(alias)), ["symptom/failed-lookup at 5"]);
    let answered = format!("{alias}db.svc.cluster.local   canonical name = db.example.org.\n");
    assert_eq!(findings(&report(&answered)), NONE);
}

#[test]
fn the_last_word_of_one_field_error_is_not_the_path_of_the_next() {
    let alone = findings(&report("Error: spec.networkCIDR: Required value\n"));
    assert_eq!(alone.len(), 1);
    for rest in [": Required value", "d: Required value", ": Invalid value: 1"] {
        let text = format!("Error: spec.networkCIDR: Required value{rest}\n");
        assert_eq!(findings(&report(&text)), alone, "{text}");
    }
}
