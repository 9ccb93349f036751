//! Harm that kOps lets through, and what changes between its releases.

pub mod changes;
pub mod credentials;
pub mod gossip;
pub mod service_range;
pub mod steps;
pub mod unchecked;

use super::spec::Spec;
use crate::base::{Findings, Version};

/// The upgrade that was asked for, if any.
#[derive(Clone, Copy)]
pub struct Journey {
    /// The release that it starts from, while a later one is being judged.
    pub from: Option<Version>,
    pub target: Option<Version>,
}

impl Journey {
    fn reaches(self, minor: u16) -> bool {
        self.target.is_some_and(|target| target.since(1, minor))
    }

    /// Whether the cluster has come from before `1.minor` to the release that is being judged.
    fn has_crossed(self, minor: u16, spec: &Spec) -> bool {
        self.from.is_some_and(|from| !from.since(1, minor)) && spec.since(minor)
    }
}

pub fn check(spec: &Spec, journey: Journey, findings: &mut Findings) {
    gossip::check(spec, journey, findings);
    credentials::check(spec, findings);
    service_range::check(spec, journey, findings);
    unchecked::check(spec, findings);
    changes::check(spec, journey, findings);
}
