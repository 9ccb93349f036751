//! What an installer does when the spec of a running cluster changes. Rules read this, and name no installer.

use super::Cluster;
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Sourced, Text};

type Value = Sourced<String>;

/// By default every setting is handed to Kubernetes's own programs unchecked.
#[derive(Clone, Debug, Default)]
pub struct ChangePolicy {
    pub upkeep: Upkeep,
    pub guards: Vec<Guard>,
    pub reissue: Reissue,
    /// The host at which nodes and clients reach the API.
    pub endpoint: Option<Value>,
    /// The SANs that are one machine's own, and that come and go with it.
    pub machine_sans: Vec<String>,
    /// The issuers whose service account tokens are accepted. The first signs. Empty if not known.
    pub token_issuers: Vec<Value>,
    /// A sentence on what this installer adds to the harm of a change.
    pub notes: &'static [(Topic, &'static str)],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Upkeep {
    #[default]
    ByOperator,
    /// The platform carries out every change of a CIDR, DNS or the certificate that its guards let through.
    ByPlatform,
    /// Nothing is changed: the cluster is deleted and made again.
    Disposable,
}

/// When the API server's certificate follows the spec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reissue {
    #[default]
    Unknown,
    ByHand,
    WhenNameIsMissing,
    WithNewMachines,
    AtOnce,
}

/// A setting that the shared rules know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Name,
    ServiceCidr,
    PodCidr,
    NodeMask,
    Domain,
    DnsAddress,
    Endpoint,
}

/// A setting whose change does not reach the running cluster as it is written.
#[derive(Clone, Debug)]
pub struct Guard {
    /// For the middle of a sentence. It pairs the guard with its twin in the other version.
    pub label: Text,
    /// Where the guard objects, the shared rules say nothing on this.
    pub topic: Option<Topic>,
    /// Empty if not known. One empty string if known to be unset.
    pub values: Vec<Value>,
    pub response: &'static Response,
    /// Whether the change from the first values to the second goes through.
    pub allows: fn(&[Value], &[Value]) -> bool,
}

#[derive(Debug)]
pub struct Response {
    pub outcome: Outcome,
    /// What happens, in full sentences.
    pub what: &'static str,
    /// How to get there all the same.
    pub way: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This program refuses the new spec.
    Refused(&'static str),
    /// It cannot be done, though the spec is taken.
    Impossible,
    /// Its makers say that it cannot be done, though nothing refuses it.
    Unsupported,
    /// The spec is taken, and stops being true.
    Ignored,
    /// The cluster is destroyed and made again.
    Replaced,
    /// A new cluster is made beside the old one.
    SecondCluster,
}

pub const NEW_CLUSTER: &str = "To change it, build a new cluster and move the workloads.";

/// For an installer that knows a cluster by its name.
pub static KNOWN_BY_NAME: Response = Response {
    outcome: Outcome::SecondCluster,
    what: "A cluster is known by its name, so this describes a second one, and no longer the one that runs.",
    way: "If a second cluster is meant, delete the first once the workloads have moved.",
};

impl ChangePolicy {
    pub fn guard(
        &mut self,
        label: impl Into<Text>,
        topic: Option<Topic>,
        values: Vec<Value>,
        response: &'static Response,
    ) -> &mut Guard {
        let index = self.guards.len();
        self.guards.push(Guard { label: label.into(), topic, values, response, allows: |_, _| false });
        &mut self.guards[index]
    }

    /// Behind a space, or nothing.
    pub fn note_on(&self, topic: Topic) -> String {
        let note = self.notes.iter().find(|(about, _)| *about == topic);
        note.map(|(_, text)| format!(" {text}")).unwrap_or_default()
    }
}

impl Cluster {
    /// Guards one of the model's own values. Set that first.
    pub fn guard(&mut self, topic: Topic, response: &'static Response) -> &mut Guard {
        let named = |name: &String| Sourced::set(name.clone(), self.place.clone());
        let (label, values) = match topic {
            Topic::Name => ("the cluster's name", self.name.iter().map(named).collect()),
            Topic::ServiceCidr => ("the service CIDR", as_text(&self.service_ranges)),
            Topic::PodCidr => ("the pod CIDR", as_text(&self.pod_ranges)),
            Topic::NodeMask => ("the node mask", as_text(&self.node_masks)),
            Topic::Domain => ("the cluster domain", vec![self.domain.clone()]),
            Topic::DnsAddress => ("the DNS Service's address", as_text(&self.dns_service_ips)),
            Topic::Endpoint => ("the endpoint", self.on_change.endpoint.iter().cloned().collect()),
        };
        self.on_change.guard(label, Some(topic), values, response)
    }

    /// Runs `add`, and notes the SANs that it adds as a machine's own.
    pub fn add_machine_sans(&mut self, add: &dyn Fn(&mut Cluster)) {
        let known = self.sans.len();
        add(self);
        self.on_change.machine_sans = self.sans[known..].iter().map(|san| san.value.clone()).collect();
    }

    /// As kubeadm and k3s have it. Set `domain` first.
    pub fn derive_token_issuer_from_domain(&mut self) {
        let issuer = format!("https://{}.{}", super::sans::SERVICE_NAME, self.domain.value);
        self.on_change.token_issuers =
            vec![self.domain.derive(issuer, "It is made from the cluster domain.")];
    }
}

pub fn as_text<T: ToString>(values: &[Sourced<T>]) -> Vec<Value> {
    values.iter().map(|value| value.with(value.value.to_string())).collect()
}

/// For a guard's `allows`.
pub fn cidrs(values: &[Value]) -> Vec<IpNet> {
    values.iter().filter_map(|value| net::parse_cidr(&value.value, LeadingZeros::Refused)).collect()
}
