//! A cluster that no file describes, as a managed one often is, but whose CIDRs `kubeplumb.yaml` states.

use crate::base::{Sourced, Version};
use crate::cluster::Cluster;
use crate::config::StatedCluster;

const TOOL: &str = "kubeplumb.yaml";

pub fn cluster(stated: &StatedCluster, kubernetes: &Sourced<Version>) -> Option<Cluster> {
    stated.address_places().next()?;
    let mut cluster = Cluster::new(TOOL, kubernetes.clone(), kubernetes.clone(), stated.place.clone());
    cluster.name = Some(stated.name.clone());
    cluster.has_installer = false;
    cluster.forwards_to_node_dns = false;
    cluster.service_ranges.clone_from(&stated.service_cidrs);
    cluster.pod_ranges.clone_from(&stated.pod_cidrs);
    cluster.leave_out_missing_ranges("`kubeplumb.yaml` does not state it.");
    cluster.leave_out(
        "dnsServiceIps",
        "Whoever installs cluster DNS chooses its address, often the CIDR's tenth.",
    );
    if let Some(domain) = &stated.domain {
        cluster.domain = domain.clone();
        cluster.kubelet.cluster_domain = Some(domain.clone());
    }
    cluster.add_service_name_sans();
    cluster.add_service_address_san();
    cluster.runtime_sans.push("whatever else the certificate was issued for".into());
    Some(cluster)
}
