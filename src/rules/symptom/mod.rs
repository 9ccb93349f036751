//! What lookup output and error lines point to.

mod api_unreachable;
mod caught_by_search;
mod failed_lookup;
mod forwarding_loop;
mod known_error;
mod missing_resolv_conf;
mod no_pod_network;
mod pod_without_cluster_dns;
mod reasons;
mod refused_cidr;
mod refused_corefile;
mod refused_setting;
mod search;
mod servers_disagree;
mod silent_upstream;
mod untranslated_reply;

use super::Check;

pub static CHECKS: &[&Check] = &[
    &api_unreachable::CHECK,
    &caught_by_search::CHECK,
    &failed_lookup::CHECK,
    &forwarding_loop::CHECK,
    &known_error::CHECK,
    &missing_resolv_conf::CHECK,
    &no_pod_network::CHECK,
    &pod_without_cluster_dns::CHECK,
    &refused_cidr::CHECK,
    &refused_corefile::CHECK,
    &refused_setting::CHECK,
    &servers_disagree::CHECK,
    &untranslated_reply::CHECK,
];
