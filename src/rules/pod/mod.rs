//! A pod's own DNS settings.

mod bypasses_cluster_dns;
mod config_cut;
mod hostname_too_long;
mod ineffective_option;
mod namespace_shadows_tld;

use super::{Check, Site};
use crate::dns::Pod;
use crate::observed::workload::Workload;

pub static CHECKS: &[&Check] = &[
    &bypasses_cluster_dns::CHECK,
    &config_cut::CHECK,
    &ineffective_option::CHECK,
    &hostname_too_long::CHECK,
    &namespace_shadows_tld::CHECK,
];

/// The workloads that the API server admits.
fn workloads<'a>(site: &'a Site) -> impl Iterator<Item = (&'a Pod, &'a Workload)> {
    let all = site.dns.pods.iter().filter_map(|pod| Some((pod, pod.workload(&site.observed)?)));
    all.filter(|(_, workload)| !workload.is_refused)
}
