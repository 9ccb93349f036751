//! An upstream that is CoreDNS's own pod or its own Service.

use indoc::indoc;

use super::{Entrance, any_name_in, for_each_block};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::dns::chain::{RecordType, Server};
use crate::input::corefile::written;
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::observed::corefile::MOST_RULES;
use crate::observed::corefile::plugins::{Effect, Forward, Target};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/forwards-to-itself",
    title: "CoreDNS forwards to itself",
    severity: Severity::Error,
    summary: "CoreDNS sends the questions that it cannot answer back to itself.",
    explanation: indoc! {"
        CoreDNS runs in a pod, so a loopback address is that pod, not the node and its local cache.
        The DNS Service's address leads back to CoreDNS as well, whether it is in `forward` or in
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
    suspect: Some(Suspect::Upstream),
    upstream: "CoreDNS: `ServeDNS` in `plugin/loop`",
    ..Rule::usual()
};

const HARM: &str =
    "Questions circle instead of being answered, and the `loop` plugin stops CoreDNS when it notices.";

fn run(model: &Model, findings: &mut Findings) {
    for_each_block(model, &mut |entrance| {
        for forward in entrance.block.forwards.iter().take(MOST_RULES) {
            check_forward(forward, entrance, findings);
        }
    });
    if model.observed.is_cluster_dns_shown() && model.effective.forwards_to_node {
        check_node_servers(model, findings);
    }
}

fn check_forward(forward: &Forward, entrance: &Entrance, findings: &mut Findings) {
    let Entrance { chain, server, block, zone } = *entrance;
    for upstream in forward.upstreams.iter().filter(|upstream| written(&upstream.word.place).is_some()) {
        let Target::Address(address, _) = upstream.target else { continue };
        let service = chain.dns_addresses.iter().find(|service| service.value == address);
        let what = match (service, server) {
            (_, Server::NodeCache(_)) if chain.node_cache.listeners.binds(address) => {
                "the node-local cache itself"
            }
            (Some(_), Server::ClusterDns(_)) if chain.cluster_dns.kubernetes.is_some() => {
                "the DNS Service, which leads back to CoreDNS"
            }
            (_, Server::ClusterDns(_)) if chain.node_cache.listeners.binds(address) => {
                "the node-local cache, which sends these names back"
            }
            // A server that binds chosen addresses is on the node's network, with the node's loopback.
            (_, Server::ClusterDns(_)) if net::is_own_machine(address) && block.binds.is_empty() => {
                "CoreDNS's own pod, not the node"
            }
            _ => continue,
        };
        let own_zone = forward.zone_name();
        let name = any_name_in(if own_zone.len() > zone.len() { own_zone } else { zone });
        if !chain.probe(server, &name, RecordType::A).loops.contains(&upstream.word.place) {
            continue;
        }
        let text = quote(&upstream.word.text);
        // Asking itself is how a block hands a rewritten name to another block.
        if !zone.is_empty() && block.rewrites.iter().any(|rule| matches!(rule.effect, Effect::Rename(_))) {
            let message =
                format!("The upstream {text} is {what}, so a name that no `rewrite` here matches circles.");
            findings
                .add(&RULE, upstream.word.place.clone(), message)
                .severity(Severity::Info)
                .help("That does no harm while only the rewritten names are asked for.");
            continue;
        }
        findings
            .add(&RULE, upstream.word.place.clone(), format!("The upstream {text} is {what}. {HARM}"))
            .related(service.and_then(|service| service.place.as_ref()), "The DNS Service's address")
            .help("Forward to a resolver that pods can reach, such as those in the node's `/run/systemd/resolve/resolv.conf`.");
    }
}

fn check_node_servers(model: &Model, findings: &mut Findings) {
    let (corefile, own) = (model.observed.cluster_dns(), &model.effective.dns_addresses);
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
