//! The pods that each node needs: kube-proxy, the node-local cache and the network plugin.

use crate::base::net::{self, LeadingZeros};
use crate::base::{Index, Place, Set, Sourced};
use crate::model::Model;
use crate::observed::kubectl::Kind;
use crate::observed::state::{Component, Health, PodState, Readiness, Replicas, State};

/// Where the add-on and Kubespray put the cache. Platforms have other link-local servers, with no pod.
const CACHE_ADDRESSES: [&str; 2] = ["169.254.20.10", "169.254.25.10"];

pub struct Agents<'m> {
    pub ready: usize,
    pub failing: Vec<Failing<'m>>,
    pub absences: Vec<Absence<'m>>,
    /// A DaemonSet with fewer ready pods than nodes.
    pub short: Option<(&'m PodState, &'m Replicas)>,
    /// Nothing has cut the list that they are in, and it shows their nodes.
    pub is_placed: bool,
}

pub struct Failing<'m> {
    pub pod: &'m PodState,
    pub health: &'m Health,
    /// A pod on the same node that needs it.
    pub client: Option<&'m PodState>,
}

/// A node that has none, though it should.
pub struct Absence<'m> {
    pub node: &'m str,
    pub place: &'m Place,
    pub client: Option<&'m PodState>,
    /// For the cache, the nameserver at which nothing listens without it.
    pub nameserver: Option<&'m Sourced<String>>,
}

impl<'m> Agents<'m> {
    pub fn of(model: &'m Model, component: Component) -> Agents<'m> {
        let state = &model.observed.state;
        let clients = clients_by_node(state);
        let client_on = |node: &str| Some(&state.pods[*clients.get(node)?]);
        let pods = state.pods_of(component).filter(|pod| !pod.is(Readiness::Gone));
        let mut failing = Vec::new();
        for pod in pods.clone().filter(|pod| pod.is(Readiness::Unready)) {
            let client = pod.node.as_ref().and_then(|node| client_on(&node.text));
            failing.extend(pod.health.as_ref().map(|health| Failing { pod, health, client }));
        }
        let label =
            if component == Component::NodeCache { "k8s-app=node-local-dns" } else { "k8s-app=kube-proxy" };
        let namespace =
            pods.clone().find_map(|pod| pod.metadata.namespace.as_deref()).unwrap_or("kube-system");
        let has_any = pods.clone().next().is_some();
        let is_whole = state.lists.covering(Kind::Pod, namespace, has_any.then_some(label)).is_some();
        let mut absences = Vec::new();
        let is_placed = pods.clone().all(|pod| pod.node.is_some());
        if is_whole && is_placed && component != Component::NetworkPlugin {
            let mut served = Set::default();
            for node in pods.clone().filter_map(|pod| pod.node.as_ref()) {
                served.insert(node.text.clone());
            }
            absences = nodes_in_use(model, &clients);
            absences.retain(|absence| {
                served.insert(absence.node.to_owned()) && is_missed(absence, component, has_any)
            });
        }
        let is_short = |(_, replicas): &(&PodState, &Replicas)| {
            replicas.ready.is_some_and(|ready| ready < replicas.desired)
        };
        Agents {
            ready: pods.filter(|pod| pod.is(Readiness::Ready)).count(),
            failing,
            absences,
            short: state.replicas_of(component).find(is_short),
            is_placed: is_whole && is_placed,
        }
    }

    /// The nodes whose pods are left without it, each with where that shows and one such pod.
    pub fn fatal_nodes(&self) -> Vec<(&'m str, &'m Place, Option<&'m PodState>)> {
        let mut nodes: Vec<_> =
            self.absences.iter().map(|absence| (absence.node, absence.place, absence.client)).collect();
        for failing in self.failing.iter().filter(|failing| failing.client.is_some()) {
            nodes.extend(
                failing
                    .pod
                    .node
                    .as_ref()
                    .map(|node| (node.text.as_str(), &failing.health.status.place, failing.client)),
            );
        }
        nodes
    }
}

/// No kube-proxy at all proves nothing, since a network plugin may do its work. A cache that shares the
/// DNS Service's address is not missed, since queries then go on to the Service.
fn is_missed(absence: &Absence, component: Component, has_any: bool) -> bool {
    match (component, absence.nameserver) {
        (Component::NodeCache, Some(server)) => has_any || CACHE_ADDRESSES.contains(&server.value.as_str()),
        (Component::NodeCache, None) => false,
        _ => has_any,
    }
}

/// Applications come before the cluster's own pods.
fn clients_by_node(state: &State) -> Index {
    let mut clients = Index::new();
    for (position, pod) in state.pods.iter().enumerate() {
        if let (Some(node), true) = (&pod.node, pod.is_client() && pod.component == Component::Application) {
            clients.entry(node.text.clone()).or_insert(position);
        }
    }
    clients
}

/// The nodes of the applications that are shown, then the other workers.
fn nodes_in_use<'m>(model: &'m Model, clients: &Index) -> Vec<Absence<'m>> {
    let state = &model.observed.state;
    let mut kubelets = Index::new();
    for (position, node) in model.nodes.iter().enumerate() {
        kubelets.insert(node.name.clone().unwrap_or_default(), position);
    }
    let pasted = model.observed.resolv_files.iter().find(|file| file.is_pods);
    let absence = |node: &'m str, place: &'m Place, client| {
        let own = kubelets.get(node).or(kubelets.get("")).map(|&position| &model.nodes[position].kubelet);
        let stated = own.and_then(|kubelet| kubelet.cluster_dns.as_ref()?.first());
        let nameserver = stated.or_else(|| pasted?.lists.nameservers.first());
        Absence { node, place, client, nameserver: nameserver.filter(|server| is_link_local(server)) }
    };
    let mut nodes = Vec::new();
    for client in clients.values().map(|&position| &state.pods[position]) {
        nodes.extend(client.node.as_ref().map(|node| absence(&node.text, &node.place, Some(client))));
    }
    for node in state.nodes.iter().filter(|node| node.is_ordinary_worker()) {
        nodes.push(absence(&node.metadata.name, &node.metadata.place, None));
    }
    nodes.retain(|absence| state.takes_daemon_sets(absence.node));
    nodes
}

fn is_link_local(server: &Sourced<String>) -> bool {
    !server.is_assumed()
        && net::parse_ip(&server.value, LeadingZeros::Decimal).is_some_and(net::is_link_local)
}
