//! From a failure in the input to its likeliest cause, what it is not, and the next command.

use kubeplumb::report::Conclusion;
use kubeplumb::{Analysis, Request, analyze};

use crate::support::*;

const TIMEOUT: &str = "error: lookup db.shop.svc on 10.96.0.10:53: i/o timeout\n";
const LOOP: &str = "[FATAL] plugin/loop: Loop (127.0.0.1:40412 -> :53) detected for zone \".\"\n";
const POD_FILE: &str = "$ kubectl exec web -- cat /etc/resolv.conf\n\
    search shop.svc.cluster.local svc.cluster.local cluster.local\nnameserver 10.96.0.10\noptions ndots:5\n";

fn dns_service(address: &str) -> String {
    format!(
        "$ kubectl -n kube-system get service kube-dns\nNAME       TYPE        CLUSTER-IP   EXTERNAL-IP   PORT(S)   AGE\n\
         kube-dns   ClusterIP   {address}   <none>        53/UDP    9d\n"
    )
}

fn conclusion(text: &str) -> Conclusion {
    report(text).conclusion.expect("a conclusion")
}

/// The rule of the finding that is named as the cause, and whether that is certain.
fn cause(report: &Analysis) -> Option<(&str, bool)> {
    let cause = report.conclusion.as_ref()?.cause.as_ref()?;
    Some((&report.diagnostics[cause.diagnostic?].rule, cause.certain))
}

#[test]
fn with_no_failure_there_is_none_even_beside_an_error() {
    let report = report("$ kubeadm init --service-cidr=10.32.0.0/16\n$ kubelet --cluster-dns=10.96.0.10\n");
    assert_eq!((report.conclusion, report.headline.as_str()), (None, "Accepted, and breaks later"));
}

#[test]
fn the_setting_behind_a_failure_is_its_cause_and_is_already_failing() {
    let report = report(&format!("{TIMEOUT}{POD_FILE}{}", dns_service("10.32.0.10")));
    assert_eq!(cause(&report), Some(("service/cluster-dns-mismatch", true)));
    assert_eq!(diagnostic(&report, "service/cluster-dns-mismatch").consequence, "Already failing");
    assert_eq!(report.headline, "This output shows a failure");
    let conclusion = report.conclusion.unwrap();
    assert_eq!(conclusion.open, NONE);
    assert!(conclusion.next.unwrap().command.ends_with("nslookup kubernetes.default"));
}

#[test]
fn a_log_line_leads_to_its_root_once_that_is_pasted() {
    assert_eq!(cause(&report(LOOP)), Some(("symptom/forwarding-loop", true)));
    let next = conclusion(LOOP).next.unwrap().command;
    assert!(next.contains("dnsPolicy") && next.ends_with("cat /etc/resolv.conf"), "{next}");
    let with_file = report(&format!("{LOOP}\n$ cat /etc/resolv.conf\nnameserver 127.0.0.1\n"));
    assert_eq!(cause(&with_file), Some(("resolv/loopback-nameserver", true)));
}

#[test]
fn each_addition_rules_something_out_and_changes_the_next_command() {
    let alone = conclusion(TIMEOUT);
    let guess = alone.cause.unwrap();
    assert_eq!(
        (guess.text.as_str(), guess.certain, guess.diagnostic),
        ("CoreDNS's pods are not ready.", false, None)
    );
    assert_eq!(alone.ruled_out, NONE);
    assert_eq!(alone.next.unwrap().command, "kubectl -n kube-system get pods,services,endpoints -o wide");

    let more = conclusion(&format!("{TIMEOUT}{POD_FILE}{}", dns_service("10.96.0.10")));
    assert!(
        more.ruled_out
            .contains(&"The pod's nameserver, `10.96.0.10`, is the DNS Service's address.".to_owned())
    );
    assert_eq!(more.open.len(), alone.open.len() - 1);
}

#[test]
fn a_reply_rules_out_the_way_to_the_server() {
    let found = conclusion("error: lookup db on 10.96.0.10:53: no such host\n");
    assert!(found.cause.unwrap().text.starts_with("No Service has that name"));
    assert_eq!(found.ruled_out, ["A reply came back, so the pod's queries reach its nameserver."]);
    assert_eq!(found.next.unwrap().command, "kubectl get services --all-namespaces");
    assert_eq!(
        conclusion(&format!("error: lookup db on 10.96.0.10:53: no such host\n{TIMEOUT}")).ruled_out,
        NONE
    );
}

