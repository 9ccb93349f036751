//! What kubectl shows of a running cluster: pods, nodes, policies and permissions. Each kind is read
//! from tables, from `describe`, and from YAML or JSON.

mod backends;
mod component;
mod hosts;
mod lists;
mod messages;
mod node;
mod permissions;
mod pod;
mod policy;

pub use component::Component;
pub use lists::Lists;
pub use messages::{FAILED, HEADING, RECOGNISER as MESSAGE, SKIPPED_NODES};
pub use node::NodeState;
pub use pod::{Health, PodState, Readiness, Replicas};
pub use policy::{Direction, Peer, Policy, PolicyRule, PortRule};

use super::kubectl::description::Description;
use super::kubectl::{Kind, Metadata, ObjectIndex, Query, table};
use super::{Context, Observed, Reader};
use crate::base::wording::count;
use crate::base::{Findings, Index};
use crate::input::{Content, Document, Excerpt, Form, Piece, Role};
use permissions::Permissions;

pub static READER: Reader = Reader { read, rules: &[] };

#[derive(Default)]
pub struct State {
    /// Pods, and the templates of Deployments and the like. A pod that is shown twice is here once.
    pub pods: Vec<PodState>,
    pub nodes: Vec<NodeState>,
    /// Only those whose labels are shown.
    pub namespaces: Vec<Metadata>,
    pub policies: Vec<Policy>,
    /// Policies that are listed without their rules.
    pub unread_policies: Vec<Metadata>,
    /// A network plugin's own kind of policy, a template or a patch may allow what `policies` do not.
    pub has_other_policies: bool,
    pub permissions: Permissions,
    pub lists: Lists,
    pods_by_name: Index,
    pods_by_full_name: ObjectIndex,
    nodes_by_name: Index,
    namespaces_by_name: Index,
}

impl State {
    pub fn namespace(&self, name: &str) -> Option<&Metadata> {
        Some(&self.namespaces[*self.namespaces_by_name.get(name)?])
    }

    /// The pods themselves, without templates.
    pub fn pods_of(&self, component: Component) -> impl Iterator<Item = &PodState> + Clone {
        self.pods.iter().filter(move |pod| pod.component == component && pod.health.is_some())
    }

    /// The Deployments and DaemonSets whose counts are shown.
    pub fn replicas_of(&self, component: Component) -> impl Iterator<Item = (&PodState, &Replicas)> + Clone {
        let own = self.pods.iter().filter(move |pod| pod.component == component);
        own.filter_map(|pod| Some((pod, pod.replicas.as_ref()?)))
    }

    /// A manifest that is about to be applied does not show the labels that the namespace already has.
    fn add_namespace(&mut self, mut namespace: Metadata) {
        if namespace.labels.is_complete || !namespace.labels.is_empty() {
            namespace.labels.is_complete = namespace.is_live;
            self.namespaces_by_name.insert(namespace.name.clone(), self.namespaces.len());
            self.namespaces.push(namespace);
        }
    }
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    if piece.from.is_broken || piece.command().is_some() {
        return;
    }
    let query = &Query::of(piece);
    let known_networks = observed.host.networks.len();
    let shown = match &piece.content {
        Content::Document(document) => read_manifest(piece, document, query, &mut observed.state, findings),
        Content::Text(table::FORM, text) => read_table(piece, text, query, observed, findings),
        Content::Text(Form::Description, text) => read_description(piece, text, query, observed, findings),
        Content::Text(messages::FORM, text) => {
            messages::read(piece, text, query, &mut observed.state.lists, findings);
            None
        }
        Content::Text(_, text) => {
            permissions::read_text(piece, text, &mut observed.state.permissions, findings);
            node::read_values(piece, text, &mut observed.state, findings);
            None
        }
        _ => None,
    };
    observed.host.mark_pod_networks(known_networks, context);
    if let Some(kind) = shown {
        observed.state.lists.note_items(kind, piece, query);
    }
}

