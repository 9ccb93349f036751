//! What an edit does to a cluster that already runs. These rules read both versions.

mod dns_address;
mod domain;
mod endpoint;
mod guards;
mod node_blocks_overlap;
mod pod_cidr;
mod review;
mod sans;
mod service_cidr;
mod token_issuer;
mod uncompared;

use review::Review;
pub use review::{Counterpart, NewField};

use crate::base::{Findings, Rule};
use crate::cluster::change_policy::{Topic, Upkeep};
use crate::model::Transition;

pub static RULES: &[&Rule] = &[
    &guards::FIXED_SETTING,
    &guards::REPLACES_CLUSTER,
    &service_cidr::SERVICE_CIDR_MOVES,
    &service_cidr::SERVICES_LEFT_OUTSIDE,
    &service_cidr::SERVICE_CIDR_IGNORED,
    &pod_cidr::NODES_OUTSIDE_POD_CIDR,
    &pod_cidr::NODES_LACK_FAMILY,
    &pod_cidr::PLUGIN_KEEPS_POD_CIDR,
    &node_blocks_overlap::RULE,
    &domain::RULE,
    &dns_address::RULE,
    &endpoint::RULE,
    &token_issuer::RULE,
    &sans::SAN_NOT_ISSUED,
    &sans::SAN_REMOVED,
];

/// An example whose baseline is the first text, which is written as in a JSON string.
macro_rules! edited {
    ($before:literal, $after:literal) => {
        $crate::base::Example::with(
            concat!(r#""baseline": [{"name": "example", "text": ""#, $before, r#"\n"}]"#),
            concat!($after, "\n"),
        )
    };
}
use edited;

pub fn check(transition: &Transition, counterpart: Counterpart, findings: &mut Findings) {
    let mut review = Review::new(transition, counterpart);
    if review.upkeep() == Upkeep::Disposable {
        return guards::note_disposable(&review, transition, findings);
    }
    review.guarded = guards::check(&review, findings);
    if review.is_guarded(Topic::Name) {
        return;
    }
    uncompared::leave_open(&review, findings);
    domain::check(&review, findings);
    dns_address::check(&review, findings);
    if review.upkeep() == Upkeep::ByOperator {
        service_cidr::check(&review, findings);
        pod_cidr::check(&review, findings);
        node_blocks_overlap::check(&review, findings);
        endpoint::check(&review, findings);
        token_issuer::check(&review, findings);
        sans::check(&review, findings);
    }
}
