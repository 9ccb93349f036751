//! What several installers do alike when a running cluster's spec changes.

use super::{Setting, Value};
use crate::base::Sourced;
use crate::cluster::Cluster;
use crate::cluster::change_policy::{KNOWN_BY_NAME, NEW_CLUSTER, Outcome, Response, Topic, Upkeep};

pub static FIXED_BY_CLOUD: Response = Response {
    outcome: Outcome::Impossible,
    what: "The cloud fixes it when the cluster is made, so the running cluster cannot follow.",
    way: NEW_CLUSTER,
};

static REPLACED_BY_TERRAFORM: Response = Response {
    outcome: Outcome::Replaced,
    what: "It is fixed when the cluster is made, so Terraform destroys the cluster and makes an empty one.",
    way: "If that is meant, make the new cluster beside the old and move the workloads first. `prevent_destroy` in \
          the resource's `lifecycle` stops such a plan.",
};

/// The values of a guard for a setting that has no default.
pub fn stated(setting: &Setting) -> Vec<Value> {
    setting.or_default("", "It is not set.").values().to_vec()
}

/// The response to a change of what a cloud has fixed. Terraform leaves alone what is no longer stated.
pub fn fixed_by_cloud(is_terraform: bool, setting: &Setting) -> &'static Response {
    if is_terraform && setting.is_given() { &REPLACED_BY_TERRAFORM } else { &FIXED_BY_CLOUD }
}

pub fn know_by_name(name: &Setting, cluster: &mut Cluster) {
    guard_name(name.values(), &KNOWN_BY_NAME, cluster);
}

/// For a cluster whose control plane a cloud runs.
pub fn leave_to_cloud(name: &Setting, is_terraform: bool, cluster: &mut Cluster) {
    cluster.on_change.upkeep = Upkeep::ByPlatform;
    guard_name(name.values(), if is_terraform { &REPLACED_BY_TERRAFORM } else { &KNOWN_BY_NAME }, cluster);
}

fn guard_name(name: &[Sourced<String>], response: &'static Response, cluster: &mut Cluster) {
    cluster.on_change.guard("the cluster's name", Some(Topic::Name), name.to_vec(), response);
}
