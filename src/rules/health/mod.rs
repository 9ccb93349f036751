//! What kubectl shows to be down in a running cluster.

mod agents;
mod dns_permission_missing;
mod dns_pods_down;
mod no_dns_endpoints;
mod node_without_pod_cidr;
mod unexplained;

use super::Check;
use crate::base::wording::quote;
use crate::observed::state::{Health, PodState};

pub static CHECKS: &[&Check] = &[
    &dns_pods_down::CHECK,
    &dns_permission_missing::CHECK,
    &no_dns_endpoints::CHECK,
    &agents::PROXY,
    &agents::CACHE,
    &agents::PLUGIN,
    &node_without_pod_cidr::CHECK,
];

pub use unexplained::note_unexplained;

/// A finding names no more of its kind than this.
const MOST_RELATED: usize = 12;

/// "`web` is in `CrashLoopBackOff`", or "`web` runs but is not ready".
fn state_of(pod: &PodState, health: &Health) -> String {
    let name = if pod.metadata.name.is_empty() { "this pod".to_owned() } else { quote(&pod.metadata.name) };
    match health.status.text.as_str() {
        "Running" => format!("{name} runs but is not ready"),
        status => format!("{name} has the status {}", quote(status)),
    }
}
