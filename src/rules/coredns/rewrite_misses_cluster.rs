//! A `rewrite` to a Service's name, which then never reaches the `kubernetes` plugin.

use indoc::indoc;

use super::{Entrance, for_each_block};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect, names};
use crate::dns::chain::{ANY_LABEL, Author, HopKind, Reply, Server};
use crate::input::corefile::{is_placeholder, written};
use crate::observed::corefile::MOST_RULES;
use crate::observed::corefile::plugins::{Effect, Matcher, Rewrite, Target};
use crate::observed::corefile::zones::endpoint;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/rewrite-misses-cluster",
    title: "A rewritten Service name leaves the cluster",
    severity: Severity::Warning,
    summary: "A `rewrite` makes a Service's name, which its block then sends out of the cluster.",
    explanation: indoc! {"
        A rewritten name is not looked up again. It gets no search list, and goes on through the
        plugins of the same server block. In a block with no `kubernetes` plugin, a Service's name
        is forwarded to a server that has never heard of it.

        Put the rule in the block that has `kubernetes`, which in `coredns-custom` is an `.override`
        key, and write the Service's full name.
    "},
    faulty: Example::of(indoc! {"
        .:53 {
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
        corp.example:53 {
            rewrite name git.corp.example git.tools.svc.cluster.local
            forward . /etc/resolv.conf
        }
    "}),
    sound: Example::of(indoc! {"
        .:53 {
            rewrite name git.corp.example git.tools.svc.cluster.local
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
    "}),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `ServeDNS` in `plugin/rewrite`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for_each_block(model, &mut |entrance| {
        let rules = &entrance.block.rewrites;
        for (position, rule) in rules.iter().enumerate().take(MOST_RULES) {
            if rule.stops || position + 1 == rules.len() {
                check(rule, entrance, model, findings);
            }
        }
    });
}

fn check(rule: &Rewrite, entrance: &Entrance, model: &Model, findings: &mut Findings) {
    let Entrance { chain, server, block, .. } = *entrance;
    let (Effect::Rename(rename), Some(place)) = (&rule.effect, written(&rule.place)) else { return };
    let target = names::without_root(&rename.to);
    let is_known_service = |(name, namespace)| chain.records.service(name, namespace).is_some();
    let is_short = matches!(rule.matcher, Matcher::Exact(_))
        && (target.ends_with(".svc") || target.split_once('.').is_some_and(is_known_service));
    let name = match is_short {
        true => target.to_owned(),
        false if names::is_within(target.trim_start_matches('.'), &format!("svc.{}", chain.domain)) => {
            format!("{ANY_LABEL}.default.svc.{}", chain.domain)
        }
        false => return,
    };
    if !leaves_cluster(&chain.probe_rewritten(server, block, &name), entrance, model) {
        return;
    }
    let (why, help) = match is_short {
        true => ("gets no search list", format!("Write the Service's full name, which ends in `.svc.{}`.", chain.domain)),
        false if matches!(server, Server::NodeCache(_)) => {
            ("stays in this block", "Put the rule in a block that forwards to CoreDNS.".to_owned())
        }
        false => (
            "stays in this block",
            "Move the rule to the block that has `kubernetes`. In `coredns-custom`, that is an `.override` key.".to_owned(),
        ),
    };
    let message =
        format!("The new name {} {why}, so it never reaches the `kubernetes` plugin.", quote(target));
    findings.add(&RULE, place.clone(), message).help(help);
}

fn leaves_cluster(reply: &Reply, entrance: &Entrance, model: &Model) -> bool {
    let is_cut = entrance.chain.cluster_dns.is_cut && entrance.zone.is_empty();
    if is_cut
        || entrance.block.unmodelled.is_some()
        || reply.hops.iter().any(|hop| hop.kind == HopKind::Block)
    {
        return false;
    }
    let Author::Upstream(server) = &reply.author else { return reply.author == Author::Nobody };
    let mut upstreams = entrance.block.forwards.iter().flat_map(|forward| &forward.upstreams);
    if upstreams.all(|upstream| upstream.target == Target::NodeServers) {
        return true;
    }
    // An address may be the DNS Service's, unless the input shows which that is.
    let is_other = endpoint(server).is_some_and(|(address, _)| !model.is_in_service_cidr(address));
    let knows_own =
        !entrance.chain.dns_addresses.is_empty() || matches!(entrance.server, Server::NodeCache(_));
    is_other && knows_own && !is_placeholder(server)
}
