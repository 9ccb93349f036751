//! A pod's own DNS settings.

mod bypasses_cluster_dns;
mod config_cut;
mod hostname_too_long;
mod ineffective_option;
mod name_in_other_namespace;
mod namespace_shadows_tld;

use super::{Check, Model};
use crate::dns::Pod;
use crate::observed::workload::Workload;

pub static CHECKS: &[&Check] = &[
    &bypasses_cluster_dns::CHECK,
    &config_cut::CHECK,
    &ineffective_option::CHECK,
    &hostname_too_long::CHECK,
    &namespace_shadows_tld::CHECK,
    &name_in_other_namespace::CHECK,
];

/// The workloads that the API server admits.
fn workloads<'a>(model: &'a Model) -> impl Iterator<Item = (&'a Pod, &'a Workload)> {
    let all = model.pods.iter().filter_map(|pod| Some((pod, pod.workload(&model.observed)?)));
    all.filter(|(_, workload)| !workload.is_refused)
}
