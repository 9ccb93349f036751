//! kind's configuration and its kubeadm patches.

use indoc::indoc;
use kubeplumb::Analysis;

use crate::support::{NONE, problems, report_with, underlined, values};

const HEADER: &str = "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n";

fn on(release: &str, lines: &str) -> Analysis {
    report_with(&format!(r#"{{"toolVersion": "{release}"}}"#), &[("kind.yaml", &format!("{HEADER}{lines}"))])
}

fn own_sans(report: &Analysis) -> Vec<&str> {
    values(&report.clusters[0].api_server_sans)[4..].to_vec()
}

#[test]
fn the_family_chooses_the_defaults() {
    let report = on("0.31", "name: six\nnetworking: {ipFamily: ipv6}\nnodes: [{}, {role: control-plane}]\n");
    assert_eq!(problems(&report), NONE);
    assert_eq!(
        own_sans(&report),
        ["fd00:10:96::1", "six-control-plane", "six-external-load-balancer", "localhost", "::1"]
    );
}

#[test]
fn kind_refuses_first_and_kubeadm_after_it() {
    for (lines, expected) in [
        ("networking: {podSubnet: 'fd00::/56'}", "field/invalid at networking.podSubnet by kind"),
        (
            "networking: {podSubnet: 010.244.0.0/16}",
            "network/malformed-range at networking.podSubnet by kind",
        ),
        ("networking: {ipFamily: DualStack}", "field/unsupported at networking.ipFamily by kind"),
        ("name: My_Cluster", "field/invalid at name by kind"),
        ("nodes: [{role: worker}]", "field/invalid at nodes by kind"),
        (
            "networking: {serviceSubnet: 10.96.0.0/29}",
            "network/range-size at networking.serviceSubnet by kubeadm",
        ),
    ] {
        assert_eq!(problems(&on("0.31", lines)), [expected], "{lines}");
    }
}

#[test]
fn patched_sans_replace_kind_s_own_up_to_0_31() {
    let patch =
        "kubeadmConfigPatches:\n- |\n  kind: ClusterConfiguration\n  apiServer: {certSANs: [dev.test]}\n";
    let (old, new) = (on("0.31", patch), on("0.32", patch));
    assert_eq!(problems(&old), ["kind/replaced-sans at apiServer.certSANs"]);
    assert_eq!(own_sans(&old), ["10.96.0.1", "kind-control-plane", "dev.test"]);
    assert_eq!(problems(&new), NONE);
    assert_eq!(own_sans(&new), ["10.96.0.1", "kind-control-plane", "localhost", "127.0.0.1", "dev.test"]);
}

#[test]
fn a_patch_for_another_api_version_changes_nothing() {
    let patch = indoc! {"
        kubeadmConfigPatches:
        - |
          apiVersion: kubeadm.k8s.io/v1beta3
          kind: ClusterConfiguration
          metadata: {name: config}
          networking: {dnsDomain: corp.internal}
    "};
    let (applied, skipped) = (on("0.31", patch), on("0.32", patch));
    assert_eq!(problems(&applied), NONE);
    assert_eq!(applied.clusters[0].cluster_domain.value, "corp.internal");
    assert_eq!(problems(&skipped), ["kind/skipped-patch at apiVersion"]);
    assert_eq!(skipped.clusters[0].cluster_domain.value, "cluster.local");
    let range = skipped.diagnostics[0].location.range;
    assert_eq!(underlined(&format!("{HEADER}{patch}"), range), "kubeadm.k8s.io/v1beta3");
}

#[test]
fn only_the_first_control_plane_s_patches_shape_the_cluster() {
    let lines = indoc! {r#"
        nodes:
        - role: worker
          kubeadmConfigPatches: ["{kind: ClusterConfiguration, networking: {dnsDomain: worker.test}}"]
        - kubeadmConfigPatchesJSON6902:
          - {group: kubeadm.k8s.io, version: v1beta3, kind: ClusterConfiguration,
             patch: "[{op: add, path: /apiServer/certSANs/-, value: dev.test}]"}
    "#};
    let report = on("0.31", lines);
    assert_eq!(problems(&report), NONE);
    assert_eq!(report.clusters[0].cluster_domain.value, "cluster.local");
    assert_eq!(own_sans(&report)[2..], ["localhost", "127.0.0.1", "dev.test"]);
}

#[test]
fn each_document_of_a_patch_is_applied() {
    let report = on(
        "0.31",
        indoc! {"
            kubeadmConfigPatches:
            - |
              ---
              kind: ClusterConfiguration
              networking: {serviceSubnet: 10.50.0.0/16}
              --- # nothing
              ---
              kind: KubeletConfig
              ---
        "},
    );
    assert_eq!(problems(&report), ["kind/skipped-patch at kind"]);
    assert_eq!(report.diagnostics[0].location.range.start.line, 10);
    assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "10.50.0.1");
}

#[test]
fn a_mapping_of_arguments_for_v1beta4_is_dropped() {
    let patch = "kubeadmConfigPatches:\n- |\n  apiVersion: kubeadm.k8s.io/v1beta4\n  kind: InitConfiguration\n  \
        nodeRegistration: {kubeletExtraArgs: {cluster-dns: 10.0.0.53}}\n";
    assert_eq!(problems(&on("0.32", patch)), ["kind/skipped-patch at nodeRegistration.kubeletExtraArgs"]);
}

#[test]
fn a_broken_file_is_kind_s_although_it_quotes_kubeadm() {
    let patches =
        "kubeadmConfigPatches:\n- |\n  apiVersion: kubeadm.k8s.io/v1beta4\n  kind: ClusterConfiguration\n";
    for start in [[HEADER, patches], [patches, HEADER]] {
        let report = report_with("{}", &[("kind.yaml", &(start.concat() + "nodes: [{role: worker}\n"))]);
        assert_eq!(crate::support::diagnostic(&report, "yaml/syntax").rejected_by.as_deref(), Some("kind"));
    }
}

#[test]
fn a_patch_with_a_twin_for_the_written_api_version_is_meant_for_other_releases() {
    let patch =
        |version| format!("- |\n  kind: ClusterConfiguration\n  apiVersion: kubeadm.k8s.io/{version}\n");
    let old = format!("kubeadmConfigPatches:\n{}", patch("v1beta3"));
    assert_eq!(problems(&on("0.32", &old)), ["kind/skipped-patch at apiVersion"]);
    assert_eq!(problems(&on("0.32", &format!("{old}{}", patch("v1beta4")))), NONE);
}
