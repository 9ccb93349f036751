//! Which pieces are kOps's, and one pass over them at one release.

use super::object::CLUSTER_LABEL;
use super::object::{self, Object, ObjectKind};
use super::release::{self, Release};
use super::spec::Spec;
use super::{NAME, checks, command, derive, file, forms, hazards};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Sourced, Version};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::yaml::{self, Node, Tree};
use crate::input::{CommandLine, Document, Excerpt, Piece};
use crate::installers::{Claim, Input};

pub const API_GROUP: &str = "kops.k8s.io";

/// Keys that give away a fragment of a Cluster's `spec`, since no other installer has them.
const TELLTALES: &str = "nonMasqueradeCIDR networkCIDR additionalNetworkCIDRs serviceClusterIPRange kubeDNS \
    clusterDNSDomain masterPublicName additionalSans masterKubelet controlPlaneKubelet kubernetesApiAccess \
    etcdClusters configBase gossipConfig dnsControllerGossipConfig topology.dns api.loadBalancer \
    networking.nonMasqueradeCIDR networking.networkCIDR networking.serviceClusterIPRange networking.topology \
    networking.amazonvpc networking.calico networking.cilium";

pub fn claim(piece: &Piece) -> Option<Claim> {
    if let Some(line) = piece.command().filter(|line| command::is_create_cluster(line)) {
        let cluster_name = command::cluster_name(line).map(|name| name.text);
        return Some(Claim { cluster_name, singleton: Some("kops create cluster") });
    }
    if release::is_version_output(piece) {
        return Some(Claim::default());
    }
    let document = piece.document()?;
    let root = document.root();
    if !names_kops(document) && (root.get("apiVersion").is_present() || kind_of(document).is_none()) {
        return None;
    }
    let is_cluster = kind_of(document) == Some(ObjectKind::Cluster);
    let name =
        if is_cluster { root.at("metadata.name") } else { root.at("metadata.labels").get(CLUSTER_LABEL) };
    let singleton = (document.kind() == "Cluster").then_some("Cluster");
    Some(Claim { cluster_name: name.token().map(|name| name.text), singleton })
}

fn names_kops(document: &Document) -> bool {
    matches!(document.group_and_version().0, API_GROUP | "kops")
}

fn kind_of(document: &Document) -> Option<ObjectKind> {
    let spec = object::spec_of(document.root());
    let has = |path| spec.at(path).is_present();
    let has_telltale =
        || TELLTALES.split(' ').any(has) || (spec.id() != document.root && has("kubelet.clusterDNS"));
    match document.kind() {
        "Cluster" if names_kops(document) => Some(ObjectKind::Cluster),
        "InstanceGroup" => Some(ObjectKind::Group),
        "SSHCredential" => Some(ObjectKind::SshCredential),
        "" if has("role") && has("machineType") => Some(ObjectKind::Group),
        "" | "Cluster" if has_telltale() => Some(ObjectKind::Cluster),
        _ => None,
    }
}

/// One cluster's share of the input.
pub struct Documents<'t> {
    /// The Cluster that the model is made from: a whole one where there is one.
    cluster: Option<Node<'t>>,
    /// Further fragments of a Cluster. Each is checked by itself.
    fragments: Vec<Node<'t>>,
    groups: Vec<Node<'t>>,
    credentials: Vec<Node<'t>>,
    command: Option<&'t CommandLine>,
    /// Stands in where there is no Cluster, so that every fact of one reads as unknown.
    nothing: Tree,
}

