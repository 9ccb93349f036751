//! Terraform: HCL, plans and states. One folder is one module, so this runs once all files are split.
//! It adds a piece for each resource that an installer takes for a cluster.

mod configuration;
mod evaluate;
mod field;
mod functions;
mod hcl;
mod json;
mod recogniser;
mod repair;
mod rules;
mod syntax;

use std::rc::Rc;

pub use field::{Field, Resource};
pub use recogniser::{HCL, RECOGNISER, is_hcl_file, is_wrapped};
pub use rules::{FAILED_CALL, SYNTAX};

use super::reading::Pieces;
use super::{Content, Excerpt, Piece, Provenance, Source, Sources, joined_path};
use crate::base::{Findings, Span};
use configuration::Configuration;

/// The content of a cluster's piece, which lies inside the piece of its file.
pub struct ClusterBlock {
    configuration: Rc<Configuration>,
    index: usize,
}

impl ClusterBlock {
    pub fn resource(&self) -> Resource<'_> {
        Resource { configuration: &self.configuration, index: self.index }
    }
}

impl std::fmt::Debug for ClusterBlock {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "resource {}", self.index)
    }
}

/// What one piece turned out to be.
enum Text {
    /// With its resources, and all the text of each.
    Read {
        kind: &'static str,
        module: usize,
        resources: Vec<(usize, Span)>,
    },
    Unreadable,
    /// It replaces parts of the module's blocks, which is not followed.
    Override,
}

/// Takes all of a `.tf` or `.tfvars` file for one piece, unless it is empty.
pub(super) fn add_file(source: &Source, from: &Provenance, pieces: &mut Pieces) {
    if !source.text.text().trim().is_empty() {
        pieces.push_text(from, HCL, source.text.clone());
    }
}

/// Nothing may have been said of a piece by its id yet, since the ids change.
pub fn add_clusters(
    pieces: &mut Vec<Piece>,
    sources: &Sources,
    cluster_kinds: &[&str],
    findings: &mut Findings,
) {
    let mut configuration = Configuration::default();
    let mut texts = Vec::new();
    for piece in pieces.iter() {
        let file_name = &sources.files[piece.from.file].name;
        if let Some(text) = piece.text_of(HCL) {
            texts.push((piece.id, read_hcl(text, file_name, &piece.from, &mut configuration, findings)));
        } else if let Some(document) = piece.document() {
            if let Some(kind) = json::kind_of(document.root()) {
                let module = configuration.new_module();
                let resources = json::declare(document.root(), module, &mut configuration);
                texts.push((piece.id, Text::Read { kind, module, resources }));
            } else if file_name.ends_with(".tfvars.json") {
                let module = configuration.module_in(&joined_path(file_name, ".."));
                configuration.modules[module].has_unread_variables = true;
            }
        }
    }
    if texts.is_empty() {
        return;
    }
    configuration.link_modules(cluster_kinds);
    let configuration = Rc::new(configuration);
    let mut texts = texts.into_iter().peekable();
    for piece in std::mem::take(pieces) {
        let text = texts.next_if(|(id, _)| *id == piece.id);
        let from = Provenance { in_whole_file: false, ..piece.from.clone() };
        pieces.push(Piece { id: pieces.len(), ..piece });
        let Some((_, text)) = text else { continue };
        for (index, span) in describe(text, pieces.len() - 1, &configuration, findings) {
            let content = Content::Terraform(ClusterBlock { configuration: configuration.clone(), index });
            pieces.push(Piece { id: pieces.len(), span, from: from.clone(), content });
        }
    }
}

fn read_hcl(
    text: &Excerpt,
    file_name: &str,
    from: &Provenance,
    configuration: &mut Configuration,
    findings: &mut Findings,
) -> Text {
    let path = match &from.path {
        Some(shown) => joined_path(&joined_path(file_name, ".."), shown),
        None => joined_path("", file_name),
    };
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    if name == "override.tf" || name.ends_with("_override.tf") {
        return Text::Override;
    }
    let module = configuration.module_in(folder);
    let Some(parsed) = repair::parse(text, from.in_whole_file && is_hcl_file(file_name), findings) else {
        configuration.modules[module].has_unread_variables |= name.ends_with(".tfvars");
        return Text::Unreadable;
    };
    let reader = hcl::Reader { text, module, is_cut: parsed.is_cut || from.is_cut };
    Text::Read { kind: "Terraform", module, resources: reader.declare(&parsed.file, name, configuration) }
}

/// Says what the piece is, and gives the clusters in it.
fn describe(
    text: Text,
    piece: usize,
    configuration: &Configuration,
    findings: &mut Findings,
) -> Vec<(usize, Span)> {
    let Text::Read { kind, module, mut resources } = text else {
        let (note, to_add) = match text {
            Text::Override => {
                ("Overrides are not applied.", "Check the JSON of a plan, which has them applied.")
            }
            _ => ("It is not valid HCL.", "Fix its syntax."),
        };
        findings.identify(piece, "Terraform").skipped([note, to_add].join(" "));
        return Vec::new();
    };
    let reading = findings.identify(piece, kind);
    if configuration.modules[module].serves_cluster {
        reading.partial("Only clusters, and the values that they refer to, are read.");
    } else {
        reading.skipped("Its module declares no AKS, EKS or GKE cluster in a form that is read.");
    }
    resources.retain(|&(index, _)| configuration.resources[index].is_cluster);
    resources
}
