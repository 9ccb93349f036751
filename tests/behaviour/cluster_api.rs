//! Cluster API's Cluster and KubeadmControlPlane.

use kubeplumb::Analysis;

use crate::support::{problems, report, report_with, values};

fn objects(version: &str, network: &str, configuration: &str) -> String {
    format!(
        "apiVersion: cluster.x-k8s.io/{version}\nkind: Cluster\nmetadata: {{name: w1}}\nspec:\n  \
         controlPlaneRef: {{kind: KubeadmControlPlane, name: cp}}\n  \
         controlPlaneEndpoint: {{host: api.example.com, port: 6443}}\n  clusterNetwork: {network}\n---\n\
         apiVersion: controlplane.cluster.x-k8s.io/{version}\nkind: KubeadmControlPlane\nmetadata: {{name: cp}}\n\
         spec:\n  version: v1.33.4\n  kubeadmConfigSpec:\n    clusterConfiguration: {configuration}\n"
    )
}

fn api_address(report: &Analysis) -> &str {
    &report.clusters[0].api_service_ip.as_ref().unwrap().value
}

#[test]
fn the_two_objects_make_one_certificate() {
    let report =
        report(&objects("v1beta2", "{serviceDomain: w1.test}", "{apiServer: {certSANs: [localhost]}}"));
    assert_eq!(problems(&report), [""; 0]);
    assert_eq!(report.clusters[0].kubernetes_version.value, "1.33.4");
    assert_eq!(
        values(&report.clusters[0].api_server_sans)[3..],
        ["kubernetes.default.svc.w1.test", "10.96.0.1", "api.example.com", "localhost"]
    );
}

#[test]
fn the_webhook_refuses_only_what_is_no_range() {
    let refusals =
        |blocks| problems(&report(&objects("v1beta2", &format!("{{pods: {{cidrBlocks: {blocks}}}}}"), "{}")));
    let path = "spec.clusterNetwork.pods.cidrBlocks";
    assert_eq!(refusals("[10.1.0.0/40]"), [format!("network/malformed-range at {path}[0] by cluster-api")]);
    assert_eq!(
        refusals("[10.1.0.0/16, 10.2.0.0/16]"),
        [format!("network/address-family at {path}[1] by kubeadm")]
    );
}

#[test]
fn the_control_plane_s_networking_wins_up_to_1_10() {
    let text = objects(
        "v1beta1",
        "{services: {cidrBlocks: [10.128.0.0/16]}}",
        "{networking: {serviceSubnet: 10.129.0.0/16}}",
    );
    for (release, expected) in [("1.10", "10.129.0.1"), ("1.11", "10.128.0.1")] {
        let report = report_with(&format!(r#"{{"toolVersion": "{release}"}}"#), &[("cluster.yaml", &text)]);
        let path = "spec.kubeadmConfigSpec.clusterConfiguration.networking.serviceSubnet";
        assert_eq!(problems(&report), [format!("cluster-api/networking-differs at {path}")]);
        assert_eq!(api_address(&report), expected);
    }
}

#[test]
fn another_provider_gets_none_of_kubeadm_s_defaults_or_refusals() {
    let report = report(
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nspec:\n  controlPlaneRef: {kind: RKE2ControlPlane}\n  \
         clusterNetwork: {pods: {cidrBlocks: [10.1.0.0/16, 10.2.0.0/16]}}\n",
    );
    assert_eq!(problems(&report), [""; 0]);
    let left_out: Vec<&str> = report.clusters[0].left_out.iter().map(|gap| gap.fact.as_str()).collect();
    assert_eq!(left_out, ["serviceCidrs", "dnsServiceIps", "apiServerSans"]);
}

#[test]
fn only_v1beta2_refuses_an_empty_list_of_blocks() {
    let with = |version| problems(&report(&objects(version, "{pods: {cidrBlocks: []}}", "{}")));
    assert_eq!(with("v1beta1"), [""; 0]);
    assert_eq!(with("v1beta2"), ["field/required at spec.clusterNetwork.pods.cidrBlocks by cluster-api"]);
}
