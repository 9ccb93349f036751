//! Harm that no installer checks, found by reading the model. A folder for each family, and a
//! file for each rule with its explanation, examples and check.

mod certificate;
mod coredns;
mod domain;
mod kubelet;
mod namespace;
mod network;
mod pod;
mod resolv;
mod service;
mod symptom;

use crate::base::{Findings, Refusals, Rule, Sourced, Version};
use crate::cluster::Cluster;
use crate::cluster::layout::Layout;
use crate::dns::Dns;
use crate::observed::Observed;
use crate::settings::Settings;

pub use network::layout;

static FAMILIES: &[&[&Check]] = &[
    network::CHECKS,
    service::CHECKS,
    kubelet::CHECKS,
    domain::CHECKS,
    certificate::CHECKS,
    namespace::CHECKS,
    resolv::CHECKS,
    pod::CHECKS,
    coredns::CHECKS,
    symptom::CHECKS,
];

/// All that is known of one cluster. Rules read this, never the text.
pub struct Model<'s> {
    pub settings: &'s Settings<'s>,
    pub kubernetes: Sourced<Version>,
    /// Absent where no piece describes the cluster itself, as with a lone resolv.conf.
    pub cluster: Option<Cluster>,
    pub observed: Observed,
    pub dns: Dns,
    pub layout: Layout,
    pub refusals: Refusals,
}

pub struct Check {
    pub rule: &'static Rule,
    pub run: fn(&Model, &mut Findings),
}

fn checks() -> impl Iterator<Item = &'static Check> {
    FAMILIES.iter().copied().flatten().copied()
}

pub fn check(model: &Model, findings: &mut Findings) {
    checks().for_each(|check| (check.run)(model, findings));
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    checks().map(|check| check.rule)
}
