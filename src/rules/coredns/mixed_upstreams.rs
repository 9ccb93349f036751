//! A `forward` that picks at random between a private server and a public one.

use std::net::IpAddr;

use indoc::indoc;

use super::blocks;
use crate::base::{Example, Findings, Place, Rule, Severity, Suspect, among, net};
use crate::dns::chain::Trouble;
use crate::input::corefile::written;
use crate::observed::corefile::plugins::{Forward, Target};
use crate::observed::corefile::zones::endpoint;
use crate::observed::symptom::Outcome;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/mixed-upstreams",
    title: "Private and public upstreams are mixed",
    severity: Severity::Info,
    summary: "CoreDNS picks at random between a private upstream and a public one.",
    explanation: indoc! {"
        A node's resolver asks its nameservers in order, so a public one at the end is only a
        fallback. `forward` picks one at random for each query, and takes any reply as final. Names
        that only the private server knows then fail some of the time.

        It is a note, and a warning once the input shows an outside name that fails.
    "},
    faulty: Example::of(".:53 {\n    forward . 10.0.0.2 8.8.8.8\n}\n"),
    sound: Example::of(".:53 {\n    forward . 10.0.0.2 8.8.8.8 {\n        policy sequential\n    }\n}\n"),
    suspect: Some(Suspect::Upstream),
    upstream: "CoreDNS: `ServeDNS` in `plugin/forward`",
    ..Rule::usual()
};

/// Open resolvers, which know no private names. Any other public address may be an organisation's own.
const PUBLIC_RESOLVERS: &str = "8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 9.9.9.9 149.112.112.112 208.67.222.222 \
    208.67.220.220 4.2.2.1 4.2.2.2 114.114.114.114 223.5.5.5 223.6.6.6 119.29.29.29 77.88.8.8 94.140.14.14 \
    2001:4860:4860::8888 2001:4860:4860::8844 2606:4700:4700::1111 2606:4700:4700::1001 2620:fe::fe";

fn run(model: &Model, findings: &mut Findings) {
    let failure = shown_failure(model);
    let traces = model.first_traces();
    let is_traced =
        traces.iter().flat_map(|trace| &trace.steps).any(|step| step.reply.trouble == Some(Trouble::Chance));
    let has_failed = failure.is_some() || is_traced;
    let node_servers = model.chain(&model.nodes[0]).node_servers.unwrap_or_default();
    let node_servers: Vec<_> = node_servers
        .iter()
        .filter_map(|server| Some((endpoint(&server.value)?.0, server.place.as_ref()?)))
        .collect();
    for forward in blocks(model).flat_map(|block| &block.forwards) {
        if forward.is_sequential || forward.failover.iter().any(|code| code == "NXDOMAIN") {
            continue;
        }
        let servers = servers_of(forward, &node_servers);
        let is_public = |address: &IpAddr| among(PUBLIC_RESOLVERS, &address.to_string());
        let Some(&(public, place)) = servers.iter().find(|(address, _)| is_public(address)) else { continue };
        let Some(&(private, other)) = servers.iter().find(|(address, _)| is_private(*address)) else {
            continue;
        };
        let ending = if has_failed { " That is the likely cause of the failed lookup." } else { "" };
        let message = format!(
            "CoreDNS picks between `{private}` and the public `{public}` at random, so names that only `{private}` \
             knows fail some of the time.{ending}"
        );
        findings
            .add(&RULE, place.clone(), message)
            .severity(if has_failed { Severity::Warning } else { Severity::Info })
            .related(Some(other), "The private server")
            .related(failure, "The lookup that fails")
            .help("Remove the public server, give `forward` the option `policy sequential`, or give the private zones a server block.");
    }
}

fn servers_of<'m>(forward: &'m Forward, node_servers: &[(IpAddr, &'m Place)]) -> Vec<(IpAddr, &'m Place)> {
    let mut servers = Vec::new();
    for upstream in &forward.upstreams {
        match upstream.target {
            Target::Address(address, _) => {
                servers.extend(written(&upstream.word.place).map(|place| (address, place)))
            }
            Target::NodeServers => servers.extend(node_servers),
            Target::ClusterDns | Target::Unknown => {}
        }
    }
    servers
}

/// Output in which an outside name does not exist.
fn shown_failure<'m>(model: &'m Model) -> Option<&'m Place> {
    let domain = &model.effective.domains.served;
    let failed = model.observed.symptoms.lookups.iter().find(|lookup| {
        let name = lookup.asked.as_ref().unwrap_or(&lookup.name);
        let is_outside = name.contains('.')
            && !name.contains(".svc")
            && !name.ends_with(domain)
            && !name.starts_with("kubernetes.");
        lookup.outcome == Outcome::NoSuchName && !lookup.is_followed_by_answer && is_outside
    });
    failed.map(|lookup| &lookup.place)
}

fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => {
            v4.is_private() || net::is_link_local(address) || net::literal("100.64.0.0/10").contains(&address)
        }
        IpAddr::V6(v6) => v6.is_unique_local(),
    }
}
