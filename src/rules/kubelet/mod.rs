//! The kubelet's DNS settings.

mod malformed_domain;
mod no_cluster_dns;
mod no_upstream;
mod unusable_cluster_dns;

use super::{Check, Model};
use crate::cluster::Kubelet;

pub static CHECKS: &[&Check] =
    &[&unusable_cluster_dns::CHECK, &no_cluster_dns::CHECK, &malformed_domain::CHECK, &no_upstream::CHECK];

/// Each set of settings as it is stated, also one that a later piece overrides.
fn kubelets<'a>(model: &'a Model) -> impl Iterator<Item = &'a Kubelet> {
    let installed =
        model.cluster.iter().flat_map(|cluster| cluster.other_kubelets.iter().chain([&cluster.kubelet]));
    installed.chain(model.observed.kubelets.iter().map(|seen| &seen.settings))
}
