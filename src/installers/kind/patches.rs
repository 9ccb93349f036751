//! The patches that kind lays over the kubeadm configuration of each node.

use std::collections::BTreeSet;

use super::rules::{REPLACED_SANS, SKIPPED_PATCH};
use super::validator;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Finding, Findings, Place, Version};
use crate::cluster::Kubelet;
use crate::input;
use crate::input::yaml::{Kind, Node, Tree};
use crate::installers::kubeadm::{Config, Dialect, Section, Setting};
use crate::installers::shared::Value;
use crate::observed::kubelet;

const ARGUMENTS: [&str; 5] = [
    "apiServer.extraArgs",
    "controllerManager.extraArgs",
    "scheduler.extraArgs",
    "etcd.local.extraArgs",
    "nodeRegistration.kubeletExtraArgs",
];

pub struct Patcher<'a> {
    config: Config,
    kubelet: Kubelet,
    release: Version,
    kubernetes: Version,
    /// The last `certSANs` of a merge patch.
    patched_sans: Option<Place>,
    /// The kinds with a patch for the API version that kind writes. Their others are meant for other releases.
    kinds_by_version: BTreeSet<String>,
    /// Each with its kind.
    skipped: Vec<(String, Finding)>,
    findings: &'a mut Findings,
}

impl<'a> Patcher<'a> {
    pub fn new(config: Config, release: Version, kubernetes: Version, findings: &'a mut Findings) -> Self {
        Patcher {
            config,
            kubelet: Kubelet::default(),
            release,
            kubernetes,
            patched_sans: None,
            kinds_by_version: BTreeSet::new(),
            skipped: Vec::new(),
            findings,
        }
    }

    /// The cluster is made from its own patches and then those of the node that runs `kubeadm init`.
    pub fn apply_all(&mut self, root: Node, first_node: Option<Node>) {
        for owner in [root].into_iter().chain(root.get("nodes").items()) {
            let shapes_cluster =
                owner.id() == root.id() || first_node.is_some_and(|node| node.id() == owner.id());
            for text in owner.get("kubeadmConfigPatches").items() {
                for patch in self.documents(text) {
                    self.merge(patch.root(), shapes_cluster);
                }
            }
            for entry in owner.get("kubeadmConfigPatchesJSON6902").items() {
                self.json_patch(entry, shapes_cluster);
            }
        }
    }

    /// `api_address` is the one that the kubeconfig names.
    pub fn finish(self, api_address: Option<&Value>) -> (Config, Kubelet) {
        for (kind, finding) in self.skipped {
            if !self.kinds_by_version.contains(&kind) {
                self.findings.push(finding);
            }
        }
        if let (Some(place), Some(address)) = (self.patched_sans, api_address) {
            let parse = |value: &Value| net::parse_ip(&value.value, LeadingZeros::Decimal);
            let is_it = |san: &Value| {
                san.value == address.value || (parse(san).is_some() && parse(san) == parse(address))
            };
            if !self.config.cert_sans.values().iter().any(is_it) {
                let message = format!(
                    "Up to kind 0.31 this list replaces kind's own, so the certificate lacks {}. The \
                     kubeconfig that kind writes names that address, and fails.",
                    quote(&address.value)
                );
                let help = format!("Add `localhost` and {} to the list.", quote(&address.value));
                self.findings.add(&REPLACED_SANS, place, message).help(help);
            }
        }
        (self.config, self.kubelet)
    }

    fn documents(&mut self, field: Node) -> Vec<Tree> {
        if field.kind() != Kind::String {
            return Vec::new();
        }
        input::documents_in(field).unwrap_or_else(|fault| {
            let place = Place::named(fault, &field.path());
            validator(self.findings).invalid_at(place, "the patch is not well-formed YAML");
            Vec::new()
        })
    }

    fn merge(&mut self, patch: Node, shapes_cluster: bool) {
        let (kind, api_version) = (patch.get("kind"), patch.get("apiVersion"));
        if !patch.is_present() || !self.matches(kind, api_version.str(), api_version.place()) {
            return;
        }
        if kind.str() == "KubeletConfiguration" && shapes_cluster {
            self.kubelet.overlay(&kubelet::from_config(patch));
        }
        let Some(section) = Section::of_kind(kind.str()) else { return };
        // Where it writes v1beta4, kind converts the arguments of a patch that names no version.
        let mut dialect = Dialect::of(patch, self.kubernetes);
        dialect.is_v1beta4 &= self.kubeadm_api_version().ends_with("v1beta4");
        self.check(section, patch, dialect);
        if !shapes_cluster && section != Section::Join {
            return;
        }
        let mut earlier = std::mem::take(&mut self.config.cert_sans);
        section.fill(&mut self.config, patch, dialect);
        match (&mut earlier, std::mem::take(&mut self.config.cert_sans)) {
            (Setting::Given(sans), Setting::Given(added)) if self.release.since(0, 32) => sans.extend(added),
            (_, sans @ Setting::Given(_)) => {
                self.patched_sans = Some(patch.at("apiServer.certSANs").place());
                earlier = sans;
            }
            _ => {}
        }
        self.config.cert_sans = earlier;
    }

