//! The service ranges, the addresses in them, and whether pods are sent to the DNS Service.

mod address_outside_range;
mod address_taken;
mod cluster_dns_mismatch;
mod family_unavailable;
mod range_mismatch;
mod unusable_range;

use std::net::IpAddr;

use super::{Check, Model};
use crate::base::Sourced;
use crate::base::net::IpNet;

pub static CHECKS: &[&Check] = &[
    &unusable_range::CHECK,
    &range_mismatch::CHECK,
    &address_outside_range::CHECK,
    &address_taken::CHECK,
    &family_unavailable::CHECK,
    &cluster_dns_mismatch::CHECK,
];

/// A kubeadm cluster with the default service range, and a Service with this in its `spec`.
macro_rules! with_service {
    ($spec:literal) => {
        crate::base::Example::of(concat!(
            "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n---\n",
            "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n    - port: 80\n  ",
            $spec,
            "\n"
        ))
    };
}
use with_service;

/// More than any cluster has of either, so that comparing each address with all of them stays linear.
const MOST_RANGES: usize = 64;
const MOST_DNS_ADDRESSES: usize = 8;

impl Model<'_> {
    /// Those of the pasted DNS Services; failing that, those that the installer gives it.
    pub fn dns_service_addresses(&self) -> Vec<Sourced<IpAddr>> {
        let mut addresses = pasted_dns_addresses(self);
        if addresses.is_empty() {
            addresses.extend(self.cluster.iter().flat_map(|cluster| &cluster.dns_service_ips).cloned());
        }
        addresses.retain(|address| !address.is_assumed());
        addresses.truncate(MOST_DNS_ADDRESSES);
        addresses
    }
}

fn pasted_dns_addresses(model: &Model) -> Vec<Sourced<IpAddr>> {
    model.observed.dns_services().flat_map(|service| &service.cluster_ips).cloned().collect()
}

/// All that Services get addresses from. Empty unless each of them is known and accepted.
fn known_ranges<'s>(model: &'s Model) -> Vec<&'s Sourced<IpNet>> {
    let Some(cluster) = model.cluster.as_ref().filter(|cluster| !cluster.service_ranges.is_empty()) else {
        return Vec::new();
    };
    let ranges: Vec<_> = cluster.service_ranges.iter().chain(&model.observed.added_service_ranges).collect();
    let is_known =
        |range: &&Sourced<IpNet>| !range.is_assumed() && !model.refusals.contains(range.place.as_ref());
    if ranges.len() <= MOST_RANGES && ranges.iter().all(is_known) { ranges } else { Vec::new() }
}
