//! A `hosts` or `template` that keeps the names which it lacks from the plugins after it.

use indoc::indoc;

use super::{Entrance, any_name_in, breaks_lookup, for_each_block};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Place, Replacement, Rule, Severity, Suspect};
use crate::dns::Trace;
use crate::dns::chain::{RecordType, Trouble};
use crate::input::corefile::written;
use crate::observed::corefile::MOST_RULES;
use crate::observed::corefile::zones::Zones;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/no-fallthrough",
    title: "Plugin lacks fallthrough",
    severity: Severity::Error,
    summary: "`hosts` or `template` fails every name that it does not list.",
    explanation: indoc! {"
        `template` and `hosts` run before `kubernetes` and `forward`, wherever they are written. A
        name in their zones that has no entry, or misses every `match`, gets SERVFAIL unless they
        have `fallthrough`. With no zones of their own they take those of the block, so in the root
        block they fail Service names too. The first argument of `hosts` is a file, not a zone.

        It is an error where Service names fail, a warning where a `forward` is never reached, and a
        note where the plugin is given zones of its own.
    "},
    faulty: Example::of(indoc! {"
        .:53 {
            hosts {
                192.0.2.7 git.corp.example
            }
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
    "}),
    sound: Example::of(indoc! {"
        .:53 {
            hosts {
                192.0.2.7 git.corp.example
                fallthrough
            }
            kubernetes cluster.local in-addr.arpa
            forward . /etc/resolv.conf
        }
    "}),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `ServeDNS` in `plugin/hosts`",
    has_fix: true,
    ..Rule::usual()
};

struct Plugin<'m> {
    name: &'static str,
    place: &'m Place,
    zones: &'m Zones,
    fallthrough: &'m Zones,
    add_fallthrough: &'m Option<Replacement>,
}

fn run(model: &Model, findings: &mut Findings) {
    let traces = model.first_traces();
    for_each_block(model, &mut |entrance| {
        let block = entrance.block;
        for template in block.templates.iter().take(MOST_RULES).filter(|own| !own.patterns.is_empty()) {
            let (place, zones, fallthrough) = (&template.place, &template.zones, &template.fallthrough);
            let plugin = Plugin {
                name: "template",
                place,
                zones,
                fallthrough,
                add_fallthrough: &template.add_fallthrough,
            };
            check(&plugin, entrance, &traces, findings);
        }
        if let Some(hosts) = &block.hosts {
            let (place, zones, fallthrough) = (&hosts.place, &hosts.zones, &hosts.fallthrough);
            let plugin =
                Plugin { name: "hosts", place, zones, fallthrough, add_fallthrough: &hosts.add_fallthrough };
            check(&plugin, entrance, &traces, findings);
        }
    });
}

fn check(plugin: &Plugin, entrance: &Entrance, traces: &[Trace], findings: &mut Findings) {
    let Entrance { chain, server, block, zone } = *entrance;
    if written(plugin.place).is_none() || plugin.fallthrough.find("", ".").is_some() {
        return;
    }
    let fails = |name: &str| {
        [RecordType::A, RecordType::Aaaa].into_iter().find(|&record_type| {
            let reply = chain.probe(server, name, record_type).reply;
            let place = reply.author_hop().and_then(|hop| hop.place.as_ref());
            reply.trouble == Some(Trouble::NoFallthrough) && place == Some(plugin.place)
        })
    };
    let is_forwarded =
        |name: &str| block.forwards.iter().take(MOST_RULES).any(|own| own.takes(name, chain.domain));
    let (service, other) = (chain.api_name(), any_name_in(zone));
    let own_zone = plugin.zones.iter().next().map_or("", |(zone, _)| zone);
    let serves_cluster = block.kubernetes.is_some() || is_forwarded(&service) || chain.cluster_dns.is_cut;
    let (record_type, severity, names) = if let (Some(kind), true) = (fails(&service), serves_cluster) {
        // Lines that were pasted without their block may be from another than the root block.
        let severity = if block.is_loose { Severity::Warning } else { Severity::Error };
        (kind, severity, "Services and every other name that it lacks".to_owned())
    } else if let (Some(kind), true) = (fails(&other), is_forwarded(&other)) {
        (kind, Severity::Warning, "every name that it lacks, and `forward` is never reached".to_owned())
    } else if let (Some(kind), true) = (fails(&any_name_in(own_zone)), is_forwarded(&any_name_in(own_zone))) {
        let severity = if breaks_lookup(traces, plugin.place) { Severity::Warning } else { Severity::Info };
        (kind, severity, format!("every other name under {}", quote(own_zone)))
    } else {
        return;
    };
    let (what, severity) = match (record_type, severity) {
        (RecordType::A, _) => ("SERVFAIL", severity),
        (RecordType::Aaaa, Severity::Error) => {
            ("SERVFAIL to AAAA queries, at which musl gives up,", Severity::Warning)
        }
        (RecordType::Aaaa, _) => ("SERVFAIL to AAAA queries, at which musl gives up,", severity),
    };
    let message = format!("Without `fallthrough`, this `{}` answers {what} for {names}.", plugin.name);
    findings
        .add(&RULE, plugin.place.clone(), message)
        .severity(severity)
        .help("Make `fallthrough`, with no zones, the last line in its braces.")
        .fix("Add `fallthrough`", std::slice::from_ref(plugin.add_fallthrough));
}
