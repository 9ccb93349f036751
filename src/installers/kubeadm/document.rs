//! kubeadm's documents, whole or in part: telling them, loading them, and taking their settings.

use super::config::{Argument, Config};
pub use super::section::{Dialect, Section};
use super::{API_GROUP, NAME, validate, validator, versions};
use crate::base::{Findings, Place, Sourced, Version};
use crate::fields::{Decoder, Schema};
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};

static SCHEMA: Schema = Schema::new(include_str!("schema.txt"));

const KINDS: [(Section, &str); 5] = [
    (Section::Cluster, "ClusterConfiguration"),
    (Section::Init, "InitConfiguration"),
    (Section::Join, "JoinConfiguration"),
    (Section::Reset, "ResetConfiguration"),
    (Section::Upgrade, "UpgradeConfiguration"),
];

/// A fragment with one of these fields is kubeadm's...
const SIGNS: [&str; 9] = [
    "networking.serviceSubnet",
    "networking.podSubnet",
    "networking.dnsDomain",
    "apiServer.certSANs",
    "controllerManager",
    "controlPlaneEndpoint",
    "localAPIEndpoint.advertiseAddress",
    "nodeRegistration",
    "certificatesDir",
];

/// ...unless it also has one of these, which belong to kind, Talos and Cluster API.
const FOREIGN_SIGNS: [&str; 10] = [
    "nodes",
    "networking.ipFamily",
    "networking.apiServerAddress",
    "networking.disableDefaultCNI",
    "podSubnets",
    "serviceSubnets",
    "controlPlane",
    "controlPlaneRef",
    "clusterNetwork",
    "kubeadmConfigPatches",
];

pub struct Document<'a> {
    piece: &'a Piece,
    root: Node<'a>,
    pub section: Section,
}

impl<'a> Document<'a> {
    pub fn of(piece: &'a Piece) -> Option<Document<'a>> {
        let document = piece.document()?;
        let (root, (group, version)) = (document.root(), document.group_and_version());
        let has = |path: &&str| field(root, path).is_present();
        let section = match Section::of_kind(document.kind()) {
            // Up to 1.21 the ConfigMap also held this, which is no configuration.
            None if document.kind() == "ClusterStatus" => return None,
            Some(section) if group == API_GROUP || version.is_empty() => section,
            _ if group == API_GROUP && document.kind().is_empty() => Section::Fragment,
            _ if group == API_GROUP => Section::Other,
            _ if !version.is_empty() || !document.kind().is_empty() => return None,
            _ if piece.from.config_map_key.as_deref() == Some("ClusterConfiguration") => Section::Cluster,
            _ if SIGNS.iter().any(has) && !FOREIGN_SIGNS.iter().any(has) => Section::Fragment,
            _ => return None,
        };
        Some(Document { piece, root, section })
    }

    pub fn singleton(&self) -> Option<&'static str> {
        (self.section == Section::Cluster && !self.root.tree().is_fragment).then(|| self.section.type_name())
    }

    pub fn place(&self) -> Place {
        self.root.get("kind").place()
    }

    pub fn is_whole_init(&self) -> bool {
        self.section == Section::Init && !self.root.tree().is_fragment
    }

    pub fn describe(&self, findings: &mut Findings) {
        let id = self.piece.id;
        match self.section {
            Section::Fragment => findings.identify(id, "part of a kubeadm configuration"),
            Section::Other => findings.identify(id, "kubeadm document").skipped("kubeadm has no such kind."),
            Section::Reset | Section::Upgrade => findings
                .identify(id, format!("kubeadm {}", self.section.type_name()))
                .partial("Only its API version, keys and types are checked."),
            _ => findings.identify(id, format!("kubeadm {}", self.section.type_name())),
        };
    }

    pub fn check(&self, release: &Sourced<Version>, findings: &mut Findings) {
        versions::check_api_version(self.root, self.section, release, &mut validator(findings));
        if self.section == Section::Other {
            return validate::unknown_kind(self.root.get("kind"), &KINDS.map(|(_, kind)| kind), findings);
        }
        self.section.check(self.root, Dialect::of(self.root, release.value), findings);
    }

    pub fn fill(&self, config: &mut Config, release: Version) {
        self.section.fill(config, self.root, Dialect::of(self.root, release));
        if matches!(self.section, Section::Cluster | Section::Fragment) {
            let is_cut = self.root.tree().is_fragment && !self.root.get("controllerManager").is_present();
            config.may_hide_arguments = is_cut;
        }
    }
}

