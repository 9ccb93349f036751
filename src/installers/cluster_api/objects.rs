//! One cluster's objects, sorted by what they are for.

use super::{API_GROUP, CONTROL_PLANE};
use crate::base::Findings;
use crate::input::yaml::Node;
use crate::input::{Document, Piece, Role};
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
    pub join_configuration: Node<'t>,
}

pub fn is_cluster(document: &Document) -> bool {
    document.kind() == "Cluster" && document.group_and_version().0 == API_GROUP
}

/// With no `spec` it can only be a patch that sets labels.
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
                match objects.add(document, are_patches, wanted) {
                    Ok(()) => reading.partial(PARTLY_CHECKED),
                    Err(why) => reading.skipped(why),
                };
            }
        }
        objects
    }

    /// Fails with the reason if the object has no part in the cluster's model.
    fn add(
        &mut self,
        document: &'t Document,
        is_patch: bool,
        wanted: Option<&str>,
    ) -> Result<(), &'static str> {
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
                self.has_whole |= !is_patch;
            }
            "KubeadmConfig" => {
                self.workers.push(Worker { root, join_configuration: spec.get("joinConfiguration") })
            }
            "KubeadmConfigTemplate" => {
                self.workers
                    .push(Worker { root, join_configuration: spec.at("template.spec.joinConfiguration") });
            }
            _ => return Err("It has no settings that are checked."),
        }
        Ok(())
    }
}