/// Kinds that have another reader too are named by that one.
fn read_manifest(
    piece: &Piece,
    document: &Document,
    query: &Query,
    state: &mut State,
    findings: &mut Findings,
) -> Option<Kind> {
    let root = document.root();
    let Some(kind) = Kind::of_manifest(document, query) else {
        state.has_other_policies |= document.kind().ends_with("NetworkPolicy");
        if document.kind().ends_with("List") && root.get("items").is_empty_list() {
            findings.identify(piece.id, "empty list").skipped("kubectl prints this also when it is refused.");
        }
        return None;
    };
    // Such a file shows only a part of what the cluster will get.
    if piece.from.is_template || piece.from.role != Role::Plain {
        state.has_other_policies |= kind == Kind::NetworkPolicy;
        return None;
    }
    let metadata = Metadata::of_manifest(piece, root, query);
    match kind {
        Kind::Pod | Kind::Deployment | Kind::DaemonSet | Kind::OtherWorkload => {
            state.add_pod(pod::of_manifest(kind, metadata, root));
        }
        Kind::Node => state.add_node(node::of_manifest(metadata, root)),
        Kind::Namespace => state.add_namespace(metadata),
        Kind::NetworkPolicy => {
            state.policies.push(policy::of_manifest(piece, metadata, root, findings));
        }
        Kind::ClusterRole => state.permissions.read_manifest(piece, metadata, root, findings),
        Kind::Service | Kind::Endpoints | Kind::EndpointSlice => {}
    }
    Some(kind)
}

fn read_table(
    piece: &Piece,
    text: &Excerpt,
    query: &Query,
    observed: &mut Observed,
    findings: &mut Findings,
) -> Option<Kind> {
    let table = table::parse(text, query);
    for row in &table.rows {
        let state = &mut observed.state;
        match row.kind {
            Kind::Pod | Kind::Deployment | Kind::DaemonSet | Kind::OtherWorkload => {
                state.add_pod(pod::of_row(row));
            }
            Kind::Node => node::read_row(row, observed),
            Kind::Namespace => state.add_namespace(row.metadata.clone()),
            Kind::NetworkPolicy => state.unread_policies.push(row.metadata.clone()),
            Kind::Endpoints | Kind::EndpointSlice => observed.endpoints.push(backends::of_row(row)),
            Kind::Service | Kind::ClusterRole => {}
        }
    }
    let kind = table.rows.first()?.kind;
    let reading = findings.identify(piece.id, format!("table of {}", kind.plural()));
    if let Some(first) = table.unread.first() {
        let note = format!("{} could not be read.", count(table.unread.len(), "row"));
        reading.partial(note.clone());
        findings.leave_open(note, "Paste the table as kubectl printed it.", Some(text.token(first).place));
        return None;
    }
    Some(kind)
}

fn read_description(
    piece: &Piece,
    text: &Excerpt,
    query: &Query,
    observed: &mut Observed,
    findings: &mut Findings,
) -> Option<Kind> {
    let description = &Description::parse(piece, text);
    let kind = description.kind(query)?;
    let metadata = description.metadata(query);
    let state = &mut observed.state;
    let note = match kind {
        Kind::Pod | Kind::Deployment | Kind::DaemonSet | Kind::OtherWorkload => {
            state.add_pod(pod::of_description(kind, metadata, description));
            "Its state, labels and host names are read. It does not show `dnsPolicy`."
        }
        Kind::Node => {
            node::read_description(metadata, description, observed);
            "Its readiness, addresses and pod CIDR are read."
        }
        Kind::Namespace => {
            state.add_namespace(metadata);
            "Its labels are read."
        }
        Kind::NetworkPolicy => {
            state.policies.push(policy::of_description(metadata, description));
            policy::NOTE
        }
        Kind::ClusterRole => {
            state.permissions.read_description(metadata, description)?;
            permissions::NOTE
        }
        Kind::Endpoints | Kind::EndpointSlice => {
            observed.endpoints.push(backends::of_description(metadata, description)?);
            "Its addresses and ports are read."
        }
        Kind::Service => {
            observed.endpoints.extend(backends::of_service(metadata, description));
            return Some(kind);
        }
    };
    findings.identify(piece.id, format!("description of {}", kind.with_article())).partial(note);
    Some(kind)
}
