//! Terraform: HCL, plans and states. One folder is one module, so this runs once all files are split.
//! It adds a piece for each resource that an installer takes for a cluster.

mod configuration;
mod evaluate;
mod field;
mod functions;
mod hcl;
mod json;
mod printed;
mod recogniser;
mod repair;
mod rules;
mod source;
mod syntax;
mod value;

use std::rc::Rc;

pub use field::{Field, Resource};
pub use json::kind_of;
pub use recogniser::{HCL, RECOGNISER, is_hcl_file, is_wrapped};
pub use rules::{FAILED_CALL, SYNTAX};

use super::collector::Pieces;
use super::{Content, Document, Excerpt, Piece, Provenance, Source, Sources, joined_path};
use crate::base::{Findings, Span};
use configuration::{Configuration, VariableFile};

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

/// What one piece turned out to be.
struct Text {
    kind: &'static str,
    module: usize,
    /// Its resources, with all the text of each, or else why it was not read.
    resources: Result<Vec<(usize, Span)>, &'static str>,
    faults: Findings,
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
        let text = read(piece, &sources.files[piece.from.file].name, cluster_kinds, &mut configuration);
        texts.extend(text.map(|text| (piece.id, text)));
    }
    if texts.is_empty() {
        return;
    }
    // Repositories keep variables encrypted.
    for source in &sources.files {
        let is_unread = !source.is_text || source.over_limit.is_some();
        if is_unread && source.name.trim_end_matches(".json").ends_with(".tfvars") {
            let module = configuration.module_in(&joined_path(&source.name, ".."));
            configuration.modules[module].has_unread_variables = true;
        }
    }
    configuration.link_modules(cluster_kinds);
    let configuration = Rc::new(configuration);
    let mut texts = texts.into_iter().peekable();
    for piece in std::mem::take(pieces) {
        let text = texts.next_if(|(id, _)| *id == piece.id);
        let piece = Piece { id: pieces.len(), ..piece };
        let is_found = sources.files[piece.from.file].is_found;
        let clusters = text
            .map_or_else(Vec::new, |(_, text)| describe(text, &piece, is_found, &configuration, findings));
        let from = Provenance { in_whole_file: false, ..piece.from.clone() };
        pieces.push(piece);
        for (index, span) in clusters {
            let content = Content::Terraform(ClusterBlock { configuration: configuration.clone(), index });
            pieces.push(Piece { id: pieces.len(), span, from: from.clone(), content });
        }
    }
}

fn read(
    piece: &Piece,
    file_name: &str,
    cluster_kinds: &[&str],
    configuration: &mut Configuration,
) -> Option<Text> {
    let root = piece.document().map(Document::root);
    let mut faults = Findings::default();
    if let Some((root, kind)) = root.and_then(|root| Some((root, json::kind_of(root)?))) {
        let module = configuration.new_module();
        return Some(Text {
            kind,
            module,
            resources: Ok(json::declare(root, module, configuration)),
            faults,
        });
    }
    let hcl = piece.text_of(HCL);
    if hcl.is_none() && !file_name.ends_with(".tfvars.json") {
        return None;
    }
    let path = match &piece.from.path {
        Some(shown) => joined_path(&joined_path(file_name, ".."), shown),
        None => joined_path("", file_name),
    };
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let module = configuration.module_in(folder);
    let resources = if let Some(text) = hcl {
        read_hcl(text, name, module, &piece.from, configuration, &mut faults)
    } else if let Some(values) = json::variables(piece) {
        configuration.modules[module].variable_files.push(VariableFile { name: name.to_owned(), values });
        Ok(Vec::new())
    } else {
        Err("It is encrypted, or not a JSON object.")
    };
    if resources.is_err() {
        let is_declared = |kind: &&str| hcl.is_some_and(|text| text.text().contains(&format!("\"{kind}\"")));
        configuration.modules[module].serves_cluster |= cluster_kinds.iter().any(is_declared);
        configuration.modules[module].has_unread_variables |= name.contains(".tfvars");
    }
    Some(Text { kind: "Terraform", module, resources, faults })
}

fn read_hcl(
    text: &Excerpt,
    name: &str,
    module: usize,
    from: &Provenance,
    configuration: &mut Configuration,
    faults: &mut Findings,
) -> Result<Vec<(usize, Span)>, &'static str> {
    if name == "override.tf" || name.ends_with("_override.tf") {
        return Err("Overrides are not applied. The JSON of a plan has them applied.");
    }
    let is_file = from.in_whole_file && is_hcl_file(name);
    let printed = if is_file { None } else { printed::as_hcl(text) };
    let text = printed.as_ref().unwrap_or(text);
    let mut found = Findings::default();
    let Some(parsed) = repair::parse(text, is_file, &mut found) else {
        if is_encrypted_or_template(text.text()) {
            return Err("It is encrypted, or a template.");
        }
        faults.append(found);
        return Err("It could not be parsed.");
    };
    // Terraform prints some values in forms that are no HCL, and that is no fault of the user's.
    if printed.is_none() {
        faults.append(found);
    }
    let reader = hcl::Reader { text, module, is_cut: parsed.is_cut || from.is_cut || printed.is_some() };
    Ok(reader.declare(&parsed.file, name, configuration))
}

/// HCL's own strings and here-documents may hold another program's tags, so only bare ones count.
fn is_encrypted_or_template(text: &str) -> bool {
    let has_bare_tag = |line: &str| {
        let code = line.split(['"', '#']).next().unwrap_or(line);
        code.contains("{%") || code.contains("= {{") || code.trim_start().starts_with("{{")
    };
    text.contains('\0') || text.contains("\"ENC[") || text.lines().any(has_bare_tag)
}

/// Says what the piece is, and gives the clusters in it.
fn describe(
    Text { kind, module, resources, faults }: Text,
    piece: &Piece,
    is_found: bool,
    configuration: &Configuration,
    findings: &mut Findings,
) -> Vec<(usize, Span)> {
    let serves_cluster = configuration.modules[module].serves_cluster;
    // In a folder, most Terraform is about other things, and its faults are not ours to name.
    if serves_cluster || !is_found {
        findings.append(faults);
    } else if resources.is_err() || !names_cluster_setting(piece) {
        return Vec::new();
    }
    if let (Err(why), true) = (&resources, is_found && names_cluster_setting(piece)) {
        let what = format!("This file of a cluster's module was not read. {why}");
        findings.leave_open(what, "Check a plan: `terraform show -json plan.out`.", Some(piece.span.into()));
    }
    let reading = findings.identify(piece.id, kind);
    match &resources {
        Err(note) => reading.skipped(*note),
        Ok(_) if serves_cluster => {
            reading.partial("Only clusters, and the values that they refer to, are read.")
        }
        Ok(_) => reading.skipped("Its module declares no AKS, EKS or GKE cluster in a form that is read."),
    };
    let mut resources = resources.unwrap_or_default();
    resources.retain(|&(index, _)| configuration.resources[index].is_cluster);
    resources
}

/// Whether HCL sets a cluster's own CIDRs or DNS. Nearly all of it names some subnet or CIDR.
pub fn names_cluster_setting(piece: &Piece) -> bool {
    const PARTS: &str = "service_cidr service_ipv4 services_ipv4 pod_cidr cluster_cidr cluster_ipv4 cluster_dns \
        dns_service cluster_domain ip_range_services service_subnet pod_subnet";
    piece.text_of(HCL).is_some_and(|text| PARTS.split(' ').any(|part| text.text().contains(part)))
}
