//! What the API server, the controller manager and the kubelet make of a change, under any installer.

use super::{KUBEADM, changes, compare_files, edit};
use crate::support::{NONE, diagnostic};
use kubeplumb::report::ReportVerdict;

const SERVICES: &str = "10.96.0.0/16";
const PODS: &str = "10.244.0.0/16";

#[test]
fn a_service_cidr_is_judged_by_the_kubernetes_release() {
    let older = KUBEADM.replace("1.34.3", "1.32.9");
    for (to, up_to_1_32, from_1_33) in [
        ("10.112.0.0/16", &["error service-cidr-moves 9"][..], &["error service-cidr-moves 9"][..]),
        ("10.96.0.0/12", &[], &["warning service-cidr-ignored 9"]),
        ("10.96.0.0/20", &["warning services-left-outside 9"], &["warning service-cidr-ignored 9"]),
        ("10.96.16.0/20", &["error service-cidr-moves 9"], &["error service-cidr-moves 9"]),
        ("10.96.0.0/16,fd00:10:96::/112", &[], &[]),
        ("10.96.0.7/16", &[], &[]),
    ] {
        assert_eq!(changes(&edit(&older, &[(SERVICES, to)])), up_to_1_32, "{to}");
        assert_eq!(changes(&edit(KUBEADM, &[(SERVICES, to)])), from_1_33, "{to}");
    }
}

#[test]
fn a_lost_or_swapped_family_is_reported_for_services_and_for_pods() {
    let dual =
        KUBEADM.replace(SERVICES, "10.96.0.0/16,fd00:96::/112").replace(PODS, "10.244.0.0/16,fd00:244::/56");
    assert_eq!(
        changes(&edit(&dual, &[(",fd00:96::/112", ""), (",fd00:244::/56", "")])),
        ["warning services-left-outside 9", "error nodes-outside-pod-cidr 10"]
    );
    let swaps = [
        ("10.96.0.0/16,fd00:96::/112", "fd00:96::/112,10.96.0.0/16"),
        ("10.244.0.0/16,fd00:244::/56", "fd00:244::/56,10.244.0.0/16"),
    ];
    assert_eq!(
        changes(&edit(&dual, &swaps)),
        ["error service-cidr-moves 9", "error nodes-outside-pod-cidr 10"]
    );
}

#[test]
fn a_moved_pod_cidr_is_an_error_only_where_blocks_are_handed_out() {
    let moved = [(PODS, "10.245.0.0/16")];
    assert_eq!(changes(&edit(KUBEADM, &moved)), ["error nodes-outside-pod-cidr 10"]);
    let without = format!(
        "{KUBEADM}controllerManager:\n  extraArgs: [{{name: allocate-node-cidrs, value: \"false\"}}]\n"
    );
    assert_eq!(changes(&edit(&without, &moved)), ["warning nodes-outside-pod-cidr 10"]);
}

#[test]
fn a_wider_pod_cidr_is_a_note_until_the_plugin_is_seen_to_keep_the_old_one() {
    let wider = KUBEADM.replace(PODS, "10.240.0.0/12");
    assert_eq!(changes(&edit(KUBEADM, &[(PODS, "10.240.0.0/12")])), ["note plugin-keeps-pod-cidr 10"]);
    let with_plugin = |cidr: &str| {
        let env = format!("$ cat /run/flannel/subnet.env\nFLANNEL_NETWORK={cidr}\n");
        changes(&compare_files("{}", &[("a.yaml", KUBEADM)], &[("a.yaml", &wider), ("node.txt", &env)]))
    };
    assert_eq!(with_plugin(PODS), ["warning plugin-keeps-pod-cidr 10"]);
    assert_eq!(with_plugin("10.240.0.0/12"), NONE);
}

#[test]
fn taking_a_smaller_node_mask_out_makes_blocks_larger() {
    let argument = "controllerManager:\n  extraArgs:\n    - name: node-cidr-mask-size\n      value: \"25\"\n";
    assert_eq!(
        changes(&edit(&format!("{KUBEADM}{argument}"), &[(argument, "")])),
        ["warning node-blocks-overlap 1"]
    );
}

#[test]
fn a_new_domain_changes_the_token_issuer_unless_that_is_pinned() {
    let domain = [("networking:\n", "networking:\n  dnsDomain: corp.internal\n")];
    assert_eq!(changes(&edit(KUBEADM, &domain)), ["error domain 9", "warning token-issuer 9"]);
    let issuer = |url: &str| format!("    - {{name: service-account-issuer, value: \"https://{url}\"}}\n");
    let pinned =
        KUBEADM.replace("apiServer:\n", &format!("apiServer:\n  extraArgs:\n{}", issuer("a.example")));
    assert_eq!(changes(&edit(&pinned, &domain)), ["error domain 11"]);
    assert_eq!(changes(&edit(&pinned, &[("a.example\"", "b.example\"")])), ["warning token-issuer 7"]);
    let both = issuer("b.example") + &issuer("a.example");
    assert_eq!(changes(&edit(&pinned, &[(&issuer("a.example"), &both)])), NONE);
}

