//! Pods that are sent to another address than the DNS Service's.

use std::net::IpAddr;

use indoc::indoc;

use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Index, Place, Replacement, Rule, Severity, Sourced};
use crate::cluster::Kubelet;
use crate::observed::service::Service;
use crate::rules::{Check, Site};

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
    faulty: Example::of(indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          serviceSubnet: 10.32.0.0/16
        ---
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        clusterDNS: [10.96.0.10]
    "}),
    sound: Example::of(indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          serviceSubnet: 10.32.0.0/16
        ---
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        clusterDNS: [10.32.0.10]
    "}),
};

/// What the input shows of the addresses that a nameserver could have.
struct Known<'s> {
    site: &'s Site<'s>,
    dns: Vec<Sourced<IpAddr>>,
    /// They are those of a pasted Service, rather than derived.
    is_dns_pasted: bool,
    ranges: Vec<&'s Sourced<IpNet>>,
    /// From an address to a position in `observed.services`.
    services: Index,
}

/// What is wrong with a nameserver, as the end of a sentence, and the other side.
struct Fault {
    why: String,
    other: Option<Place>,
    severity: Severity,
}

fn run(site: &Site, findings: &mut Findings) {
    let known = Known::new(site, findings);
    if known.dns.iter().any(|address| findings.is_refused(address.place.as_ref())) {
        return;
    }
    let shown: Vec<Kubelet> =
        site.observed.resolv_files.iter().filter_map(|file| file.shown_kubelet()).collect();
    let others = site.cluster.iter().flat_map(|cluster| &cluster.other_kubelets);
    let mut seen = Index::new();
    for (position, kubelet) in shown.iter().chain([&site.dns.kubelet]).chain(others).enumerate() {
        let Some(first) = kubelet.cluster_dns.iter().flatten().find(|server| address_of(server).is_some())
        else {
            continue;
        };
        let Some(place) = first.place.as_ref().filter(|_| !first.is_assumed()) else { continue };
        if seen.insert(place.span.start.to_string(), 0).is_none() && !findings.is_refused(Some(place)) {
            known.check(kubelet, first, position < shown.len(), findings);
        }
    }
}

fn address_of(server: &Sourced<String>) -> Option<IpAddr> {
    net::parse_ip(&server.value, LeadingZeros::Decimal)
}

impl<'s> Known<'s> {
    fn new(site: &'s Site, findings: &mut Findings) -> Self {
        let mut services = Index::new();
        for (position, service) in site.observed.services.iter().enumerate() {
            service
                .cluster_ips
                .iter()
                .for_each(|address| _ = services.insert(address.value.to_string(), position));
        }
        let is_dns_pasted = !super::pasted_dns_addresses(site).is_empty();
        Known {
            site,
            dns: site.dns_service_addresses(),
            is_dns_pasted,
            ranges: super::known_ranges(site, findings),
            services,
        }
    }

    /// Resolvers ask the first server first, so that is the one to judge.
    fn check(
        &self,
        kubelet: &Kubelet,
        first: &Sourced<String>,
        is_from_pod: bool,
        findings: &mut Findings,
    ) -> Option<()> {
        let (address, place) = (address_of(first)?, first.place.clone()?);
        let Fault { why, other, severity } = self.fault(address, kubelet)?;
        let mut servers = kubelet.cluster_dns.iter().flatten().filter_map(address_of).take(3);
        let (severity, harm) = if self.is_dns_pasted && !is_from_pod && !first.is_set() {
            (Severity::Info, "Unless the kubelets have been told so, pods cannot resolve names.")
        } else if servers.any(|server| self.dns.iter().any(|dns| dns.value == server)) {
            (Severity::Warning, "Lookups go to the wrong server first, and are slow or fail.")
        } else {
            (severity, "Pods cannot resolve Service names.")
        };
        let subject = match &kubelet.label {
            _ if is_from_pod => "This pod's nameserver is".to_owned(),
            Some(label) => format!("Pods under {label} get the nameserver"),
            None => "Pods get the nameserver".to_owned(),
        };
        let right = self.dns.iter().find(|dns| dns.value.is_ipv6() == address.is_ipv6()).or(self.dns.first());
        let target = right.map_or(
            "the address that `kubectl get services -n kube-system` shows for DNS".to_owned(),
            |dns| format!("`{}`", dns.value),
        );
        let finding = findings
            .add(&RULE, place.clone(), format!("{subject} `{address}`, {why}. {harm}"))
            .severity(severity)
            .related(other.as_ref(), "What it is compared with")
            .help(format!(
                "Give the kubelet {target} as its cluster DNS, restart it, and create running pods anew."
            ));
        let is_editable = first.is_set() && place.span.end - place.span.start == first.value.len();
        let text = right.filter(|_| is_editable)?.value.to_string();
        finding.fix(format!("Write `{text}`"), &[Some(Replacement { span: place.span, text })]);
        None
    }

    fn fault(&self, address: IpAddr, kubelet: &Kubelet) -> Option<Fault> {
        let cluster = self.site.cluster.as_ref();
        let service =
            self.services.get(&address.to_string()).map(|&position| &self.site.observed.services[position]);
        let cache = cluster.and_then(|cluster| cluster.node_local_dns.as_ref());
        let is_on_node = net::is_link_local(address)
            || cache.into_iter().chain(&kubelet.node_ip).any(|own| own.value == address);
        if is_on_node || service.is_some_and(|service| service.has_dns_port || service.is_cluster_dns()) {
            return None;
        }
        let certain = |why: String, other: &Option<Place>| {
            Some(Fault { why, other: other.clone(), severity: Severity::Error })
        };
        if let Some(service) = service.filter(|service: &&Service| service.is_live) {
            return certain(
                format!("which is the Service {}, not a DNS server", quote(&service.full_name())),
                &Some(service.place.clone()),
            );
        }
        if self.dns.iter().any(|dns| dns.value == address) {
            return None;
        }
        if let Some(api) = cluster
            .and_then(|cluster| cluster.api_service_ip())
            .filter(|api| api.value == address && !api.is_assumed())
        {
            return certain("which is the API Service, not a DNS server".to_owned(), &api.place);
        }
        // A table shows only the first address of a dual-stack Service.
        let may_be_hidden =
            self.is_dns_pasted && self.dns.iter().all(|dns| dns.value.is_ipv6() != address.is_ipv6());
        if let Some(first) = self.dns.first().filter(|_| !may_be_hidden) {
            return certain(
                format!("but the DNS Service is at {}", list(self.dns.iter().map(|dns| dns.value), "and")),
                &first.place,
            );
        }
        let range = self.ranges.first().filter(|_| !self.site.observed.api_servers.is_empty())?;
        let is_outside = self.ranges.iter().all(|range| !range.value.contains(&address));
        is_outside.then(|| Fault {
            why: format!("which is outside the service range `{}` and so is no Service", range.value),
            other: range.place.clone(),
            severity: Severity::Error,
        })
    }
}
