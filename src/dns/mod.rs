//! A pod's resolv.conf, and what a lookup does with it.
//!
//! [`derive`] settles what all pods share: the kubelet's settings and the node's lists. A pod's own
//! file is made from those when it is asked for, so pods that are not reported cost next to nothing.

mod kubelet;
mod lookup;
mod node;
mod pod;
mod runtime;
mod suffixes;
mod synthesis;

pub use lookup::{
    COMMON_TLDS, LookupStatus, LookupStep, MUSL_SEARCH_BYTES, Outcome, Trace, Zone, wildcard_service,
};
pub use node::{NodeFile, STUB_ADDRESS, Unread, is_loopback};
pub use pod::{Pod, PodOrigin};
pub use runtime::file_text;
pub use suffixes::Suffix;
pub use synthesis::{Contributor, PodResolv, Word};

use crate::base::{Findings, Sourced, Version};
use crate::cluster::{Cluster, Kubelet, ResolvLists};
use crate::observed::Observed;
use crate::observed::resolv_file::ResolvFile;
use crate::request::DnsPolicy;
use crate::settings::Settings;
use lookup::Records;
use synthesis::Synthesis;

pub struct Dns {
    /// The installer's settings overlaid with the pasted ones; failing those, what a pod's file shows.
    pub kubelet: Kubelet,
    /// The node's settings as the kubelet gets them, where the input shows them.
    pub node: Option<ResolvLists>,
    /// The pasted files that a kubelet reads. Pods are shown on the node of the first.
    pub read_files: Vec<NodeFile>,
    /// The pasted node files that it does not read.
    pub unread_files: Vec<Unread>,
    /// Whether cluster DNS sends outside names to the node's nameservers.
    pub forwards_to_node: bool,
    /// The workloads, then the pods whose files were pasted; failing both, the sample pod.
    pub pods: Vec<Pod>,
    /// The request's stand-in for the whole of DNS.
    pub zone: Option<Zone>,
    records: Records,
    synthesis: Synthesis,
}

pub fn derive(
    cluster: Option<&Cluster>,
    observed: &Observed,
    settings: &Settings,
    kubernetes: &Sourced<Version>,
    findings: &mut Findings,
) -> Dns {
    let kubelet = kubelet::settings(cluster, observed);
    let node = node::choose(&kubelet, &observed.resolv_files);
    let pods = pod::list(cluster.is_some(), observed, settings);
    let wiring = kubelet::wiring(&kubelet, cluster, observed);
    let synthesis = Synthesis::new(&kubelet, wiring, &node, observed, kubernetes.value);
    synthesis.state_assumptions(&pods, observed, findings);
    let records = Records::new(cluster, &synthesis.domain.value, observed, &pods, kubernetes.value);
    let zone = Zone::of(settings.request);
    if zone.is_none() && !settings.request.lookups.is_empty() {
        let text = "Lookups know only the Services in the input, and answers from outside are assumed.";
        findings.assume(text, Some("kubectl get services --all-namespaces"));
    }
    Dns {
        kubelet,
        node: node.lists,
        read_files: node.read,
        unread_files: node.unread,
        forwards_to_node: forwards_to_node(cluster, observed),
        pods,
        zone,
        records,
        synthesis,
    }
}

/// A Corefile has the last word, unless its `forward` may be among what was cut out.
fn forwards_to_node(cluster: Option<&Cluster>, observed: &Observed) -> bool {
    let telling =
        observed.corefiles.iter().filter(|corefile| corefile.is_whole || corefile.has_root_forward());
    let shown = telling.map(|corefile| corefile.forwards_to_resolv_conf.is_some()).max();
    shown.unwrap_or(cluster.is_none_or(|cluster| cluster.forwards_to_node_dns))
}

impl Dns {
    /// The pod's resolv.conf, or why it gets none.
    pub fn resolv_of(&self, pod: &Pod, observed: &Observed) -> Result<PodResolv, &'static str> {
        match pod.origin {
            PodOrigin::File(index) => Ok(PodResolv::pasted(&observed.resolv_files[index])),
            PodOrigin::Workload(index) if observed.workloads[index].is_refused => {
                Err("The API server refuses this pod.")
            }
            _ => {
                self.synthesis.resolv_of(pod, pod.workload(observed).and_then(|own| own.dns_config.as_ref()))
            }
        }
    }

    /// The file of a ClusterFirst pod with no `dnsConfig`, on a node that can start one.
    pub fn ordinary_resolv(&self, namespace: &str) -> Option<PodResolv> {
        self.synthesis.resolv_of(&Pod::sample(namespace, DnsPolicy::ClusterFirst), None).ok()
    }

    /// Whether a pod's first nameserver is cluster DNS, by whichever way it got there.
    pub fn asks_cluster_dns(&self, resolv: &PodResolv) -> bool {
        resolv.nameservers.first().is_some_and(|first| {
            let is_known = self.cluster_servers().iter().any(|server| server.value == first.text());
            is_known || (first.from == Contributor::Cluster && !is_loopback(first.text()))
        })
    }

    /// Each node's lists, with the pasted file that they were read from, if any.
    pub fn node_lists<'a>(
        &'a self,
        observed: &'a Observed,
    ) -> Vec<(&'a ResolvLists, Option<&'a ResolvFile>)> {
        if self.read_files.is_empty() {
            return self.node.iter().map(|lists| (lists, None)).collect();
        }
        self.read_files.iter().map(|file| (&file.lists, Some(&observed.resolv_files[file.index]))).collect()
    }

    /// The domain that pods search, assumed if need be. Empty where the kubelet has none.
    pub fn domain(&self) -> &Sourced<String> {
        &self.synthesis.domain
    }

    /// The addresses that ClusterFirst pods are given, assumed if need be.
    pub fn cluster_servers(&self) -> &[Sourced<String>] {
        &self.synthesis.servers
    }
}
