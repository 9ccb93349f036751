//! The service CIDRs, the addresses in them, and whether pods are sent to the DNS Service.

mod address_outside_range;
mod address_taken;
mod cluster_dns_mismatch;
mod dns_port_mismatch;
mod dns_selector_mismatch;
mod family_unavailable;
mod range_mismatch;
pub(super) mod unusable_range;

use super::Check;

pub static CHECKS: &[&Check] = &[
    &unusable_range::CHECK,
    &range_mismatch::CHECK,
    &address_outside_range::CHECK,
    &address_taken::CHECK,
    &family_unavailable::CHECK,
    &cluster_dns_mismatch::CHECK,
    &dns_selector_mismatch::CHECK,
    &dns_port_mismatch::CHECK,
];

/// A kubeadm cluster with the default service CIDR, and a Service with this in its `spec`.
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
