//! A cluster that is known only by its API server's flags. Those are judged where they are read,
//! since they also turn up beside an installer's input.

use super::domains::Domains;
use crate::base::Findings;
use crate::cluster::{Cluster, Network};
use crate::observed::Observed;
use crate::observed::apiserver::PROGRAM;

/// Used where no installer's input describes the cluster.
pub fn derive(observed: &Observed, domains: &Domains, findings: &mut Findings) -> Option<Cluster> {
    let with_ranges = observed.api_servers.iter().find(|server| !server.service_ranges.is_empty());
    let server = with_ranges.or(observed.api_servers.first())?;
    let mut cluster =
        Cluster::new(PROGRAM, server.version.clone(), server.version.clone(), server.place.clone());
    cluster.has_installer = false;
    cluster.service_ranges.clone_from(&server.service_ranges);
    if cluster.service_ranges.is_empty() {
        cluster.leave_out("serviceCidrs", "The flags show no usable `--service-cluster-ip-range`.");
    }
    cluster.leave_out("podCidrs", "The API server is not told the pod CIDR.");
    cluster.networks.extend(
        server.advertise_address.iter().map(|address| Network::address("the advertise address", address)),
    );

    let dns_service = observed.dns_services().next();
    cluster.dns_service_ips = dns_service.map(|service| service.cluster_ips.clone()).unwrap_or_default();
    if cluster.dns_service_ips.is_empty() {
        cluster.leave_out(
            "dnsServiceIps",
            "Whoever installs cluster DNS chooses its address, often the CIDR's tenth.",
        );
        findings.assume(
            "The DNS Service's address is not shown, so the pods' nameserver is only checked against the service CIDR.",
            Some("kubectl get services --all-namespaces"),
        );
    }
    // The API server does not know the cluster domain, but the DNS server and the kubelet do.
    if let Some(domain) = &domains.stated {
        cluster.domain = domain.clone();
    }
    cluster.add_service_name_sans();
    cluster.add_service_address_san();
    cluster.runtime_sans.push("whatever else the certificate was issued for".into());
    Some(cluster)
}
