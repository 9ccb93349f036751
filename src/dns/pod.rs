//! The pods that an input speaks of.

use crate::base::Place;
use crate::observed::Observed;
use crate::observed::workload::Workload;
use crate::request::DnsPolicy;
use crate::settings::Settings;

pub struct Pod {
    pub name: String,
    pub namespace: String,
    pub place: Option<Place>,
    /// `None` where it is not known. ClusterFirst then stands in.
    pub policy: Option<DnsPolicy>,
    pub host_network: bool,
    pub origin: PodOrigin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PodOrigin {
    /// With its position in `Observed::workloads`.
    Workload(usize),
    /// Its resolv.conf was pasted, at this position in `Observed::resolv_files`.
    File(usize),
    Sample,
}

pub fn list(has_cluster: bool, observed: &Observed, settings: &Settings) -> Vec<Pod> {
    let mut pods = Vec::new();
    for (index, workload) in observed.workloads.iter().enumerate() {
        pods.push(Pod {
            name: workload.name.clone(),
            namespace: workload.namespace.clone(),
            place: Some(workload.place.clone()),
            policy: workload.policy,
            host_network: workload.host_network.is_some(),
            origin: PodOrigin::Workload(index),
        });
    }
    for (index, file) in observed.resolv_files.iter().enumerate().filter(|(_, file)| file.is_pods) {
        let namespace = file.cluster_suffixes().map(|(namespace, _)| namespace);
        pods.push(Pod {
            name: file.pod_name.as_deref().unwrap_or("pasted").to_owned(),
            namespace: namespace.unwrap_or(settings.namespace).to_owned(),
            place: Some(file.place.clone()),
            policy: namespace.map(|_| DnsPolicy::ClusterFirst),
            host_network: false,
            origin: PodOrigin::File(index),
        });
    }
    let request = settings.request;
    let bears_on_pods = has_cluster
        || !observed.kubelets.is_empty()
        || !observed.resolv_files.is_empty()
        || !request.lookups.is_empty();
    let (policy, host_network) = (request.dns_policy.unwrap_or_default(), request.host_network == Some(true));
    // A pasted file already shows an ordinary pod, so the sample joins it only to show another sort.
    let is_ordinary = policy == DnsPolicy::ClusterFirst && !host_network;
    if bears_on_pods && observed.workloads.is_empty() && (pods.is_empty() || !is_ordinary) {
        let namespace = pods.first().map_or(settings.namespace, |pasted| &pasted.namespace);
        pods.push(Pod { host_network, ..Pod::sample(namespace, policy) });
    }
    pods
}

impl Pod {
    pub(super) fn sample(namespace: &str, policy: DnsPolicy) -> Pod {
        Pod {
            name: "sample".to_owned(),
            namespace: namespace.to_owned(),
            place: None,
            policy: Some(policy),
            host_network: false,
            origin: PodOrigin::Sample,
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