impl Dialect {
    /// Where a document has no `apiVersion`, the shape of its fields tells.
    pub fn of(root: Node, release: Version) -> Dialect {
        let has_old_shape = |part: Node| {
            part.get("extraArgs").kind() == Kind::Map
                || part.get("kubeletExtraArgs").kind() == Kind::Map
                || part.get("timeoutForControlPlane").is_present()
        };
        let is_v1beta4 = match root.get("apiVersion").str().split_once('/') {
            Some((_, version)) => !versions::is_before_v1beta4(version),
            None => !root.fields().chain([root.at("etcd.local")]).any(has_old_shape),
        };
        Dialect { release, is_v1beta4 }
    }
}

impl Section {
    pub fn of_kind(kind: &str) -> Option<Section> {
        KINDS.iter().find(|(_, name)| *name == kind).map(|(section, _)| *section)
    }

    pub fn describes_a_cluster(self) -> bool {
        matches!(self, Section::Cluster | Section::Init | Section::Fragment)
    }

    /// Refuses what kubeadm does while it loads this section and validates its fields. The
    /// settings of a `Config` are left to `derive`.
    pub fn check(self, root: Node, dialect: Dialect, findings: &mut Findings) {
        let api_version = if dialect.is_v1beta4 { "v1beta4" } else { "v1beta3" };
        Decoder::new(&SCHEMA, NAME, dialect.release, api_version).check(root, self.type_name(), findings);
        let validator = &mut validator(findings);
        if matches!(self, Section::Cluster | Section::Fragment) {
            validate::cluster(root, dialect, validator);
        }
        if matches!(self, Section::Init | Section::Fragment) {
            validate::init(root, dialect, validator);
        }
        if self == Section::Join {
            validate::join(root, dialect, validator);
        }
    }

    /// Lays this section's settings over those that `config` has.
    pub fn fill(self, config: &mut Config, root: Node, dialect: Dialect) {
        let field = |path| if self == Section::Fragment { field(root, path) } else { root.at(path) };
        let arguments = |path| {
            let node = root.at(path);
            let is_loaded = (node.kind() == Kind::List) == dialect.is_v1beta4;
            if is_loaded { Argument::all_in(node) } else { Vec::new() }
        };
        if matches!(self, Section::Cluster | Section::Fragment) {
            config.cluster_name.take(root.get("clusterName"));
            config.kubernetes_version.take(root.get("kubernetesVersion"));
            config.service_subnet.take_joined(field("networking.serviceSubnet"));
            config.pod_subnet.take_joined(field("networking.podSubnet"));
            config.dns_domain.take(field("networking.dnsDomain"));
            config.control_plane_endpoint.take(root.get("controlPlaneEndpoint"));
            config.cert_sans.take_list(field("apiServer.certSANs"));
            config.api_server_args.extend(arguments("apiServer.extraArgs"));
            config.controller_manager_args.extend(arguments("controllerManager.extraArgs"));
            config.skips_dns |= dialect.is_v1beta4 && root.at("dns.disabled").is_true();
            config.dns_image_tag.take(root.at("dns.imageTag"));
        }
        if matches!(self, Section::Init | Section::Fragment) {
            config.node_name.take(root.at("nodeRegistration.name"));
            config.advertise_address.take(field("localAPIEndpoint.advertiseAddress"));
            config.skips_dns |= root.get("skipPhases").items().any(|phase| installs_dns(phase.str()));
        }
        let kubelet = match self {
            Section::Init => "the first control plane node's kubelet",
            Section::Join => "the joining node's kubelet",
            _ => "one node's kubelet",
        };
        config.kubelet_args.push((kubelet, arguments("nodeRegistration.kubeletExtraArgs")));
    }

    fn type_name(self) -> &'static str {
        KINDS.iter().find(|(section, _)| *section == self).map_or("Fragment", |(_, name)| name)
    }
}

/// Whether a phase of `kubeadm init` is, or holds, the one for CoreDNS.
pub fn installs_dns(phase: &str) -> bool {
    matches!(phase, "addon" | "addon/coredns")
}

/// A fragment's field, which grep may have shown without its parent.
fn field<'t>(root: Node<'t>, path: &str) -> Node<'t> {
    let bare = path.split_once('.').map(|(_, key)| root.get(key));
    bare.filter(|bare| bare.is_present()).unwrap_or_else(|| root.at(path))
}