#[test]
fn a_fault_that_cannot_give_the_failure_is_not_its_cause() {
    let report = report(&format!(
        "{TIMEOUT}Warning  DNSConfigForming  Nameserver limits exceeded\n\n$ cat /etc/resolv.conf\nsearch localhost\nnameserver 192.0.2.1\n"
    ));
    assert_eq!(problems(&report).len(), 3);
    assert_eq!(cause(&report), None);
}

#[test]
fn a_failure_that_is_only_told_of_gives_no_certainty() {
    let told = "Our pods cannot resolve outside names.\n\n";
    let report = report(&format!("{told}$ cat /etc/resolv.conf\nsearch localhost\nnameserver 192.0.2.1\n"));
    assert_eq!(cause(&report), Some(("resolv/search-localhost", false)));
    assert_ne!(diagnostic(&report, "resolv/search-localhost").consequence, "Already failing");

    let unexplained = conclusion(&format!("{told}$ cat /etc/resolv.conf\nnameserver 192.0.2.1\n"));
    assert_eq!(unexplained.cause, None);
    assert_eq!(unexplained.next.unwrap().command, "kubeplumb collect -n NAMESPACE POD");
}

#[test]
fn an_ignored_failure_gives_no_conclusion() {
    let report = report_with(r#"{"ignore": ["symptom/failed-lookup"]}"#, &[("log", TIMEOUT)]);
    assert_eq!(report.conclusion, None);
}

#[test]
fn another_clusters_fault_is_not_the_cause() {
    let kubeadm = |cidr| {
        format!(
            "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking:\n  serviceSubnet: {cidr}\n"
        )
    };
    let kubelet =
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [10.96.0.10]\n";
    let (moved, usual) = (kubeadm("10.32.0.0/16"), kubeadm("10.96.0.0/12"));
    let cause_with_log_in = |log| {
        let files = [
            ("a/kubeadm.yaml", &*moved),
            ("a/kubelet.yaml", kubelet),
            ("b/kubeadm.yaml", &usual),
            (log, TIMEOUT),
        ];
        cause(&report_with("{}", &files)).map(|(rule, _)| rule.to_owned())
    };
    assert_eq!(cause_with_log_in("a/app.log").as_deref(), Some("service/cluster-dns-mismatch"));
    assert_eq!(cause_with_log_in("b/app.log"), None);
}

#[test]
fn a_secret_in_an_error_line_is_not_repeated() {
    let text = "error: bootstrapTokens[0].token: Invalid value: \"abcdef.0123456789abcdef\": expired\n";
    let found = conclusion(text).cause.unwrap().text;
    assert!(found.contains("bootstrapTokens") && !found.contains("0123456789abcdef"), "{found}");
}

#[test]
fn no_conclusion_asks_for_a_shell_or_contradicts_its_findings() {
    let mut concluded = 0;
    for case in conformance_cases() {
        let mut request: Request = serde_json::from_value(case["request"].clone()).unwrap();
        if !["field", "incident", "report", "outage", "whole"]
            .iter()
            .any(|suite| case["id"].as_str().unwrap().starts_with(suite))
        {
            continue;
        }
        request.files.push(kubeplumb::File::new("app.log", TIMEOUT));
        let report = analyze(&request).unwrap();
        let found = report.conclusion.as_ref().unwrap_or_else(|| panic!("{} has none", case["id"]));
        concluded += 1;
        if let Some(next) = &found.next {
            assert!(
                next.command.starts_with("kubectl ") || next.command.starts_with("kubeplumb collect"),
                "{next:?}"
            );
        }
        if let Some(index) = found.cause.as_ref().and_then(|cause| cause.diagnostic) {
            assert_eq!(report.diagnostics[index].message, found.cause.as_ref().unwrap().text);
        }
        assert!(!report.headline.contains("breaks later"), "{}", case["id"]);
    }
    assert!(concluded > 50);
}
