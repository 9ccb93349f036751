use indoc::indoc;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::input::is_blank;
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/unusable-nameserver",
    title: "Unusable nameserver",
    severity: Severity::Warning,
    summary: "A nameserver is not an address that a pod can reach.",
    explanation: indoc! {"
        The kubelet copies the word after `nameserver` unchecked, to CoreDNS and to other pods with
        `dnsPolicy: Default`. Resolvers take neither a host name nor a port there. An IPv6 link-local
        address belongs to one of the node's interfaces, which a pod does not have.
    "},
    faulty: Example::of("nameserver dns.example.com\n"),
    sound: Example::of("nameserver 192.0.2.53\n"),
    suspect: Some(Suspect::Upstream),
    upstream: "kubelet: `GetPodDNS` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let files = model.nodes.iter().flat_map(|node| &node.resolv.read);
    for server in files.flat_map(|file| file.lists.nameservers.iter().take(MAX_NAMESERVERS)) {
        let (Some(place), Some(fault)) = (&server.place, fault(&server.value)) else { continue };
        let message = format!(
            "The nameserver {} {fault}. CoreDNS and other pods with `dnsPolicy: Default` get it as \
             it is, and cannot use it.",
            quote(&server.value)
        );
        findings
            .add(&RULE, place.clone(), message)
            .help("Give a plain address that pods can reach, or remove the line.");
    }
}

fn fault(server: &str) -> Option<&'static str> {
    let address = net::parse_ip(server.split('%').next()?, LeadingZeros::Refused);
    match address {
        Some(address) => {
            (address.is_ipv6() && net::is_link_local(address)).then_some("is link-local to the node")
        }
        None => (!is_blank(server)).then_some("is not a plain IP address"),
    }
}
