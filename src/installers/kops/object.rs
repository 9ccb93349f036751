//! One kOps document. The rest of the folder names fields as v1alpha2 does, and this file finds them
//! in either API version.

use crate::input::yaml::{Kind, Node};

pub const CLUSTER_LABEL: &str = "kops.k8s.io/cluster";

/// A v1alpha2 path, its v1alpha3 spelling, and the release since which that is so.
type Respelling = (&'static str, &'static str, u16);

/// From the top of a Cluster's `spec`. The first that fits applies, also to paths below it.
static MOVED: &[Respelling] = &[
    ("subnets", "networking.subnets", 26),
    ("networkCIDR", "networking.networkCIDR", 26),
    ("additionalNetworkCIDRs", "networking.additionalNetworkCIDRs", 26),
    ("networkID", "networking.networkID", 26),
    ("nonMasqueradeCIDR", "networking.nonMasqueradeCIDR", 26),
    ("podCIDR", "networking.podCIDR", 26),
    ("serviceClusterIPRange", "networking.serviceClusterIPRange", 26),
    ("topology.dns.type", "networking.topology.dns", 26),
    ("topology.masters", "networking.topology.controlPlane", 26),
    ("topology", "networking.topology", 26),
    ("networking.amazonvpc", "networking.amazonVPC", 26),
    ("networking.kuberouter", "networking.kubeRouter", 26),
    ("networking.gce", "networking.gcp", 28),
    ("masterPublicName", "api.publicName", 26),
    ("additionalSans", "api.additionalSANs", 26),
    ("additionalSans", "additionalSANs", 25),
    ("kubernetesApiAccess", "api.access", 26),
    ("kubernetesApiAccess", "kubernetesAPIAccess", 25),
    ("configBase", "configStore.base", 28),
    ("keyStore", "configStore.keypairs", 28),
    ("secretStore", "configStore.secrets", 28),
    ("masterKubelet", "controlPlaneKubelet", 26),
    ("externalDns", "externalDNS", 25),
    ("project", "cloudProvider.gce.project", 26),
    ("cloudConfig.azure", "cloudProvider.azure", 25),
    ("cloudConfig.openstack", "cloudProvider.openstack", 25),
    ("cloudConfig.awsEBSCSIDriver", "cloudProvider.aws.ebsCSIDriver", 26),
    ("cloudConfig.nlbSecurityGroupMode", "cloudProvider.aws.nlbSecurityGroupMode", 26),
    ("cloudConfig.useIPBasedNodeNames", "cloudProvider.aws.useIPBasedNodeNames", 26),
    ("nodeTerminationHandler", "cloudProvider.aws.nodeTerminationHandler", 26),
    ("awsLoadBalancerController", "cloudProvider.aws.loadBalancerController", 26),
    ("warmPool", "cloudProvider.aws.warmPool", 26),
    ("podIdentityWebhook", "cloudProvider.aws.podIdentityWebhook", 26),
];

/// From whichever block holds the field.
static RENAMED: &[Respelling] = &[
    ("useForInternalApi", "useForInternalAPI", 25),
    ("allocationId", "allocationID", 25),
    ("targetGroupArn", "targetGroupARN", 25),
    ("ipvsExcludeCidrs", "ipvsExcludeCIDRs", 25),
    ("rootVolumeType", "rootVolume.type", 27),
    ("rootVolumeIops", "rootVolume.iops", 27),
    ("rootVolumeIops", "rootVolumeIOPS", 25),
    ("rootVolumeThroughput", "rootVolume.throughput", 27),
];

#[derive(Clone, Copy, PartialEq)]
pub enum ObjectKind {
    Cluster,
    Group,
    SshCredential,
}

#[derive(Clone, Copy)]
pub struct Object<'t> {
    pub kind: ObjectKind,
    pub root: Node<'t>,
    /// The root itself, in a fragment that starts below `spec:`.
    pub spec: Node<'t>,
    pub is_v1alpha3: bool,
    /// The minor of the kOps that reads it, since v1alpha3 took its shape over several.
    release: u16,
}

impl<'t> Object<'t> {
    pub fn new(kind: ObjectKind, root: Node<'t>, release: u16) -> Object<'t> {
        let spec = spec_of(root);
        let is_v1alpha3 = match root.get("apiVersion").text() {
            Some(api_version) => api_version.ends_with("v1alpha3"),
            None => {
                spec.get("cloudProvider").kind() == Kind::Map
                    || MOVED.iter().any(|(_, moved, _)| spec.at(moved).is_present())
            }
        };
        Object { kind, root, spec, is_v1alpha3, release }
    }

    pub fn name(&self) -> Node<'t> {
        self.root.at("metadata.name")
    }

    /// A field of the `spec`.
    pub fn at(&self, path: &str) -> Node<'t> {
        self.below(self.spec, path)
    }

    /// A field of one of this document's blocks. The empty path is the block itself.
    pub fn below(&self, block: Node<'t>, path: &str) -> Node<'t> {
        if path.is_empty() {
            return block;
        }
        if !self.is_v1alpha3 {
            return block.at(path);
        }
        let is_top = self.kind == ObjectKind::Cluster && block.id() == self.spec.id();
        let respellings = if is_top { MOVED } else { RENAMED };
        let mut in_force = respellings.iter().filter(|(.., since)| self.release >= *since);
        match in_force.find_map(|(old, new, _)| Some((new, rest_after(old, path)?))) {
            Some((new, "")) => block.at(new),
            Some((new, rest)) => block.at(new).at(&rest[1..]),
            None => block.at(path),
        }
    }

    /// Whether a switch is off that v1alpha2 spells in the negative.
    pub fn is_switched_off(&self, block: Node, negative: &str, positive: &str) -> bool {
        if self.is_v1alpha3 {
            block.get(positive).bool() == Some(false)
        } else {
            block.get(negative).is_true()
        }
    }
}

pub fn spec_of(root: Node) -> Node {
    let spec = root.get("spec");
    if spec.is_present() || !root.tree().is_fragment { spec } else { root }
}

/// The v1alpha2 spelling of a path below a Cluster's `spec`.
pub fn as_v1alpha2(path: &str) -> String {
    let moved = MOVED.iter().find_map(|(old, new, _)| Some([old, rest_after(new, path)?].concat()));
    moved.unwrap_or_else(|| path.to_owned())
}

#[cfg(test)]
pub fn v1alpha3_spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
    MOVED.iter().map(|&(old, new, _)| (old, new))
}

/// What follows `prefix` in a path, from the dot on, if the path starts with those whole keys.
fn rest_after<'p>(prefix: &str, path: &'p str) -> Option<&'p str> {
    path.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}
