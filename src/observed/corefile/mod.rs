//! The cluster's DNS servers, from their Corefiles, ConfigMaps and workloads. A Corefile is loaded as
//! CoreDNS loads it, and refused where CoreDNS refuses it.
//!
//! Any piece of the form `Corefile` is read, so whatever renders one only has to push such a piece.

mod block;
mod defaults;
mod deployment;
mod file;
mod kube_dns;
mod listeners;
mod loader;
mod mounts;
mod options;
mod pattern;
mod plugin_names;
pub mod plugins;
mod probes;
mod reader;
mod rules;
mod values;
pub mod zones;

pub use block::{Block, MOST_RULES};
pub use file::{Corefile, CorefileRole};
pub use pattern::Match;
pub use probes::Probe;
pub use reader::read;
pub use rules::{NO_UPSTREAM, RULES};

use super::Observed;
use crate::base::Version;

/// Which Corefile each server runs with.
#[derive(Default)]
pub struct Servers {
    /// Positions in `Observed::corefiles`.
    cluster_dns: Option<usize>,
    node_cache: Option<usize>,
    default_cluster_dns: Corefile,
    default_node_cache: Corefile,
    unserved_probes: Vec<Probe>,
    release: Option<Version>,
}

impl Observed {
    /// The pasted one with what was pasted to go into it, or else the installer's default.
    pub fn cluster_dns(&self) -> &Corefile {
        let servers = &self.dns_servers;
        servers.cluster_dns.map_or(&servers.default_cluster_dns, |position| &self.corefiles[position])
    }

    /// The same for the node-local cache, whether or not the cluster has one.
    pub fn node_cache(&self) -> &Corefile {
        let servers = &self.dns_servers;
        servers.node_cache.map_or(&servers.default_node_cache, |position| &self.corefiles[position])
    }

    pub fn is_cluster_dns_shown(&self) -> bool {
        self.dns_servers.cluster_dns.is_some()
    }

    pub fn is_node_cache_shown(&self) -> bool {
        self.dns_servers.node_cache.is_some()
    }

    /// That of cluster DNS, where an image, the request or the Kubernetes version tells it.
    pub fn coredns_release(&self) -> Option<Version> {
        self.dns_servers.release
    }

    /// The probes of CoreDNS's container at whose ports no plugin listens.
    pub fn unserved_probes(&self) -> &[Probe] {
        &self.dns_servers.unserved_probes
    }
}
