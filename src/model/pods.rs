//! The pods that an input speaks of, each on a node.

use super::{Model, Node, NodeSource};
use crate::base::{Findings, Index, Set, sorted_by};
use crate::dns::{self, Pod, PodOrigin, PodResolv};
use crate::observed::Observed;
use crate::request::DnsPolicy;
use crate::settings::Settings;

pub fn list(has_cluster: bool, nodes: &[Node], observed: &Observed, settings: &Settings) -> Vec<Pod> {
    let mut pods = workloads(nodes, observed);
    for (index, file) in observed.resolv_files.iter().enumerate().filter(|(_, file)| file.is_pods) {
        let namespace = file.cluster_suffixes().map(|(namespace, _)| namespace);
        pods.push(Pod {
            name: file.pod_name.as_deref().unwrap_or("pasted").to_owned(),
            namespace: namespace.unwrap_or(settings.namespace).to_owned(),
            place: Some(file.place.clone()),
            policy: namespace.map(|_| DnsPolicy::ClusterFirst),
            host_network: false,
            origin: PodOrigin::File(index),
            node: 0,
        });
    }
    let request = settings.request;
    let bears_on_pods = has_cluster
        || !observed.kubelets.is_empty()
        || !observed.resolv_files.is_empty()
        || !request.lookups.is_empty();
    let policy = request.dns_policy.unwrap_or_default();
    let host_network = request.host_network == Some(true);
    // A pasted file already shows an ordinary pod, so the sample joins it only to show another sort.
    let is_ordinary = policy == DnsPolicy::ClusterFirst && !host_network;
    if bears_on_pods && observed.workloads.is_empty() && (pods.is_empty() || !is_ordinary) {
        let namespace = pods.first().map_or(settings.namespace, |pasted| &pasted.namespace);
        let sample = Pod { host_network, ..Pod::sample(namespace, policy) };
        pods.extend(samples(&sample, nodes));
    }
    pods
}

fn workloads(nodes: &[Node], observed: &Observed) -> Vec<Pod> {
    let mut by_name = Index::new();
    for (position, node) in nodes.iter().enumerate() {
        by_name.extend(node.name.clone().map(|name| (name, position)));
    }
    let tightest = tightest(nodes);
    let mut pods = Vec::new();
    for (index, workload) in observed.workloads.iter().enumerate() {
        let named = workload.node_name.as_ref().and_then(|name| by_name.get(name));
        pods.push(Pod {
            name: workload.name.clone(),
            namespace: workload.namespace.clone(),
            place: Some(workload.place.clone()),
            policy: workload.policy,
            host_network: workload.host_network.is_some(),
            origin: PodOrigin::Workload(index),
            node: named.copied().unwrap_or(tightest),
        });
    }
    pods
}

/// A workload may land on any node, so it is shown on the one that leaves its own settings least room.
fn tightest(nodes: &[Node]) -> usize {
    let (mut position, mut most_bytes) = (0, 0);
    for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.source != NodeSource::Group) {
        let bytes = node.ordinary_resolv("default").map_or(0, |resolv| resolv.search_bytes());
        if bytes > most_bytes {
            position = index;
            most_bytes = bytes;
        }
    }
    position
}

/// One for each different file that the nodes would give it, in the order of the input.
fn samples(sample: &Pod, nodes: &[Node]) -> Vec<Pod> {
    let in_order = sorted_by((0..nodes.len()).collect(), |&a, &b| nodes[a].source.cmp(&nodes[b].source));
    let mut seen = Set::default();
    let mut pods = Vec::new();
    for node in in_order {
        let resolv = nodes[node].synthesis.resolv_of(sample, None);
        if seen.insert(resolv.map_or_else(str::to_owned, |resolv| dns::file_text(&resolv))) {
            pods.push(Pod { node, ..sample.clone() });
        }
    }
    pods
}

pub fn state_assumptions(pods: &[Pod], nodes: &[Node], observed: &Observed, findings: &mut Findings) {
    let mut by_node = vec![Vec::new(); nodes.len()];
    for pod in pods {
        by_node[pod.node].push(pod);
    }
    for (node, pods) in nodes.iter().zip(by_node) {
        node.synthesis.state_assumptions(&pods, observed, findings);
    }
}

impl Model<'_> {
    pub fn node_of(&self, pod: &Pod) -> &Node {
        &self.nodes[pod.node]
    }

    /// The pod's resolv.conf, or why it gets none.
    pub fn resolv_of(&self, pod: &Pod) -> Result<PodResolv, &'static str> {
        if let PodOrigin::File(index) = pod.origin {
            return Ok(PodResolv::pasted(&self.observed.resolv_files[index]));
        }
        let workload = pod.workload(&self.observed);
        if workload.is_some_and(|workload| workload.is_refused) {
            return Err("The API server refuses this pod.");
        }
        self.node_of(pod).synthesis.resolv_of(pod, workload.and_then(|own| own.dns_config.as_ref()))
    }

    /// That file as the container runtime writes it.
    pub fn file_text(&self, pod: &Pod, resolv: &PodResolv) -> String {
        let runtime = self.settings.request.runtime.unwrap_or_default();
        dns::written_by(runtime, resolv, self.node_of(pod).read_files(&self.observed).next())
    }
}
