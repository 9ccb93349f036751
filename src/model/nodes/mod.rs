//! The nodes of a cluster. Each has one kubelet and the resolv.conf that this reads.

mod kubelet;
mod placement;

use placement::Share;

use super::Effective;
use crate::base::wording::quote;
use crate::base::{Sourced, Version};
use crate::cluster::{Cluster, Kubelet};
use crate::dns::{self, Contributor, NodeResolv, Pod, PodResolv, Synthesis, Wiring, is_loopback};
use crate::observed::Observed;
use crate::observed::resolv_file::ResolvFile;
use crate::request::DnsPolicy;

pub struct Node {
    /// From a prompt, a path or the installer. `None` where the input speaks of nodes in general.
    pub name: Option<String>,
    pub source: NodeSource,
    /// What the input states or implies. What it leaves open stays `None`.
    pub kubelet: Kubelet,
    /// A key or flag of its kubelet has been reported as misspelt, which explains a missing setting.
    pub has_unknown_key: bool,
    pub resolv: NodeResolv,
    pub(super) synthesis: Synthesis,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeSource {
    /// One machine, whose first file or command starts at this offset.
    Machine(usize),
    /// Any node that has no settings of its own.
    Ordinary,
    /// A group of nodes for which the installer has other settings.
    Group,
}

/// A node before the cluster's effective values fill in what it leaves open.
pub struct Draft {
    name: Option<String>,
    source: NodeSource,
    pub kubelet: Kubelet,
    has_unknown_key: bool,
    /// Positions in `Observed::resolv_files`.
    files: Vec<usize>,
}

pub fn gather(cluster: Option<&Cluster>, observed: &Observed) -> Vec<Draft> {
    let placement::Placement { machines, shared } = placement::place(observed);
    let base = kubelet::Base::new(cluster, observed, &shared.kubelets);
    let draft = |name, source, own: &Share| Draft {
        name,
        source,
        kubelet: base.with(&own.kubelets, observed),
        has_unknown_key: base.has_unknown_key
            || own.kubelets.iter().any(|&index| observed.kubelets[index].has_unknown_key),
        files: if own.files.is_empty() { shared.files.clone() } else { own.files.clone() },
    };

    let mut drafts = Vec::new();
    let shows_shared_files = shared.files.is_empty() || machines.iter().any(|own| own.share.files.is_empty());
    let shows_base = !base.is_stated || machines.iter().any(|own| own.share.kubelets.is_empty());
    let is_alone = machines.len() == 1;
    for machine in &machines {
        let source = NodeSource::Machine(machine.start);
        let mut node = draft(machine.name.clone(), source, &machine.share);
        if let (Some(name), false) = (&machine.name, is_alone || machine.share.kubelets.is_empty()) {
            node.kubelet.label = Some(format!("the kubelet of {}", quote(name)).into());
        }
        drafts.push(node);
    }
    if machines.is_empty() || !shows_shared_files || !shows_base {
        drafts.push(draft(None, NodeSource::Ordinary, &Share::default()));
    }
    if let Some(cluster) = cluster {
        for group in &cluster.other_kubelets {
            let mut node =
                draft(group.label.as_deref().map(group_name), NodeSource::Group, &Share::default());
            node.kubelet.overlay(&group.difference_from(&cluster.kubelet));
            node.kubelet.label.clone_from(&group.label);
            drafts.push(node);
        }
    }
    drafts
}

/// "the kubelet of the group `a`" runs on "the group `a`".
fn group_name(label: &str) -> String {
    let name = label.strip_prefix("the kubelet of ").or(label.strip_suffix("'s kubelet"));
    name.unwrap_or(label).to_owned()
}

pub fn finish(drafts: Vec<Draft>, effective: &Effective, observed: &Observed, version: Version) -> Vec<Node> {
    let pod_file = observed.resolv_files.iter().find(|file| file.is_pods);
    let mut nodes = Vec::new();
    for Draft { name, source, kubelet, has_unknown_key, files } in drafts {
        let files: Vec<_> = files.into_iter().map(|index| (index, &observed.resolv_files[index])).collect();
        let resolv = dns::choose_resolv(&kubelet, &files, pod_file);
        let wiring = Wiring {
            servers: kubelet.cluster_dns.clone().unwrap_or_else(|| vec![effective.likely_nameserver.clone()]),
            domain: kubelet.cluster_domain.clone().unwrap_or_else(|| effective.likely_domain.clone()),
        };
        let synthesis = Synthesis::new(&kubelet, wiring, &resolv, observed, version);
        nodes.push(Node { name, source, kubelet, has_unknown_key, resolv, synthesis });
    }
    nodes
}

impl Node {
    /// The domain that its pods search, assumed if need be. Empty where the kubelet has none.
    pub fn domain(&self) -> &Sourced<String> {
        &self.synthesis.domain
    }

    /// The addresses that its ClusterFirst pods are given, assumed if need be.
    pub fn cluster_servers(&self) -> &[Sourced<String>] {
        &self.synthesis.servers
    }

    /// The file of a ClusterFirst pod with no `dnsConfig`, if the node can start one.
    pub fn ordinary_resolv(&self, namespace: &str) -> Option<PodResolv> {
        self.synthesis.resolv_of(&Pod::sample(namespace, DnsPolicy::ClusterFirst), None).ok()
    }

    /// Whether a pod's first nameserver is meant to be cluster DNS, by whichever way it got there.
    pub fn points_at_cluster_dns(&self, resolv: &PodResolv) -> bool {
        let Some(first) = resolv.nameservers.first() else { return false };
        let is_known = self.cluster_servers().iter().any(|server| server.value == first.text());
        is_known || (first.from == Contributor::Cluster && !is_loopback(first.text()))
    }

    /// The pasted files that its kubelet reads. Any other does no harm, whatever it holds.
    pub fn read_files<'o>(&self, observed: &'o Observed) -> impl Iterator<Item = &'o ResolvFile> {
        self.resolv.read.iter().map(|file| &observed.resolv_files[file.index])
    }
}
