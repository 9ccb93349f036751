//! What each installer and cloud refuses, ignores or carries out.

use super::{changes, compare_files, edit, edit_in};
use crate::support::NONE;

const KOPS: &str = "\
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: shop.example.com
spec:
  cloudProvider: aws
  configBase: s3://state/shop.example.com
  kubernetesVersion: 1.34.3
  networkCIDR: 172.20.0.0/16
  nonMasqueradeCIDR: 100.64.0.0/10
  additionalSans: [ci.example.com]
  subnets:
  - {name: a, zone: eu-west-1a, type: Public, cidr: 172.20.32.0/19}
  etcdClusters:
  - {name: main, etcdMembers: [{name: a, instanceGroup: control-a}]}
  - {name: events, etcdMembers: [{name: a, instanceGroup: control-a}]}
  networking: {calico: {}}
";

#[test]
fn kops_guards_its_own_networks_its_etcd_and_its_name() {
    assert_eq!(changes(&edit(KOPS, &[("172.20.0.0/16", "172.20.0.0/17")])), ["error fixed-setting 9"]);
    let shared = KOPS
        .replace("  subnets:", "  networkID: vpc-1\n  subnets:")
        .replace("name: a, zone", "name: a, id: subnet-1, zone");
    assert_eq!(changes(&edit(&shared, &[("0.0/16", "0.0/17"), ("32.0/19", "64.0/19")])), NONE);
    let added = "  subnets:\n  - {name: b, zone: eu-west-1b, type: Public, cidr: 172.20.64.0/19}\n";
    assert_eq!(changes(&edit(KOPS, &[("  subnets:\n", added)])), NONE);
    let events = "  - {name: events, etcdMembers: [{name: a, instanceGroup: control-a}]}\n";
    assert_eq!(changes(&edit(KOPS, &[(events, "")])), ["refused fixed-setting 14"]);
    assert_eq!(changes(&edit(KOPS, &[("[ci.example.com]", "[]")])), ["warning san-removed 11"]);
    assert_eq!(
        changes(&edit(KOPS, &[("shop.", "store."), ("172.20", "172.21")])),
        ["warning replaces-cluster 4"]
    );
}

#[test]
fn a_default_that_moves_with_the_installers_release_is_a_change() {
    let spec = KOPS.replace("100.64.0.0/10", "10.0.0.0/8").replace("1.34.3", "1.27.9");
    let files = |release: &str| format!("version: 1\ntoolVersion: \"{release}\"\n");
    let (old, new) = (files("1.27"), files("1.28"));
    let report = compare_files(
        "{}",
        &[("a.yaml", &spec), ("kubeplumb.yaml", &old)],
        &[("a.yaml", &spec), ("kubeplumb.yaml", &new)],
    );
    assert_eq!(changes(&report), ["error service-cidr-moves 5"]);
    let adopted = compare_files("{}", &[("a.yaml", &spec)], &[("a.yaml", &spec), ("kubeplumb.yaml", &new)]);
    assert_eq!(adopted.clusters[0].comparison.as_ref().unwrap().changes, []);
}

#[test]
fn k3s_cannot_become_dual_stack() {
    let old = "cluster-cidr: 10.42.0.0/16\nservice-cidr: 10.43.0.0/16\ntls-san: [a.example.com]\n";
    let dual = [("42.0.0/16", "42.0.0/16,fd00:42::/56"), ("43.0.0/16", "43.0.0/16,fd00:43::/112")];
    assert_eq!(changes(&edit(old, &dual)), ["warning fixed-setting 1", "warning fixed-setting 2"]);
    assert_eq!(changes(&edit(old, &[("a.example", "b.example")])), ["warning san-removed 3"]);
}

#[test]
fn the_endpoint_of_talos_is_its_token_issuer() {
    let old = "version: v1alpha1\nmachine:\n  type: controlplane\ncluster:\n  controlPlane:\n    \
               endpoint: https://192.168.10.5:6443\n  apiServer:\n    certSANs: [a.example.com]\n";
    assert_eq!(changes(&edit(old, &[("10.5", "10.6")])), ["warning endpoint 6", "warning token-issuer 6"]);
    assert_eq!(changes(&edit(old, &[(":6443", ":443")])), ["warning token-issuer 6"]);
    assert_eq!(changes(&edit(old, &[("[a.", "[b.example.com, a.")])), NONE);
}

