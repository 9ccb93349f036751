//! Pods that are sent to another address than the DNS Service's.

use std::collections::BTreeSet;
use std::net::IpAddr;

use indoc::indoc;

use crate::base::net::{self, LeadingZeros};
use crate::base::{Example, Findings, Rule, Severity, Sourced, Suspect};
use crate::cluster::Kubelet;
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/cluster-dns-mismatch",
    title: "Pods' nameserver is not the DNS Service",
    severity: Severity::Error,
    summary: "The nameserver that pods get is not the DNS Service's address.",
    explanation: indoc! {"
        The kubelet writes its `clusterDNS` into each pod's resolv.conf without looking at the DNS
        Service. When the service CIDR is changed the Service moves, and a `clusterDNS` that was
        written out stays behind. Nothing answers there, so every lookup in a pod times out.

        A cache on each node is no fault: a link-local address passes, as do the node's own address
        and any pasted Service with port 53. Running pods keep their nameserver until they are
        created again.
    "},
    faulty: Example::of("$ kubeadm init --service-cidr=10.32.0.0/16\n$ kubelet --cluster-dns=10.96.0.10\n"),
    sound: Example::of("$ kubeadm init --service-cidr=10.32.0.0/16\n$ kubelet --cluster-dns=10.32.0.10\n"),
    suspect: Some(Suspect::Nameserver),
    upstream: "kubelet: `GetPodDNS` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let shown: Vec<Kubelet> =
        model.observed.resolv_files.iter().filter_map(|file| file.shown_kubelet()).collect();
    let of_nodes = model.nodes.iter().map(|node| &node.kubelet);
    let mut seen = BTreeSet::new();
    for (position, kubelet) in shown.iter().chain(of_nodes).enumerate() {
        // Resolvers ask the first server first, so that is the one to judge.
        let Some(first) = kubelet.cluster_dns.iter().flatten().find(|server| address_of(server).is_some())
        else {
            continue;
        };
        let Some(place) = &first.place else { continue };
        if !first.is_assumed() && seen.insert(place.span.start) {
            check(model, kubelet, first, position < shown.len(), findings);
        }
    }
}

fn address_of(server: &Sourced<String>) -> Option<IpAddr> {
    net::parse_ip(&server.value, LeadingZeros::Decimal)
}

fn check(
    model: &Model,
    kubelet: &Kubelet,
    first: &Sourced<String>,
    is_from_pod: bool,
    findings: &mut Findings,
) {
    let (Some(address), Some(place)) = (address_of(first), &first.place) else { return };
    let Some(fault) = model.misdirection(address, kubelet) else { return };
    let servers = kubelet.cluster_dns.iter().flatten().filter_map(address_of);
    let has_fallback = servers.take(MAX_NAMESERVERS).any(|server| model.is_dns_address(server));
    let (severity, harm) = if model.effective.is_dns_service_pasted && !is_from_pod && !first.is_set() {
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
    let addresses = &model.effective.dns_addresses;
    let right = addresses.iter().find(|dns| dns.value.is_ipv6() == address.is_ipv6()).or(addresses.first());
    let target = right.map_or("the DNS Service's address".to_owned(), |dns| format!("`{}`", dns.value));
    let finding = findings
        .add(&RULE, place.clone(), format!("{subject} `{address}`, {}. {harm}", fault.why))
        .severity(severity)
        .related(fault.other.as_ref(), fault.other_label)
        .help(format!("Set the kubelet's cluster DNS to {target}, restart it, and recreate running pods."))
        .unless_refused_here();
    for dns in addresses {
        finding.unless_refused(dns.place.as_ref());
    }
    if let (Some(right), false) = (right, has_fallback) {
        finding.fix(format!("Write {target}"), &[first.rewrite(&right.value.to_string())]);
    }
}
