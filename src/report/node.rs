//! Nodes as the caller gets them, and where they differ.

use serde::Serialize;

use super::Fact;
use super::location::Locator;
use crate::base::{Sourced, sorted_by};
use crate::cluster::{ResolvLists, ResolvSource};
use crate::model::{self, Model, NodeSource};

/// One machine of the input, a node group of the installer, or any other node of the cluster.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Node {
    /// From a prompt, a path or the installer. Absent where the input speaks of nodes in general.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Index into `clusters`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    /// Those that the input shows or implies.
    pub settings: Vec<NodeSetting>,
}

/// One of a node's settings that bear on DNS.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NodeSetting {
    /// The kubelet's "clusterDNS", "clusterDomain" or "resolvConf", or "nameserver", "search" or
    /// "options" of the file that it reads.
    pub name: String,
    /// The words of a list are joined by spaces.
    pub fact: Fact<String>,
    /// Another node of the cluster is known to have another value.
    pub differs: bool,
}

const SETTINGS: [&str; 6] = ["clusterDNS", "clusterDomain", "resolvConf", "nameserver", "search", "options"];

/// More than any kubelet passes on.
const MOST_WORDS: usize = 40;

/// At most `room` nodes in the order of the input, each with its position in the model.
pub(super) fn nodes(
    model: &Model,
    cluster: Option<usize>,
    room: usize,
    locator: &Locator,
) -> Vec<(usize, Node)> {
    let values: Vec<_> = model.nodes.iter().map(values_of).collect();
    let differs: [bool; SETTINGS.len()] = std::array::from_fn(|setting| {
        let mut known = values.iter().filter_map(|node| node[setting].as_ref());
        known.next().is_some_and(|first| known.any(|other| other.value != first.value))
    });
    let source = |position: usize| -> NodeSource { model.nodes[position].source };
    let mut in_order = sorted_by((0..values.len()).collect(), |&a, &b| source(a).cmp(&source(b)));
    in_order.truncate(room);

    let mut nodes = Vec::new();
    for position in in_order {
        let mut settings = Vec::new();
        for (setting, value) in values[position].iter().enumerate() {
            let Some(value) = value else { continue };
            let name = SETTINGS[setting].to_owned();
            settings.push(NodeSetting { name, fact: locator.fact(value), differs: differs[setting] });
        }
        nodes.push((position, Node { name: model.nodes[position].name.clone(), cluster, settings }));
    }
    nodes
}

/// In the order of `SETTINGS`.
fn values_of(node: &model::Node) -> [Option<Sourced<String>>; SETTINGS.len()] {
    let kubelet = &node.kubelet;
    let path = match &kubelet.resolv_conf {
        Some(ResolvSource::Path(path)) if !path.is_assumed() => Some(path.clone()),
        _ => None,
    };
    let of_file = |list: fn(&ResolvLists) -> &[Sourced<String>]| {
        node.resolv.lists.as_ref().map(|lists| joined(list(lists)))
    };
    [
        kubelet.cluster_dns.as_deref().map(joined),
        kubelet.cluster_domain.clone(),
        path,
        of_file(|lists| &lists.nameservers),
        of_file(|lists| &lists.searches),
        of_file(|lists| &lists.options),
    ]
}

fn joined(words: &[Sourced<String>]) -> Sourced<String> {
    let Some(first) = words.first() else { return Sourced::default(String::new(), "None is set.") };
    let mut text: Vec<_> = words.iter().take(MOST_WORDS).map(|word| word.value.as_str()).collect();
    if words.len() > MOST_WORDS {
        text.push("…");
    }
    first.with(text.join(" "))
}
