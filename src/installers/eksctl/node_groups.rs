//! The kubelets of self-managed node groups, which alone can be given another nameserver.

use crate::base::wording::quote;
use crate::cluster::{Cluster, Kubelet};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::observed::kubelet;

const RESERVED_KUBELET_FIELDS: &[&str] = &[
    "kind",
    "apiVersion",
    "address",
    "clusterDomain",
    "authentication",
    "authorization",
    "serverTLSBootstrap",
];

/// Set `cluster.kubelet` first.
pub fn read(root: Node, cluster: &mut Cluster, validator: &mut Validator) {
    let mut has_plain_group = root.get("managedNodeGroups").items().next().is_some();
    for group in root.get("nodeGroups").items() {
        for field in group.get("kubeletExtraConfig").fields() {
            if RESERVED_KUBELET_FIELDS.contains(&field.key()) {
                validator
                    .forbidden(field, "eksctl reserves this setting of the kubelet")
                    .help("Remove it.")
                    .fix("Remove it", &[field.remove()]);
            }
        }
        // The extra settings are laid over those that eksctl writes.
        let extra = kubelet::from_config(group.get("kubeletExtraConfig")).cluster_dns;
        match extra.or_else(|| Some(vec![group.get("clusterDNS").token()?.into()])) {
            Some(servers) => cluster.other_kubelets.push(Kubelet {
                label: Some(
                    format!("the kubelet of the node group {}", quote(group.get("name").str())).into(),
                ),
                place: Some(group.key_place()),
                cluster_dns: Some(servers),
                ..cluster.kubelet.clone()
            }),
            None => has_plain_group = true,
        }
    }
    // Where every group has a nameserver of its own, the first stands for an ordinary node.
    if !has_plain_group && !cluster.other_kubelets.is_empty() {
        cluster.kubelet = cluster.other_kubelets.remove(0);
    }
}
