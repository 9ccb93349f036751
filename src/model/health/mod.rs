//! Whether a query gets from a pod to cluster DNS, by what kubectl shows. The rules and the traces both ask
//! here, so no trace is answered where a finding says that DNS cannot be reached.

mod agents;
mod dns_pods;
mod dns_service;
mod policies;

pub use agents::{Absence, Agents};
pub use dns_pods::DnsPods;
pub use dns_service::{DnsService, PortFault, SelectorFault};
pub use policies::{Client, Isolation, Policies};

use super::Model;
use crate::base::wording::quote;
use crate::base::{Index, Place};
use crate::dns::Pod;
use crate::observed::kubectl::{Answer, ObjectIndex, ObjectName};
use crate::observed::state::Component;

/// What keeps a pod's queries from cluster DNS.
#[derive(Clone)]
pub struct Obstacle {
    pub because: String,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Obstacles {
    for_all: Option<Obstacle>,
    list: Vec<Obstacle>,
    by_node: Index,
    by_pod: ObjectIndex,
    /// For the sample pod or a pasted file, which stands for the pods of its namespace that tables show.
    by_namespace: Index,
}

impl Model<'_> {
    /// A fault of the DNS Service or its pods.
    pub fn obstacle_for_all(&self) -> Option<&Obstacle> {
        self.obstacles.get_or_init(|| Obstacles::find(self)).for_all.as_ref()
    }

    /// A fault on this pod's way there. It holds if the pod asks cluster DNS or the node's cache.
    pub fn obstacle(&self, pod: &Pod) -> Option<&Obstacle> {
        let obstacles = self.obstacles.get_or_init(|| Obstacles::find(self));
        let (on_the_way, node) = match pod.workload(&self.observed) {
            Some(workload) => (
                obstacles.by_pod.get(&ObjectName::new(&pod.namespace, &pod.name)),
                workload.node_name.as_ref(),
            ),
            None => (obstacles.by_namespace.get(&pod.namespace), self.node_of(pod).name.as_ref()),
        };
        let position = on_the_way.or_else(|| obstacles.by_node.get(node?));
        Some(&obstacles.list[*position?])
    }
}

impl Obstacles {
    fn find(model: &Model) -> Obstacles {
        let mut obstacles = Obstacles { for_all: for_all(model), ..Obstacles::default() };
        for (component, title) in
            [(Component::NodeCache, "The node-local cache"), (Component::ServiceProxy, "kube-proxy")]
        {
            let agents = Agents::of(model, component);
            for (node, place, client) in agents.fatal_nodes() {
                let because = format!("{title} does not run on the node {}.", quote(node));
                let position = obstacles.add(because, place);
                obstacles.by_node.insert(node.to_owned(), position);
                let namespace = client.and_then(|client| client.metadata.namespace.clone());
                obstacles.by_namespace.extend(namespace.map(|namespace| (namespace, position)));
            }
        }
        for (client, isolation) in Policies::of(model).isolations {
            if isolation.answer != Answer::No {
                continue;
            }
            let policy = &isolation.policies[0].0.metadata;
            let because = format!("The NetworkPolicy {} lets no query through.", quote(&policy.name));
            let position = obstacles.add(because, &policy.place);
            for pod in &client.pods {
                obstacles.by_pod.insert(ObjectName::new(client.namespace, &pod.metadata.name), position);
            }
            if isolation.is_of_whole_namespace() || !client.pods.is_empty() {
                obstacles.by_namespace.insert(client.namespace.to_owned(), position);
            }
            if client.namespace.is_empty() {
                obstacles.for_all.get_or_insert(obstacles.list[position].clone());
            }
        }
        obstacles
    }

    fn add(&mut self, because: String, place: &Place) -> usize {
        self.list.push(Obstacle { because, place: place.clone() });
        self.list.len() - 1
    }
}

fn for_all(model: &Model) -> Option<Obstacle> {
    let obstacle =
        |because: &str, place: &Place| Some(Obstacle { because: because.to_owned(), place: place.clone() });
    if let Some(place) = DnsPods::of(model).outage() {
        return obstacle("No DNS pod is ready.", place);
    }
    for service in DnsService::all(model).iter().filter(|service| service.is_only_one) {
        if let Some(fault) = service.selector_fault() {
            return obstacle("The DNS Service selects none of the DNS pods.", &fault.selector.place);
        }
        if let Some(endpoints) = service.without_endpoints() {
            return obstacle("The DNS Service has no ready endpoint.", &endpoints.list_place);
        }
        if let Some(fault) = service.port_fault() {
            return obstacle("The DNS Service does not lead UDP port 53 to CoreDNS.", fault.place());
        }
    }
    None
}
