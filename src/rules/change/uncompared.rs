//! A value that only one version shows may have changed, so the verdict stays open.

use super::Review;
use crate::base::wording::quote;
use crate::base::{Findings, Sourced};
use crate::cluster::Cluster;
use crate::cluster::change_policy::{Topic, as_text};

pub fn leave_open(review: &Review, findings: &mut Findings) {
    let Some((before, after)) = review.clusters() else { return };
    // A refused value is missing too, and has a finding of its own or never ran.
    if !review.before.refusals.is_empty() || !review.after.refusals.is_empty() {
        return;
    }
    for ((topic, label, old), (_, _, new)) in values(before).into_iter().zip(values(after)) {
        let (stated, side, place) = match (&old, &new) {
            (Some(old), None) => (old, "The new files do", review.place(old.place.as_ref(), None)),
            (None, Some(new)) => (new, "The baseline does", review.place(None, new.place.as_ref())),
            _ => continue,
        };
        if !review.is_guarded(topic) {
            let value = quote(&stated.value);
            let what = format!("{side} not show {label}, so {value} could not be compared.");
            findings.leave_open(
                what,
                "See that the running cluster has the same value as the new files.",
                place,
            );
        }
    }
}

fn values(cluster: &Cluster) -> [(Topic, &'static str, Option<Sourced<String>>); 3] {
    let known = |values: Vec<Sourced<String>>| values.into_iter().find(|value| !value.is_assumed());
    [
        (Topic::ServiceCidr, "the service CIDR", known(as_text(&cluster.service_ranges))),
        (Topic::PodCidr, "the pod CIDR", known(as_text(&cluster.pod_ranges))),
        (Topic::Domain, "the cluster domain", known(vec![cluster.domain.clone()])),
    ]
}
