//! The `kubernetes` plugin: the names of Services, their endpoints and pods.

use std::net::IpAddr;

use super::records::{Ready, ServiceRecord};
use super::{At, Hop, HopKind, LONGEST_ALIAS_CHAIN, Outcome, Reply, Run};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Version, names};
use crate::observed::corefile::plugins::{Kubernetes, PodRecords};

impl<'a> Run<'a> {
    pub(super) fn kubernetes(&mut self, at: At<'a>, name: &str) -> Reply {
        let domain = self.chain.domain;
        let Some(plugin) = &at.block.kubernetes else { return self.next(at, name) };
        let Some((zone, _)) = plugin.zones.find(name, domain) else { return self.next(at, name) };
        let reply = self.in_cluster(at, plugin, (name, zone), 0);
        if reply.outcome == Outcome::Nxdomain && plugin.fallthrough.find(name, domain).is_some() {
            let hop =
                Hop::plugin("kubernetes", &plugin.place, format!("{} It falls through.", reply.because));
            return self.next(at, name).doubted(reply.assumed).via(hop);
        }
        reply.by_plugin("kubernetes", &plugin.place)
    }

    fn in_cluster(
        &mut self,
        at: At<'a>,
        plugin: &Kubernetes,
        (name, zone): (&str, &str),
        aliases: usize,
    ) -> Reply {
        let records = self.chain.records;
        let labels: Vec<&str> = name[..name.len() - zone.len()].split_terminator('.').collect();
        let (own, namespace, kind) = match labels[..] {
            [] | ["svc" | "pod"] => return no_address(),
            [ref own @ .., namespace, kind @ ("svc" | "pod")] if own.len() <= 3 => (own, namespace, kind),
            _ if zone.is_empty() => {
                return Reply::known(
                    Outcome::Nxdomain,
                    "With the root as its zone, `kubernetes` takes every name for the cluster's.",
                );
            }
            _ => return no_such_name(),
        };
        if !plugin.namespaces.is_empty() && !plugin.namespaces.contains(namespace) {
            return Reply::known(
                Outcome::Nxdomain,
                format!("{} is not among the plugin's `namespaces`.", quote(namespace)),
            );
        }
        if kind == "pod" && plugin.pods == PodRecords::Disabled {
            return Reply::known(
                Outcome::Nxdomain,
                "Without `pods`, the `kubernetes` plugin has no names for pods.",
            );
        }
        let is_old = at.corefile.release < Some(Version::new(1, 11, 0));
        if own.len() == 3 && !is_old && !own[0].starts_with('_') {
            return no_such_name();
        }
        if !records.has_namespace(namespace) {
            return Reply::assumed(
                Outcome::Nxdomain,
                format!("The input shows no namespace {}.", quote(namespace)),
            );
        }
        let Some((&object, below)) = own.split_last() else { return no_address() };
        if kind == "pod" {
            return self.pod(plugin, object, namespace);
        }
        let Some(service) = records.service(object, namespace) else {
            let because = format!("The input shows no Service {} in {}.", quote(object), quote(namespace));
            return Reply::assumed(Outcome::Nxdomain, because);
        };
        let reply = match (&service.alias, below) {
            (Some(target), _) if below.is_empty() || is_old => {
                self.external_name(at, plugin, target, zone, aliases)
            }
            (None, []) => addresses_of(service, plugin).of_type(self.record_type),
            (None, [host]) => endpoint_of(service, host, plugin).of_type(self.record_type),
            (None, [port, _]) if port.starts_with('_') => {
                addresses_of(service, plugin).of_type(self.record_type).doubted(true)
            }
            _ => return no_such_name(),
        };
        let label = format!("{namespace}/{object}");
        let reply = reply.doubted(plugin.has_selector);
        match &service.alias {
            Some(target) if !reply.hops.is_empty() => {
                let because = format!("An ExternalName Service for {}.", quote(target));
                reply.via(Hop::new(HopKind::Record, &label, service.place.as_ref(), because))
            }
            _ => {
                let is_of_endpoints = service.is_headless || !below.is_empty();
                let listed = service.ready.as_ref().and_then(|ready| ready.place.as_ref());
                let place = if is_of_endpoints { listed } else { None };
                reply.at(HopKind::Record, &label, place.or(service.place.as_ref()))
            }
        }
    }

