//! The patches in a `talconfig.yaml`. Each is text, or `@` and a file's path.

use std::collections::BTreeMap;

use super::Input;
use crate::base::Findings;
use crate::base::wording::list;
use crate::input::yaml::{Kind, Node, Tree};
use crate::input::{self, Excerpt, joined_path};

/// What a patch that cannot be applied has to mention for that to matter.
const SETTINGS: &str = "Subnets dnsDomain clusterDNS clusterDomain certSANs nameservers coreDNS /cluster/network \
    /machine/network cluster-dns cluster-domain cidr ip-range";

/// Each patch, read once, by the path of its file or by its own path in the talconfig.
pub struct Patches(BTreeMap<String, Vec<Tree>>);

impl Patches {
    /// Says which patches are not applied.
    pub fn read(root: Node, input: &Input, findings: &mut Findings) -> Patches {
        let own_name = &input.sources.files[input.own[0].from.file].name;
        let mut files = BTreeMap::new();
        if all(root).any(|item| file_of(item).is_some()) {
            files.extend(input.sources.files.iter().map(|file| (joined_path("", &file.name), &file.text)));
        }
        let (mut patches, mut missing) = (BTreeMap::new(), Vec::new());
        for item in all(root) {
            let name = name_of(item);
            if patches.contains_key(&name) {
                continue;
            }
            let text = match file_of(item) {
                Some(path) => files.get(&beside(own_name, path)).copied().cloned(),
                None => input::embedded(item),
            };
            let trees = text.as_ref().and_then(merge_patches);
            match (&text, &trees) {
                (None, _) => missing.push(name.clone()),
                (Some(text), None) if SETTINGS.split(' ').any(|setting| text.text().contains(setting)) => {
                    findings.leave_open(
                        "This patch may change addresses or DNS. It is not applied, as it is no plain merge patch.",
                        "Check the machine configs that `talhelper genconfig` writes.",
                        Some(item.key_place()),
                    );
                }
                _ => {}
            }
            patches.insert(name, trees.unwrap_or_default());
        }
        if !missing.is_empty() {
            let names = list(missing, "and");
            findings.assume(
                format!("These patches were not read, and change no address or DNS setting: {names}."),
                None,
            );
        }
        Patches(patches)
    }

    /// The documents of the patches in these lists, in order.
    pub fn of(&self, lists: &[Node]) -> Vec<Node<'_>> {
        let items = lists.iter().flat_map(|list| list.items());
        items.filter_map(|item| self.0.get(&name_of(item))).flatten().map(Tree::root).collect()
    }
}

/// The files that the talconfig with this name reads.
pub fn files(root: Node, own_name: &str) -> Vec<String> {
    all(root).filter_map(file_of).map(|path| beside(own_name, path)).collect()
}

fn all(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let owners =
        [root, root.get("controlPlane"), root.get("worker")].into_iter().chain(root.get("nodes").items());
    owners.flat_map(|owner| owner.get("patches").items())
}

fn file_of(item: Node<'_>) -> Option<&str> {
    item.raw_text()?.strip_prefix('@')
}

fn name_of(item: Node) -> String {
    file_of(item).map_or_else(|| item.path(), str::to_owned)
}

fn beside(own_name: &str, path: &str) -> String {
    joined_path(&joined_path(own_name, ".."), path)
}

fn merge_patches(text: &Excerpt) -> Option<Vec<Tree>> {
    let trees = input::fragments(text).ok()?;
    let is_readable = !trees.is_empty() && trees.iter().all(|tree| tree.root().kind() == Kind::Map);
    is_readable.then_some(trees)
}
