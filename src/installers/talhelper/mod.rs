//! talhelper's `talconfig.yaml`, from which it generates each node's Talos machine config.

mod patches;

use super::shared::{PARTLY_CHECKED, ranges, values, versions};
use super::talos::{self, Generated};
use super::{Claim, Input, Installer, Signs, Tool};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Findings, Sourced, Version};
use crate::cluster::{Cluster, Kubelet};
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};
use patches::Patches;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(TALHELPER)],
    is_whole: is_talconfig,
    includes: |root, name| if is_talconfig(root) { patches::files(root, name) } else { Vec::new() },
    signs: Signs {
        keys: &[
            "clusterPodNets clusterSvcNets additionalApiServerCertSans talosVersion installDisk ipAddress",
        ],
        common_keys: "clusterName endpoint nodes",
        roots: "clusterName endpoint nodes talosVersion kubernetesVersion clusterPodNets clusterSvcNets domain \
            additionalApiServerCertSans cniConfig patches controlPlane worker",
        paths: "talconfig",
        loader: |_, _| Some(TALHELPER),
    },
    claim,
    read,
    ..Installer::BARE
};

const TALHELPER: &str = "talhelper";
const USUAL_TALOS: Version = Version::series(1, 12);
/// Each node is derived with all of its patches.
const MAX_NODES: usize = 64;
/// A network that repeats one of the first few is kept once.
const MOST_COMPARED: usize = 64;

/// Each key, with the machine config's field that it becomes.
const CLUSTER_KEYS: [(&str, &str); 5] = [
    ("endpoint", "cluster.controlPlane.endpoint"),
    ("domain", "cluster.network.dnsDomain"),
    ("clusterPodNets", "cluster.network.podSubnets"),
    ("clusterSvcNets", "cluster.network.serviceSubnets"),
    ("additionalApiServerCertSans", "cluster.apiServer.certSANs"),
];
/// The same for keys of a node, which `controlPlane` and `worker` set for all nodes of that role.
const NODE_KEYS: [(&str, &str); 4] = [
    ("hostname", "machine.network.hostname"),
    ("nameservers", "machine.network.nameservers"),
    ("networkInterfaces", "machine.network.interfaces"),
    ("disableSearchDomain", "machine.network.disableSearchDomain"),
];

fn is_talconfig(root: Node) -> bool {
    !root.get("kind").is_present()
        && ["clusterName", "endpoint", "nodes"].iter().all(|key| root.get(key).is_present())
}

fn claim(piece: &Piece) -> Option<Claim> {
    let root = piece.document()?.root();
    let is_excerpt = ["clusterPodNets", "clusterSvcNets"].iter().any(|key| root.get(key).is_present());
    (is_talconfig(root) || is_excerpt).then(|| Claim {
        cluster_name: root.get("clusterName").text().map(str::to_owned),
        singleton: Some(TALHELPER),
    })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let piece = input.own[0];
    let root = piece.document()?.root();
    findings.identify(piece.id, "talhelper talconfig").partial(PARTLY_CHECKED);
    let validator = &mut Validator::new(TALHELPER, LeadingZeros::Refused, findings);
    for key in ["clusterPodNets", "clusterSvcNets"] {
        ranges::parse(&values(root.get(key).tokens()), validator);
    }

    let patches = Patches::read(root, input, validator.findings);
    let nodes = root.get("nodes");
    // A control plane node shows the whole certificate, so one of those stands for the cluster.
    let first = nodes.items().find(|node| is_control_plane(*node)).unwrap_or(nodes);
    let mut cluster = derive_node(input, root, first, &patches, validator);
    for node in nodes.items().take(MAX_NODES).filter(|node| node.id() != first.id()) {
        add_node(node, derive_node(input, root, node, &patches, validator), &mut cluster);
    }
    if let Some(node) = nodes.items().nth(MAX_NODES) {
        let what = format!("Only the first {MAX_NODES} nodes' own settings and patches were checked.");
        validator.findings.leave_open(
            what,
            "Check the other nodes in a further run.",
            Some(node.key_place()),
        );
    }
    add_addresses(nodes, &mut cluster);
    cluster.room.request(Some(Sourced::set(nodes.items().len() as u32, nodes.place())), None, 1);
    cluster.name = root.get("clusterName").text().map(str::to_owned);
    cluster.extra_sans_field = "additionalApiServerCertSans";
    Some(cluster)
}

fn is_control_plane(node: Node) -> bool {
    node.get("controlPlane").is_true()
}

fn derive_node(
    input: &Input,
    root: Node,
    node: Node,
    patches: &Patches,
    validator: &mut Validator,
) -> Cluster {
    let is_worker = node.kind() == Kind::Map && !is_control_plane(node);
    let role = root.get(if is_worker { "worker" } else { "controlPlane" });
    let mut lists = vec![role.get("patches"), node.get("patches"), root.get("patches")];
    if node.get("overridePatches").is_true() {
        lists.remove(0);
    }
    let mut fields: Vec<_> = CLUSTER_KEYS.iter().map(|&(key, path)| (path, root.get(key))).collect();
    for (key, path) in NODE_KEYS {
        let owner = if role.get(key).is_present() && !node.get(key).is_present() { role } else { node };
        fields.push((path, owner.get(key)));
    }
    let generated = Generated { root, fields, is_ipv6: root.get("endpoint").str().contains("://[") };

    let release = versions::in_field(root.get("talosVersion"))
        .or_else(|| input.settings.tool_version(talos::TALOS))
        .unwrap_or_else(|| Sourced::assumed(USUAL_TALOS, "The input shows no `talosVersion`."));
    let stated = versions::in_field(root.get("kubernetesVersion"));
    let kubernetes = versions::kubernetes(stated, talos::kubernetes_minor(release.value), input.settings);
    let mut cluster = Cluster::new(talos::TALOS, release, kubernetes, root.key_place());
    talos::derive_generated(generated, &patches.of(&lists), &mut cluster, validator);
    cluster
}

/// A further node adds its networks, and its kubelet if no other node has one like it.
fn add_node(node: Node, own: Cluster, cluster: &mut Cluster) {
    let mut kubelets = std::iter::once(&cluster.kubelet).chain(&cluster.other_kubelets);
    let is_alike = |known: &Kubelet| {
        known.cluster_dns == own.kubelet.cluster_dns && known.cluster_domain == own.kubelet.cluster_domain
    };
    if !kubelets.any(is_alike) {
        let label = format!("the kubelet of {}", quote(node.get("hostname").str()));
        cluster.other_kubelets.push(Kubelet { label: Some(label.into()), ..own.kubelet });
    }
    for network in own.networks {
        if cluster.networks.iter().take(MOST_COMPARED).all(|known| known.range.value != network.range.value) {
            cluster.networks.push(network);
        }
    }
}

/// A static address is in the model already, with its network.
fn add_addresses(nodes: Node, cluster: &mut Cluster) {
    let known: Vec<_> =
        cluster.networks.iter().take(MOST_COMPARED).map(|network| network.range.value).collect();
    for joined in nodes.items().filter_map(|node| node.get("ipAddress").token()) {
        for written in joined.split(',') {
            let Some(address) = net::parse_ip(written.text.trim(), LeadingZeros::Refused) else { continue };
            if !known.iter().any(|network| network.contains(&address)) {
                cluster.add_address("a node's address", &Sourced::set(address, written.place));
            }
        }
    }
}