    fn external_name(
        &mut self,
        at: At<'a>,
        plugin: &Kubernetes,
        target: &str,
        zone: &str,
        aliases: usize,
    ) -> Reply {
        if net::parse_ip(target, LeadingZeros::Refused).is_some() {
            return Reply::known(
                Outcome::Nxdomain,
                "Its `externalName` is an address, where CoreDNS takes only a name.",
            );
        }
        if !names::is_within(target, zone) {
            return self.alias(at, target);
        }
        if aliases == LONGEST_ALIAS_CHAIN {
            return no_address();
        }
        let reply = self.in_cluster(at, plugin, (target, zone), aliases + 1);
        if reply.outcome == Outcome::Answer {
            return reply;
        }
        let because = format!("It is an alias of {}, which has no address.", quote(target));
        Reply::known(Outcome::Nodata, because).doubted(reply.assumed)
    }

    fn pod(&self, plugin: &Kubernetes, label: &str, namespace: &str) -> Reply {
        let Some(address) = spelt_address(label) else { return no_such_name() };
        if plugin.pods == PodRecords::Verified && !self.chain.records.has_pod(namespace, address) {
            return Reply::assumed(
                Outcome::Nxdomain,
                "With `pods verified` a pod must have that address, and the input shows none.",
            );
        }
        let reply = Reply::known(Outcome::Answer, "Cluster DNS reads the address from the name.");
        reply.with(vec![address.to_string()]).of_type(self.record_type)
    }
}

fn addresses_of(service: &ServiceRecord, plugin: &Kubernetes) -> Reply {
    let is_empty =
        service.ready.as_ref().is_some_and(|ready| ready.endpoints.is_empty() && !ready.is_partial);
    if !service.is_headless {
        if plugin.ignores_empty_services && (is_empty || !plugin.has_endpoints) {
            return Reply::known(
                Outcome::Nxdomain,
                "The Service has no ready endpoint, and `ignore empty_service` hides it.",
            );
        }
        let reply = match service.addresses[..] {
            [] => Reply::known(
                Outcome::Answer,
                format!("{} The input does not show its address.", service.what),
            ),
            _ => Reply::known(Outcome::Answer, service.what).with(service.addresses.clone()),
        };
        return reply.doubted(plugin.ignores_empty_services && service.ready.is_none());
    }
    match &service.ready {
        _ if !plugin.has_endpoints => no_endpoints(),
        Some(_) if is_empty => {
            Reply::known(Outcome::Nxdomain, "A headless Service with no ready endpoint has no name.")
        }
        Some(Ready { endpoints, is_partial, .. }) => {
            let reply =
                Reply::known(Outcome::Answer, "A headless Service: the addresses of its ready endpoints.");
            reply
                .with(endpoints.iter().map(|endpoint| endpoint.address.to_string()).collect())
                .doubted(*is_partial)
        }
        None => Reply::assumed(
            Outcome::Answer,
            "A headless Service: the addresses of its ready pods, if it has any.",
        ),
    }
}

fn endpoint_of(service: &ServiceRecord, host: &str, plugin: &Kubernetes) -> Reply {
    if !plugin.has_endpoints {
        return no_endpoints();
    }
    let Some(ready) = &service.ready else {
        if service.is_headless || spelt_address(host).is_some() {
            return Reply::assumed(Outcome::Answer, "It is taken to be one of the Service's pods.");
        }
        return Reply::assumed(
            Outcome::Nxdomain,
            "The Service is not headless, so its pods are taken to have no host names.",
        );
    };
    let mut addresses = Vec::new();
    for endpoint in &ready.endpoints {
        let pod_name = if plugin.names_endpoints_after_pods { endpoint.pod_name.as_ref() } else { None };
        let matches = match endpoint.hostname.as_ref().or(pod_name) {
            Some(own) => own.eq_ignore_ascii_case(host),
            None => spelt_address(host) == Some(endpoint.address),
        };
        if matches {
            addresses.push(endpoint.address.to_string());
        }
    }
    if addresses.is_empty() {
        let because = format!("No ready endpoint of the Service is named {}.", quote(host));
        return Reply::known(Outcome::Nxdomain, because).doubted(ready.is_partial);
    }
    Reply::known(Outcome::Answer, "A ready endpoint of the Service has this name.").with(addresses)
}

fn no_endpoints() -> Reply {
    Reply::known(Outcome::Nxdomain, "With `noendpoints`, headless Services and their pods have no names.")
}

fn no_address() -> Reply {
    Reply::known(Outcome::Nodata, "It exists in the cluster, but has no address.")
}

fn no_such_name() -> Reply {
    Reply::known(Outcome::Nxdomain, "No such name in the cluster.")
}

fn spelt_address(label: &str) -> Option<IpAddr> {
    [".", ":"]
        .into_iter()
        .find_map(|separator| net::parse_ip(&label.replace('-', separator), LeadingZeros::Refused))
}
