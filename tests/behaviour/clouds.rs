//! AKS, EKS and GKE, beyond the conformance cases.

use kubeplumb::Analysis;

use crate::support::{NONE, findings, fixed, problems, report, report_with};

const AZ: &str = "az aks create -g $GROUP -n $NAME";
const GCLOUD: &str = "gcloud beta container clusters create $NAME --enable-ip-alias";
const AWS: &str = "aws --region eu-west-1 eks create-cluster --name shop";

fn services(report: &Analysis) -> Vec<&str> {
    report.clusters[0].service_cidrs.iter().flat_map(|fact| &fact.value).map(String::as_str).collect()
}

/// Nodes, and pods on each.
fn room(report: &Analysis) -> [Option<String>; 2] {
    let capacity = &report.clusters[0].capacity;
    [&capacity.nodes, &capacity.pods_per_node].map(|fact| fact.as_ref().map(|fact| fact.value.to_string()))
}

fn terraform(text: &str) -> Analysis {
    report_with("{}", &[("main.tf", text)])
}

#[test]
fn a_variable_hides_the_defaults_only_where_it_may_hold_flags() {
    assert_eq!(services(&report(AZ)), ["10.0.0.0/16"]);
    assert_eq!(services(&report(GCLOUD)), ["34.118.224.0/20"]);
    for command in [format!("{AZ} $MORE"), format!("{AZ} --no-wait $EXTRA_ARGS"), format!("{GCLOUD} ...")] {
        assert_eq!(services(&report(&command)), NONE, "{command}");
    }
    assert_eq!(services(&report(&format!("{GCLOUD} --cluster-version 1.28"))), NONE);
}

#[test]
fn capacity_is_the_platforms_own() {
    for (command, nodes, pods) in [
        (AZ.to_owned(), Some("256"), Some("250")),
        (format!("{AZ} --network-plugin kubenet --pod-cidr 10.8.0.0/20"), Some("16"), Some("110")),
        (format!("{AZ} --network-plugin azure"), None, Some("30")),
        (format!("{GCLOUD} --cluster-ipv4-cidr /21"), Some("8"), Some("110")),
        (format!("{GCLOUD} --cluster-ipv4-cidr 10.4.0.0/20"), Some("16"), Some("110")),
        (format!("{GCLOUD} --cluster-ipv4-cidr 10.4.0.0/20 --max-pods-per-node 32"), Some("64"), Some("32")),
        (format!("{GCLOUD} --cluster-ipv4-cidr 10.4.0.0/20 --max-pods-per-node 33"), Some("32"), Some("33")),
    ] {
        assert_eq!(room(&report(&command)), [nodes, pods].map(|count| count.map(str::to_owned)), "{command}");
    }
}

#[test]
fn gke_counts_nodes_for_each_zone() {
    let with = |flags: &str| report(&format!("{GCLOUD} --cluster-ipv4-cidr 10.4.0.0/21 {flags}"));
    assert_eq!(findings(&with("--zone europe-west1-b")), NONE);
    assert_eq!(findings(&with("--region europe-west1 --node-locations europe-west1-b,europe-west1-c")), NONE);
    assert_eq!(findings(&with("--region europe-west1")), ["network/too-many-nodes at --cluster-ipv4-cidr"]);
    let ceiling = with("--zone europe-west1-b --enable-autoscaling --max-nodes 9");
    assert_eq!((ceiling.diagnostics.len(), problems(&ceiling)), (1, vec![]));
}

#[test]
fn azure_cni_takes_each_pods_address_from_the_subnet() {
    let with = |count: u32| {
        terraform(&format!(
            r#"resource "azurerm_subnet" "nodes" {{ address_prefixes = ["10.9.0.0/24"] }}
            resource "azurerm_kubernetes_cluster" "main" {{
              default_node_pool {{
                node_count     = {count}
                vnet_subnet_id = azurerm_subnet.nodes.id
              }}
              network_profile {{ network_plugin = "azure" }}
            }}"#
        ))
    };
    assert_eq!(findings(&with(7)), NONE);
    assert_eq!(findings(&with(8)), ["network/too-many-nodes at address_prefixes"]);
}

#[test]
fn separate_node_pools_count_too() {
    let text = r#"
        resource "google_container_cluster" "main" {
          location                 = "europe-west1-b"
          remove_default_node_pool = true
          initial_node_count       = 5
          ip_allocation_policy { cluster_ipv4_cidr_block = "10.4.0.0/21" }
        }
        resource "google_container_node_pool" "a" {
          cluster    = google_container_cluster.main.id
          node_count = 8
        }"#;
    assert_eq!(findings(&terraform(text)), NONE);
    assert_eq!(
        findings(&terraform(&text.replace("= 8", "= 9"))),
        ["network/too-many-nodes at ip_allocation_policy.cluster_ipv4_cidr_block"]
    );
}