impl<'t> Documents<'t> {
    /// Also reports what does not depend on the release.
    pub fn sort(input: &Input<'t>, findings: &mut Findings) -> Documents<'t> {
        let mut nothing =
            yaml::parse(&Excerpt::of_file("{}".to_owned(), 0)).expect("an empty mapping parses");
        nothing.is_fragment = true;
        let (fragments, groups, credentials) = (Vec::new(), Vec::new(), Vec::new());
        let mut documents =
            Documents { cluster: None, fragments, groups, credentials, command: None, nothing };
        for piece in input.own.iter().filter(|piece| !release::is_version_output(piece)) {
            match piece.document() {
                Some(document) if file::is_read(piece, document, input.sources, findings) => {
                    documents.add(piece, document, findings);
                }
                Some(_) => {}
                None => {
                    documents.command = piece.command();
                    findings
                        .identify(piece.id, "kops create cluster")
                        .partial("The flags for names, versions, DNS and networks are checked.");
                }
            }
        }
        if documents.cluster.is_none() && documents.command.is_none() && !documents.fragments.is_empty() {
            documents.cluster = Some(documents.fragments.remove(0));
        }
        file::check_order_and_kinds(input, findings);
        documents
    }

    fn add(&mut self, piece: &Piece, document: &'t Document, findings: &mut Findings) {
        let root = document.root();
        let validator = &mut Validator::new(NAME, LeadingZeros::Refused, findings);
        validator.one_of(
            root.get("apiVersion"),
            &["kops.k8s.io/v1alpha2", "kops.k8s.io/v1alpha3", "kops/v1alpha2"],
        );
        validator.one_of(root.get("kind"), &["Cluster", "InstanceGroup", "SSHCredential"]);
        let kind = kind_of(document);
        let (label, list) = match kind {
            Some(ObjectKind::Cluster) => ("kOps Cluster", &mut self.fragments),
            Some(ObjectKind::Group) => ("kOps InstanceGroup", &mut self.groups),
            Some(ObjectKind::SshCredential) => ("kOps SSHCredential", &mut self.credentials),
            None => {
                findings.identify(piece.id, "kOps document").skipped("Its kind is none that kOps reads.");
                return;
            }
        };
        if kind == Some(ObjectKind::Cluster) && self.cluster.is_none() && !document.tree.is_fragment {
            self.cluster = Some(root);
        } else {
            list.push(root);
        }
        let reading = findings.identify(piece.id, label);
        if document.tree.is_fragment {
            reading.partial("A fragment: what it leaves out is taken as unknown.");
        }
    }

    pub fn describe_a_cluster(&self) -> bool {
        self.cluster.is_some() || self.command.is_some()
    }

    pub fn kubernetes_version(&self) -> Option<Version> {
        let written = match self.cluster {
            Some(cluster) => object::spec_of(cluster).get("kubernetesVersion").token(),
            None => self.command?.value("--kubernetes-version"),
        };
        forms::version::kubernetes(&written?.text)
    }

    /// Everything that one release has to say. `from` is set while it is a step of an upgrade.
    pub fn validate(
        &self,
        release: &Sourced<Version>,
        from: Option<Version>,
        target: Option<Version>,
        findings: &mut Findings,
    ) -> Cluster {
        let journey = hazards::Journey { from, target };
        let validate_spec = |spec: &Spec, findings: &mut Findings| {
            let mut refusals = Findings::default();
            checks::cluster(spec, release, &mut refusals);
            findings
                .append_with(refusals, |refusal| hazards::service_range::advise_on(refusal, spec, journey));
            hazards::check(spec, journey, findings);
        };
        for &fragment in &self.fragments {
            validate_spec(&Self::spec(fragment, &[], release.value), findings);
        }
        let spec = self.main_spec(release.value);
        validate_spec(&spec, findings);
        checks::groups(&spec, findings);
        for &root in &self.credentials {
            checks::credential(
                &spec,
                Object::new(ObjectKind::SshCredential, root, spec.release.minor),
                findings,
            );
        }
        let from_flags = self.command.and_then(|line| {
            // The command ran once, so an upgrade finds the spec that it wrote then.
            command::with_spec(line, from.unwrap_or(release.value), findings, &|root, findings| {
                let spec = Self::spec(root, &[], release.value);
                validate_spec(&spec, findings);
                derive::cluster(&spec, release)
            })
        });
        match from_flags {
            Some(cluster) if self.cluster.is_none() => cluster,
            _ => derive::cluster(&spec, release),
        }
    }

    pub fn main_spec(&self, version: Version) -> Spec<'_> {
        Self::spec(self.cluster.unwrap_or(self.nothing.root()), &self.groups, version)
    }

    fn spec<'n>(cluster: Node<'n>, groups: &[Node<'n>], version: Version) -> Spec<'n> {
        let release = Release::nearest(version).minor;
        let groups = groups.iter().map(|&group| Object::new(ObjectKind::Group, group, release)).collect();
        Spec::new(Object::new(ObjectKind::Cluster, cluster, release), groups, version)
    }
}
