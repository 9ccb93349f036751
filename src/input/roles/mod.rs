//! What a document is for, as its file's name and the files around it tell. This runs over all files,
//! before they are grouped by cluster.

mod kustomize;

use std::collections::BTreeSet;
use std::rc::Rc;

use super::templates::is_in_capitals;
use super::yaml::{Node, Tree};
use super::{Content, Document, Piece, Role, Sources};
use crate::base::{Doubt, Findings, among, set_of};

/// Programs that are handed their file as it is, so that a variable in it was forgotten.
const LITERAL_API_GROUPS: &str = "kubeadm.k8s.io kops.k8s.io kops";

/// The last words of names such as `CLUSTER_DNS_IP`, which stand where a script puts a value.
const SETTING_WORDS: &str = "IP IPS CIDR CIDRS SUBNET RANGE ADDR ADDRESS DOMAIN DNS HOST ENDPOINT VERSION";

pub fn assign(pieces: &mut [Piece], sources: &Sources, findings: &mut Findings) {
    kustomize::apply(pieces, sources, findings);
    for source in sources.files.iter().filter(|source| source.is_found) {
        findings.doubt(source.span, Doubt::Found);
    }
    let charts = set_of(sources.files.iter().filter_map(|source| source.name.strip_suffix("Chart.yaml")));
    for piece in pieces {
        let from = &mut piece.from;
        let Content::Document(document) = &mut piece.content else {
            if from.is_template || from.role == Role::Patch {
                findings.doubt(piece.span, Doubt::Unfinished);
            }
            continue;
        };
        if from.role == Role::Plain && from.command.is_none() && from.config_map_key.is_none() {
            from.role = role_by_name(document, &from.file_name, &charts);
        }
        if from.is_template || from.role == Role::Patch {
            findings.doubt(document.tree.text.whole(), Doubt::Unfinished);
        }
        let is_literal = among(LITERAL_API_GROUPS, document.group_and_version().0)
            && !(from.is_found || from.is_template || from.role == Role::Patch);
        let placeholders = placeholders(document.root(), from.is_found);
        let Some(tree) = own_tree(document) else { continue };
        tree.is_fragment |= from.role == Role::Patch && from.read_as.is_none();
        placeholders.into_iter().for_each(|id| tree.blank(id));
        if is_literal {
            tree.take_variables_as_written();
        }
    }
}

/// The items of a `List` share their tree, and stay as they are.
fn own_tree(document: &mut Document) -> Option<&mut Tree> {
    Rc::get_mut(&mut document.tree)
}

/// Whether one of `words` is a word of the path, in a folder's name or the file's.
pub fn path_has_word(path: &str, words: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let stands_alone = |(start, word): (usize, &str)| {
        !path[..start].ends_with(is_letter) && !path[start + word.len()..].starts_with(is_letter)
    };
    words.split_whitespace().any(|word| path.match_indices(word).any(stands_alone))
}

fn role_by_name(document: &Document, path: &str, chart_folders: &BTreeSet<&str>) -> Role {
    let mut names = path.rsplit(['/', '\\']);
    let (file, folder) = (names.next().unwrap_or(""), names.next().unwrap_or(""));
    let root = document.root();
    if among("kustomization.yaml kustomization.yml Kustomization Chart.yaml", file) {
        return Role::Index;
    }
    if !root.get("apiVersion").is_present() {
        if path.strip_suffix("values.yaml").is_some_and(|folder| chart_folders.contains(folder)) {
            return Role::ChartDefaults;
        }
        let is_values = path_has_word(file, "values") || folder == "values";
        return if is_values { Role::ChartValues } else { Role::Plain };
    }
    let is_patch = path_has_word(file, "patch") || among("patch patches", folder);
    if root.get("metadata").is_present() && (is_patch || root.get("$patch").is_present()) {
        Role::Patch
    } else {
        Role::Plain
    }
}

/// `_` is how people write a name that kustomize replaces. In a repository, so is a word in capitals.
fn placeholders(root: Node, is_in_folder: bool) -> Vec<usize> {
    let mut ids = Vec::new();
    for field in root.get("metadata").fields().filter(|field| among("name namespace", field.key())) {
        if field.str() == "_" || (is_in_folder && is_in_capitals(field.str())) {
            ids.push(field.id());
        }
    }
    if is_in_folder {
        add_named_settings(root, &mut ids);
    }
    ids
}

fn add_named_settings(node: Node, ids: &mut Vec<usize>) {
    let text = node.str();
    let last_word = if is_in_capitals(text) { text.rsplit_once('_') } else { None };
    // Under `name` it is an environment variable.
    if last_word.is_some_and(|(_, word)| among(SETTING_WORDS, word)) && node.key() != "name" {
        ids.push(node.id());
    }
    node.fields().chain(node.items()).for_each(|child| add_named_settings(child, ids));
}