#[test]
fn kubespray_with_calico_refuses_even_a_wider_pod_cidr() {
    let old = "kube_network_plugin: calico\nkube_service_addresses: 10.233.0.0/18\nkube_pods_subnet: 10.234.0.0/18\n";
    let wider = ("subnet: 10.234.0.0/18", "subnet: 10.234.0.0/16");
    assert_eq!(changes(&edit(old, &[wider])), ["refused fixed-setting 3"]);
    assert_eq!(
        changes(&edit(old, &[("calico\n", "calico\ncalico_pool_blocksize: 24\n")])),
        ["refused fixed-setting 2"]
    );
    let pinned = ("calico\n", "calico\ncalico_pool_cidr: 10.234.0.0/18\ncalico_pool_blocksize: 26\n");
    assert_eq!(changes(&edit(old, &[wider, pinned])), ["note plugin-keeps-pod-cidr 5"]);
    assert_eq!(changes(&edit(&old.replace("calico", "flannel"), &[wider])), ["note plugin-keeps-pod-cidr 3"]);
}

#[test]
fn a_cache_may_come_in_front_of_the_dns_service_but_not_go() {
    let old = "kube_service_addresses: 10.233.0.0/18\nenable_nodelocaldns: false\n";
    assert_eq!(changes(&edit(old, &[("false", "true")])), NONE);
    assert_eq!(
        changes(&edit(&old.replace("false", "true"), &[("true", "false")])),
        ["warning dns-address 1"]
    );
}

const CLUSTER_API: &str = "\
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  clusterNetwork: {pods: {cidrBlocks: [192.168.0.0/16]}, serviceDomain: cluster.local}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: shop}
spec:
  version: v1.34.3
  kubeadmConfigSpec:
    clusterConfiguration:
      controlPlaneEndpoint: api.example.com:6443
      apiServer: {certSANs: [lb.example.com]}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata: {name: shop}
spec:
  controlPlaneEndpoint: {host: elb.example.com, port: 6443}
";

#[test]
fn cluster_api_ignores_the_network_and_refuses_an_endpoint() {
    for (from, to, expected) in [
        ("192.168.0.0/16", "10.244.0.0/16", &["warning fixed-setting 5"][..]),
        ("cluster.local", "corp.internal", &["warning fixed-setting 5"]),
        ("api.example.com", "k8s.example.com", &["refused fixed-setting 14"]),
        ("elb.example.com", "nlb.example.com", &["refused fixed-setting 21"]),
        ("[lb.example.com", "[ci.example.com, lb.example.com", &[]),
        ("[lb.example.com]", "[]", &["warning san-removed 15"]),
    ] {
        assert_eq!(changes(&edit(CLUSTER_API, &[(from, to)])), expected, "{to}");
    }
}

#[test]
fn eks_fixes_the_family() {
    let old = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop, region: eu-west-1}\n\
               kubernetesNetworkConfig: {ipFamily: IPv4}\n";
    assert_eq!(changes(&edit(old, &[("IPv4", "IPv6")])), ["error fixed-setting 4"]);
    assert_eq!(changes(&edit(old, &[("kubernetesNetworkConfig: {ipFamily: IPv4}\n", "")])), NONE);
}

#[test]
fn aks_lets_only_an_overlay_pod_cidr_grow() {
    let old = r#"resource "azurerm_kubernetes_cluster" "main" {
  name = "shop"
  network_profile {
    network_plugin      = "azure"
    network_plugin_mode = "overlay"
    pod_cidr            = "10.244.0.0/16"
    service_cidr        = "10.8.0.0/16"
    dns_service_ip      = "10.8.0.10"
  }
}
"#;
    let changed = |from, to| changes(&edit_in("main.tf", old, &[(from, to)]));
    assert_eq!(changed("10.244.0.0/16", "10.240.0.0/13"), NONE);
    assert_eq!(changed("10.244.0.0/16", "10.245.0.0/16"), ["error replaces-cluster 6"]);
    assert_eq!(changed("10.8.", "10.9."), ["error replaces-cluster 7"]);
    assert_eq!(changed("10.8.0.10", "10.8.0.53"), ["error replaces-cluster 8"]);
    assert_eq!(changed("shop", "store"), ["error replaces-cluster 2"]);
    let command = "az aks create -g a -n shop --network-plugin kubenet --pod-cidr 10.244.0.0/16\n";
    assert_eq!(
        changes(&edit_in("a.sh", command, &[("244.0.0/16", "244.0.0/15")])),
        ["error fixed-setting 1"]
    );
}