    /// Refuses what kubeadm would, less the fields that kind takes out first.
    fn check(&mut self, section: Section, patch: Node, dialect: Dialect) {
        // Patches once had to name their target in `metadata`.
        let mut taken_out = vec!["metadata"];
        for path in ARGUMENTS {
            let field = patch.at(path);
            if dialect.is_v1beta4 && patch.get("apiVersion").is_set() && field.kind() == Kind::Map {
                let message =
                    "In a patch for v1beta4 the arguments are a list. kind drops this mapping silently.";
                self.findings.add(&SKIPPED_PATCH, field.key_place(), message).help(
                    "Write a list of `name` and `value`, or name no API version, so that kind converts it.",
                );
                taken_out.push(path);
            }
        }
        let mut found = Findings::default();
        section.check(patch, dialect, &mut found);
        for finding in found {
            if !taken_out.contains(&finding.place.path.as_deref().unwrap_or("")) {
                self.findings.push(finding);
            }
        }
    }

    /// Only additions and replacements of the settings that shape the model are followed.
    fn json_patch(&mut self, entry: Node, shapes_cluster: bool) {
        let (group, version) = (entry.get("group").str(), entry.get("version"));
        let api_version =
            if group.is_empty() { version.str().to_owned() } else { format!("{group}/{}", version.str()) };
        let is_applied = self.matches(entry.get("kind"), &api_version, version.place());
        let Some(patch) = self.documents(entry.get("patch")).into_iter().next() else { return };
        if !is_applied
            || !shapes_cluster
            || Section::of_kind(entry.get("kind").str()) != Some(Section::Cluster)
        {
            return;
        }
        let config = &mut self.config;
        for operation in patch.root().items().filter(|item| matches!(item.get("op").str(), "add" | "replace"))
        {
            let value = operation.get("value");
            match (operation.get("path").str(), &mut config.cert_sans) {
                ("/apiServer/certSANs/-", Setting::Given(sans)) => {
                    sans.extend(value.token().map(Value::from))
                }
                ("/apiServer/certSANs", sans) => sans.take_list(value),
                ("/controlPlaneEndpoint", _) => config.control_plane_endpoint.take(value),
                ("/networking/dnsDomain", _) => config.dns_domain.take(value),
                ("/networking/serviceSubnet", _) => config.service_subnet.take_joined(value),
                ("/networking/podSubnet", _) => config.pod_subnet.take_joined(value),
                _ => {}
            }
        }
    }

    /// Whether a patch finds a document to change. kind says nothing of one that does not.
    fn matches(&mut self, kind: Node, api_version: &str, api_version_place: Place) -> bool {
        let generated = match kind.str() {
            "ClusterConfiguration" | "InitConfiguration" | "JoinConfiguration" => self.kubeadm_api_version(),
            "KubeletConfiguration" => "kubelet.config.k8s.io/v1beta1",
            "KubeProxyConfiguration" => "kubeproxy.config.k8s.io/v1alpha1",
            _ if kind.kind() == Kind::Blank => return false,
            other => {
                let message =
                    format!("kind writes no document of the kind {}, so it skips this patch.", quote(other));
                self.findings
                    .add(&SKIPPED_PATCH, kind.place(), message)
                    .help("Start the patch with a line such as `kind: ClusterConfiguration`.");
                return false;
            }
        };
        if api_version == generated {
            self.kinds_by_version.insert(kind.str().to_owned());
        }
        if api_version.is_empty() || api_version == generated {
            return true;
        }
        let message = format!(
            "kind {} writes `{generated}` for Kubernetes {}, so it skips this patch for {} without a word.",
            self.release,
            self.kubernetes,
            quote(api_version)
        );
        let mut found = Findings::default();
        found
            .add(&SKIPPED_PATCH, api_version_place, message)
            .help("Name no API version, so that the patch applies to whichever kind writes.");
        self.skipped.extend(found.into_iter().map(|finding| (kind.str().to_owned(), finding)));
        false
    }

    fn kubeadm_api_version(&self) -> &'static str {
        if self.release.since(0, 32) && self.kubernetes.since(1, 36) {
            "kubeadm.k8s.io/v1beta4"
        } else if self.kubernetes.since(1, 23) {
            "kubeadm.k8s.io/v1beta3"
        } else {
            "kubeadm.k8s.io/v1beta2"
        }
    }
}
