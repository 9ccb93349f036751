//! A Cluster as one release reads it: the few facts that many checks turn on.

use super::cloud::Cloud;
use super::forms::version;
use super::object::Object;
use super::ranges::Ranges;
use super::release::Release;
use crate::base::{Index, Version};
use crate::input::yaml::{Kind, Node};

/// `None` is "the input does not tell", and a check that needs such a fact stays silent.
pub struct Spec<'t> {
    pub cluster: Object<'t>,
    pub groups: Vec<Object<'t>>,
    /// The kOps version as it was asked for. `release` is the nearest that is known.
    pub version: Version,
    pub release: &'static Release,
    pub kubernetes: Option<Version>,
    pub cloud: Option<Cloud>,
    /// `Public`, `Private` or `None`.
    pub dns_type: Option<&'t str>,
    pub ranges: Ranges<'t>,
    subnet_positions: Index,
}

impl<'t> Spec<'t> {
    pub fn new(cluster: Object<'t>, groups: Vec<Object<'t>>, version: Version) -> Spec<'t> {
        let release = Release::nearest(version);
        let cloud = Cloud::of(&cluster, release.minor);
        let ranges = Ranges::new(&cluster, cloud, release.minor);
        let mut subnet_positions = Index::new();
        for (position, subnet) in ranges.subnets.iter().enumerate().rev() {
            subnet_positions.insert(subnet.node.get("name").str().to_owned(), position);
        }
        Spec {
            cluster,
            groups,
            version,
            release,
            kubernetes: version::kubernetes(cluster.at("kubernetesVersion").str()),
            cloud,
            dns_type: dns_type(&cluster),
            ranges,
            subnet_positions,
        }
    }

    pub fn at(&self, path: &str) -> Node<'t> {
        self.cluster.at(path)
    }

    /// Whether this is kOps `1.minor` or later.
    pub fn since(&self, minor: u16) -> bool {
        self.release.minor >= minor
    }

    /// A spec that names no Kubernetes version gets the one that its kOps was made for.
    pub fn kubernetes_since(&self, minor: u16) -> bool {
        self.kubernetes.unwrap_or(self.release.series()).since(1, minor)
    }

    pub fn is_on(&self, cloud: Cloud) -> bool {
        self.cloud == Some(cloud)
    }

    pub fn is_ipv6(&self) -> bool {
        self.ranges.is_ipv6 == Some(true)
    }

    pub fn has_no_dns(&self) -> bool {
        self.dns_type == Some("None")
    }

    pub fn has_gossip_name(&self) -> bool {
        self.cluster.name().str().ends_with(".k8s.local")
    }

    pub fn is_gossip(&self) -> bool {
        self.has_gossip_name() && self.dns_type.is_some() && !self.has_no_dns()
    }

    /// Pods get addresses of the VPC, so their range may be the network's own.
    pub fn has_pods_in_vpc(&self) -> bool {
        self.at("networking.amazonvpc").is_present() || self.at("networking.cilium.ipam").str() == "eni"
    }

    /// The position among `ranges.subnets` of the first subnet with this name.
    pub fn subnet_named(&self, name: &str) -> Option<usize> {
        self.subnet_positions.get(name).copied()
    }

    /// Whether a name that `subnet_named` does not find is certainly none of the cluster's subnets.
    pub fn shows_every_subnet(&self) -> bool {
        !self.cluster.root.tree().is_fragment
            && !self.ranges.subnets.is_empty()
            && !self.subnet_positions.contains_key("")
    }

    pub fn has_load_balancer(&self) -> bool {
        self.at("api.loadBalancer").is_present() || self.gets_load_balancer_unasked()
    }

    /// With an empty `api`, kOps puts a load balancer in front of API servers in a Private subnet.
    pub fn gets_load_balancer_unasked(&self) -> bool {
        if !self.at("api.loadBalancer").is_unset()
            || !self.at("api.dns").is_unset()
            || self.is_on(Cloud::OpenStack)
        {
            return false;
        }
        if !self.since(28) {
            return self.at("topology.masters").str() == "private";
        }
        let has_api_servers =
            self.groups.iter().any(|group| GroupRole::of(group) == Some(GroupRole::ApiServer));
        let serving = if has_api_servers { GroupRole::ApiServer } else { GroupRole::ControlPlane };
        self.groups
            .iter()
            .filter(|group| GroupRole::of(group) == Some(serving))
            .flat_map(|group| group.at("subnets").items())
            .filter_map(|name| self.subnet_named(name.str()))
            .any(|position| self.ranges.subnets[position].node.get("type").str() == "Private")
    }
}

fn dns_type<'t>(cluster: &Object<'t>) -> Option<&'t str> {
    let written = cluster.at("topology.dns.type");
    let is_misshapen = !cluster.is_v1alpha3 && cluster.at("topology.dns").kind() == Kind::String;
    if written.is_unset() && !is_misshapen {
        return Some("Public");
    }
    written.text().filter(|text| matches!(*text, "Public" | "Private" | "None"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum GroupRole {
    ControlPlane,
    ApiServer,
    Node,
    Bastion,
}

impl GroupRole {
    pub fn of(group: &Object) -> Option<GroupRole> {
        match group.at("role").str() {
            "Master" | "ControlPlane" => Some(GroupRole::ControlPlane),
            "APIServer" => Some(GroupRole::ApiServer),
            "Node" => Some(GroupRole::Node),
            "Bastion" => Some(GroupRole::Bastion),
            _ => None,
        }
    }
}
