//! Settings of CoreDNS for names that the node-local cache never sends there.

use indoc::indoc;

use super::{any_name_in, cached_node};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Place, Rule, Severity, Suspect, names};
use crate::dns::chain::{HopKind, RecordType};
use crate::input::corefile::written;
use crate::observed::corefile::plugins::{Effect, Matcher};
use crate::observed::corefile::zones::{is_reverse, is_unknown};
use crate::observed::corefile::{Corefile, MOST_RULES};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/bypassed-by-cache",
    title: "The node-local cache bypasses this",
    severity: Severity::Warning,
    summary: "A stub domain, host entry or rewrite is set in CoreDNS, and the node-local cache bypasses it.",
    explanation: indoc! {"
        NodeLocal DNS sends only the cluster domain and the reverse zones to CoreDNS. Every other
        name goes straight to the node's nameservers, so what CoreDNS's Corefile says of outside
        names has no effect on pods.

        Give the cache a block for the zone, with the same `bind` as its others, that forwards to the
        stub's server or to CoreDNS. kOps has `forwardToKubeDNS` for that, and Kubespray
        `nodelocaldns_external_zones`.
    "},
    faulty: Example::of(indoc! {"
        enable_nodelocaldns: true
        kube_service_addresses: 10.233.0.0/18
        coredns_external_zones:
        - zones: [corp.example]
          nameservers: [192.0.2.53]
    "}),
    sound: Example::of(indoc! {"
        enable_nodelocaldns: true
        kube_service_addresses: 10.233.0.0/18
        nodelocaldns_external_zones:
        - zones: [corp.example]
          nameservers: [192.0.2.53]
    "}),
    suspect: Some(Suspect::NodeCache),
    upstream: "NodeLocal DNS: `updateCorefile` in `cmd/node-cache/app`",
    ..Rule::usual()
};

/// A line of the Corefile that is about certain outside names.
struct Setting<'m> {
    place: &'m Place,
    /// One of those names.
    name: String,
    /// Words for all of them.
    names: String,
}

fn run(model: &Model, findings: &mut Findings) {
    let Some((node, cache)) = cached_node(model) else { return };
    let chain = model.chain(node);
    if chain.node_cache.refusal.is_some() || chain.node_cache.is_cut || chain.cluster_dns.refusal.is_some() {
        return;
    }
    let is_installed = model.cluster.as_ref().is_some_and(|cluster| cluster.node_local_dns.is_some());
    let is_known = model.observed.is_node_cache_shown() || is_installed;
    for Setting { place, name, names } in settings(chain.cluster_dns) {
        let reply = chain.probe(cache, &name, RecordType::A).reply;
        let direct = chain.probe(chain.cluster_dns(), &name, RecordType::A).reply;
        // Only a way that is for all names shows that the cache was not told of these.
        let usual = chain.probe(cache, &any_name_in(""), RecordType::A).reply;
        let is_usual_way =
            reply.hops.iter().map(|hop| &hop.place).eq(usual.hops.iter().map(|hop| &hop.place))
                && reply.author == usual.author;
        let is_rewritten = direct.hops.iter().any(|hop| hop.label == "rewrite");
        let reaches_coredns = reply.hops.iter().any(|hop| hop.kind == HopKind::Block);
        if written(place).is_none()
            || reaches_coredns
            || !is_usual_way
            || (direct.author == reply.author && !is_rewritten)
        {
            continue;
        }
        let message = format!(
            "The node-local cache sends {names} straight to its own upstream, so pods never meet this."
        );
        findings
            .add(&RULE, place.clone(), message)
            .severity(if is_known { Severity::Warning } else { Severity::Info })
            .related(reply.hops.last().and_then(|hop| hop.place.as_ref()), "The cache's block that takes them")
            .help("Give the cache's Corefile a block for that zone, with the same `bind`, that forwards to CoreDNS or to the zone's server.");
    }
}

fn settings(corefile: &Corefile) -> Vec<Setting<'_>> {
    let under = |zone: &str, place| Setting {
        place,
        name: any_name_in(zone),
        names: format!("names under {}", quote(zone)),
    };
    let only = |name: &str, place| Setting { place, name: name.to_owned(), names: quote(name) };
    let is_outside = |zone: &str| !zone.is_empty() && !is_unknown(zone) && !is_reverse(zone);
    let mut settings = Vec::new();
    for (zone, port, _, place) in corefile.listeners.iter() {
        if port == corefile.port() && is_outside(zone) {
            settings.push(under(zone, place));
        }
    }
    for block in corefile.blocks.iter().filter(|block| block.zones.find("", ".").is_some()) {
        for forward in block.forwards.iter().take(MOST_RULES).filter(|own| is_outside(own.zone_name())) {
            settings.push(under(forward.zone_name(), &forward.place));
        }
        for rule in
            block.rewrites.iter().take(MOST_RULES).filter(|rule| matches!(rule.effect, Effect::Rename(_)))
        {
            match &rule.matcher {
                Matcher::Exact(name) => settings.push(only(names::without_root(name), &rule.place)),
                Matcher::Suffix(end) => settings.push(under(end.trim_matches('.'), &rule.place)),
                _ => {}
            }
        }
        // One entry stands for the plugin. The names of nodes, which have no dot, are the installer's.
        let mut entries = block.hosts.iter().flat_map(|hosts| &hosts.entries);
        settings
            .extend(entries.find(|(name, _)| name.contains('.')).map(|(name, (_, place))| only(name, place)));
    }
    settings
}
