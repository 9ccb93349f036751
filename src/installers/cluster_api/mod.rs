//! Cluster API: a Cluster and its KubeadmControlPlane, which together make kubeadm's configuration.

mod network;
mod on_change;

use super::kubeadm::{self, Config, Dialect, Section, Setting};
use super::shared::{PARTLY_CHECKED, versions};
use super::{Claim, Input, Installer, Tool};
use crate::base::{Findings, Sourced, Version};
use crate::cluster::Cluster;
use crate::input::yaml::Node;
use crate::input::{Document, Piece};
use crate::settings::Settings;

const NAME: &str = "cluster-api";
const API_GROUP: &str = "cluster.x-k8s.io";
const CONTROL_PLANE: &str = "KubeadmControlPlane";
const WORKER_TEMPLATE: &str = "KubeadmConfigTemplate";

const NEWEST: Version = Version::series(1, 14);
/// The last release that stores objects as v1beta1, in which a control plane has `networking`.
const LAST_OF_V1BETA1: Version = Version::series(1, 10);

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: NAME, title: "Cluster API" }],
    api_groups: &[API_GROUP],
    claim,
    read,
    rules: &[&network::TWO_SOURCES],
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
        singleton: is_cluster(document).then_some(NAME),
    })
}

fn is_cluster(document: &Document) -> bool {
    document.kind() == "Cluster" && document.group_and_version().0 == API_GROUP
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let documents: Vec<&Document> = input.own.iter().filter_map(|piece| piece.document()).collect();
    let root = documents.iter().find(|document| is_cluster(document)).map(|document| document.root());
    let control_plane = find_control_plane(root, &documents);
    input.own.iter().for_each(|piece| describe(piece, control_plane, findings));

    let main = root.or(control_plane)?;
    let (release, kubernetes) = releases(main, control_plane, input.settings);
    let mut cluster = Cluster::new(NAME, release, kubernetes, main.get("kind").place());
    let spec = root.map(|root| root.get("spec"));
    let mut config = Config::default();
    if let Some(root) = root {
        network::fill(root, cluster.tool_version.value, &mut config, findings);
    }
    match spec.and_then(|spec| unsettled_because(spec, control_plane.is_some())) {
        Some(because) => network::describe_only(&config, because, &mut cluster, findings),
        None => {
            add_kubeadm_settings(control_plane, &documents, &mut config, &cluster, findings);
            derive(&config, &mut cluster, findings);
        }
    }
    cluster.name = root.and_then(|root| root.at("metadata.name").text()).map(str::to_owned);
    on_change::fill(root, control_plane, &documents, &mut cluster);
    Some(cluster)
}

/// The one that the Cluster refers to, or with no Cluster the first.
fn find_control_plane<'t>(cluster: Option<Node>, documents: &[&'t Document]) -> Option<Node<'t>> {
    let wanted = cluster.and_then(|cluster| cluster.at("spec.controlPlaneRef.name").text());
    let mut all =
        documents.iter().filter(|document| document.kind() == CONTROL_PLANE).map(|found| found.root());
    all.find(|root| wanted.is_none() || root.at("metadata.name").text() == wanted)
}

fn describe(piece: &Piece, control_plane: Option<Node>, findings: &mut Findings) {
    let Some(document) = piece.document() else { return };
    let is_used = control_plane.is_some_and(|used| used.place() == document.root().place());
    let reading = findings.identify(piece.id, format!("Cluster API {}", document.kind()));
    match document.kind() {
        _ if is_cluster(document) => reading.partial(PARTLY_CHECKED),
        CONTROL_PLANE if !is_used => reading.skipped("The Cluster's `controlPlaneRef` names another."),
        CONTROL_PLANE | WORKER_TEMPLATE => reading.partial(PARTLY_CHECKED),
        _ => reading.skipped("It has no settings that are checked."),
    };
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

fn add_kubeadm_settings(
    control_plane: Option<Node>,
    documents: &[&Document],
    config: &mut Config,
    cluster: &Cluster,
    findings: &mut Findings,
) {
    let release = cluster.kubernetes_version.value;
    let dialect = |root: Node| Dialect { release, is_v1beta4: !is_v1beta1(root) };
    for template in documents.iter().filter(|document| document.kind() == WORKER_TEMPLATE) {
        let join = template.root().at("spec.template.spec.joinConfiguration");
        Section::Join.fill(config, join, dialect(template.root()));
    }
    let Some(root) = control_plane else {
        config.may_hide_arguments = true;
        return;
    };
    let mut own = Config::default();
    Section::Cluster.fill(&mut own, root.at("spec.kubeadmConfigSpec.clusterConfiguration"), dialect(root));
    Section::Init.fill(&mut own, root.at("spec.kubeadmConfigSpec.initConfiguration"), dialect(root));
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
