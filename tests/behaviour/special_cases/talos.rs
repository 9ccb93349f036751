//! Talos and talhelper.

use super::*;

const TALCONFIG: &str = "clusterName: shop\nendpoint: https://192.168.10.5:6443\nnodes:\n";

fn config(machine: &str, cluster: &str) -> String {
    format!(
        "version: v1alpha1\nmachine:\n  type: controlplane\n  {machine}\ncluster:\n  \
         controlPlane: {{endpoint: 'https://192.168.10.5:6443'}}\n  {cluster}\n"
    )
}

#[test]
fn rarer_fields_are_refused_or_taken() {
    let domain = ["field/invalid at cluster.network.dnsDomain by talosctl"];
    let long_domain = format!("network: {{dnsDomain: {}local}}", "abcdefghij.".repeat(26));
    table(
        &[
            (("", "network: {cni: {name: none}}"), &[]),
            (
                ("", "network: {cni: {name: cilium}}"),
                &["field/unsupported at cluster.network.cni.name by talosctl"],
            ),
            (("", "network: {dnsDomain: my cluster}"), &domain),
            (("", "network: {dnsDomain: -shop.local}"), &domain),
            (("", &*long_domain), &domain),
            (
                ("kubelet: {extraConfig: {port: 10251}}", ""),
                &["field/forbidden at machine.kubelet.extraConfig.port by talosctl"],
            ),
            (("kubelet: {nodeIP: {validSubnets: [10.0.0.0/8, '!10.0.0.3/32']}}", ""), &[]),
            (
                ("kubelet: {nodeIP: {validSubnets: ['!10.0.0.0/33']}}", ""),
                &["network/malformed-range at machine.kubelet.nodeIP.validSubnets[0] by talosctl"],
            ),
        ],
        |(machine, cluster)| problems(&on_release("1.12", &config(machine, cluster))),
    );
    let spaced = config("", "").replace("192.168.10.5", "my host");
    assert_eq!(problems(&report(&spaced)), ["field/invalid at cluster.controlPlane.endpoint by talosctl"]);
    let shared = config("network: {interfaces: [{interface: eth0, dhcp: true, vip: {ip: 10.96.4.7}}]}", "");
    assert!(report(&shared).diagnostics.iter().any(|found| found.message.contains("shared address")));
}

#[test]
fn forwarding_to_the_host_needs_its_cache() {
    let text = config("features: {hostDNS: {forwardKubeDNSToHost: true}}", "");
    assert_eq!(
        problems(&on_release("1.14", &text)),
        ["field/forbidden at machine.features.hostDNS.forwardKubeDNSToHost by talosctl"]
    );
}

#[test]
fn a_document_may_take_over_a_setting_that_a_patch_deletes() {
    let document = "---\napiVersion: v1alpha1\nkind: HostnameConfig\nhostname: cp2\n";
    let with = |hostname| problems(&on_release("1.12", &(config(hostname, "") + document)));
    assert_eq!(with("network: {hostname: cp1}").len(), 1);
    assert_eq!(with("network: {hostname: {$patch: delete}}"), NONE);
}

#[test]
fn a_missing_patch_that_is_used_twice_is_named_once() {
    let node = |number| {
        format!("- {{hostname: w{number}, ipAddress: 192.168.10.2{number}, patches: ['@./net.yaml']}}\n")
    };
    let report = report(&format!("{TALCONFIG}{}{}", node(1), node(2)));
    assert_eq!(report.assumptions.concat().matches("`./net.yaml`").count(), 1);
}

#[test]
fn a_node_may_drop_its_roles_patches() {
    let patch = "['cluster: {network: {serviceSubnets: [10.9.0.0/16]}}']";
    table(&[("false", &["10.9.0.0/16"]), ("true", &["10.96.0.0/12"])], |overrides| {
        let text = format!(
            "{TALCONFIG}- {{hostname: cp, ipAddress: 192.168.10.11, controlPlane: true, overridePatches: {overrides}}}\n\
             controlPlane: {{patches: &shared {patch}}}\nworker: {{patches: *shared}}\n"
        );
        cidrs(&report(&text).clusters[0].service_cidrs)
    });
}

#[test]
fn nodes_past_the_limit_are_said_to_be_unchecked() {
    let node = |number| format!("- {{hostname: w{number}, ipAddress: 192.168.10.{number}}}\n");
    is_left_open(
        &report(&(TALCONFIG.to_owned() + &(10..80).map(node).collect::<String>())),
        "first 64 nodes",
    );
}
