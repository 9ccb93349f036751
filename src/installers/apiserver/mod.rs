//! A cluster that is known only by its API server's flags.

use crate::base::{Findings, Rule, Sourced, Version};
use crate::cluster::Cluster;
use crate::observed::Observed;

pub static RULES: &[&Rule] = &[];

/// Used where no installer's input describes the cluster.
pub fn cluster(
    _observed: &Observed,
    _kubernetes: &Sourced<Version>,
    _findings: &mut Findings,
) -> Option<Cluster> {
    None
}
