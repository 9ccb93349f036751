//! Node objects: their readiness, and the block of the pod CIDR that each was given.

use super::State;
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Findings, Place, Sourced, Token};
use crate::cluster::{Network, NetworkRole};
use crate::input::yaml::Node;
use crate::input::{Excerpt, Piece, starts_with_any};
use crate::observed::Observed;
use crate::observed::kubectl::Metadata;
use crate::observed::kubectl::description::Description;
use crate::observed::kubectl::table::Row;

#[derive(Default)]
pub struct NodeState {
    pub metadata: Metadata,
    pub pod_cidrs: Vec<Sourced<IpNet>>,
    /// Where it shows that it has none.
    pub lacks_pod_cidr: Option<Place>,
    /// Where it shows that it is not ready.
    pub unready: Option<Place>,
}

impl NodeState {
    /// One block or a list of them, in any of the ways in which kubectl prints a list.
    fn add_blocks(&mut self, list: &Token) {
        for word in list.split(',').iter().flat_map(|part| part.split(' ')) {
            let text = word.text.trim_matches(['[', ']', '"', '\'']);
            let Some(block) = net::parse_cidr(text, LeadingZeros::Decimal) else { continue };
            if self.pod_cidrs.iter().take(2).all(|known| known.value != block) {
                self.pod_cidrs.push(Sourced::set(block, word.place.clone()));
            }
        }
    }

    /// Its labels are shown, and are not the control plane's, whose taints keep some DaemonSets away.
    pub fn is_ordinary_worker(&self) -> bool {
        let labels = &self.metadata.labels;
        let has_role = |role: &str| labels.get(&format!("node-role.kubernetes.io/{role}")).is_some();
        labels.get("kubernetes.io/os").is_some()
            && !["control-plane", "master", "etcd"].into_iter().any(has_role)
    }
}

impl State {
    /// Virtual nodes have none, and Windows runs kube-proxy as a service.
    pub fn takes_daemon_sets(&self, node: &str) -> bool {
        let labels = self.nodes_by_name.get(node).map(|&position| &self.nodes[position].metadata.labels);
        let has = |key: &str, value: &str| labels.is_some_and(|labels| labels.get(key) == Some(value));
        !starts_with_any(node, &["fargate-", "virtual-", "akswin"])
            && !has("type", "virtual-kubelet")
            && !has("kubernetes.io/os", "windows")
            && !has("eks.amazonaws.com/compute-type", "auto")
    }

    pub(super) fn add_node(&mut self, node: NodeState) {
        let name = &node.metadata.name;
        let (Some(&position), false) = (self.nodes_by_name.get(name), name.is_empty()) else {
            self.nodes_by_name.insert(name.clone(), self.nodes.len());
            return self.nodes.push(node);
        };
        let known = &mut self.nodes[position];
        if known.pod_cidrs.is_empty() {
            known.pod_cidrs = node.pod_cidrs;
        }
        if node.metadata.labels.is_complete {
            known.metadata.labels = node.metadata.labels;
        }
        known.lacks_pod_cidr = known.lacks_pod_cidr.take().or(node.lacks_pod_cidr);
        known.unready = known.unready.take().or(node.unready);
    }
}

pub fn of_manifest(metadata: Metadata, root: Node) -> NodeState {
    let mut node = NodeState { metadata, ..NodeState::default() };
    let block = root.at("spec.podCIDR");
    block.token().iter().chain(&root.at("spec.podCIDRs").tokens()).for_each(|list| node.add_blocks(list));
    if block.is_unset() && node.pod_cidrs.is_empty() && node.metadata.is_live {
        node.lacks_pod_cidr = Some(block.place());
    }
    let ready = root.at("status.conditions").items().find(|item| item.get("type").str() == "Ready");
    node.unready =
        ready.map(|ready| ready.get("status")).filter(|status| status.str() != "True").map(Node::place);
    node
}

pub fn read_row(row: &Row, observed: &mut Observed) {
    let mut node = NodeState { metadata: row.metadata.clone(), ..NodeState::default() };
    match row.pod_cidr_cell() {
        Some(cell @ "<none>") => node.lacks_pod_cidr = Some(row.token(cell).place),
        Some(cell) => node.add_blocks(&row.token(cell)),
        None if row.cells[0].starts_with("Ready") => {}
        None => node.unready = Some(row.token(row.cells[0]).place),
    }
    // With `-o wide`, the internal and the external address follow the version.
    for cell in row.after_age().iter().skip(1).take(2) {
        add_address(&node, row.token(cell), observed);
    }
    observed.state.add_node(node);
}

fn add_address(node: &NodeState, word: Token, observed: &mut Observed) {
    let Some(address) = net::parse_ip(&word.text, LeadingZeros::Decimal) else { return };
    let address = Sourced::set(IpNet::from(address), word.place).because("Shown on a node.");
    let label = format!("the node {}", quote(&node.metadata.name));
    observed.host.networks.push(Network::new(NetworkRole::Address, label, address));
}

pub fn read_description(metadata: Metadata, description: &Description, observed: &mut Observed) {
    let mut node = NodeState { metadata, ..NodeState::default() };
    for entry in &description.entries {
        let value = description.text.token(entry.value);
        match entry.label {
            "PodCIDR" | "PodCIDRs" => node.add_blocks(&value),
            "InternalIP" | "ExternalIP" => add_address(&node, value, observed),
            _ => {}
        }
    }
    // The line would stand just above this one.
    let is_past_it = description.entry("Non-terminated Pods").is_some() && !description.is_cut;
    if is_past_it && description.entry("System Info").is_some() && description.entry("PodCIDR").is_none() {
        node.lacks_pod_cidr = Some(node.metadata.place.clone());
    }
    let mut conditions = description.section("Conditions").iter();
    let ready = conditions.find_map(|entry| entry.value.strip_prefix("Ready ")?.split_whitespace().next());
    node.unready =
        ready.filter(|status| *status != "True").map(|status| description.text.token(status).place);
    observed.state.add_node(node);
}

/// What `-o jsonpath` prints of `podCIDR`: the blocks alone, or each line behind its node's name.
pub fn read_values(piece: &Piece, text: &Excerpt, state: &mut State, findings: &mut Findings) {
    let mut words = piece.from.command.iter().flat_map(|command| &command.words).take(64);
    if !words.any(|word| word.text.contains(".podCIDR")) {
        return;
    }
    let mut nodes = Vec::new();
    for line in text.text().lines() {
        let mut cells = line.split_whitespace().peekable();
        let name = cells.next_if(|cell| !cell.contains('/')).unwrap_or("");
        let mut node =
            NodeState { metadata: Metadata::named(text.token(name), None), ..NodeState::default() };
        match cells.peek() {
            None if name.is_empty() => continue,
            None | Some(&"<none>") => node.lacks_pod_cidr = Some(node.metadata.place.clone()),
            Some(_) => cells.for_each(|cell| node.add_blocks(&text.token(cell))),
        }
        if node.pod_cidrs.is_empty() && node.lacks_pod_cidr.is_none() {
            return;
        }
        nodes.push(node);
    }
    if nodes.iter().any(|node| !node.pod_cidrs.is_empty()) {
        findings.identify(piece.id, "pod CIDRs of Nodes");
        nodes.into_iter().for_each(|node| state.add_node(node));
    }
}
