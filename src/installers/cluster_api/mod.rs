//! Cluster API: a Cluster and its KubeadmControlPlane, which together make kubeadm's configuration.

mod network;
mod objects;
mod on_change;

use self::objects::{Objects, is_cluster, is_whole_cluster};
use super::kubeadm::{self, Config, Dialect, Section, Setting};
use super::shared::versions;
use super::{Claim, Input, Installer, Tool};
use crate::base::{Findings, Sourced, Version, among};
use crate::cluster::Cluster;
use crate::input::Piece;
use crate::input::yaml::Node;
use crate::settings::Settings;

const NAME: &str = "cluster-api";
const API_GROUP: &str = "cluster.x-k8s.io";
const CONTROL_PLANE: &str = "KubeadmControlPlane";

const NEWEST: Version = Version::series(1, 14);
/// The last release that stores objects as v1beta1, in which a control plane has `networking`.
const LAST_OF_V1BETA1: Version = Version::series(1, 10);

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: NAME, title: "Cluster API" }],
    api_groups: &[API_GROUP],
    claim,
    read,
    rules: &[&network::NETWORKING_DIFFERS],
    ..Installer::BARE
};

/// Providers' objects are claimed too, so that they are accounted for.
fn claim(piece: &Piece) -> Option<Claim> {
    let document = piece.document()?;
    let (group, _) = document.group_and_version();
    if group != API_GROUP && !group.ends_with(".cluster.x-k8s.io") {
        return None;
    }
    let metadata = document.root().get("metadata");
    let label = metadata.get("labels").get("cluster.x-k8s.io/cluster-name");
    let name = if is_cluster(document) { metadata.get("name") } else { label };
    Some(Claim {
        cluster_name: name.text().map(str::to_owned),
        singleton: is_whole_cluster(piece).then_some(NAME),
    })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let objects = Objects::sort(&input.own, findings);
    let (root, control_plane) = (objects.clusters.first().copied(), objects.control_planes.first().copied());
    let main = root.or(control_plane).or(objects.workers.first().map(|worker| worker.root))?;
    let (release, kubernetes) = releases(main, control_plane, input.settings);
    let mut cluster = Cluster::new(NAME, release, kubernetes, main.get("kind").place());
    let mut config = Config::default();
    for layer in &objects.clusters {
        network::fill(*layer, cluster.tool_version.value, &mut config, findings);
    }
    match root.and_then(|root| unsettled_because(root.get("spec"), control_plane.is_some())) {
        Some(because) => network::describe_only(&config, because, &mut cluster, findings),
        None => {
            add_kubeadm_settings(&objects, &mut config, &cluster, findings);
            derive(&config, &mut cluster, findings);
        }
    }
    cluster.name = root.and_then(|root| root.at("metadata.name").text()).map(str::to_owned);
    let documents: Vec<_> = input.own.iter().filter_map(|piece| piece.document()).collect();
    on_change::fill(root, control_plane, &documents, &mut cluster);
    (objects.has_whole || states_a_setting(&config)).then_some(cluster)
}

/// Most patches and node groups say nothing of addresses or names, and then make no cluster.
fn states_a_setting(config: &Config) -> bool {
    let settings = [&config.service_subnet, &config.pod_subnet, &config.dns_domain, &config.cert_sans];
    let mut kubelet_args = config.kubelet_args.iter().flat_map(|(_, arguments)| arguments);
    settings.iter().any(|setting| setting.value().is_some())
        || kubelet_args.any(|argument| among("cluster-dns cluster-domain resolv-conf", &argument.name))
}

fn releases(
    main: Node,
    control_plane: Option<Node>,
    settings: &Settings,
) -> (Sourced<Version>, Sourced<Version>) {
    let release = settings.tool_version(NAME).unwrap_or_else(|| {
        let release = if is_v1beta1(main) { LAST_OF_V1BETA1 } else { NEWEST };
        Sourced::assumed(release, "No `toolVersion` is given, so the newest that stores this API version.")
    });
    let field =
        control_plane.map_or_else(|| main.at("spec.topology.version"), |root| root.at("spec.version"));
    (release, versions::in_field(field).unwrap_or_else(|| settings.kubernetes_version()))
}

fn is_v1beta1(root: Node) -> bool {
    root.get("apiVersion").str().ends_with("/v1beta1")
}

/// Whether the control plane's own `networking` counts.
fn keeps_networking(control_plane: Node, cluster: &Cluster) -> bool {
    is_v1beta1(control_plane) && cluster.tool_version.value <= LAST_OF_V1BETA1
}

/// Why kubeadm's defaults and refusals cannot be taken to hold.
fn unsettled_because(spec: Node, has_control_plane: bool) -> Option<&'static str> {
    if !matches!(spec.at("controlPlaneRef.kind").str(), "" | CONTROL_PLANE) {
        return Some("The control plane is not kubeadm's, and its provider decides this.");
    }
    let is_from_class = spec.get("topology").is_present() && !has_control_plane;
    is_from_class.then_some("The ClusterClass that `spec.topology` names decides this.")
}

fn add_kubeadm_settings(objects: &Objects, config: &mut Config, cluster: &Cluster, findings: &mut Findings) {
    let release = cluster.kubernetes_version.value;
    let dialect = |root: Node| Dialect { release, is_v1beta4: !is_v1beta1(root) };
    for worker in &objects.workers {
        Section::Join.fill(config, worker.sections.get("joinConfiguration"), dialect(worker.root));
    }
    config.may_hide_arguments = objects.control_planes.first().is_none_or(|root| root.tree().is_fragment);
    let mut layers: Vec<_> =
        objects.control_planes.iter().map(|&root| (root, root.at("spec.kubeadmConfigSpec"))).collect();
    if layers.is_empty() {
        // With no control plane, one machine's KubeadmConfig starts the cluster.
        let first =
            objects.workers.iter().find(|worker| worker.sections.get("clusterConfiguration").is_present());
        layers.extend(first.map(|machine| (machine.root, machine.sections)));
    }
    let Some(&(root, _)) = layers.first() else { return };
    let mut own = Config::default();
    for (layer, sections) in layers {
        Section::Cluster.fill(&mut own, sections.get("clusterConfiguration"), dialect(layer));
        Section::Init.fill(&mut own, sections.get("initConfiguration"), dialect(layer));
        Section::Join.fill(&mut own, sections.get("joinConfiguration"), dialect(layer));
    }
    network::reconcile(config, &own, keeps_networking(root, cluster), findings);
    if own.control_plane_endpoint.value().is_some() {
        config.control_plane_endpoint = own.control_plane_endpoint;
    }
    config.cert_sans = own.cert_sans;
    config.api_server_args = own.api_server_args;
    config.controller_manager_args = own.controller_manager_args;
    config.kubelet_args.extend(own.kubelet_args);
    config.skips_dns = own.skips_dns;
}

fn derive(config: &Config, cluster: &mut Cluster, findings: &mut Findings) {
    kubeadm::derive(config, cluster, findings);
    if !matches!(config.control_plane_endpoint, Setting::Given(_)) {
        cluster.runtime_sans.push("the endpoint that the infrastructure provider makes".into());
    }
    cluster.extra_sans_field = "spec.kubeadmConfigSpec.clusterConfiguration.apiServer.certSANs";
    cluster.reissue_steps = "Apply the changed KubeadmControlPlane. It replaces the control plane's machines, \
                             and each new one issues its own certificate.";
}
