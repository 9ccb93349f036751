//! An AKS cluster's settings, in whichever form they are stated.

use crate::installers::shared::Setting;
use crate::installers::shared::cloud::{Names, Source};

pub const NAME: Names = ["--name -n", "name", "name", "cluster_name"];
pub const VERSION: Names = [
    "--kubernetes-version -k",
    "properties.currentKubernetesVersion properties.kubernetesVersion",
    "kubernetes_version",
    "kubernetes_version",
];

pub struct Description {
    pub mode: Mode,
    pub service_cidrs: Setting,
    pub pod_cidrs: Setting,
    pub dns_service_ip: Setting,
    pub ip_families: Setting,
    pub node_count: Setting,
    pub max_count: Setting,
    pub max_pods: Setting,
    pub node_subnet: Setting,
    pub pod_subnet: Setting,
    pub api_name: Setting,
    pub has_local_dns: bool,
}

/// Where pods get their addresses.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Overlay,
    Kubenet,
    /// Azure CNI without overlay: the node subnet, or a pod subnet.
    Subnet,
    /// The user installs a plugin.
    OwnPlugin,
    Unknown,
}

impl Description {
    pub fn new(source: &Source) -> Description {
        let service_cidrs = source.get([
            "--service-cidrs --service-cidr",
            "properties.networkProfile.serviceCidrs properties.networkProfile.serviceCidr",
            "network_profile.service_cidrs network_profile.service_cidr",
            "net_profile_service_cidrs net_profile_service_cidr",
        ]);
        let pod_cidrs = source.get([
            "--pod-cidrs --pod-cidr",
            "properties.networkProfile.podCidrs properties.networkProfile.podCidr",
            "network_profile.pod_cidrs network_profile.pod_cidr",
            "net_profile_pod_cidrs net_profile_pod_cidr",
        ]);
        let pool = |[flag, attribute, input]: [&'static str; 3], key| match source {
            Source::Output(root) => root
                .get("agentPoolProfiles")
                .items()
                .next()
                .map_or(Setting::Unknown, |pool| Setting::of(pool.at(key))),
            _ => source.get([flag, "", attribute, input]),
        };
        let local_dns = source.get(["--localdns-config", "", "", ""]);
        Description {
            mode: mode(source),
            service_cidrs: service_cidrs.split_at_commas(),
            pod_cidrs: pod_cidrs.split_at_commas(),
            dns_service_ip: source.get([
                "--dns-service-ip",
                "properties.networkProfile.dnsServiceIp properties.networkProfile.dnsServiceIP",
                "network_profile.dns_service_ip",
                "net_profile_dns_service_ip",
            ]),
            ip_families: source
                .get(["--ip-families", "", "network_profile.ip_versions", "network_ip_versions"])
                .split_at_commas(),
            node_count: pool(
                [
                    "--node-count -c",
                    "default_node_pool.node_count default_node_pool.min_count",
                    "agents_count agents_min_count",
                ],
                "count",
            ),
            max_count: pool(["--max-count", "default_node_pool.max_count", "agents_max_count"], "maxCount"),
            max_pods: pool(["--max-pods -m", "default_node_pool.max_pods", "agents_max_pods"], "maxPods"),
            node_subnet: pool(
                ["--vnet-subnet-id", "default_node_pool.vnet_subnet_id", "vnet_subnet_id vnet_subnet"],
                "vnetSubnetId",
            ),
            pod_subnet: pool(
                ["--pod-subnet-id", "default_node_pool.pod_subnet_id", "pod_subnet_id pod_subnet"],
                "podSubnetId",
            ),
            api_name: source.get(["", "properties.fqdn", "fqdn", ""]),
            has_local_dns: source.get(["--sku", "sku.name", "", ""]).is("automatic")
                || local_dns.is_given()
                || pool([""; 3], "localDnsProfile.mode").is("Required"),
        }
    }

    pub fn is_dual_stack(&self) -> bool {
        self.ip_families.values().len() == 2
    }
}

fn mode(source: &Source) -> Mode {
    let plugin = source.get([
        "--network-plugin",
        "properties.networkProfile.networkPlugin",
        "network_profile.network_plugin",
        "network_plugin",
    ]);
    let mode = source.get([
        "--network-plugin-mode",
        "properties.networkProfile.networkPluginMode",
        "network_profile.network_plugin_mode",
        "network_plugin_mode",
    ]);
    let is_module = source.resource().is_some_and(|resource| resource.is_module_call());
    if plugin.is("kubenet") || (plugin.is_unset() && is_module) {
        Mode::Kubenet
    } else if mode.is("overlay") || plugin.is_unset() {
        Mode::Overlay
    } else if plugin.is("azure") && mode.is_unset() {
        Mode::Subnet
    } else if plugin.is("none") {
        Mode::OwnPlugin
    } else {
        Mode::Unknown
    }
}
