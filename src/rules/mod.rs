//! Harm that no installer checks, found by reading the model. A folder for each family, and a
//! file for each rule with its explanation, examples and check.

mod certificate;
pub mod change;
mod coredns;
mod domain;
mod health;
mod kubelet;
mod namespace;
mod network;
pub mod peers;
mod pod;
mod resolv;
mod service;
mod symptom;

use crate::base::{Findings, Rule};
use crate::model::Model;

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
    health::CHECKS,
    symptom::CHECKS,
];

pub struct Check {
    pub rule: &'static Rule,
    pub run: fn(&Model, &mut Findings),
}

fn checks() -> impl Iterator<Item = &'static Check> {
    FAMILIES.iter().copied().flatten().copied()
}

pub fn check(model: &Model, findings: &mut Findings) {
    checks().for_each(|check| (check.run)(model, findings));
    health::note_unexplained(model, findings);
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    checks().map(|check| check.rule).chain(change::RULES.iter().chain(peers::RULES).copied())
}
