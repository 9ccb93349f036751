//! A Corefile that has nowhere to send outside names.

use super::any_name_in;
use crate::base::wording::quote;
use crate::base::{Findings, Severity};
use crate::dns::chain::{Author, Outcome, RecordType};
use crate::observed::corefile::NO_UPSTREAM;
use crate::observed::corefile::plugins::FORWARD_HELP;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &NO_UPSTREAM, run };

fn run(model: &Model, findings: &mut Findings) {
    let corefile = model.observed.cluster_dns();
    let Some(plugin) = &corefile.kubernetes else { return };
    if !model.observed.is_cluster_dns_shown() || !corefile.is_whole {
        return;
    }
    let chain = model.chain(&model.nodes[0]);
    let reply = chain.probe(chain.cluster_dns(), &any_name_in(""), RecordType::A).reply;
    if reply.is_by("kubernetes") && reply.outcome == Outcome::Nxdomain {
        let message =
            "With the root as its zone, `kubernetes` takes every name, so no outside name is forwarded.";
        let line = format!("kubernetes {} in-addr.arpa ip6.arpa", model.searched_domain().value);
        findings
            .add(&NO_UPSTREAM, plugin.clone(), message)
            .severity(Severity::Error)
            .help(format!("The plugin's line should read {}.", quote(&line)));
    } else if !corefile.has_root_forward() && (reply.author != Author::Nobody || !reply.assumed) {
        let message = "This Corefile has no `forward .`, so pods cannot resolve names outside the cluster.";
        findings.add(&NO_UPSTREAM, corefile.place.clone(), message).help(FORWARD_HELP);
    }
}
