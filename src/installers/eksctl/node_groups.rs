//! The kubelets of self-managed node groups, which alone can be given another nameserver.

use crate::base::wording::quote;
use crate::cluster::{Cluster, Kubelet};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::installers::shared::{Value, values};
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

const BOTTLEROCKET_DNS: &str = "bottlerocket.settings.kubernetes.cluster-dns-ip";

/// Set `cluster.kubelet` first.
pub fn read(root: Node, cluster: &mut Cluster, validator: &mut Validator) {
    let mut has_plain_group = root.get("managedNodeGroups").items().next().is_some();
    for group in root.get("managedNodeGroups").items() {
        if group.at(BOTTLEROCKET_DNS).is_present() {
            validator
                .forbidden(group.at(BOTTLEROCKET_DNS), "EKS sets it for a managed node group")
                .help("Remove it, or move the group to `nodeGroups`.");
        }
    }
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
        match extra.or(own_nameservers(group, validator)) {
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

fn own_nameservers(group: Node, validator: &mut Validator) -> Option<Vec<Value>> {
    let (field, setting) = (group.get("clusterDNS"), group.at(BOTTLEROCKET_DNS));
    if field.is_set() && setting.is_present() {
        validator
            .forbidden(setting, "the group also has `clusterDNS`")
            .related(Some(&field.place()), "The other setting")
            .help("Keep one of the two.");
    }
    // Bottlerocket takes one address or a list.
    let servers = field.token().or_else(|| setting.token()).map_or_else(|| setting.tokens(), |one| vec![one]);
    (!servers.is_empty()).then(|| values(servers))
}