#[test]
fn an_endpoint_may_move_between_names_that_the_certificate_keeps() {
    assert_eq!(changes(&edit(KUBEADM, &[("api.example.com", "k8s.example.com")])), ["warning endpoint 4"]);
    let swap =
        [("lb.example.com", "old"), ("api.example.com", "lb.example.com"), ("- old", "- api.example.com")];
    assert_eq!(changes(&edit(KUBEADM, &swap)), ["note endpoint 4"]);
}

#[test]
fn a_removed_san_is_shown_where_it_was_and_is_an_error_if_in_use() {
    let report = edit(KUBEADM, &[("apiServer:\n  certSANs:\n    - lb.example.com\n", "")]);
    assert_eq!(changes(&report), ["warning san-removed 1"]);
    let before = diagnostic(&report, "change/san-removed").before.as_ref().unwrap();
    assert_eq!(
        (&*before.file, before.range.start.line, &*before.text),
        ("config.yaml", 7, "- lb.example.com")
    );

    let new = KUBEADM.replace("    - lb.example.com\n", "");
    let asked = compare_files(r#"{"verify": ["lb.example.com:6443"]}"#, &[("a", KUBEADM)], &[("a", &new)]);
    assert_eq!(changes(&asked), ["error san-removed 6"]);
    assert_eq!(changes(&edit(KUBEADM, &[("lb.example.com", "LB.Example.com")])), NONE);
}

#[test]
fn a_default_has_no_old_line() {
    let report = edit(KUBEADM, &[("networking:\n", "networking:\n  dnsDomain: corp.internal\n")]);
    let found = diagnostic(&report, "change/domain");
    assert!(
        found.message.contains("from the default `cluster.local` to `corp.internal`"),
        "{}",
        found.message
    );
    assert_eq!(found.before, None);
}

#[test]
fn a_kubelet_alone_is_compared_too() {
    let kubelet = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n\
                   clusterDNS: [10.96.0.10]\nclusterDomain: cluster.local\n";
    let report = edit(kubelet, &[("10.96.0.10", "10.96.0.53")]);
    assert_eq!(changes(&report), ["warning dns-address 3"]);
    assert!(report.pods[0].resolv_conf_before.as_ref().unwrap().contains("nameserver 10.96.0.10\n"));
    assert_eq!(edit(kubelet, &[("[10.96.0.10]", "[\"10.96.0.10\"]")]).pods[0].resolv_conf_before, None);
}

#[test]
fn repairing_a_refused_value_or_a_wrong_record_is_no_change_to_a_cluster() {
    let refused = KUBEADM.replace(SERVICES, "10.0.0.0/30");
    let report = edit(&refused, &[("10.0.0.0/30", SERVICES)]);
    assert_eq!((changes(&report), report.verdict), (vec![], ReportVerdict::Clean));

    let live = "$ kubectl get services\nNAME         TYPE        CLUSTER-IP   EXTERNAL-IP   PORT(S)   AGE\n\
                kubernetes   ClusterIP   10.112.0.1   <none>        443/TCP   9d\n";
    let new = KUBEADM.replace(SERVICES, "10.112.0.0/16");
    assert_eq!(changes(&compare_files("{}", &[("a", KUBEADM)], &[("a", &new), ("b", live)])), NONE);
}

#[test]
fn a_value_that_one_side_hides_leaves_the_verdict_open() {
    for (old, new) in [(SERVICES, "<cidr>"), ("  podSubnet: 10.244.0.0/16\n", "")] {
        let report = edit(KUBEADM, &[(old, new)]);
        assert_ne!(report.verdict, ReportVerdict::Clean, "{new}");
        assert!(
            report.gaps.iter().any(|gap| gap.what.contains("could not be compared")),
            "{:?}",
            report.gaps
        );
    }
}

#[test]
fn a_default_is_not_taken_for_what_the_baseline_hides_or_garbles() {
    let spec = |rest: &str| format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n{rest}");
    for old in ["networking: {serviceSubnet: REDACTED}\n", "networking: [\n"] {
        let report = compare_files("{}", &[("kubeadm.yaml", &spec(old))], &[("kubeadm.yaml", &spec(""))]);
        assert_eq!(report.verdict, ReportVerdict::Inconclusive, "{old}");
    }
}
