//! What kustomizations say of the files that they list: which are patches, which namespace the others
//! go to, and which of their values are replaced. Nothing is built.

use std::collections::{BTreeMap, BTreeSet};

use super::{Role, own_tree};
use crate::base::{Findings, Token, among, set_of};
use crate::input::yaml::Node;
use crate::input::{Content, Piece, Sources, joined_path};

/// Real overlays stack a handful deep. The bound also ends a circle of them.
const MOST_OVERLAYS: usize = 12;

/// How many of the overlays and components around a file are searched for `replacements`.
const MOST_REPLACERS: usize = 64;

/// Each is looked up in every object of its kind and name.
const MOST_REPLACED_FIELDS: usize = 32;

#[derive(Clone, Default)]
enum Namespace {
    #[default]
    AsWritten,
    Given(Token),
    /// Several overlays give different ones, or it is a variable.
    Unknown,
}

/// Paths of fields, by kind and name. The name is `""` for every object.
type Targets = BTreeMap<(String, String), BTreeSet<String>>;

#[derive(Default)]
struct Kustomizations {
    /// The namespace that each gives, by its folder.
    namespaces: BTreeMap<String, Namespace>,
    /// For a file or a folder, the folders of the kustomizations that have it among their resources.
    users: BTreeMap<String, Vec<String>>,
    patches: BTreeSet<String>,
    /// What each one's `replacements` write to, by its folder.
    replaced: BTreeMap<String, Targets>,
    /// The folders of the components that each has.
    components: BTreeMap<String, Vec<String>>,
}

pub fn apply(pieces: &mut [Piece], sources: &Sources, findings: &mut Findings) {
    let mut all = Kustomizations::default();
    let mut found = Vec::new();
    for piece in pieces.iter() {
        if let Some(root) = kustomization(piece) {
            let folder = joined_path(&piece.from.file_name, "..");
            all.add(&folder, root);
            found.push((piece.id, folder));
        }
    }
    if found.is_empty() {
        return;
    }
    for _ in 0..MOST_OVERLAYS {
        all.pass_namespaces_down();
    }
    let paths: Vec<String> = sources.files.iter().map(|source| joined_path(&source.name, ".")).collect();
    let namespaces: Vec<_> = paths.iter().map(|path| all.namespace_from_users(path)).collect();
    for piece in pieces {
        let file = piece.from.file;
        if all.patches.contains(&paths[file]) {
            piece.from.role = Role::Patch;
        } else if let Some(namespace) = &namespaces[file] {
            all.amend_resource(piece, &paths[file], namespace);
        }
    }
    let users = set_of(paths.iter().filter_map(|path| all.users.get(path)).flatten());
    for (id, folder) in found {
        if users.contains(&folder) && matches!(all.namespaces[&folder], Namespace::Given(_)) {
            findings.identify(id, "Kustomization").partial("Its namespace is applied, but nothing is built.");
        }
    }
}

fn kustomization(piece: &Piece) -> Option<Node<'_>> {
    let document = piece.document()?;
    let file = piece.from.file_name.rsplit(['/', '\\']).next()?;
    let is_it = match document.group_and_version().0 {
        "" => among("kustomization.yaml kustomization.yml Kustomization", file),
        group => group == "kustomize.config.k8s.io",
    };
    is_it.then(|| document.root())
}

impl Kustomizations {
    fn add(&mut self, folder: &str, root: Node) {
        let namespace = match root.get("namespace") {
            field if field.is_set() => field.token().map_or(Namespace::Unknown, Namespace::Given),
            _ => Namespace::AsWritten,
        };
        self.namespaces.insert(folder.to_owned(), namespace);
        let items = |keys: &'static str| keys.split(' ').flat_map(|key| root.get(key).items());
        for resource in items("resources bases components") {
            self.users.entry(joined_path(folder, resource.str())).or_default().push(folder.to_owned());
        }
        let components = items("components").map(|component| joined_path(folder, component.str()));
        self.components.insert(folder.to_owned(), components.collect());
        for patch in items("patches patchesStrategicMerge patchesJson6902") {
            self.patches
                .extend(patch.text().or(patch.get("path").text()).map(|path| joined_path(folder, path)));
        }
        for target in items("replacements").flat_map(|replacement| replacement.get("targets").items()) {
            let [kind, name] = ["select.kind", "select.name"].map(|path| target.at(path).str().to_owned());
            let paths = self.replaced.entry(folder.to_owned()).or_default().entry((kind, name)).or_default();
            paths.extend(target.get("fieldPaths").items().map(|path| path.str().to_owned()));
        }
    }

