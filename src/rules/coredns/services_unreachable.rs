//! Something that takes Service names before the `kubernetes` plugin sees them.

use indoc::indoc;

use super::cached_node;
use crate::base::Place;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::dns::chain::{Chain, HopKind, RecordType, Reply, Server, Trouble};
use crate::input::corefile::{is_placeholder, written};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/services-unreachable",
    title: "Service names do not resolve",
    severity: Severity::Error,
    summary: "Queries for Service names never reach the `kubernetes` plugin.",
    explanation: indoc! {"
        The server block with the longest zone takes a name, and no other block is tried. So a stub
        domain at or above the cluster domain, such as `local`, takes every Service name from the
        root block. `acl` and `template` run before `kubernetes`, and can take them too.

        The node-local cache sends to CoreDNS only the zones that its own Corefile lists. Left on
        `cluster.local` in a cluster with another domain, it sends Services to the node's servers.
    "},
    faulty: Example::of(indoc! {"
        .:53 {
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
        local:53 {
            forward . 192.0.2.53
        }
    "}),
    sound: Example::of(indoc! {"
        .:53 {
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
        corp.local:53 {
            forward . 192.0.2.53
        }
    "}),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `ServeDNS` in `core/dnsserver`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let chain = model.chain(&model.nodes[0]);
    let corefile = chain.cluster_dns;
    let name = chain.api_name();
    let mut plugins = corefile.blocks.iter().flat_map(|block| &block.kubernetes);
    let Some(plugin) = plugins.find(|plugin| plugin.zones.find(&name, chain.domain).is_some()) else {
        return;
    };
    let reply = chain.probe(chain.cluster_dns(), &name, RecordType::A).reply;
    if is_taken(&reply) {
        return report_taker(&reply, &chain, written(&plugin.place), findings);
    }
    if let (Some((_, cache)), true) = (cached_node(model), model.observed.is_node_cache_shown()) {
        check_cache(model, &chain, cache, findings);
    }
}

/// Loops, refused Corefiles and a missing `fallthrough` have rules of their own.
fn is_taken(reply: &Reply) -> bool {
    let passes = |label| reply.hops.iter().any(|hop| hop.kind == HopKind::Plugin && hop.label == label);
    let has_own_rule = matches!(reply.trouble, Some(Trouble::Loop | Trouble::NoFallthrough))
        || reply.hops.iter().any(|hop| hop.label == "Corefile");
    !has_own_rule && !passes("kubernetes") && !passes("rewrite") && !reply.is_by("hosts")
}

fn report_taker(reply: &Reply, chain: &Chain, plugin: Option<&Place>, findings: &mut Findings) {
    let domain = quote(chain.domain);
    let (hop, message, help) = match (reply.author_hop(), reply.hops.last()) {
        (Some(_), _) if reply.assumed && reply.is_by("acl") => return,
        (Some(hop), _) if reply.is_by("acl") || reply.is_by("template") => (
            hop,
            format!(
                "This `{}` takes the queries for names under {domain}, so no Service name resolves.",
                hop.label
            ),
            "Limit it to the zones that it is meant for, or let pods' queries for the cluster domain pass.",
        ),
        (_, Some(hop)) if reply.hops.iter().all(|hop| hop.label != "view") => (
            hop,
            format!(
                "Names under {domain} go to {}, which has no `kubernetes` plugin, so no Service name resolves.",
                quote(&hop.label)
            ),
            "Give this block a longer zone, or move `kubernetes` into a block for the cluster domain itself.",
        ),
        _ => return,
    };
    let Some(place) = &hop.place else { return };
    findings.add(&RULE, place.clone(), message).related(plugin, "It never sees them").help(help);
}

fn check_cache(model: &Model, chain: &Chain, cache: Server, findings: &mut Findings) {
    let Some(domain) = &model.effective.domains.stated else { return };
    let reply = chain.probe(cache, &chain.api_name(), RecordType::A).reply;
    let is_unknown = reply.hops.first().is_some_and(|hop| is_placeholder(&hop.label));
    let is_own_block = reply.hops.last().is_some_and(|hop| hop.label.starts_with(chain.domain));
    if !is_taken(&reply) || !chain.node_cache.is_whole || (is_unknown && is_own_block) {
        return;
    }
    let place = reply.hops.last().and_then(|hop| hop.place.as_ref()).unwrap_or(&chain.node_cache.place);
    let message = format!(
        "The node-local cache does not send names under {} to CoreDNS, so pods that ask it resolve no Service name.",
        quote(chain.domain)
    );
    findings
        .add(&RULE, place.clone(), message)
        .severity(if is_own_block { Severity::Warning } else { Severity::Error })
        .related(domain.place.as_ref(), "The cluster domain")
        .help("Give the cache a block for the cluster domain, with the same `bind`, that forwards to CoreDNS's Service.");
}
