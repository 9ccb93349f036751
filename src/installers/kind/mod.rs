//! kind, which writes a kubeadm configuration from its own and lays the user's patches over it.

mod networking;
mod patches;
mod rules;

use super::kubeadm::{self, Config, Setting};
use super::shared::{Value, strict_decoder, versions};
use super::{Claim, Input, Installer, Signs, Tool};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Sourced, Version, among};
use crate::cluster::Cluster;
use crate::fields::{Schema, Validator};
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};

use patches::Patcher;

const NAME: &str = "kind";
const API_GROUP: &str = "kind.x-k8s.io";
const NEWEST: Version = Version::series(0, 32);

/// From each minor release of kind, the minor release of Kubernetes in its default node image.
const DEFAULT_IMAGES: [(u16, u16); 9] =
    [(0, 27), (21, 29), (23, 30), (24, 31), (26, 32), (28, 33), (30, 34), (31, 35), (32, 36)];

static SCHEMA: Schema = Schema::new(include_str!("schema.txt"));

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(NAME)],
    programs: &[NAME],
    api_groups: &[API_GROUP],
    is_local: true,
    loader,
    signs: Signs {
        keys: &["kubeadmConfigPatches disableDefaultCNI apiServerAddress extraPortMappings extraMounts"],
        common_keys: "nodes role networking ipFamily",
        paths: NAME,
        ..Signs::NONE
    },
    claim,
    read,
    rules: rules::RULES,
    ..Installer::BARE
};

/// Its patches quote kubeadm's documents, and may stand before its own `apiVersion`.
fn loader(text: &str) -> Option<(usize, &'static str)> {
    let group = text.find(API_GROUP)?;
    Some((text[..group].find("kubeadmConfigPatches").unwrap_or(group), NAME))
}

fn claim(piece: &Piece) -> Option<Claim> {
    const SIGNS: [&str; 4] = [
        "kubeadmConfigPatches",
        "networking.ipFamily",
        "networking.apiServerAddress",
        "networking.disableDefaultCNI",
    ];
    let document = piece.document()?;
    let root = document.root();
    let is_kinds = match document.group_and_version() {
        (API_GROUP | "kind.sigs.k8s.io", _) => true,
        ("", "") if matches!(document.kind(), "" | "Cluster") => {
            SIGNS.iter().any(|path| root.at(path).is_present()) || has_only_its_nodes(root)
        }
        _ => false,
    };
    is_kinds
        .then(|| Claim { cluster_name: root.get("name").text().map(str::to_owned), singleton: Some(NAME) })
}

/// Many tools list nodes with a role. Theirs have other keys beside it.
fn has_only_its_nodes(root: Node) -> bool {
    const KEYS: &str = "kind name nodes networking featureGates runtimeConfig containerdConfigPatches \
        role image labels extraMounts extraPortMappings kubeadmConfigPatches kubeadmConfigPatchesJSON6902";
    let nodes = root.get("nodes");
    nodes.items().any(|node| node.get("role").str() == "control-plane")
        && nodes.items().chain([root]).flat_map(Node::fields).all(|field| among(KEYS, field.key()))
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let piece = input.own[0];
    let root = piece.document()?.root();
    findings
        .identify(piece.id, "kind Cluster")
        .partial("Mounts, ports, containerd's patches and most JSON patches are not checked.");
    let release = versions::tool(NAME, NEWEST, input.settings);
    check_fields(root, release.value, findings);

    let control_planes: Vec<Node> =
        root.get("nodes").items().filter(|node| is_control_plane(*node)).collect();
    let stated = control_planes.first().and_then(|node| versions::in_image(node.get("image")));
    let kubernetes = versions::kubernetes(stated, default_kubernetes(release.value), input.settings);
    let mut config = if root.tree().is_fragment { Config::default() } else { Config::unset() };
    name_nodes(root.get("name"), control_planes.len(), &mut config, &mut validator(findings));
    let api_address = networking::fill(root.get("networking"), &mut config, &mut validator(findings));

    let mut patcher = Patcher::new(config, release.value, kubernetes.value, findings);
    patcher.apply_all(root, control_planes.first().copied());
    let (config, kubelet) = patcher.finish(api_address.as_ref());

    let mut cluster = Cluster::new(NAME, release, kubernetes, root.get("kind").place());
    kubeadm::derive(&config, &mut cluster, findings);
    cluster.kubelet.overlay(&kubelet);
    cluster.kubelet.replaces_loopback = true;
    cluster.kubelet.search_override = networking::search_domains(root.at("networking.dnsSearch"));
    cluster.extra_sans_field = "kubeadmConfigPatches";
    cluster.reissue_steps = "Run `kind delete cluster`, and create the cluster again.";
    Some(cluster)
}

fn validator(findings: &mut Findings) -> Validator<'_> {
    Validator::new(NAME, LeadingZeros::Refused, findings)
}

fn check_fields(root: Node, release: Version, findings: &mut Findings) {
    strict_decoder(&SCHEMA, NAME, release).check(root, "Cluster", findings);
    let validator = &mut validator(findings);
    validator.one_of(root.get("apiVersion"), &["kind.x-k8s.io/v1alpha4"]);
    validator.one_of(root.get("kind"), &["Cluster"]);
    let nodes = root.get("nodes");
    for node in nodes.items() {
        validator.one_of(node.get("role"), &["control-plane", "worker"]);
    }
    let has_only_workers =
        nodes.items().len() > 0 && nodes.items().all(|node| node.get("role").str() == "worker");
    if has_only_workers && !root.tree().is_fragment {
        validator
            .invalid_at(nodes.place(), "it has only workers")
            .help("Add a node with `role: control-plane`.");
    }
}

fn is_control_plane(node: Node) -> bool {
    node.kind() != Kind::Blank && matches!(node.get("role").str(), "" | "control-plane")
}

fn default_kubernetes(release: Version) -> u16 {
    DEFAULT_IMAGES.iter().rfind(|(since, _)| release.since(0, *since)).unwrap_or(&DEFAULT_IMAGES[0]).1
}

/// kind names its containers after the cluster, and two of those names are SANs.
fn name_nodes(field: Node, control_planes: usize, config: &mut Config, validator: &mut Validator) {
    let name_fault = |name: &str| {
        let is_allowed =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b".-".contains(&byte);
        (!name.bytes().all(is_allowed))
            .then_some("it may hold only lower-case letters, digits, dots and hyphens")
    };
    let name = match field.token() {
        Some(token) if validator.check(field, name_fault) => Value::from(token),
        None if field.is_unset() => Sourced::default(NAME.to_owned(), "kind's default name."),
        _ => return,
    };
    let container = |role| name.derive(format!("{}-{role}", name.value), "The name of kind's container.");
    config.node_name = Setting::one(container("control-plane"));
    if control_planes > 1 {
        config.control_plane_endpoint = Setting::one(container("external-load-balancer"));
    }
    config.cluster_name = Setting::one(name);
}
