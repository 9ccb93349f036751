//! Whether an address that pods are given as their nameserver leads to cluster DNS.
//! The rule and the trace both ask here, so they cannot disagree.

use std::collections::BTreeMap;
use std::net::IpAddr;

use super::Model;
use crate::base::wording::{list, quote};
use crate::base::{Place, net};
use crate::cluster::{Cluster, Kubelet};
use crate::observed::Observed;

/// Why a nameserver is not cluster DNS.
pub struct Misdirection {
    /// As the end of a sentence.
    pub why: String,
    pub other: Option<Place>,
    pub other_label: &'static str,
}

pub fn index_services(observed: &Observed) -> BTreeMap<IpAddr, usize> {
    let mut services = BTreeMap::new();
    for (position, service) in observed.services.iter().enumerate() {
        for address in &service.cluster_ips {
            services.insert(address.value, position);
        }
    }
    services
}

impl Model<'_> {
    pub fn is_dns_address(&self, address: IpAddr) -> bool {
        self.effective.dns_addresses.iter().any(|dns| dns.value == address)
    }

    pub fn is_in_service_cidr(&self, address: IpAddr) -> bool {
        self.effective.service_cidrs.iter().any(|cidr| cidr.value.contains(&address))
    }

    /// `None` where it is cluster DNS, or may be.
    pub fn misdirection(&self, address: IpAddr, kubelet: &Kubelet) -> Option<Misdirection> {
        let found = |why, other: &Option<Place>, other_label| {
            Some(Misdirection { why, other: other.clone(), other_label })
        };
        let cluster = self.cluster.as_ref();
        let service = self.services_by_address.get(&address);
        let service = service.map(|&position| &self.observed.services[position]);
        let cache = cluster.and_then(|cluster| cluster.node_local_dns.as_ref());
        let is_on_node = net::is_link_local(address)
            || cache.into_iter().chain(&kubelet.node_ip).any(|own| own.value == address);
        if is_on_node || service.is_some_and(|service| service.has_dns_port || service.is_cluster_dns()) {
            return None;
        }
        if let Some(service) = service.filter(|service| service.is_live) {
            let why = format!("which is the Service {}, not a DNS server", quote(&service.full_name()));
            return found(why, &Some(service.place.clone()), "That Service");
        }
        if self.is_dns_address(address) {
            return None;
        }
        let api = cluster.and_then(Cluster::api_service_ip);
        if let Some(api) = api.filter(|api| !api.is_assumed() && api.value == address) {
            let why = "which is the API Service, not a DNS server".to_owned();
            return found(why, &api.place, "The service CIDR");
        }
        let dns = &self.effective.dns_addresses;
        // A table shows only the first address of a dual-stack Service.
        let may_be_hidden = self.effective.is_dns_service_pasted
            && dns.iter().all(|dns| dns.value.is_ipv6() != address.is_ipv6());
        if let (Some(first), false) = (dns.first(), may_be_hidden) {
            let why = format!("but the DNS Service is at {}", list(dns.iter().map(|dns| dns.value), "and"));
            return found(why, &first.place, "The DNS Service's address comes from this");
        }
        // An installer that sets up no DNS Service may mean pods to use a server outside the cluster.
        if self.observed.api_servers.is_empty() || self.is_in_service_cidr(address) {
            return None;
        }
        let cidr = self.effective.service_cidrs.first()?;
        found(format!("which is outside the service CIDR `{}`", cidr.value), &cidr.place, "The service CIDR")
    }
}
