//! What the `kubernetes` plugin learns from the API server, as far as the input shows.

use std::net::IpAddr;

use crate::base::{Index, Place, Set, Sourced, Version, names};
use crate::cluster::{Cluster, namespaces};
use crate::dns::Pod;
use crate::observed::Observed;
use crate::observed::endpoints::{Endpoint, Endpoints};

#[derive(Default)]
pub struct Records {
    namespaces: Set,
    /// From `name.namespace`, and from each address, to a position in `services`.
    positions: Index,
    services: Vec<ServiceRecord>,
    /// Each pod's `address.namespace`.
    pods: Set,
}

#[derive(Default)]
pub struct ServiceRecord {
    /// `name.namespace`.
    name: String,
    /// A sentence that says how it is known.
    pub what: &'static str,
    pub place: Option<Place>,
    pub addresses: Vec<String>,
    pub is_headless: bool,
    /// The canonical name that an ExternalName Service stands for.
    pub alias: Option<String>,
    /// `None` where the input shows no endpoints for it.
    pub ready: Option<Ready>,
}

#[derive(Default)]
pub struct Ready {
    /// The first object that lists them.
    pub place: Option<Place>,
    pub endpoints: Vec<Endpoint>,
    /// There may be more.
    pub is_partial: bool,
}

impl Records {
    pub fn new(
        cluster: Option<&Cluster>,
        dns_addresses: &[Sourced<IpAddr>],
        observed: &Observed,
        pods: &[Pod],
        kubernetes: Version,
    ) -> Records {
        let mut records = Records::default();
        let system = namespaces::system_namespaces(kubernetes);
        let system = system.iter().map(|namespace| namespace.name);
        let declared =
            observed.namespaces.iter().filter(|used| used.exists()).map(|namespace| &*namespace.name.text);
        for namespace in system.chain(declared).chain(pods.iter().map(|pod| &*pod.namespace)) {
            records.namespaces.insert(namespace.to_owned());
        }
        let api_address = cluster.and_then(Cluster::api_service_ip);
        records.add("kubernetes", "default", "The API server's Service.", api_address.as_slice());
        if observed.dns_services().next().is_none() {
            match cluster {
                Some(cluster) if cluster.dns_service_ips.is_empty() => {}
                Some(cluster) => {
                    records.add(
                        cluster.dns_service_name,
                        cluster.dns_service_namespace,
                        "The DNS Service.",
                        &cluster.dns_service_ips,
                    );
                }
                None => {
                    records.add("kube-dns", "kube-system", "The DNS Service.", dns_addresses);
                }
            }
        }
        for service in &observed.services {
            let record = records.add(
                &service.name,
                &service.namespace,
                "A Service of the input.",
                &service.cluster_ips,
            );
            record.place = Some(service.place.clone());
            record.is_headless = service.is_headless;
            record.alias = service.external_name.as_ref().map(|target| names::canonical(&target.text));
        }
        for endpoints in &observed.endpoints {
            records.add_endpoints(endpoints);
        }
        for (namespace, address) in &observed.pod_addresses {
            records.pods.insert(format!("{address}.{namespace}"));
        }
        records
    }

    fn add(
        &mut self,
        name: &str,
        namespace: &str,
        what: &'static str,
        addresses: &[Sourced<IpAddr>],
    ) -> &mut ServiceRecord {
        let (name, position) = (format!("{name}.{namespace}"), self.services.len());
        let addresses: Vec<_> = addresses.iter().map(|address| address.value.to_string()).collect();
        self.namespaces.insert(namespace.to_owned());
        for key in addresses.iter().chain([&name]) {
            self.positions.insert(key.clone(), position);
        }
        self.services.push(ServiceRecord { name, what, addresses, ..ServiceRecord::default() });
        &mut self.services[position]
    }

    fn add_endpoints(&mut self, object: &Endpoints) {
        self.namespaces.insert(object.namespace.clone());
        for endpoint in object.endpoints.iter().filter(|endpoint| endpoint.pod_name.is_some()) {
            self.pods.insert(format!("{}.{}", endpoint.address, object.namespace));
        }
        let name = format!("{}.{}", object.service, object.namespace);
        let Some(&position) = self.positions.get(&name) else { return };
        let ready = self.services[position].ready.get_or_insert_default();
        ready.endpoints.extend(object.endpoints.iter().filter(|endpoint| endpoint.is_ready).cloned());
        ready.place.get_or_insert_with(|| object.place.clone());
        ready.is_partial |= object.is_partial;
    }

    pub fn has_namespace(&self, namespace: &str) -> bool {
        self.namespaces.contains(namespace)
    }

    pub fn has_pod(&self, namespace: &str, address: IpAddr) -> bool {
        self.pods.contains(&format!("{address}.{namespace}"))
    }

    pub fn service(&self, name: &str, namespace: &str) -> Option<&ServiceRecord> {
        self.services.get(*self.positions.get(&format!("{name}.{namespace}"))?)
    }

    /// The `name.namespace` of the Service that has this address.
    pub fn service_at(&self, address: IpAddr) -> Option<&str> {
        Some(&self.services[*self.positions.get(&address.to_string())?].name)
    }
}