#[test]
fn gke_is_replaced_for_a_range_but_not_for_its_stack_or_dns() {
    let old = r#"resource "google_container_cluster" "main" {
  name = "shop"
  ip_allocation_policy {
    cluster_ipv4_cidr_block  = "/14"
    services_ipv4_cidr_block = "10.8.0.0/20"
  }
}
"#;
    let changed = |from, to| changes(&edit_in("main.tf", old, &[(from, to)]));
    assert_eq!(changed("10.8.0.0/20", "10.8.0.0/19"), ["error replaces-cluster 5"]);
    assert_eq!(changed("/14", "/16"), ["error replaces-cluster 4"]);
    let in_place =
        "  stack_type = \"IPV4_IPV6\"\n  }\n  dns_config {\n    cluster_dns = \"CLOUD_DNS\"\n  }\n}";
    assert_eq!(changed("  }\n}", in_place), NONE);
}

#[test]
fn openshift_lets_a_family_come_and_go_and_the_pod_cidr_grow() {
    let old = "apiVersion: config.openshift.io/v1\nkind: Network\nspec:\n  networkType: OVNKubernetes\n  clusterNetwork:\n  \
               - cidr: 10.128.0.0/14\n    hostPrefix: 23\n  serviceNetwork: [172.30.0.0/16]\n";
    let dual = [("16]", "16, fd02::/112]"), ("23\n", "23\n  - {cidr: \"fd01::/48\", hostPrefix: 64}\n")];
    assert_eq!(changes(&edit(old, &dual)), NONE);
    assert_eq!(changes(&edit(old, &[("0/14", "0/13")])), NONE);
    assert_eq!(
        changes(&edit(&old.replace("OVNKubernetes", "OpenShiftSDN"), &[("0/14", "0/13")])),
        ["refused fixed-setting 6"]
    );
    assert_eq!(changes(&edit(old, &[("10.128.0.0/14", "10.0.0.0/8")])), ["refused fixed-setting 6"]);
    assert_eq!(changes(&edit(old, &[(": 23", ": 24")])), ["refused fixed-setting 7"]);
    assert_eq!(changes(&edit(old, &[("30.0.0/16", "30.0.0/15")])), ["refused fixed-setting 8"]);
}

#[test]
fn a_cluster_that_is_made_again_each_time_gets_only_a_note() {
    let old =
        "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnetworking:\n  serviceSubnet: 10.96.0.0/16\n";
    assert_eq!(changes(&edit(old, &[("10.96", "10.97")])), ["note fixed-setting 1"]);
}

#[test]
fn a_machines_own_names_come_and_go_with_it_and_a_template_removes_none() {
    let old = "clusterName: shop\nendpoint: https://a.example.com:6443\nadditionalApiServerCertSans: [192.0.2.80]\n\
               nodes:\n  - hostname: one\n    controlPlane: true\n    networkInterfaces: [{interface: eth0, addresses: [10.0.0.10/24]}]\n";
    assert_eq!(changes(&edit(old, &[("10.0.0.10", "10.0.0.11"), ("one", "two")])), NONE);
    assert_eq!(changes(&edit(old, &[("192.0.2.80", "192.0.2.81")])), ["warning san-removed 3"]);
    for hidden in [("192.0.2.80", "\"${VIP}\""), ("a.example.com", "${HOST}")] {
        let report = edit(old, &[hidden]);
        assert_eq!(changes(&report), NONE, "{hidden:?}");
        assert!(report.gaps.iter().any(|gap| gap.what.contains("do not show all SANs")), "{hidden:?}");
    }
}

#[test]
fn a_public_name_of_kops_is_its_endpoint() {
    let named = ("  subnets:", "  masterPublicName: k8s.example.com\n  subnets:");
    assert_eq!(changes(&edit(KOPS, &[named])), ["warning endpoint 12"]);
}
