//! kubeadm's rules for a file as a whole. They never apply to a paste.

use super::rules::{API_VERSION, FILE_LAYOUT};
use super::{API_GROUP, Input, Section, validator};
use crate::base::wording::quote;
use crate::base::{Findings, Index};
use crate::fields::Validator;
use crate::input::{Document, Excerpt, Piece};

/// The other documents that kubeadm loads, each with its one API group and version.
const COMPONENTS: [(&str, &str, &str); 2] = [
    ("KubeletConfiguration", "kubelet.config.k8s.io", "v1beta1"),
    ("KubeProxyConfiguration", "kubeproxy.config.k8s.io", "v1alpha1"),
];

pub fn check(input: &Input, findings: &mut Findings) {
    let validator = &mut validator(findings);
    for pieces in input.all.chunk_by(|a, b| a.from.file == b.from.file) {
        let in_file = pieces.iter().filter(|piece| piece.from.in_whole_file && !piece.from.is_broken);
        let documents: Vec<&Document> = in_file.copied().filter_map(Piece::document).collect();
        if !documents.iter().any(|document| document.group_and_version().0 == API_GROUP) {
            continue;
        }
        empty_documents(&input.sources.files[pieces[0].from.file].text, validator);
        documents.iter().for_each(|document| type_fields(document, validator));
        repeated_kinds(&documents, validator);
        nothing_to_load(&documents, validator);
    }
}

/// To kubeadm, any bytes before, between or after separators are a document. A separator that
/// follows none is the start of one.
fn empty_documents(file: &Excerpt, validator: &mut Validator) {
    let is_separator = |line: &str| line.strip_prefix("---").is_some_and(is_empty_line);
    let (mut has_lines, mut has_content) = (false, false);
    let mut last_separator = None;
    for line in file.text().split_inclusive('\n') {
        if is_separator(line) {
            last_separator = Some(line);
            if has_lines {
                if !has_content {
                    empty_document(file, line, "before", validator);
                }
                has_lines = false;
                has_content = false;
                continue;
            }
        }
        has_lines = true;
        has_content |= !is_separator(line) && !is_empty_line(line);
    }
    if has_lines
        && !has_content
        && let Some(separator) = last_separator
    {
        empty_document(file, separator, "after", validator);
    }
}

fn is_empty_line(line: &str) -> bool {
    line.trim_start().bytes().next().is_none_or(|first| first == b'#')
}

fn empty_document(file: &Excerpt, separator: &str, side: &str, validator: &mut Validator) {
    let removed = &separator[..separator.find('#').unwrap_or(separator.len())];
    let message = format!(
        "Only comments or blank lines come {side} this `---`. kubeadm takes them for a document with no \
         `kind`, and refuses the file."
    );
    validator
        .refuse(&FILE_LAYOUT, file.token(separator.trim_end()).place, message)
        .help("Remove this separator.")
        .safe_fix("Remove the separator", &[file.replace(file.range_of(removed), "")]);
}

fn type_fields(document: &Document, validator: &mut Validator) {
    let root = document.root();
    if let Some(missing) = ["apiVersion", "kind"].into_iter().find(|key| !root.get(key).is_set()) {
        let message = format!("This document has no `{missing}`, so kubeadm refuses the whole file.");
        validator
            .refuse(&FILE_LAYOUT, root.get(missing).place(), message)
            .help("Give each document an `apiVersion` and a `kind`, or remove a stray `---`.");
        return;
    }
    let (group, version) = document.group_and_version();
    let Some((kind, _, known)) = COMPONENTS.iter().find(|(_, known, _)| *known == group) else { return };
    if version != *known {
        let (field, wanted) = (root.get("apiVersion"), format!("{group}/{known}"));
        let message = format!("kubeadm does not read {}, and refuses the file.", quote(field.str()));
        validator
            .refuse(&API_VERSION, field.place(), message)
            .help(format!("The only version is `{wanted}`."))
            .fix(format!("Write `{wanted}`"), &[field.set_string(&wanted)]);
    }
    validator.one_of(root.get("kind"), &[kind]);
}

fn repeated_kinds(documents: &[&Document], validator: &mut Validator) {
    let mut seen = Index::new();
    for (position, document) in documents.iter().enumerate() {
        let kind = document.kind();
        // Other objects are more likely a second file in the same paste than a part of kubeadm's.
        if Section::of_kind(kind).is_none() && COMPONENTS.iter().all(|(known, ..)| *known != kind) {
            continue;
        }
        if let Some(earlier) = seen.insert(kind.to_owned(), position) {
            let message = format!("The file has a second `{kind}`, and kubeadm takes one of each kind.");
            validator
                .refuse(&FILE_LAYOUT, document.root().get("kind").place(), message)
                .related(Some(&documents[earlier].root().get("kind").place()), "The earlier one")
                .help("Join the two, or give each its own file.");
        }
    }
}

/// A document of an unknown kind is ignored, unless the file has no other for kubeadm.
fn nothing_to_load(documents: &[&Document], validator: &mut Validator) {
    let is_unknown = |kind: &str| !kind.is_empty() && Section::of_kind(kind).is_none();
    let mut own = documents.iter().filter(|document| document.group_and_version().0 == API_GROUP);
    if own.clone().all(|document| is_unknown(document.kind()))
        && let Some(first) = own.next()
    {
        let message = "The file has no document of a kind that kubeadm knows.";
        validator
            .refuse(&FILE_LAYOUT, first.root().get("kind").place(), message)
            .help("`kubeadm init` needs a `ClusterConfiguration` or an `InitConfiguration`.");
    }
}
