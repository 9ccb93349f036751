//! Pods that are sent to another address than the DNS Service's.

use std::net::IpAddr;

use indoc::indoc;

use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Index, Place, Rule, Set, Severity, Sourced};
use crate::cluster::{Cluster, Kubelet};
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/cluster-dns-mismatch",
    severity: Severity::Error,
    summary: "The nameserver that pods get is not the DNS Service's address.",
    explanation: indoc! {"
        The kubelet writes its `clusterDNS` into each pod's resolv.conf without looking at the DNS
        Service. When the service range is changed the Service moves, and a `clusterDNS` that was
        written out stays behind. Nothing answers there, so every lookup in a pod times out.

        A cache on each node is no fault: a link-local address passes, as do the node's own address
        and any pasted Service with port 53. Running pods keep their nameserver until they are
        created anew.
    "},
    faulty: Example::of("$ kubeadm init --service-cidr=10.32.0.0/16\n$ kubelet --cluster-dns=10.96.0.10\n"),
    sound: Example::of("$ kubeadm init --service-cidr=10.32.0.0/16\n$ kubelet --cluster-dns=10.32.0.10\n"),
    ..Rule::USUAL
};

/// What the input shows of the addresses that a nameserver could have.
struct Known<'s> {
    model: &'s Model<'s>,
    dns: Vec<Sourced<IpAddr>>,
    /// They are those of a pasted Service, rather than derived.
    is_dns_pasted: bool,
    ranges: Vec<&'s Sourced<IpNet>>,
    /// From an address to a position in `observed.services`.
    services: Index,
}

/// What is wrong with a nameserver.
struct Fault {
    /// As the end of a sentence.
    why: String,
    other: Option<Place>,
    other_label: &'static str,
}

fn run(model: &Model, findings: &mut Findings) {
    let known = Known::new(model);
    let shown: Vec<Kubelet> =
        model.observed.resolv_files.iter().filter_map(|file| file.shown_kubelet()).collect();
    let others = model.cluster.iter().flat_map(|cluster| &cluster.other_kubelets);
    let mut seen = Set::default();
    for (position, kubelet) in shown.iter().chain([&model.dns.kubelet]).chain(others).enumerate() {
        let Some(first) = kubelet.cluster_dns.iter().flatten().find(|server| address_of(server).is_some())
        else {
            continue;
        };
        let Some(place) = first.place.as_ref().filter(|_| !first.is_assumed()) else { continue };
        if seen.insert(place.span.start.to_string()) {
            known.check(kubelet, first, position < shown.len(), findings);
        }
    }
}

fn address_of(server: &Sourced<String>) -> Option<IpAddr> {
    net::parse_ip(&server.value, LeadingZeros::Decimal)
}

impl<'s> Known<'s> {
    fn new(model: &'s Model) -> Self {
        let mut services = Index::new();
        for (position, service) in model.observed.services.iter().enumerate() {
            service
                .cluster_ips
                .iter()
                .for_each(|address| _ = services.insert(address.value.to_string(), position));
        }
        let is_dns_pasted = !super::pasted_dns_addresses(model).is_empty();
        Known {
            model,
            dns: model.dns_service_addresses(),
            is_dns_pasted,
            ranges: super::known_ranges(model),
            services,
        }
    }

    /// Resolvers ask the first server first, so that is the one to judge.
    fn check(&self, kubelet: &Kubelet, first: &Sourced<String>, is_from_pod: bool, findings: &mut Findings) {
        let (Some(address), Some(place)) = (address_of(first), &first.place) else { return };
        let Some(fault) = self.fault(address, kubelet) else { return };
        let has_fallback = kubelet
            .cluster_dns
            .iter()
            .flatten()
            .filter_map(address_of)
            .take(MAX_NAMESERVERS)
            .any(|server| self.is_dns(server));
        let (severity, harm) = if self.is_dns_pasted && !is_from_pod && !first.is_set() {
            (Severity::Info, "That works only if the kubelets were given its address by other means.")
        } else if has_fallback {
            (Severity::Warning, "Lookups go to the wrong server first, and are slow or fail.")
        } else {
            (Severity::Error, "No Service name resolves there.")
        };
        let subject = match &kubelet.label {
            _ if is_from_pod => "This pod's nameserver is".to_owned(),
            Some(label) => format!("Pods under {label} get the nameserver"),
            None => "Pods get the nameserver".to_owned(),
        };
        let right = self.dns.iter().find(|dns| dns.value.is_ipv6() == address.is_ipv6()).or(self.dns.first());
        let target = right.map_or("the DNS Service's address".to_owned(), |dns| format!("`{}`", dns.value));
        let finding = findings
            .add(&RULE, place.clone(), format!("{subject} `{address}`, {}. {harm}", fault.why))
            .severity(severity)
            .related(fault.other.as_ref(), fault.other_label)
            .help(format!(
                "Set the kubelet's cluster DNS to {target}, restart it, and create running pods anew."
            ));
        finding.unless_refused_here();
        for dns in &self.dns {
            finding.unless_refused(dns.place.as_ref());
        }
        if let Some(right) = right.filter(|_| !has_fallback) {
            finding.fix(format!("Write {target}"), &[first.rewrite(&right.value.to_string())]);
        }
    }

    fn fault(&self, address: IpAddr, kubelet: &Kubelet) -> Option<Fault> {
        let fault =
            |why, other: &Option<Place>, other_label| Some(Fault { why, other: other.clone(), other_label });
        let cluster = self.model.cluster.as_ref();
        let service =
            self.services.get(&address.to_string()).map(|&position| &self.model.observed.services[position]);
        let cache = cluster.and_then(|cluster| cluster.node_local_dns.as_ref());
        let is_on_node = net::is_link_local(address)
            || cache.into_iter().chain(&kubelet.node_ip).any(|own| own.value == address);
        if is_on_node || service.is_some_and(|service| service.has_dns_port || service.is_cluster_dns()) {
            return None;
        }
        if let Some(service) = service.filter(|service| service.is_live) {
            let why = format!("which is the Service {}, not a DNS server", quote(&service.full_name()));
            return fault(why, &Some(service.place.clone()), "That Service");
        }
        if self.is_dns(address) {
            return None;
        }
        let api = cluster.and_then(Cluster::api_service_ip).filter(|api| !api.is_assumed());
        if let Some(api) = api.filter(|api| api.value == address) {
            return fault(
                "which is the API Service, not a DNS server".to_owned(),
                &api.place,
                "The service range",
            );
        }
        // A table shows only the first address of a dual-stack Service.
        let may_be_hidden =
            self.is_dns_pasted && self.dns.iter().all(|dns| dns.value.is_ipv6() != address.is_ipv6());
        if let Some(first) = self.dns.first().filter(|_| !may_be_hidden) {
            let why =
                format!("but the DNS Service is at {}", list(self.dns.iter().map(|dns| dns.value), "and"));
            return fault(why, &first.place, "The DNS Service's address comes from this");
        }
        // An installer that sets up no DNS Service may mean pods to use a server outside the cluster.
        let range = self.ranges.first().filter(|_| !self.model.observed.api_servers.is_empty())?;
        if self.ranges.iter().any(|range| range.value.contains(&address)) {
            return None;
        }
        fault(
            format!("which is outside the service range `{}`", range.value),
            &range.place,
            "The service range",
        )
    }

    fn is_dns(&self, address: IpAddr) -> bool {
        self.dns.iter().any(|dns| dns.value == address)
    }
}
