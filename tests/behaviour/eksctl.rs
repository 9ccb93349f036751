//! eksctl's ClusterConfig, and what EKS refuses after it.

use kubeplumb::Analysis;

use crate::support::{findings, fixed, problems, report};

fn config(rest: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: shop, region: eu-west-1}}\n{rest}\n"
    )
}

fn services(report: &Analysis) -> Option<&str> {
    report.clusters[0].service_cidrs.as_ref().map(|fact| fact.value[0].as_str())
}

#[test]
fn the_default_range_follows_the_vpc_or_is_left_out() {
    for (rest, expected) in [
        ("", Some("10.100.0.0/16")),
        ("vpc: {cidr: 10.10.0.0/16}", Some("172.20.0.0/16")),
        ("vpc: {id: vpc-1, cidr: 172.20.0.0/16}", Some("10.100.0.0/16")),
        ("vpc: {id: vpc-1}", None),
        ("vpc: {subnets: {private: {eu-west-1a: {id: subnet-1}}}}", None),
        ("vpc: {cidr: 10.x.x.x/16}", None),
        ("kubernetesNetworkConfig: {ipFamily: ipv6}\naddons: [{name: coredns}]", None),
    ] {
        let report = report(&config(rest));
        assert_eq!((findings(&report), services(&report)), (vec![], expected), "{rest}");
    }
}

#[test]
fn eks_refuses_what_eksctl_passes() {
    let verdict = |range| {
        findings(&report(&config(&format!("kubernetesNetworkConfig: {{serviceIPv4CIDR: '{range}'}}"))))
    };
    for range in ["172.16.0.0/12", "10.0.0.0/24"] {
        assert_eq!(verdict(range), [""; 0], "{range}");
    }
    for range in ["10.0.0.0/11", "10.0.0.0/25", "172.32.0.0/16", "fd00::/108", "192.168.8.0/24"] {
        assert_eq!(
            verdict(range),
            ["field/invalid at kubernetesNetworkConfig.serviceIPv4CIDR by eks"],
            "{range}"
        );
    }
}

#[test]
fn an_unknown_key_is_refused_but_one_in_the_wrong_case_is_dropped() {
    let unknown = report(&config("managedNodeGroups: [{name: a, clusterDNS: 169.254.20.10}]"));
    assert_eq!(findings(&unknown), ["field/unknown at managedNodeGroups[0].clusterDNS by eksctl"]);

    let miscased = report(&config("kubernetesNetworkConfig: {serviceIpv4Cidr: 172.20.0.0/16}"));
    assert_eq!(findings(&miscased), ["field/unknown at kubernetesNetworkConfig.serviceIpv4Cidr"]);
    assert_eq!(services(&miscased), Some("10.100.0.0/16"));
}

#[test]
fn the_cluster_domain_cannot_be_set() {
    let text = config(
        "nodeGroups:\n- name: a\n  kubeletExtraConfig:\n    maxPods: 58\n    clusterDomain: shop.internal",
    );
    let report = report(&text);
    assert_eq!(
        findings(&report),
        ["field/forbidden at nodeGroups[0].kubeletExtraConfig.clusterDomain by eksctl"]
    );
    assert_eq!(
        fixed(&text, &report, "field/forbidden"),
        text.replace("    clusterDomain: shop.internal\n", "")
    );
}

#[test]
fn one_groups_nameserver_does_not_stand_for_the_others() {
    let report = report(&config("nodeGroups: [{name: a, clusterDNS: 169.254.20.10}, {name: b}]"));
    assert_eq!(problems(&report), [""; 0]);
    assert_eq!(report.pods[0].dns.as_ref().unwrap().nameservers[0].value, "10.100.0.10");
}

#[test]
fn a_group_s_extra_kubelet_settings_can_name_its_nameserver() {
    let report =
        report(&config("nodeGroups: [{name: a, kubeletExtraConfig: {clusterDNS: [169.254.20.10]}}]"));
    assert_eq!(report.pods[0].dns.as_ref().unwrap().nameservers[0].value, "169.254.20.10");
}

#[test]
fn a_merged_key_cannot_be_overridden() {
    let groups = |second| {
        config(&format!("nodeGroups:\n- name: a\n  <<: &size {{minSize: 1}}\n- <<: *size\n  {second}"))
    };
    assert_eq!(problems(&report(&groups("name: b"))), [""; 0]);
    assert_eq!(
        problems(&report(&groups("minSize: 2"))),
        ["field/duplicate at nodeGroups[1].minSize by eksctl"]
    );
}

#[test]
fn bottlerocket_s_nameserver_is_for_self_managed_groups_without_another() {
    let group =
        "amiFamily: Bottlerocket, bottlerocket: {settings: {kubernetes: {cluster-dns-ip: [169.254.20.10]}}}";
    let own = report(&config(&format!("nodeGroups: [{{name: a, {group}}}]")));
    assert_eq!(own.pods[0].dns.as_ref().unwrap().nameservers[0].value, "169.254.20.10");
    for (list, more) in [("nodeGroups", "clusterDNS: 169.254.20.10"), ("managedNodeGroups", "spot: true")] {
        assert_eq!(
            problems(&report(&config(&format!("{list}: [{{name: a, {more}, {group}}}]")))),
            [format!(
                "field/forbidden at {list}[0].bottlerocket.settings.kubernetes.cluster-dns-ip by eksctl"
            )]
        );
    }
}
