//! Every refusal that needs no cloud. A file for each part of the spec, each with its table.
//!
//! kOps validates twice, before and after it fills in defaults, and stops at the first step that
//! fails. A row here stands for both passes, so all faults show at once.

mod addons;
pub mod api;
mod calico;
mod cilium;
mod components;
pub mod dns;
mod etcd;
pub mod group;
mod group_aws;
mod iam;
mod kubelet;
mod metadata;
pub mod network;
mod nodes;
#[cfg(test)]
mod paths_test;
mod plugin;
mod provider;
mod roster;
mod stores;
mod subnets;
pub mod version;
mod zones;

/// What every table needs.
mod prelude {
    pub use crate::input::yaml::Node;
    pub use crate::installers::kops::cloud::Cloud::*;
    pub use crate::installers::kops::table::Constraint::*;
    pub use crate::installers::kops::table::When::*;
    pub use crate::installers::kops::table::{Check, Row, When};

    pub const ON_AWS: When = On(&[Aws]);
    pub const OFF_AWS: When = NotOn(&[Aws]);
    pub const KUBE_PROXY_ON: When = NotOff("/kubeProxy.enabled");
    pub const NO_CERT_MANAGER: When = Off("/certManager.enabled");
    pub const DNS_NONE: When = Is("/topology.dns.type", "None");

    pub const AWS_ONLY: &str = "it exists only on AWS";
    pub const NEEDS_CERT_MANAGER: &str = "it needs `certManager.enabled: true`";
    pub const NEEDS_KUBE_PROXY_OFF: &str = "it replaces kube-proxy, so it needs `kubeProxy.enabled: false`";
    pub const NO_IPV6: &str = "it does not work in an IPv6 cluster";
}

use super::object::Object;
use super::spec::Spec;
use super::table::{Check, Constraint, Row};
use crate::base::{Findings, Sourced, Version};

static CLUSTER: &[&[Row]] = &[
    provider::ROWS,
    network::ROWS,
    subnets::ROWS,
    zones::ROWS,
    plugin::ROWS,
    dns::ROWS,
    api::ROWS,
    components::ROWS,
    kubelet::ROWS,
    etcd::ROWS,
    stores::ROWS,
    iam::ROWS,
    addons::ROWS,
    nodes::CLUSTER,
    nodes::SHARED,
];

static GROUP: &[&[Row]] = &[group::ROWS, group_aws::ROWS, nodes::SHARED];

pub fn cluster(spec: &Spec, release: &Sourced<Version>, findings: &mut Findings) {
    Check::run(spec, spec.cluster, findings, &mut |check| {
        metadata::cluster(check);
        version::check(check, release);
        CLUSTER.iter().for_each(|rows| check.rows(spec.cluster.spec, rows));
    });
}

pub fn groups(spec: &Spec, findings: &mut Findings) {
    let mut roster = roster::Roster::new(spec);
    for &object in &spec.groups {
        Check::run(spec, object, findings, &mut |check| {
            metadata::member(check);
            roster.admit(check);
            GROUP.iter().for_each(|rows| check.rows(object.spec, rows));
        });
    }
}

pub fn credential<'t>(spec: &Spec<'t>, object: Object<'t>, findings: &mut Findings) {
    Check::run(spec, object, findings, &mut |check| {
        metadata::member(check);
        check.rows(object.spec, &[("publicKey", Constraint::Required("it is the key to install"), &[])]);
    });
}
