//! The API server's limits are one check, whoever hands it the value and whichever rule reports it.

use crate::support::*;

/// An installer's way to give the API server these flags, at a release of Kubernetes.
fn ways_to_pass(minor: u16, flags: &[(&str, &str)]) -> [String; 3] {
    let each = |write: fn(&str, &str) -> String| -> String {
        flags.iter().map(|(name, value)| write(name, value)).collect()
    };
    [
        format!("kube-apiserver{}\n", each(|name, value| format!(" --{name}={value}"))),
        format!(
            "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.{minor}.0\n\
             apiServer:\n  extraArgs:\n{}",
            each(|name, value| format!("  - {{name: {name}, value: '{value}'}}\n"))
        ),
        format!("k3s server{}\n", each(|name, value| format!(" --kube-apiserver-arg={name}={value}"))),
    ]
}

#[test]
fn both_gates_decide_on_a_wide_service_cidr() {
    for (minor, gates, is_refused) in [
        (33, "", true),
        (33, "DisableAllocatorDualWrite=true", false),
        (34, "", false),
        (34, "DisableAllocatorDualWrite=false", true),
    ] {
        let flags = [("service-cluster-ip-range", "10.64.0.0/10"), ("feature-gates", gates)];
        for text in ways_to_pass(minor, &flags) {
            let report =
                report_with(&format!(r#"{{"kubernetesVersion": "1.{minor}"}}"#), &[("paste", &text)]);
            let of_size = report.diagnostics.iter().filter(|found| found.message.contains("larger than /12"));
            let refusers: Vec<_> = of_size.map(|found| found.rejected_by.as_deref()).collect();
            let expected = if is_refused { vec![Some("kube-apiserver")] } else { vec![] };
            assert_eq!(refusers, expected, "1.{minor}: {text}");
        }
    }
}

#[test]
fn ignoring_the_clusters_rule_silences_its_twins() {
    for (ignored, reported, text) in [
        ("service/unusable-range", "network/range-size", "kubeadm init --service-cidr 10.64.0.0/10\n"),
        (
            "service/unusable-range",
            "field/invalid",
            "kube-apiserver --service-cluster-ip-range=10.96.0.0/30\n",
        ),
        (
            "service/advertise-family",
            "network/address-family",
            "kubeadm init --service-cidr fd00:96::/112 --apiserver-advertise-address 192.0.2.7\n",
        ),
    ] {
        diagnostic(&report(text), reported);
        let report = report_with(&format!(r#"{{"ignore": ["{ignored}"]}}"#), &[("paste", text)]);
        assert_eq!(problems(&report), NONE, "{text}");
    }
}

#[test]
fn the_same_id_for_another_fault_is_no_twin() {
    let text = "kubeadm init --pod-network-cidr 10.244.0.0/30\n";
    diagnostic(
        &report_with(r#"{"ignore": ["service/unusable-range"]}"#, &[("paste", text)]),
        "network/range-size",
    );
}
