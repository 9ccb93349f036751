//! One cluster's objects, sorted by what they are for.

use super::{API_GROUP, CONTROL_PLANE};
use crate::base::Findings;
use crate::input::yaml::Node;
use crate::input::{Document, Piece, Provenance, Role};
use crate::installers::shared::PARTLY_CHECKED;

#[derive(Default)]
pub struct Objects<'t> {
    /// The Cluster, and then its patches.
    pub clusters: Vec<Node<'t>>,
    /// The control plane that it refers to, or else the first, and then its patches.
    pub control_planes: Vec<Node<'t>>,
    pub workers: Vec<Worker<'t>>,
    /// The Cluster or the control plane is there, and not only patches of it.
    pub has_whole: bool,
}

/// A KubeadmConfig, or a template of one.
pub struct Worker<'t> {
    pub root: Node<'t>,
    /// What holds kubeadm's `joinConfiguration` and the like.
    pub sections: Node<'t>,
}

pub fn is_cluster(document: &Document) -> bool {
    document.kind() == "Cluster" && document.group_and_version().0 == API_GROUP
}

/// With no `spec` it is most likely a patch that sets labels.
pub fn is_whole_cluster(piece: &Piece) -> bool {
    piece.from.role != Role::Patch
        && piece
            .document()
            .is_some_and(|document| is_cluster(document) && document.root().get("spec").is_present())
}

impl<'t> Objects<'t> {
    /// Says of each piece what it is.
    pub fn sort(pieces: &[&'t Piece], findings: &mut Findings) -> Objects<'t> {
        let mut objects = Objects::default();
        let mut wanted = None;
        for piece in pieces.iter().filter(|piece| is_whole_cluster(piece)) {
            wanted =
                piece.document().and_then(|cluster| cluster.root().at("spec.controlPlaneRef.name").text());
        }
        for are_patches in [false, true] {
            for piece in pieces.iter().filter(|piece| (piece.from.role == Role::Patch) == are_patches) {
                let Some(document) = piece.document() else { continue };
                let suffix = if are_patches { " patch" } else { "" };
                let reading = findings.identify(piece.id, format!("Cluster API {}{suffix}", document.kind()));
                match objects.add(document, &piece.from, wanted) {
                    Ok(()) => reading.partial(PARTLY_CHECKED),
                    Err(why) => reading.skipped(why),
                };
            }
        }
        if objects.clusters.is_empty() {
            objects.add_bare_cluster(pieces, findings);
        }
        objects
    }

    /// A Cluster with no `spec` is the whole one after all, if it was named and there is no other.
    fn add_bare_cluster(&mut self, pieces: &[&'t Piece], findings: &mut Findings) {
        for piece in pieces.iter().filter(|piece| !piece.from.is_found && piece.from.role != Role::Patch) {
            let Some(document) = piece.document().filter(|document| is_cluster(document)) else { continue };
            findings.identify(piece.id, "Cluster API Cluster").partial(PARTLY_CHECKED);
            self.clusters.push(document.root());
            self.has_whole = true;
            return;
        }
    }

    /// Fails with the reason if the object has no part in the cluster's model.
    fn add(
        &mut self,
        document: &'t Document,
        from: &Provenance,
        wanted: Option<&str>,
    ) -> Result<(), &'static str> {
        let is_patch = from.role == Role::Patch;
        let (root, spec) = (document.root(), document.root().get("spec"));
        match document.kind() {
            _ if is_cluster(document) && spec.is_present() => {
                self.clusters.push(root);
                self.has_whole |= !is_patch;
            }
            CONTROL_PLANE => {
                let name = root.at("metadata.name").text();
                let is_another = wanted.is_some() && name.is_some() && name != wanted;
                if is_another || (!is_patch && !self.control_planes.is_empty()) {
                    return Err("The Cluster's `controlPlaneRef` names another.");
                }
                self.control_planes.push(root);
                // Every control plane has a version, so in a folder one without is a patch that nothing marks as one.
                self.has_whole |= !is_patch && (spec.get("version").is_present() || !from.is_found);
            }
            "KubeadmConfig" => self.workers.push(Worker { root, sections: spec }),
            "KubeadmConfigTemplate" => {
                self.workers.push(Worker { root, sections: spec.at("template.spec") });
            }
            _ => return Err("It has no settings that are checked."),
        }
        Ok(())
    }
}
