//! What changes on the way to a later kOps.

use super::*;

fn upgrade(from: &str, to: &str, text: &str) -> Analysis {
    report_with(&format!(r#"{{"toolVersion": "{from}", "upgradeTo": "{to}"}}"#), &[("cluster.yaml", text)])
}

#[test]
fn pinning_the_service_range_makes_the_upgrade_harmless() {
    let text = cluster(&["nonMasqueradeCIDR: 10.0.0.0/8  # pods"]);
    assert_eq!(diagnostic(&at("1.27", &text), "kops/service-range-moves").severity, Severity::Info);

    let report = upgrade("1.26", "1.30", &text);
    assert_eq!(findings(&report), ["kops/service-range-moves at spec.nonMasqueradeCIDR"]);
    assert_eq!(report.diagnostics[0].from_version.as_deref(), Some("1.28"));
    let pinned = fixed(&text, &report, "kops/service-range-moves");
    assert_eq!(pinned, text + "  serviceClusterIPRange: 10.0.0.0/12\n");
    let report = upgrade("1.26", "1.30", &pinned);
    assert_eq!(findings(&report), NONE);
    assert_eq!(report.clusters[0].upgrade.as_ref().unwrap().changes, []);
}

#[test]
fn the_gossip_fix_opens_the_way_to_1_37() {
    let text = gossip(&["api:", "  loadBalancer:", "    type: Public", "gossipConfig:", "  protocol: mesh"]);
    let report = upgrade("1.36", "1.37", &text);
    let plan = report.clusters[0].upgrade.as_ref().unwrap();
    assert!(plan.blocked);
    assert_eq!(
        plan.steps[3].text,
        "Still with 1.36, set `spec.topology.dns.type: None`, set `spec.api.loadBalancer.class: Network` and remove `spec.gossipConfig`."
    );
    assert_eq!(plan.steps[3].command.as_deref(), Some("kops edit cluster --name shop.k8s.local"));

    let migrated = fixed(&text, &report, "kops/gossip");
    assert_eq!(
        migrated,
        gossip(&[
            "api:",
            "  loadBalancer:",
            "    type: Public",
            "    class: Network",
            "topology:",
            "  dns:",
            "    type: None"
        ])
    );
    assert_eq!(findings(&upgrade("1.36", "1.37", &migrated)), NONE);
}

#[test]
fn openstack_workers_lose_their_credentials_from_1_27() {
    let text = gossip(&["topology: {masters: private, nodes: private}"]).replace("aws", "openstack");
    assert_eq!(findings(&at("1.26", &text)), NONE);
    assert_eq!(
        findings(&upgrade("1.26", "1.28", &text)),
        ["kops/workers-lack-credentials at spec.configBase"]
    );
}

#[test]
fn an_exposed_openstack_cluster_gets_credentials_before_any_node_is_replaced() {
    let text = gossip(&[]).replace("aws", "openstack");
    let report = upgrade("1.27", "1.28", &text);
    assert!(
        report.clusters[0].upgrade.as_ref().unwrap().steps[0]
            .text
            .starts_with("Before any worker is replaced")
    );
}

#[test]
fn an_upgrade_within_one_minor_changes_nothing() {
    let report = upgrade("1.36", "1.36.2", CLUSTER);
    assert_eq!(findings(&report), NONE);
    assert_eq!(report.clusters[0].upgrade.as_ref().unwrap().changes, []);
}

#[test]
fn a_pinned_kubelet_is_not_moved_to_the_new_service_range() {
    let text = cluster(&["nonMasqueradeCIDR: 10.0.0.0/8", "kubelet: {clusterDNS: 10.0.0.10}"]);
    let report = upgrade("1.27", "1.28", &text);
    let mismatch = diagnostic(&report, "kops/cluster-dns-mismatch");
    assert!(mismatch.fix.is_none());
    assert_eq!(
        mismatch.help.as_deref(),
        Some("Set `spec.serviceClusterIPRange: 10.0.0.0/12` before you upgrade.")
    );
    assert_eq!(findings(&upgrade("1.27", "1.28", &fixed(&text, &report, "kops/service-range-moves"))), NONE);
}

#[test]
fn refusals_are_mended_before_the_release_that_makes_them() {
    let mending = |text: &str| {
        let report = upgrade("1.36", "1.37", text);
        report.clusters[0]
            .upgrade
            .as_ref()
            .unwrap()
            .steps
            .iter()
            .position(|step| step.text.starts_with("Fix"))
    };
    assert_eq!(mending(&gossip(&[])), None);
    assert_eq!(mending(&gossip(&["containerd: {version: 1.7.28}"])), Some(0));
}

#[test]
fn shared_rules_run_on_the_upgraded_cluster() {
    let text = cluster(&["nonMasqueradeCIDR: 10.0.0.0/8"]);
    let vpn = r#""toolVersion": "1.27", "networks": [{"name": "vpn", "cidr": "100.64.0.0/16"}]"#;
    assert_eq!(problems(&report_with(&format!("{{{vpn}}}"), &[("cluster.yaml", &text)])), NONE);

    let report = report_with(&format!(r#"{{{vpn}, "upgradeTo": "1.28"}}"#), &[("cluster.yaml", &text)]);
    let overlap = diagnostic(&report, "network/overlaps-outside");
    assert_eq!(overlap.from_version.as_deref(), Some("1.28"));
    assert!(
        overlap.message.contains("100.64.0.0/13") && overlap.message.contains("vpn"),
        "{}",
        overlap.message
    );
}

#[test]
fn a_create_command_is_upgraded_as_the_spec_that_it_wrote_at_the_time() {
    let command = "kops create cluster shop.k8s.local --zones eu-west-1a\n";
    assert_eq!(diagnostic(&upgrade("1.25", "1.37", command), "kops/gossip").severity, Severity::Error);
    assert_eq!(problems(&upgrade("1.36", "1.37", command)), NONE);
}
