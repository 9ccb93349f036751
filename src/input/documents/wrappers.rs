//! Opens what `kubectl get` wraps things in: lists of objects, and ConfigMaps.

use std::rc::Rc;

use crate::base::among;
use crate::input::collector::Pieces;
use crate::input::command::starts_with_flag;
use crate::input::lines::ELISION;
use crate::input::yaml::{Kind, Node};
use crate::input::{CommandLine, Content, Document, Form, Provenance, embedded};

/// Keys under which clusters keep configuration that may be cut off before it says what it is.
const CONFIG_KEYS: &str = "kubelet ClusterConfiguration config.conf net-conf.json install-config";

pub fn add(document: Document, from: &Provenance, pieces: &mut Pieces) {
    // An elision shows where it is, but a filter or a fault may have cut any of the files inside.
    let is_filtered = from.is_cut && !document.tree.text.text().contains(ELISION);
    open(document, from, is_filtered || from.is_broken, pieces);
}

fn open(document: Document, from: &Provenance, all_are_cut: bool, pieces: &mut Pieces) {
    let root = document.root();
    let kind = document.kind();
    // The clouds' `list` commands print a bare list of clusters.
    let is_bare_list = root.items().next().is_some_and(pieces.vocabulary.is_whole);
    let items = if is_bare_list { root } else { root.get("items") };
    if (kind.ends_with("List") || kind.is_empty()) && items.items().len() > 0 {
        let inner = Provenance { in_whole_file: false, ..from.clone() };
        return items.items().for_each(|item| {
            open(Document { root: item.id(), ..document.clone() }, &inner, all_are_cut, pieces)
        });
    }
    // The kubelet's `configz` endpoint puts this one key around its configuration.
    if root.get("kubeletconfig").kind() == Kind::Map {
        return open(
            Document { root: root.get("kubeletconfig").id(), ..document.clone() },
            from,
            false,
            pieces,
        );
    }
    if let Some(mut command) = flags_in(root) {
        command.is_cluster_program = pieces.vocabulary.is_cluster_program(command.program());
        return pieces.push(from, root.extent().span, Content::Command(Rc::new(command)));
    }
    let before = pieces.len();
    if kind == "ConfigMap" || kind.is_empty() {
        let data = Some(root.get("data")).filter(|data| data.is_present()).unwrap_or(root);
        // A bare mapping may be a ConfigMap's data, unless its keys are spelt as Ansible's variables are.
        let is_variable = |key: &str| data.id() == root.id() && key.contains('_') && !key.contains('.');
        for value in data.fields().filter(|value| !is_variable(value.key())) {
            add_file(value, &document, from, all_are_cut, pieces);
        }
    }
    if pieces.len() == before {
        pieces.push(from, root.extent().span, Content::Document(document.clone()));
    }
}

/// The flags of a container that were cut out of its manifest.
fn flags_in(root: Node) -> Option<CommandLine> {
    let container = root.items().next().filter(|item| item.kind() == Kind::Map).unwrap_or(root);
    let mut command = CommandLine::of_container(container);
    if command.words.is_empty() {
        command.words = root.tokens();
    }
    command.is_partial = true;
    command.words.iter().any(|word| starts_with_flag(&word.text)).then_some(command)
}

/// An application's own files are none of a cluster's business, so only known ones are opened.
fn add_file(value: Node, config_map: &Document, outer: &Provenance, all_are_cut: bool, pieces: &mut Pieces) {
    let (key, content) = (value.key(), value.raw_text().unwrap_or(""));
    let is_corefile = key == "Corefile";
    let is_object = content.lines().any(|line| line.starts_with("apiVersion: ") && line.contains("k8s.io/"));
    if !(is_corefile || is_object || among(CONFIG_KEYS, key)) || !content.contains(['\n', '{', ':']) {
        return;
    }
    let Some(text) = embedded(value) else { return };
    let is_cut = all_are_cut || content.contains(ELISION);
    let from = Provenance {
        config_map_key: Some(key.to_owned()),
        config_map: Some(config_map.clone()),
        // A Corefile has no YAML of its own, so any fault in that is the outer file's.
        in_whole_file: is_corefile && outer.in_whole_file,
        is_cut,
        is_broken: false,
        read_as: None,
        ..outer.clone()
    };
    if is_corefile {
        pieces.push_text(&from, Form::Corefile, text);
    } else {
        pieces.unwrap(&text, &from, super::read);
    }
}