#[test]
fn aks_refuses_a_service_cidr_in_any_subnet_of_the_vnet() {
    let text = r#"
        resource "azurerm_virtual_network" "main" { address_space = ["10.0.0.0/8"] }
        resource "azurerm_subnet" "gateway" {
          virtual_network_name = azurerm_virtual_network.main.name
          address_prefixes     = ["10.0.1.0/24"]
        }
        resource "azurerm_subnet" "nodes" {
          virtual_network_name = azurerm_virtual_network.main.name
          address_prefixes     = ["10.9.0.0/16"]
        }
        resource "azurerm_kubernetes_cluster" "main" {
          default_node_pool { vnet_subnet_id = azurerm_subnet.nodes.id }
          network_profile { network_plugin = "azure" }
        }"#;
    let report = terraform(text);
    assert_eq!(findings(&report), ["network/refused-overlap at address_prefixes by aks"]);
    assert_eq!(report.diagnostics[0].location.range.start.line, 5);
}

#[test]
fn a_refusal_is_claimed_only_where_it_is_known() {
    let with = |cidr: &str| {
        findings(&report(&format!("{AZ} --service-cidr {cidr}.0.0/16 --dns-service-ip {cidr}.0.10")))
    };
    assert_eq!(with("169.254"), ["network/reserved-range at --service-cidr by aks"]);
    assert_eq!(with("172.30"), ["network/reserved-range at --service-cidr"]);
    assert_eq!(with("10.224"), ["network/overlaps-outside at --service-cidr"]);
    let running =
        report(r#"{"networkPlugin": "kubenet", "podCidr": "172.30.0.0/16", "serviceCidr": "10.0.0.0/10"}"#);
    assert_eq!(findings(&running), ["network/reserved-range at podCidr"]);
}

#[test]
fn the_aws_flag_is_shorthand_or_json() {
    let with = |value: &str| format!("{AWS} --kubernetes-network-config {value}");
    let json = r#"'{"ipFamily": "ipv4", "serviceIpv4Cidr": "10.9.0.0/16", "elasticLoadBalancing": {"enabled": true}}'"#;
    assert_eq!(services(&report(&with(json))), ["10.9.0.0/16"]);
    for hidden in ["file://net.json", "$NETWORK", "serviceIpv4Cidr=$CIDR"] {
        let report = report(&with(hidden));
        assert_eq!((services(&report), findings(&report)), (vec![], vec![]), "{hidden}");
    }
    let misspelt = with("serviceIPv4CIDR=10.9.0.0/16");
    assert_eq!(fixed(&misspelt, &report(&misspelt), "field/unknown"), with("serviceIpv4Cidr=10.9.0.0/16"));
}

#[test]
fn the_eks_modules_version_decides_its_inputs() {
    let with = |version: &str| {
        findings(&terraform(&format!(
            "module \"eks\" {{\n source = \"terraform-aws-modules/eks/aws\"\n {version}\n cluster_service_ipv4_cidr = \"10.9.0.0/16\"\n}}"
        )))
    };
    assert_eq!(with(r#"version = "~> 21.0""#), ["field/unknown at cluster_service_ipv4_cidr by terraform"]);
    for version in ["", r#"version = "20.31.6""#, r#"version = ">= 21.0""#] {
        assert_eq!(with(version), NONE, "{version}");
    }
}

#[test]
fn ekss_default_needs_all_blocks_of_the_vpc() {
    let with = |block: &str| {
        terraform(&format!(
            r#"resource "aws_vpc" "main" {{ cidr_block = "192.168.0.0/16" }}
            resource "aws_vpc_ipv4_cidr_block_association" "more" {{
              vpc_id     = aws_vpc.main.id
              cidr_block = {block}
            }}
            resource "aws_subnet" "a" {{ vpc_id = aws_vpc.main.id }}
            resource "aws_eks_cluster" "main" {{
              vpc_config {{ subnet_ids = [aws_subnet.a.id] }}
            }}"#
        ))
    };
    assert_eq!(services(&with(r#""100.64.0.0/16""#)), ["10.100.0.0/16"]);
    assert_eq!(services(&with(r#""10.1.0.0/16""#)), ["172.20.0.0/16"]);
    assert_eq!(services(&with("var.block")), NONE);
}

#[test]
fn a_node_config_is_held_against_the_real_cluster() {
    let text = r#"$ aws eks describe-cluster --name shop --query cluster.kubernetesNetworkConfig
{"serviceIpv4Cidr": "172.20.0.0/16", "ipFamily": "ipv4"}
$ cat /etc/eks/nodeadm.yaml
apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster: {name: shop, apiServerEndpoint: "https://a.example.com", certificateAuthority: ZmFrZQ==, cidr: 10.100.0.0/16}
"#;
    assert_eq!(findings(&report(text)), ["service/cluster-dns-mismatch at spec.cluster.cidr"]);
}

#[test]
fn a_routes_based_cluster_has_its_services_among_its_pods() {
    let report = report("clusterIpv4Cidr: 10.4.0.0/14\nservicesIpv4Cidr: 10.7.240.0/20\n");
    assert_eq!((services(&report), findings(&report)), (vec!["10.7.240.0/20"], vec![]));
    assert!(report.clusters[0].api_server_sans.is_empty());
    assert!(report.clusters[0].left_out.iter().any(|left_out| left_out.fact == "apiServerSans"));
}

#[test]
fn commands_are_read_as_consoles_and_windows_write_them() {
    for command in [
        r#"gcloud beta container --project "shop" clusters create "a" --enable-ip-alias --services-ipv4-cidr "10.2.0.0/24""#,
        "PS C:\\> az aks create `\n  -g shop `\n  --service-cidr 10.2.0.0/24 `\n  --dns-service-ip 10.2.0.10",
        "az aks create ^\n  -g shop ^\n  --service-cidr 10.2.0.0/24 ^\n  --dns-service-ip 10.2.0.10",
    ] {
        let report = report(command);
        assert_eq!((services(&report), findings(&report)), (vec!["10.2.0.0/24"], vec![]), "{command}");
    }
    assert!(report("gcloud container hub clusters create a --zone b").clusters.is_empty());
}

#[test]
fn a_list_of_clusters_gives_each() {
    let cluster = |cidr| {
        format!(r#"{{"currentMasterVersion": "1.33.4", "status": "RUNNING", "servicesIpv4Cidr": "{cidr}"}}"#)
    };
    let report = report(&format!("[\n{},\n{}\n]\n", cluster("10.1.0.0/20"), cluster("10.2.0.0/20")));
    let addresses: Vec<_> =
        report.clusters.iter().map(|found| &found.api_service_ip.as_ref().unwrap().value).collect();
    assert_eq!(addresses, ["10.1.0.1", "10.2.0.1"]);
}

#[test]
fn akss_defaults_may_lie_in_an_unused_part_of_the_vnet() {
    let with = |more: &str| {
        terraform(&format!(
            r#"resource "azurerm_virtual_network" "main" {{
              address_space = ["10.0.0.0/8"]
              {more}
            }}
            resource "azurerm_subnet" "nodes" {{
              virtual_network_name = azurerm_virtual_network.main.name
              address_prefixes     = ["10.1.0.0/16"]
            }}
            resource "azurerm_kubernetes_cluster" "main" {{
              default_node_pool {{ vnet_subnet_id = azurerm_subnet.nodes.id }}
            }}"#
        ))
    };
    assert_eq!((problems(&with("")), with("").diagnostics.len()), (vec![], 2));
    let inline = with(r#"subnet { address_prefixes = ["10.0.1.0/24"] }"#);
    assert_eq!(problems(&inline), ["network/refused-overlap at subnet.address_prefixes by aks"]);
}

#[test]
fn a_hybrid_network_may_not_overlap_the_service_cidr() {
    let with = |cidr: &str| {
        findings(&report(&format!(
            r#"{AWS} --kubernetes-network-config serviceIpv4Cidr=10.80.0.0/16 --remote-network-config '{{"remoteNodeNetworks":[{{"cidrs":["{cidr}"]}}]}}'"#
        )))
    };
    assert_eq!(with("10.80.4.0/24"), ["network/refused-overlap at serviceIpv4Cidr by eks"]);
    assert_eq!(with("10.81.4.0/24"), NONE);
}

#[test]
fn the_gke_module_finds_its_ranges_in_the_network_module() {
    let with = |pods: &str, services: &str| {
        terraform(&format!(
            r#"module "net" {{
              source = "terraform-google-modules/network/google"
              secondary_ranges = {{
                (var.subnet) = [
                  {{ range_name = "pods", ip_cidr_range = "10.4.0.0/14" }},
                  {{ range_name = "services", ip_cidr_range = "10.8.0.0/20" }},
                ]
              }}
            }}
            module "gke" {{
              source            = "terraform-google-modules/kubernetes-engine/google//modules/private-cluster"
              subnetwork        = module.net.subnets_names[0]
              ip_range_pods     = "{pods}"
              ip_range_services = "{services}"
            }}"#
        ))
    };
    let sound = with("pods", "services");
    assert_eq!((services(&sound), findings(&sound)), (vec!["10.8.0.0/20"], vec![]));
    assert_eq!(findings(&with("services", "pods")), ["network/range-size at ip_range_services by gke"]);
    assert_eq!(findings(&with("pods", "elsewhere")), NONE);
}

#[test]
fn an_unknown_dns_provider_leaves_the_pods_nameserver_open() {
    let text =
        "resource \"google_container_cluster\" \"main\" {\n  dns_config { cluster_dns = var.dns }\n}\n";
    let pod = "search a.svc.cluster.local svc.cluster.local cluster.local\nnameserver 169.254.169.254\noptions ndots:5\n";
    let report = report_with("{}", &[("main.tf", text), ("pod.txt", pod)]);
    assert_eq!(problems(&report), NONE);
}
