//! Kubespray's group variables.

use kubeplumb::Analysis;

use crate::support::{NONE, problems, report, report_with, values};

fn dns_services(report: &Analysis) -> Vec<String> {
    report.clusters[0].dns_service_ips.iter().flat_map(|addresses| addresses.value.clone()).collect()
}

#[test]
fn pods_ask_the_cache_or_else_the_services_of_the_mode() {
    for (lines, services, nameservers) in [
        ("dns_mode: coredns", &["10.233.0.3"][..], &["169.254.25.10"][..]),
        (
            "dns_mode: coredns_dual\nenable_nodelocaldns: no",
            &["10.233.0.3", "10.233.0.4"],
            &["10.233.0.3", "10.233.0.4"],
        ),
        ("dns_mode: manual\nenable_nodelocaldns: false\nmanual_dns_server: 192.0.2.53", &[], &["192.0.2.53"]),
        (
            "enable_nodelocaldns: false\nskydns_server: \"{{ x | ipaddr('net') | ipaddr(10) }}\"",
            &["10.233.0.10"],
            &["10.233.0.10"],
        ),
    ] {
        let report = report(lines);
        assert_eq!(problems(&report), NONE, "{lines}");
        assert_eq!(dns_services(&report), services);
        let servers = &report.pods[0].dns.as_ref().unwrap().nameservers;
        assert_eq!(servers.iter().map(|server| &server.value).collect::<Vec<_>>(), nameservers);
    }
}

#[test]
fn references_are_followed_across_files() {
    let files = [
        ("all.yml", "site: lab\nsupplementary_addresses_in_ssl_keys: ['api.{{ dns_domain }}']\n"),
        ("k8s-cluster.yml", "cluster_name: '{{ site }}.internal'\nkube_proxy_mode: ipvs\n"),
    ];
    let report = report_with("{}", &files);
    assert_eq!(problems(&report), NONE);
    assert_eq!(report.clusters[0].cluster_domain.value, "lab.internal");
    assert_eq!(values(&report.clusters[0].api_server_sans).last(), Some(&"api.lab.internal"));
}

#[test]
fn a_circle_of_references_is_unknown() {
    let report = report("kube_service_addresses: '{{ a }}'\na: '{{ kube_service_addresses }}'\n");
    assert_eq!(problems(&report), NONE);
    assert_eq!(report.clusters[0].service_cidrs, None);
}

#[test]
fn the_inventory_check_comes_before_kubeadm_s() {
    for (lines, expected) in [
        ("kube_pods_subnet: 10.233.65.0/18", "network/host-bits at kube_pods_subnet by kubespray"),
        (
            "kube_service_addresses: 10.233.0.0/16",
            "kubespray/refused-range at kube_service_addresses by kubespray",
        ),
        (
            "kube_network_plugin: cilium\nkubelet_max_pods: 255",
            "kubespray/refused-range at kubelet_max_pods by kubespray",
        ),
        ("kube_service_addresses: 172.0.0.0/11", "network/range-size at kube_service_addresses by kubeadm"),
        ("kube_pod_subnet: 10.10.0.0/16", "field/unknown at kube_pod_subnet"),
    ] {
        assert_eq!(problems(&report(&format!("{lines}\ndns_mode: coredns"))), [expected], "{lines}");
    }
}

#[test]
fn calico_needs_no_block_for_each_node() {
    let small = "kube_pods_subnet: 10.10.0.0/25\n";
    assert_eq!(problems(&report(small)), NONE);
    assert_eq!(
        problems(&report(&format!("{small}kube_network_plugin: flannel\n"))),
        ["network/node-mask at kube_pods_subnet by kubeadm"]
    );
}

#[test]
fn the_form_of_the_version_follows_the_release() {
    for (options, version, is_refused) in [
        ("{}", "v1.35.1", true),
        ("{}", "1.35.1", false),
        ("{}", "v1.29.5", false),
        (r#"{"toolVersion": "2.28"}"#, "v1.31.4", true),
        (r#"{"toolVersion": "2.27"}"#, "1.31.4", true),
    ] {
        let report = report_with(
            options,
            &[("k8s-cluster.yml", &format!("kube_version: {version}\ndns_mode: coredns\n"))],
        );
        let expected = if is_refused { &["field/invalid at kube_version by kubespray"][..] } else { &[] };
        assert_eq!(problems(&report), expected, "{options} {version}");
    }
    assert_eq!(report("kube_version: v1.29.5\n").clusters[0].tool_version.value, "2.25");
}

#[test]
fn a_value_past_a_limit_is_named_and_unknown() {
    for value in ["'{{ kube_service_addresses }}'".to_owned(), "1".repeat(2000)] {
        let report = report(&format!("kube_service_addresses: {value}\n"));
        assert!(report.clusters[0].service_cidrs.is_none());
        let note = report.inputs[0].note.as_deref().unwrap();
        assert!(note.starts_with("`kube_service_addresses` was not worked out"), "{note}");
    }
}

#[test]
fn a_name_that_cannot_be_worked_out_leaves_the_sans_open() {
    let is_open = |item| {
        let report = report(&format!("supplementary_addresses_in_ssl_keys: [a.example, '{item}']\n"));
        serde_json::to_string(&report).unwrap().contains("could not be worked out")
    };
    assert!(is_open("{{ hostvars.a.ip }}"));
    assert!(!is_open("api.{{ cluster_name }}"));
}
