//! AKS, EKS and GKE.

use super::*;

fn terraform(text: &str) -> Analysis {
    report_with("{}", &[("main.tf", text)])
}

fn rules(report: &Analysis) -> Vec<String> {
    problems(report).iter().map(|problem| problem.split(' ').next().unwrap().to_owned()).collect()
}

fn aks(flags: &str) -> Analysis {
    report(&format!("az aks create -g shop -n shop {flags}\n"))
}

fn azurerm(pool: &str, profile: &str) -> String {
    format!(
        "resource \"azurerm_kubernetes_cluster\" \"c\" {{\n  default_node_pool {{\n    {pool}\n  }}\n  \
         network_profile {{\n    {profile}\n  }}\n}}\n"
    )
}

#[test]
fn rarer_flags_of_aks_change_what_is_derived() {
    assert_eq!(problems(&aks("--max-pods 300")), ["field/invalid at --max-pods by aks"]);
    assert_eq!(nameservers(&aks("--localdns-config dns.json")), ["169.254.10.11"]);
    assert_eq!(cidrs(&aks("--network-plugin none").clusters[0].pod_cidrs), NONE);
    assert_eq!(
        cidrs(&aks("--ip-families ipv4,ipv6").clusters[0].pod_cidrs),
        ["10.244.0.0/16", "fd12:3456:789a::/64"]
    );
    // Azure's pages give two defaults for a pod subnet.
    assert_eq!(
        aks("--network-plugin azure --pod-subnet-id /a/pods").clusters[0].capacity.pods_per_node,
        None
    );
}

#[test]
fn azurerm_wants_two_families_for_two_cidrs() {
    let profile = "network_plugin = \"kubenet\"\n    pod_cidrs = [\"10.244.0.0/16\", \"fd00::/64\"]";
    assert_eq!(rules(&terraform(&azurerm("", profile))), ["network/address-family"]);
    assert_eq!(
        rules(&terraform(&azurerm("", &format!("{profile}\n    ip_versions = [\"IPv4\", \"IPv6\"]")))),
        NONE
    );
}

#[test]
fn further_aks_pools_share_the_pod_cidr() {
    let cluster = azurerm("node_count = 2", "network_plugin = \"kubenet\"\n    pod_cidr = \"10.244.0.0/22\"");
    table(&[(2, &[]), (3, &["network/too-many-nodes"])], |count| {
        rules(&terraform(&format!(
            "{cluster}resource \"azurerm_kubernetes_cluster_node_pool\" \"p\" {{\n  \
             kubernetes_cluster_id = azurerm_kubernetes_cluster.c.id\n  node_count = {count}\n}}\n"
        )))
    });
}

#[test]
fn a_counted_subnet_is_still_the_nodes() {
    let text = azurerm("vnet_subnet_id = azurerm_subnet.s[0].id", "network_plugin = \"azure\"")
        + "resource \"azurerm_virtual_network\" \"v\" {\n  address_space = [\"10.0.0.0/8\"]\n}\n\
           resource \"azurerm_subnet\" \"s\" {\n  count = var.own_network ? 1 : 0\n  \
           virtual_network_name = azurerm_virtual_network.v.name\n  address_prefixes = [\"10.0.1.0/24\"]\n}\n";
    assert_eq!(rules(&terraform(&text)), ["network/refused-overlap"]);
}

#[test]
fn a_deployment_templates_expression_is_unknown() {
    let report = report(
        r#"{"type": "Microsoft.ContainerService/managedClusters", "name": "shop",
            "properties": {"networkProfile": {"networkPlugin": "azure", "serviceCidr": "[parameters('services')]"}}}"#,
    );
    assert_eq!((cidrs(&report.clusters[0].service_cidrs), problems(&report)), (vec![], vec![]));
}

#[test]
fn eksctl_checks_each_network_of_its_vpc() {
    table(
        &[
            ("vpc: {cidr: 192.168.0.0/25}", &["field/invalid"]),
            ("vpc: {publicAccessCIDRs: [192.0.2.1]}", &["network/malformed-range"]),
            ("remoteNetworkConfig: {remoteNodeNetworks: [{cidrs: [10.80.0.0/16]}]}", &[]),
            (
                "remoteNetworkConfig: {remotePodNetworks: [{cidrs: [172.20.0.0/16]}]}",
                &["network/overlaps-outside"],
            ),
        ],
        |line| {
            rules(&report(&format!(
                "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: shop, region: eu-west-1}}\n\
                 kubernetesNetworkConfig: {{serviceIPv4CIDR: 172.20.0.0/16}}\n{line}\n"
            )))
        },
    );
}

#[test]
fn nodeadm_takes_the_tenth_ipv6_address() {
    let text = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: shop\n    \
        apiServerEndpoint: https://a.example\n    certificateAuthority: Y2E=\n    cidr: fd30:1c53:5f8a::/108\n";
    assert_eq!(nameservers(&report(text)), ["fd30:1c53:5f8a::a"]);
}

#[test]
fn gke_counts_a_pools_nodes_in_each_zone_unless_it_has_blocks_of_its_own() {
    table(
        &[
            ("", &[]),
            ("node_locations = [\"europe-west1-b\", \"europe-west1-c\"]", &["network/too-many-nodes"]),
            ("node_locations = [\"europe-west1-b\", \"europe-west1-c\"]\n    max_pods_per_node = 16", &[]),
        ],
        |line| {
            rules(&terraform(&format!(
                "resource \"google_container_cluster\" \"c\" {{\n  location = \"europe-west1-b\"\n  \
                 ip_allocation_policy {{\n    cluster_ipv4_cidr_block = \"10.8.0.0/21\"\n  }}\n  \
                 node_pool {{\n    node_count = 5\n    {line}\n  }}\n}}\n"
            )))
        },
    );
}

#[test]
fn gke_has_a_cache_on_request_and_wants_a_prefix_length() {
    let create = |flags: &str| format!("gcloud container clusters create shop --enable-ip-alias {flags}\n");
    assert_eq!(
        nameservers(&report(&create("--addons NodeLocalDNS --cluster-dns clouddns"))),
        ["169.254.20.10"]
    );
    assert_eq!(rules(&report(&create("--cluster-ipv4-cidr 10.8.0.0"))), ["network/malformed-range"]);
}

#[test]
fn a_subnetwork_with_no_secondary_range_has_none_of_that_name() {
    let report = terraform(
        "resource \"google_compute_subnetwork\" \"s\" {\n  ip_cidr_range = \"10.0.0.0/24\"\n}\n\
         resource \"google_container_cluster\" \"c\" {\n  subnetwork = google_compute_subnetwork.s.id\n  \
         ip_allocation_policy {\n    cluster_secondary_range_name = \"pods\"\n  }\n}\n",
    );
    assert_eq!(rules(&report), ["field/invalid"]);
}
