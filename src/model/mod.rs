//! All that is known of one cluster, settled once. Rules and the report only read it.

mod bare_cluster;
mod certificates;
mod chain;
mod domains;
mod effective;
pub mod health;
mod inquiry;
mod nameservers;
mod nodes;
mod peering;
mod pods;
mod suffixes;
mod surroundings;
mod traces;
mod transition;
mod verifications;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::rc::Rc;

pub use domains::known as known_domain;
pub use effective::Effective;
pub use inquiry::{Answer, Inquiry};
pub use nodes::{Node, NodeSource};
pub use peering::{Member, Peering};
pub use suffixes::Suffix;
pub use transition::{Difference, PlainValue, Transition};
pub use verifications::{Verdict, Verification};

use crate::base::{Findings, Refusals, Sourced, Version};
use crate::cluster::Cluster;
use crate::cluster::layout::Layout;
use crate::cluster::namespaces::{self, SystemNamespace};
use crate::dns::Pod;
use crate::dns::chain::{Records, Upstreams, Zone};
use crate::observed::Observed;
use crate::settings::Settings;

pub struct Model<'s> {
    pub settings: &'s Settings<'s>,
    pub kubernetes: Sourced<Version>,
    /// Absent where nothing describes the cluster itself, as with a lone resolv.conf.
    pub cluster: Option<Cluster>,
    /// Shared with the models of the same cluster at later releases.
    pub observed: Rc<Observed>,
    pub effective: Effective,
    /// Never empty. In the order of their names, so that the order of the input changes nothing.
    pub nodes: Vec<Node>,
    /// The workloads, then the pods whose files were pasted, then any sample pods.
    pub pods: Vec<Pod>,
    pub layout: Layout,
    pub refusals: Refusals,
    /// The request's stand-in for the whole of DNS.
    pub zone: Option<Zone>,
    /// What the request says of single servers.
    pub upstreams: Upstreams,
    /// One for each name in the request's `verify`.
    pub verifications: Vec<Verification>,
    /// Positions in `pods` of those for which a requested lookup fails.
    pub failing_pods: Vec<usize>,
    records: Records,
    /// From an address to a position in `observed.services`.
    services_by_address: BTreeMap<IpAddr, usize>,
    /// Found when the first trace asks.
    obstacles: OnceCell<health::Obstacles>,
}

/// What the readers made of one cluster's input.
pub struct Parts<'s> {
    pub settings: &'s Settings<'s>,
    pub kubernetes: Sourced<Version>,
    pub installed: Option<Cluster>,
    pub observed: Rc<Observed>,
    pub refusals: Refusals,
}

impl<'s> Model<'s> {
    /// Adds to `findings` what it has to assume, and what stays unexplained.
    pub fn new(parts: Parts<'s>, findings: &mut Findings) -> Self {
        let Parts { settings, kubernetes, installed, observed, refusals } = parts;
        let drafts = nodes::gather(installed.as_ref(), &observed);
        let domains = domains::settle(installed.as_ref(), &drafts, &observed);
        let cluster = installed.or_else(|| bare_cluster::derive(&observed, &domains, findings));
        let effective = Effective::settle(cluster.as_ref(), domains, &drafts, &observed, &refusals, findings);
        let nodes = nodes::finish(drafts, &effective, &observed, kubernetes.value);
        let pods = pods::list(cluster.is_some(), &nodes, &observed, settings);
        pods::state_assumptions(&pods, &nodes, &observed, findings);
        let mut model = Model {
            layout: surroundings::layout(cluster.as_ref(), &observed, &nodes, settings),
            records: Records::new(
                cluster.as_ref(),
                &effective.dns_addresses,
                &observed,
                &pods,
                kubernetes.value,
            ),
            services_by_address: nameservers::index_services(&observed),
            zone: settings.request.zone.as_ref().map(Zone::new),
            upstreams: Upstreams::of(settings.request),
            verifications: Vec::new(),
            failing_pods: Vec::new(),
            obstacles: OnceCell::new(),
            settings,
            kubernetes,
            cluster,
            observed,
            effective,
            nodes,
            pods,
            refusals,
        };
        model.verifications = verifications::verify(&model, findings);
        model.failing_pods = traces::find_failures(&model, findings);
        model
    }

    /// The domain that pods search, for a question that names no node. Assumed if need be.
    pub fn searched_domain(&self) -> &Sourced<String> {
        self.nodes[0].domain()
    }

    /// With the NamespaceLifecycle admission plugin off, each of them can be deleted.
    pub fn system_namespaces(&self) -> Vec<SystemNamespace> {
        let is_unprotected = self.observed.api_servers.iter().any(|server| !server.protects_namespaces);
        let mut namespaces = namespaces::system_namespaces(self.kubernetes.value);
        for namespace in &mut namespaces {
            namespace.deletable |= is_unprotected;
        }
        namespaces
    }
}
