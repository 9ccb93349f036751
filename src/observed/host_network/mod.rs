//! A node's routes and addresses, and the range that its CNI was given.

mod listing;
mod objects;
mod recogniser;

use recogniser::LISTING;
pub use recogniser::RECOGNISER;

use super::{Context, Observed, Reader};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Findings, Origin, Sourced, Token};
use crate::cluster::Network;
use crate::input::{CommandLine, Content, Document, Piece};

pub static READER: Reader = Reader { read, rules: &[] };

#[derive(Default)]
pub struct HostNetwork {
    /// Without the CNI's own devices.
    pub networks: Vec<Network>,
    pub cni_ranges: Vec<Sourced<IpNet>>,
    /// Cilium masquerades what pods send to any other address.
    pub native_routing_ranges: Vec<Sourced<IpNet>>,
    /// Those that each Node's `podCIDR` has to lie in. Other plugins than flannel have blocks of their own.
    pub node_block_ranges: Vec<Sourced<IpNet>>,
}

const CONTROL_PLANE: &str = "the control plane";

/// A cloud allows a VPC only a handful of ranges, and they come before its subnets.
const MOST_POD_NETWORKS: usize = 16;

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let host = &mut observed.host;
    let known = host.networks.len();
    let lacks_pod_range = context.cluster.is_none_or(|cluster| cluster.pod_ranges.is_empty());
    if let Some(command) = piece.command()
        && let Some(address) = published_flannel(command)
    {
        let because = "The CIDR in the manifest that Flannel publishes.";
        host.cni_ranges
            .push(Sourced::default(net::literal("10.244.0.0/16"), because).at(address.place.clone()));
        findings.identify(piece.id, "command that installs Flannel");
        return;
    }
    let kind = match &piece.content {
        // A pod's own address and routes lie in the pod CIDR.
        Content::Text(LISTING, text) if !piece.from.in_pod => Some(listing::read(text, host)),
        Content::Document(document) => {
            if lacks_pod_range && let Some(command) = controller_manager(document) {
                pod_range_flag(&command, host);
            }
            objects::read(document, host)
        }
        Content::Command(command) if lacks_pod_range => pod_range_flag(command, host),
        _ => None,
    };
    if let Some(kind) = kind {
        findings.identify(piece.id, kind);
    }
    host.mark_pod_networks(known, context);
}

/// The flags of its static pod.
fn controller_manager(document: &Document) -> Option<CommandLine> {
    let container = document.root().at("spec.containers").items().next()?;
    (container.get("name").str() == "kube-controller-manager").then(|| {
        let mut command = CommandLine::of_container(container);
        command.words.retain(|word| word.text.starts_with('-'));
        command
    })
}

/// A manifest that is applied straight from its address cannot have been edited.
fn published_flannel(command: &CommandLine) -> Option<&Token> {
    let is_applied = command.words.iter().any(|word| word.text == "apply" || word.text == "create");
    let is_manifest = |address: &str| {
        let is_projects = address.contains("/flannel-io/flannel/") || address.contains("/coreos/flannel/");
        address.starts_with("https://") && is_projects && address.ends_with("/kube-flannel.yml")
    };
    if command.program() != "kubectl" || !is_applied {
        return None;
    }
    command.words.iter().find(|word| is_manifest(&word.text))
}

/// Where no installer's input states the pod CIDR, this flag shows it.
fn pod_range_flag(command: &CommandLine, host: &mut HostNetwork) -> Option<&'static str> {
    let is_told = ["kube-controller-manager", "kube-proxy", ""].contains(&command.program());
    if !is_told {
        return None;
    }
    let ranges = command.value("--cluster-cidr")?;
    ranges.split(',').iter().for_each(|range| host.add_cni_range(range, CONTROL_PLANE));
    Some("pod CIDR flag")
}

impl HostNetwork {
    /// Notes which of the networks from position `first` on lie where the cluster's pods are meant to.
    pub fn mark_pod_networks(&mut self, first: usize, context: &Context) {
        let Some(cluster) = context.cluster else { return };
        for network in &mut self.networks[first..] {
            let mut around = cluster.networks.iter().take(MOST_POD_NETWORKS);
            network.hosts_pods =
                around.any(|outer| outer.hosts_pods && outer.range.value.contains(&network.range.value));
        }
    }

    fn add_cni_range(&mut self, token: &Token, plugin: &str) {
        if let Some(range) = range_of(token) {
            self.add_range_of(plugin, &range);
        }
    }

    pub(super) fn add_range_of(&mut self, plugin: &str, range: &Sourced<IpNet>) {
        let because = format!("The CIDR that {plugin} was given.");
        let range = range.with(range.value.trunc()).because(because);
        if matches!(plugin, "flannel" | CONTROL_PLANE) {
            self.node_block_ranges.push(range.clone());
        }
        self.cni_ranges.push(range);
    }
}

/// A range, or an address as a range of one.
fn range_of(token: &Token) -> Option<Sourced<IpNet>> {
    let address = || net::parse_ip(&token.text, LeadingZeros::Decimal).map(IpNet::from);
    let range = net::parse_cidr(&token.text, LeadingZeros::Decimal).or_else(address)?;
    Some(Sourced::new(range, Origin::Set, "Shown on a node.").at(token.place.clone()))
}
