//! Whether the DNS Service leads to the DNS pods: its selector, its endpoints and its ports.

use crate::base::{Place, Token};
use crate::model::Model;
use crate::observed::Observed;
use crate::observed::endpoints::Endpoints;
use crate::observed::kubectl::{Answer, Kind, Selector};
use crate::observed::service::{DNS_NAMES, Port, Service};
use crate::observed::state::{Component, PodState, Readiness};

/// All that is shown of the Service of one name.
pub struct DnsService<'m> {
    pub name: &'static str,
    sightings: Vec<&'m Service>,
    pub endpoints: Vec<&'m Endpoints>,
    /// No DNS Service of another name is shown, which pods might use instead.
    pub is_only_one: bool,
    observed: &'m Observed,
}

pub struct SelectorFault<'m> {
    pub selector: &'m Selector,
    /// One of the DNS pods, or their template.
    pub pod: &'m PodState,
}

pub enum PortFault<'m> {
    /// With the first of its ports.
    NoUdp(&'m Port),
    /// No container has a port of the target's name. With the blank `Endpoints` line, if that shows it.
    UnknownName(&'m Token, Option<&'m Place>),
    /// With the port that the Corefile listens on, and where it says so.
    NotListening(&'m Token, u16, &'m Place),
    /// Its endpoints have ports, and none for UDP.
    NoUdpEndpoint(&'m Endpoints),
}

impl<'m> PortFault<'m> {
    pub fn place(&self) -> &'m Place {
        match *self {
            PortFault::NoUdp(port) => &port.place,
            PortFault::UnknownName(target, _) | PortFault::NotListening(target, ..) => &target.place,
            PortFault::NoUdpEndpoint(endpoints) => &endpoints.place,
        }
    }
}

impl<'m> DnsService<'m> {
    /// A headless Service of such a name is there for metrics.
    pub fn all(model: &'m Model) -> Vec<DnsService<'m>> {
        let observed = &*model.observed;
        let mut all = Vec::new();
        for name in DNS_NAMES {
            let sightings: Vec<_> = observed.dns_services().filter(|service| service.name == name).collect();
            let is_its = |own: &&Endpoints| own.is_live && own.is_of_cluster_dns() && own.service == name;
            let endpoints: Vec<_> = observed.endpoints.iter().filter(is_its).collect();
            let is_shown = !sightings.is_empty() || !endpoints.is_empty();
            if is_shown && !sightings.iter().any(|service| service.is_headless) {
                all.push(DnsService { name, sightings, endpoints, is_only_one: true, observed });
            }
        }
        if all.len() > 1 {
            all.iter_mut().for_each(|service| service.is_only_one = false);
        }
        all
    }

    pub fn ready_endpoints(&self) -> usize {
        self.endpoints.iter().map(|own| own.ready().count()).max().unwrap_or(0)
    }

    /// Its endpoints, where they are shown and none is ready.
    pub fn without_endpoints(&self) -> Option<&'m Endpoints> {
        if self.ready_endpoints() > 0 {
            return None;
        }
        let mut whole = self.endpoints.iter().copied().filter(|own| !own.is_partial);
        // A slice in a table may hold the addresses that an empty one lacks.
        let may_have_more = self.endpoints.iter().any(|own| own.is_partial);
        whole.find(|own| !may_have_more || !own.is_slice)
    }

    pub fn selector(&self) -> Option<&'m Selector> {
        self.sightings.iter().rev().find_map(|service| service.selector.as_ref())
    }

    /// It was read from a cluster, and is no manifest that may yet be patched.
    pub fn is_live(&self) -> bool {
        self.sightings.iter().any(|service| service.is_live)
    }

    /// It may select a pod that is none of the usual ones, such as a cache in front of them.
    pub fn selector_fault(&self) -> Option<SelectorFault<'m>> {
        if self.ready_endpoints() > 0 {
            return None;
        }
        let selector = self.selector()?;
        let pods = self.observed.state.pods.iter().filter(|pod| !pod.is(Readiness::Gone));
        let is_selected = |pod: &PodState| match selector.matches(pod.labels()) {
            Answer::Unknown => pod.component == Component::Dns && pod.kind == Kind::Pod,
            answer => answer == Answer::Yes,
        };
        if pods.clone().any(is_selected) {
            return None;
        }
        let mut own = pods.filter(|pod| pod.component == Component::Dns);
        Some(SelectorFault { selector, pod: own.find(|pod| pod.labels().is_complete)? })
    }

    /// The port for queries, from the sighting that shows most of it.
    pub fn dns_port(&self) -> Option<&'m Port> {
        let ports = self.sightings.iter().flat_map(|service| &service.ports);
        ports.filter(|port| port.serves_dns()).max_by_key(|port| port.target.is_some())
    }

    /// The number of the pods' port that queries reach.
    pub fn target_port(&self) -> Option<u16> {
        let target = &self.dns_port()?.target.as_ref()?.text;
        let named =
            || self.container_ports()?.iter().find(|(name, _)| name == target).map(|(_, number)| *number);
        target.parse().ok().or_else(named)
    }

    pub fn container_ports(&self) -> Option<&'m [(String, u16)]> {
        let pods = self.observed.state.pods.iter().filter(|pod| pod.component == Component::Dns);
        pods.filter(|pod| !pod.is(Readiness::Gone)).find_map(|pod| pod.ports.as_deref())
    }

    pub fn port_fault(&self) -> Option<PortFault<'m>> {
        let Some(port) = self.dns_port() else {
            let whole = self.sightings.iter().find(|service| service.shows_all_ports);
            let by_endpoints = || self.without_udp_endpoint().map(PortFault::NoUdpEndpoint);
            return whole
                .and_then(|service| service.ports.first())
                .map(PortFault::NoUdp)
                .or_else(by_endpoints);
        };
        let Some(target) = &port.target else {
            return self.without_udp_endpoint().map(PortFault::NoUdpEndpoint);
        };
        let Some(number) = self.target_port() else {
            let is_alone_empty = self.ready_endpoints() > 0 && port.lacks_endpoints.is_some();
            let is_lacking =
                is_alone_empty || self.container_ports().is_some() || self.without_udp_endpoint().is_some();
            return is_lacking.then_some(PortFault::UnknownName(target, port.lacks_endpoints.as_ref()));
        };
        let (listened, place) = self.other_listener(number)?;
        Some(PortFault::NotListening(target, listened, place))
    }

    fn without_udp_endpoint(&self) -> Option<&'m Endpoints> {
        if self.endpoints.iter().any(|own| own.has_udp_port == Some(true)) {
            return None;
        }
        self.endpoints
            .iter()
            .copied()
            .find(|own| own.has_udp_port == Some(false) && own.ready().next().is_some())
    }

    /// A port that the pasted Corefile listens on, where `port` is none of them.
    fn other_listener(&self, port: u16) -> Option<(u16, &'m Place)> {
        let corefile = self.observed.cluster_dns();
        if !self.observed.is_cluster_dns_shown() || !corefile.is_whole || corefile.listeners.has_port(port) {
            return None;
        }
        let (_, listened, _, place) =
            corefile.listeners.iter().find(|(_, own, ..)| *own == corefile.port())?;
        Some((listened, place))
    }
}