    /// An overlay's namespace overrules that of its base.
    fn pass_namespaces_down(&mut self) {
        let inherited: Vec<_> =
            self.namespaces.keys().map(|folder| self.namespace_from_users(folder)).collect();
        for (own, inherited) in self.namespaces.values_mut().zip(inherited) {
            if let Some(namespace @ (Namespace::Given(_) | Namespace::Unknown)) = inherited {
                *own = namespace;
            }
        }
    }

    /// `None` if no kustomization lists the path.
    fn namespace_from_users(&self, path: &str) -> Option<Namespace> {
        let mut given = self.users.get(path)?.iter().map(|folder| &self.namespaces[folder]);
        let first = given.next()?;
        let agrees = |other: &Namespace| match (first, other) {
            (Namespace::Given(first), Namespace::Given(other)) => first.text == other.text,
            (Namespace::AsWritten, Namespace::AsWritten) => true,
            _ => false,
        };
        Some(if given.all(agrees) { first.clone() } else { Namespace::Unknown })
    }

    /// The replacements of the kustomizations that take in a file, directly or not, and of their components.
    fn targets_around(&self, path: &str) -> Vec<&Targets> {
        let mut folders: Vec<&String> = Vec::new();
        let (mut next, mut index) = ((!self.replaced.is_empty()).then_some(path), 0);
        while let Some(current) = next {
            let around = [&self.users, &self.components].into_iter().filter_map(|lists| lists.get(current));
            for folder in around.flatten().take(MOST_REPLACERS) {
                if folders.len() < MOST_REPLACERS && !folders.contains(&folder) {
                    folders.push(folder);
                }
            }
            next = folders.get(index).map(|folder| folder.as_str());
            index += 1;
        }
        folders.into_iter().filter_map(|folder| self.replaced.get(folder)).collect()
    }

    fn amend_resource(&self, piece: &mut Piece, path: &str, namespace: &Namespace) {
        let Content::Document(document) = &mut piece.content else { return };
        let (root, kind) = (document.root(), document.kind());
        let mut replaced = Vec::new();
        let targets = self.targets_around(path);
        for name in ["", root.at("metadata.name").str()] {
            let key = (kind.to_owned(), name.to_owned());
            let paths = targets.iter().filter_map(|targets| targets.get(&key)).flatten();
            replaced.extend(paths.take(MOST_REPLACED_FIELDS).map(|path| field_at(root, path).id()));
        }
        if !matches!(namespace, Namespace::AsWritten) {
            replaced
                .push(root.get("metadata").get(if kind == "Namespace" { "name" } else { "namespace" }).id());
        }
        if let Namespace::Given(name) = namespace {
            piece.from.namespace = Some(name.clone());
        }
        if let Some(tree) = own_tree(document) {
            replaced.into_iter().for_each(|id| tree.blank(id));
        }
    }
}

/// A step of the path is a key, an index, or `[key=value]`.
fn field_at<'t>(root: Node<'t>, path: &str) -> Node<'t> {
    path.split('.').fold(root, |node, step| {
        let item = match step.trim_matches(['[', ']']).split_once('=') {
            Some((key, value)) => node.items().find(|item| item.get(key).str() == value),
            None => step.parse().ok().and_then(|index| node.items().nth(index)),
        };
        item.unwrap_or_else(|| node.get(step))
    })
}
