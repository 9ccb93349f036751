//! Several nodes in one input: each is checked, and has pods of its own.

use kubeplumb::Analysis;

use crate::support::*;

const SPEC: &str =
    "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n";

fn kubelet(server: &str) -> String {
    format!(
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [{server}]\n\
         clusterDomain: cluster.local\n"
    )
}

fn shown_on(host: &str, path: &str, text: &str) -> String {
    format!("root@{host}:~# cat {path}\n{text}")
}

fn with_spec(paste: &str) -> Analysis {
    report_with("{}", &[("paste", paste), ("kubeadm.yaml", SPEC)])
}

/// Each pod's node, and the last of its search domains.
fn last_searches(report: &Analysis) -> Vec<(&str, &str)> {
    let pods = report.pods.iter();
    pods.map(|pod| {
        let node = report.nodes[pod.node.unwrap()].name.as_deref().unwrap();
        (node, pod.dns.as_ref().unwrap().searches.last().unwrap().value.as_str())
    })
    .collect()
}

#[test]
fn a_healthy_node_does_not_hide_a_broken_one() {
    let broken = shown_on("w1", "/var/lib/kubelet/config.yaml", &kubelet("10.99.0.10"));
    let healthy = shown_on("w2", "/var/lib/kubelet/config.yaml", &kubelet("10.96.0.10"));
    for paste in [format!("{broken}{healthy}"), format!("{healthy}{broken}")] {
        let report = with_spec(&paste);
        assert_eq!(problems(&report), ["service/cluster-dns-mismatch at clusterDNS[0]"]);
        assert!(report.diagnostics[0].message.contains("`w1`"), "{}", report.diagnostics[0].message);
    }
}

#[test]
fn each_node_gives_its_pods_its_own_search_domains() {
    let paste = shown_on("w1", "/etc/resolv.conf", "nameserver 192.0.2.1\nsearch a.example\n")
        + &shown_on("w2", "/etc/resolv.conf", "nameserver 192.0.2.1\nsearch b.example\n");
    let report = with_spec(&paste);
    assert_eq!(last_searches(&report), [("w1", "a.example"), ("w2", "b.example")]);
    for node in &report.nodes {
        let differing = node.settings.iter().filter(|setting| setting.differs);
        assert_eq!(differing.map(|setting| &setting.name).collect::<Vec<_>>(), ["search"]);
    }
}

#[test]
fn a_path_names_its_node() {
    let files = [
        ("nodes/w1/resolv.conf", "nameserver 192.0.2.1\nsearch a.example\n"),
        ("nodes/w2/resolv.conf", "nameserver 192.0.2.1\nsearch b.example\n"),
    ];
    assert_eq!(last_searches(&report_with("{}", &files)), [("w1", "a.example"), ("w2", "b.example")]);
}

#[test]
fn flags_overlay_a_configuration_only_within_one_node() {
    let broken = shown_on("w1", "/var/lib/kubelet/config.yaml", &kubelet("10.99.0.10"));
    for flags in [
        "KUBELET_EXTRA_ARGS=--cluster-dns=10.96.0.10\n",
        "[Service]\nEnvironment=\"A=b\"\nExecStart=\nExecStart=/usr/bin/kubelet $A --cluster-dns=10.96.0.10\n",
    ] {
        let with_flags_on = |host| with_spec(&(broken.clone() + &shown_on(host, "kubelet.conf", flags)));
        assert_eq!(problems(&with_flags_on("w1")), NONE, "{flags}");
        assert_eq!(
            problems(&with_flags_on("w2")),
            ["service/cluster-dns-mismatch at clusterDNS[0]"],
            "{flags}"
        );
    }
}
