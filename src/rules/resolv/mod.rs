//! Hazards in a node's resolv.conf, and in search domains wherever they are set.

mod empty_nameserver;
mod ignored_setting;
mod loopback_nameserver;
mod many_search_domains;
mod no_nameserver;
mod not_read;
mod options_not_inherited;
mod search_cut;
mod search_dead_end;
mod search_localhost;
mod search_root;
mod search_too_long_for_musl;
mod search_wildcard;
mod stray_text;
mod too_many_nameservers;
mod unusable_nameserver;

use super::{Check, Model};
use crate::base::wording::quote;
use crate::base::{Finding, Place};
use crate::dns::chain::{Author, RecordType};
use crate::dns::{Contributor, Outcome};
use crate::model::{Node, Suffix};
use crate::observed::resolv_file::ResolvFile;
use crate::request::DnsPolicy;

pub static CHECKS: &[&Check] = &[
    &empty_nameserver::CHECK,
    &search_localhost::CHECK,
    &search_wildcard::CHECK,
    &search_dead_end::CHECK,
    &search_root::CHECK,
    &loopback_nameserver::CHECK,
    &no_nameserver::CHECK,
    &unusable_nameserver::CHECK,
    &search_too_long_for_musl::CHECK,
    &stray_text::CHECK,
    &too_many_nameservers::CHECK,
    &search_cut::CHECK,
    &ignored_setting::CHECK,
    &options_not_inherited::CHECK,
    &many_search_domains::CHECK,
    &not_read::CHECK,
];

/// Stands for any outside name in a message.
const OUTSIDE_NAME: &str = "api.example.com";

/// The pasted files that a kubelet reads. Any other does no harm, whatever it holds.
fn read_files<'a>(model: &'a Model) -> impl Iterator<Item = (&'a Node, &'a ResolvFile)> {
    model.nodes.iter().flat_map(|node| node.read_files(&model.observed).map(move |file| (node, file)))
}

fn corefile_forward<'a>(model: &'a Model) -> Option<&'a Place> {
    model.observed.cluster_dns().forwards_to_resolv_conf.as_ref().and_then(crate::input::corefile::written)
}

/// The policy of a pod that has the node's nameservers but not its network.
fn default_policy<'a>(model: &'a Model) -> Option<&'a Place> {
    let mut workloads = model.observed.workloads.iter();
    let found = workloads.find(|own| own.policy == Some(DnsPolicy::Default) && own.host_network.is_none());
    found.map(|workload| &workload.policy_place)
}

/// An outside name for which the request's `zone` or `upstreams`, under this suffix, say anything but NXDOMAIN.
fn zone_reply<'a>(model: &'a Model, suffix: &Suffix) -> Option<(&'a str, Outcome)> {
    if suffix.name.is_empty() {
        return None;
    }
    let lists =
        |name: &str| model.zone.as_ref().map_or_else(|| model.upstreams.lists(name), |zone| zone.lists(name));
    let asked = model.settings.request.lookups.iter().map(String::as_str);
    asked.filter(|name| name.contains('.') && !name.ends_with('.')).chain([OUTSIDE_NAME]).find_map(|name| {
        let candidate = format!("{name}.{}", suffix.name);
        let outcome = given_outcome(model, &candidate)?;
        // A record of its own is what a search domain is for, unless it hides the name as written.
        let is_meant = outcome == Outcome::Answer && lists(&candidate) && !lists(name);
        (outcome != Outcome::Nxdomain && !is_meant).then_some((name, outcome))
    })
}

fn given_outcome(model: &Model, name: &str) -> Option<Outcome> {
    if let Some(zone) = &model.zone {
        return Some(zone.reply(name, "").outcome);
    }
    if model.settings.request.upstreams.is_empty() {
        return None;
    }
    let (node, name) = (&model.nodes[0], crate::base::names::canonical(name));
    let chain = model.chain(node);
    let ask = |name: &str| {
        chain.probe(model.cache_of(node).unwrap_or(chain.cluster_dns()), name, RecordType::A).reply
    };
    let reply = ask(&name);
    // A server that fails every name is not the search domain's fault.
    let fails_all = reply.outcome.is_server_failure() && ask(OUTSIDE_NAME).outcome.is_server_failure();
    (matches!(reply.author, Author::Upstream(_)) && !reply.assumed && !fails_all).then_some(reply.outcome)
}

/// How a message says that a search domain gets to pods.
fn reaches_pods(suffix: &Suffix) -> String {
    let who = if suffix.from == Contributor::Pod { "This pod adds" } else { "Pods inherit" };
    format!("{who} the search domain {}", quote(&suffix.name))
}

/// The next step for a search domain that does harm.
fn advise_removal(finding: &mut Finding, suffix: &Suffix) {
    let help = match suffix.from {
        Contributor::Pod => "Take it out of `dnsConfig.searches`.",
        _ if suffix.is_installers => "Take it out of the installer's setting, then recreate the pods.",
        _ => {
            "Remove it from the node's resolv.conf, and from whatever writes that file (DHCP, \
             NetworkManager, the host name). Then recreate the pods. Until then, a final dot on a name \
             skips the search list."
        }
    };
    finding
        .help(help)
        .related(suffix.in_pod_file, "The pod has it here")
        .fix(format!("Remove {}", quote(&suffix.name)), &[suffix.removal()]);
}
