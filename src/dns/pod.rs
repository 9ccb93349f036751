//! What DNS needs to know of a pod.

use crate::base::Place;
use crate::observed::Observed;
use crate::observed::workload::Workload;
use crate::request::DnsPolicy;

#[derive(Clone)]
pub struct Pod {
    pub name: String,
    pub namespace: String,
    pub place: Option<Place>,
    /// `None` where it is not known. ClusterFirst then stands in.
    pub policy: Option<DnsPolicy>,
    pub host_network: bool,
    pub origin: PodOrigin,
    /// Its position in `Model::nodes`. For a pasted file that is not known, and the first stands in.
    pub node: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PodOrigin {
    /// With its position in `Observed::workloads`.
    Workload(usize),
    /// Its resolv.conf was pasted, at this position in `Observed::resolv_files`.
    File(usize),
    Sample,
}

impl Pod {
    pub fn sample(namespace: &str, policy: DnsPolicy) -> Pod {
        Pod {
            name: "sample".to_owned(),
            namespace: namespace.to_owned(),
            place: None,
            policy: Some(policy),
            host_network: false,
            origin: PodOrigin::Sample,
            node: 0,
        }
    }

    pub fn workload<'o>(&self, observed: &'o Observed) -> Option<&'o Workload> {
        match self.origin {
            PodOrigin::Workload(index) => observed.workloads.get(index),
            _ => None,
        }
    }

    /// Whether its policy asks for cluster DNS. On the host network, plain ClusterFirst does not.
    pub fn asks_for_cluster_dns(&self) -> bool {
        match self.policy.unwrap_or_default() {
            DnsPolicy::ClusterFirst => !self.host_network,
            DnsPolicy::ClusterFirstWithHostNet => true,
            DnsPolicy::Default | DnsPolicy::None => false,
        }
    }
}
