//! talhelper's `talconfig.yaml`, from which it generates each node's Talos machine config.

mod patches;

use super::shared::{PARTLY_CHECKED, ranges, values, versions};
use super::talos::{self, Generated};
use super::{Claim, Input, Installer, Tool};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced, Version};
use crate::cluster::{Cluster, Kubelet};
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;

pub static INSTALLER: Installer =
    Installer { tools: &[Tool::plain(TALHELPER)], is_whole: is_talconfig, claim, read, ..Installer::BARE };

const TALHELPER: &str = "talhelper";
const USUAL_TALOS: Version = Version::series(1, 12);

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

    // The first node of each role stands for the others.
    let nodes = root.get("nodes");
    let first =
        |is_control_plane| nodes.items().find(|node| node.get("controlPlane").is_true() == is_control_plane);
    let mut cluster = derive_node(input, root, first(true).unwrap_or(nodes), "controlPlane", validator);
    if let Some(worker) = first(false) {
        let kubelet = derive_node(input, root, worker, "worker", validator).kubelet;
        if kubelet.cluster_dns != cluster.kubelet.cluster_dns
            || kubelet.cluster_domain != cluster.kubelet.cluster_domain
        {
            cluster.other_kubelets.push(Kubelet { label: Some("the workers' kubelet".into()), ..kubelet });
        }
    }
    for node in nodes.items() {
        for address in node.get("ipAddress").token().iter().flat_map(|joined| joined.split(',')) {
            let Some(parsed) = net::parse_ip(address.text.trim(), LeadingZeros::Refused) else { continue };
            // A static address is in the model already, with its network.
            if !node.get("networkInterfaces").is_present()
                || !cluster.networks.iter().take(8).any(|known| known.range.value.contains(&parsed))
            {
                cluster.add_address("a node's address", &Sourced::set(parsed, address.place));
            }
        }
    }
    cluster.name = root.get("clusterName").text().map(str::to_owned);
    cluster.extra_sans_field = "additionalApiServerCertSans";
    Some(cluster)
}

fn derive_node(input: &Input, root: Node, node: Node, role: &str, validator: &mut Validator) -> Cluster {
    let group = root.get(role);
    let mut lists = vec![group.get("patches"), node.get("patches"), root.get("patches")];
    if node.get("overridePatches").is_true() {
        lists.remove(0);
    }
    let patches = patches::read(&lists, input, validator.findings);
    let mut fields: Vec<_> = CLUSTER_KEYS.iter().map(|&(key, path)| (path, root.get(key))).collect();
    for (key, path) in NODE_KEYS {
        fields.push((
            path,
            if group.get(key).is_present() && !node.get(key).is_present() { group } else { node }.get(key),
        ));
    }
    let generated = Generated { root, fields, is_ipv6: root.get("endpoint").str().contains("://[") };

    let release = versions::in_field(root.get("talosVersion"))
        .or_else(|| input.settings.tool_version(talos::TALOS))
        .unwrap_or_else(|| Sourced::assumed(USUAL_TALOS, "The input shows no `talosVersion`."));
    let stated = versions::in_field(root.get("kubernetesVersion"));
    let kubernetes = versions::kubernetes(stated, talos::kubernetes_minor(release.value), input.settings);
    let mut cluster = Cluster::new(talos::TALOS, release, kubernetes, root.key_place());
    let patches: Vec<Node> = patches.iter().map(|patch| patch.root()).collect();
    talos::derive_generated(generated, &patches, &mut cluster, validator);
    cluster
}
