//! A GKE cluster's settings, in whichever form they are stated.

use crate::installers::shared::Setting;
use crate::installers::shared::cloud::{Names, Source};

pub const NAME: Names = ["", "name", "name", "name"];
pub const VERSION: Names =
    ["--cluster-version", "currentMasterVersion", "master_version min_master_version", "kubernetes_version"];

pub struct Description {
    pub is_autopilot: bool,
    pub is_routes_based: bool,
    pub is_dual_stack: bool,
    /// Each is a CIDR or a size alone, for a range that GKE is to create.
    pub pod_cidr: Setting,
    pub service_cidr: Setting,
    /// The names of secondary ranges that the subnetwork has already.
    pub pod_range_name: Setting,
    pub service_range_name: Setting,
    pub master_cidr: Setting,
    pub max_pods: Setting,
    pub dns_provider: Setting,
    pub dns_scope: Setting,
    pub dns_domain: Setting,
    pub has_node_cache: Option<bool>,
}

impl Description {
    pub fn new(source: &Source) -> Description {
        let get = |flag, output, attribute, input| source.get([flag, output, attribute, input]);
        let is_autopilot = match source {
            Source::Command(command) => command.line.flag("create-auto").is_some(),
            Source::Terraform(module) if module.is_module_call() => module.kind().contains("autopilot"),
            _ => get("", "autopilot.enabled", "enable_autopilot", "").is("true"),
        };
        let routes =
            source.switch(["--no-enable-ip-alias", "ipAllocationPolicy.useRoutes", "networking_mode", ""]);
        let stack = get(
            "--stack-type",
            "ipAllocationPolicy.stackType",
            "ip_allocation_policy.stack_type",
            "stack_type",
        );
        Description {
            is_autopilot,
            is_routes_based: routes.is("true") || routes.is("ROUTES"),
            is_dual_stack: stack.is("ipv4-ipv6") || stack.is("IPV4_IPV6"),
            pod_cidr: get(
                "--cluster-ipv4-cidr",
                "clusterIpv4Cidr ipAllocationPolicy.clusterIpv4CidrBlock",
                "ip_allocation_policy.cluster_ipv4_cidr_block cluster_ipv4_cidr",
                "",
            ),
            service_cidr: get(
                "--services-ipv4-cidr",
                "servicesIpv4Cidr ipAllocationPolicy.servicesIpv4CidrBlock",
                "ip_allocation_policy.services_ipv4_cidr_block services_ipv4_cidr",
                "",
            ),
            pod_range_name: get(
                "--cluster-secondary-range-name",
                "",
                "ip_allocation_policy.cluster_secondary_range_name",
                "ip_range_pods",
            ),
            service_range_name: get(
                "--services-secondary-range-name",
                "",
                "ip_allocation_policy.services_secondary_range_name",
                "ip_range_services",
            ),
            master_cidr: get(
                "--master-ipv4-cidr",
                "privateClusterConfig.masterIpv4CidrBlock",
                "private_cluster_config.master_ipv4_cidr_block",
                "master_ipv4_cidr_block",
            ),
            max_pods: get(
                "--max-pods-per-node --default-max-pods-per-node",
                "defaultMaxPodsConstraint.maxPodsPerNode",
                "default_max_pods_per_node",
                "default_max_pods_per_node",
            ),
            dns_provider: get(
                "--cluster-dns",
                "networkConfig.dnsConfig.clusterDns",
                "dns_config.cluster_dns",
                "cluster_dns_provider",
            ),
            dns_scope: get(
                "--cluster-dns-scope",
                "networkConfig.dnsConfig.clusterDnsScope",
                "dns_config.cluster_dns_scope",
                "cluster_dns_scope",
            ),
            dns_domain: get(
                "--cluster-dns-domain",
                "networkConfig.dnsConfig.clusterDnsDomain",
                "dns_config.cluster_dns_domain",
                "cluster_dns_domain",
            ),
            has_node_cache: if is_autopilot { Some(true) } else { has_node_cache(source) },
        }
    }
}

/// Newer clusters may have the cache by default, so only the output's silence means that it is off.
fn has_node_cache(source: &Source) -> Option<bool> {
    let setting = source.get([
        "--addons",
        "addonsConfig.dnsCacheConfig.enabled",
        "addons_config.dns_cache_config.enabled",
        "dns_cache",
    ]);
    if setting.is("true") || setting.text().split(',').any(|addon| addon == "NodeLocalDNS") {
        return Some(true);
    }
    (setting.is("false") || (setting.is_unset() && source.is_running())).then_some(false)
}
