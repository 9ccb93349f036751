//! A pod, or the template of a workload: where it runs, how it is labelled, and whether it is ready.

mod manifest;
mod printed;

use std::net::IpAddr;

pub use manifest::read as of_manifest;
pub use printed::{of_description, of_row};

use super::{Component, State};
use crate::base::{Place, Token, among};
use crate::observed::kubectl::{Kind, Labels, Metadata, ObjectName};

pub struct PodState {
    pub kind: Kind,
    /// For a workload, the labels are those of its pods.
    pub metadata: Metadata,
    pub component: Component,
    pub node: Option<Token>,
    pub address: Option<IpAddr>,
    pub is_on_host_network: bool,
    /// Its `dnsPolicy` gives it other nameservers than the cluster's.
    pub bypasses_cluster_dns: bool,
    /// It has search domains or host aliases of its own, so a short name may mean anything.
    pub has_own_names: bool,
    /// `None` for a workload, and for a pod whose status is not shown.
    pub health: Option<Health>,
    /// Of a Deployment or a DaemonSet.
    pub replicas: Option<Replicas>,
    /// The names of its containers' ports with their numbers, where all are shown.
    pub ports: Option<Vec<(String, u16)>>,
    pub short_names: Vec<Token>,
    /// That of its first container.
    pub image: Option<Token>,
    pub memory_limit: Option<Token>,
}

pub struct Health {
    pub readiness: Readiness,
    /// As the STATUS column has it.
    pub status: Token,
    /// Where else the same shows.
    pub evidence: Vec<Place>,
    /// Why its container ended the last time, such as `OOMKilled`.
    pub last_end: Option<Token>,
    /// What the scheduler or the kubelet last said against it.
    pub complaint: Option<Token>,
    /// It was picked by name or by a filter, so it says nothing of its fellows.
    pub is_picked: bool,
    /// At another moment of the same paste it is ready.
    pub was_ready: bool,
    /// Its count of restarts, if that is high and the last was a moment ago.
    pub keeps_restarting: Option<Token>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Readiness {
    Ready,
    Unready,
    /// It has ended or is ending, and its controller makes another.
    Gone,
}

pub struct Replicas {
    pub desired: u32,
    /// `None` in a manifest with no status.
    pub ready: Option<u32>,
    pub place: Place,
}

const STARTING: &str = "Pending ContainerCreating PodInitializing Running";
const GONE: &str = "Completed Succeeded Failed Evicted Terminating Terminated Shutdown NodeShutdown NodeAffinity \
    NodeLost ContainerStatusUnknown Preempting UnexpectedAdmissionError";

impl Health {
    /// READY decides, since an unready pod is `Running` too.
    fn new(is_ready: bool, status: Token, is_picked: bool) -> Health {
        let readiness = if among(GONE, &status.text) || status.text.starts_with("OutOf") {
            Readiness::Gone
        } else if is_ready {
            Readiness::Ready
        } else {
            Readiness::Unready
        };
        let evidence = Vec::new();
        Health {
            readiness,
            status,
            evidence,
            last_end: None,
            complaint: None,
            is_picked,
            was_ready: false,
            keeps_restarting: None,
        }
    }

    /// A crashing pod is ready for moments, so being ready undoes only the states of a start.
    fn merge(&mut self, mut other: Health) {
        let is_starting = among(STARTING, &self.status.text) || self.status.text.starts_with("Init:");
        let has_moved_on = other.readiness == Readiness::Ready || other.status.text != self.status.text;
        if self.readiness == Readiness::Unready && is_starting && has_moved_on {
            other.is_picked &= self.is_picked;
            *self = other;
            return;
        }
        if self.readiness == Readiness::Ready || other.readiness == Readiness::Gone {
            std::mem::swap(self, &mut other);
        }
        self.was_ready |= other.was_ready || other.readiness == Readiness::Ready;
        self.is_picked &= other.is_picked;
        self.last_end = self.last_end.take().or(other.last_end);
        self.complaint = self.complaint.take().or(other.complaint);
        if other.readiness == Readiness::Unready && self.evidence.len() < 8 {
            self.evidence.push(other.status.place);
            self.evidence.append(&mut other.evidence);
        }
    }
}

impl PodState {
    fn new(kind: Kind, metadata: Metadata) -> PodState {
        PodState {
            kind,
            component: Component::of(&metadata),
            metadata,
            node: None,
            address: None,
            is_on_host_network: false,
            bypasses_cluster_dns: false,
            has_own_names: false,
            health: None,
            replicas: None,
            ports: None,
            short_names: Vec::new(),
            image: None,
            memory_limit: None,
        }
    }

    pub fn is(&self, readiness: Readiness) -> bool {
        self.health.as_ref().is_some_and(|health| health.readiness == readiness)
    }

    pub fn labels(&self) -> &Labels {
        &self.metadata.labels
    }

    /// Whether it may send queries to cluster DNS over the pod network.
    pub fn is_client(&self) -> bool {
        let is_ordinary = matches!(self.component, Component::Application | Component::System);
        is_ordinary && !self.is_on_host_network && !self.bypasses_cluster_dns && !self.is(Readiness::Gone)
    }

    fn merge(&mut self, other: PodState) {
        if other.metadata.labels.is_complete || self.metadata.labels.is_empty() {
            self.metadata.labels = other.metadata.labels;
        }
        self.metadata.namespace = self.metadata.namespace.take().or(other.metadata.namespace);
        self.component = Component::of(&self.metadata);
        match (&mut self.health, other.health) {
            (Some(health), Some(later)) => health.merge(later),
            (health, later) => *health = health.take().or(later),
        }
        self.node = other.node.or(self.node.take());
        self.address = other.address.or(self.address);
        self.is_on_host_network |= other.is_on_host_network;
        self.bypasses_cluster_dns |= other.bypasses_cluster_dns;
        self.has_own_names |= other.has_own_names;
        self.ports = other.ports.or(self.ports.take());
        self.image = other.image.or(self.image.take());
        self.memory_limit = other.memory_limit.or(self.memory_limit.take());
        if self.short_names.is_empty() {
            self.short_names = other.short_names;
        }
    }
}

impl State {
    /// Only pods that exist are the same where their names are.
    pub(super) fn add_pod(&mut self, pod: PodState) {
        let Metadata { name, namespace, is_live, .. } = &pod.metadata;
        if pod.kind != Kind::Pod || !is_live || name.is_empty() {
            return self.pods.push(pod);
        }
        let in_namespace = ObjectName::new(namespace.as_deref().unwrap_or(""), name);
        let is_same =
            |&position: &usize| namespace.is_none() || self.pods[position].metadata.namespace.is_none();
        let by_name = self.pods_by_name.get(name).copied().filter(is_same);
        let position =
            self.pods_by_full_name.get(&in_namespace).copied().or(by_name).unwrap_or(self.pods.len());
        self.pods_by_name.insert(name.clone(), position);
        self.pods_by_full_name.insert(in_namespace, position);
        match self.pods.get_mut(position) {
            Some(known) => known.merge(pod),
            None => self.pods.push(pod),
        }
    }
}
