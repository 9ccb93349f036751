//! An upstream that is CoreDNS's own pod or its own Service.

use std::net::IpAddr;

use indoc::indoc;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Sourced, Token};
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::observed::corefile::{Corefile, DNS_PORT, endpoint};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/forwards-to-itself",
    severity: Severity::Error,
    summary: "CoreDNS sends the questions that it cannot answer back to itself.",
    explanation: indoc! {"
        CoreDNS runs in a pod, so a loopback address is that pod, not the node and its local cache.
        The DNS Service's address leads back to CoreDNS as well, whether it stands in `forward` or in
        the node's resolv.conf. Each question then circles until it times out, and the `loop` plugin
        stops the process when it notices.

        Forward to the resolvers that the node's cache uses. With systemd-resolved they are in
        `/run/systemd/resolve/resolv.conf`.
    "},
    faulty: Example::of(
        ".:53 {\n    kubernetes cluster.local in-addr.arpa\n    forward . 127.0.0.53\n    loop\n}\n",
    ),
    sound: Example::of(
        ".:53 {\n    kubernetes cluster.local in-addr.arpa\n    forward . 192.0.2.53\n    loop\n}\n",
    ),
    ..Rule::USUAL
};

const HARM: &str =
    "Questions circle instead of being answered, and the `loop` plugin stops CoreDNS when it notices.";

fn run(model: &Model, findings: &mut Findings) {
    let own = &model.effective.dns_addresses;
    // A cache on the node's own network is meant to forward to the DNS Service, and can reach the node's loopback.
    let mut corefiles = model.observed.corefiles.iter().filter(|corefile| !corefile.binds_addresses);
    for corefile in corefiles.clone() {
        let own = if corefile.kubernetes.is_some() { &own[..] } else { &[] };
        for upstream in corefile.forwards.iter().flat_map(|forward| &forward.upstreams) {
            check_upstream(upstream, own, findings);
        }
    }
    if let Some(corefile) =
        corefiles.find(|file| file.kubernetes.is_some() && file.forwards_to_resolv_conf.is_some())
    {
        check_node_servers(model, corefile, own, findings);
    }
}

fn check_upstream(upstream: &Token, own: &[Sourced<IpAddr>], findings: &mut Findings) {
    // Another port is a second server block, or a helper in the same pod.
    let Some((address, DNS_PORT)) = endpoint(&upstream.text) else { return };
    let service = own.iter().find(|service| service.value == address);
    let what = match service {
        Some(_) => "the DNS Service, which leads back to CoreDNS",
        None if net::is_own_machine(address) => "CoreDNS's own pod, not the node",
        None => return,
    };
    findings
        .add(&RULE, upstream.place.clone(), format!("The upstream {} is {what}. {HARM}", quote(&upstream.text)))
        .related(service.and_then(|service| service.place.as_ref()), "The DNS Service's address")
        .help("Forward to a resolver that pods can reach, such as those in the node's `/run/systemd/resolve/resolv.conf`.");
}

fn check_node_servers(model: &Model, corefile: &Corefile, own: &[Sourced<IpAddr>], findings: &mut Findings) {
    for (lists, _) in model.nodes.iter().flat_map(|node| node.resolv.all_lists(&model.observed.resolv_files))
    {
        for server in lists.nameservers.iter().take(MAX_NAMESERVERS) {
            let address = net::parse_ip(&server.value, LeadingZeros::Refused);
            let service = own.iter().find(|service| Some(service.value) == address);
            let (Some(service), Some(place)) = (service, &server.place) else { continue };
            let message = format!(
                "CoreDNS forwards to the node's nameservers, and `{}` is the DNS Service itself. {HARM}",
                service.value
            );
            findings
                .add(&RULE, place.clone(), message)
                .related(corefile.forwards_to_resolv_conf.as_ref(), "CoreDNS forwards to the node's file")
                .related(service.place.as_ref(), "The DNS Service's address")
                .help("Name the outside resolvers in `forward`, or point the kubelet's `resolvConf` at a file without this address.");
        }
    }
}
