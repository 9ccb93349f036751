//! Harm that kOps lets through, and what changes between its releases.

pub mod changes;
pub mod credentials;
pub mod gossip;
pub mod service_range;
pub mod steps;
pub mod unchecked;

use super::spec::Spec;
use crate::base::{Findings, Version};

/// A small Cluster that kOps accepts, and further lines of its `spec`: for the rules' examples.
macro_rules! example {
    ($lines:literal) => {
        $crate::installers::kops::hazards::example!("shop.example.com", "aws", $lines)
    };
    ($name:literal, $cloud:literal, $lines:literal) => {
        concat!(
            "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata:\n  name: ", $name, "\nspec:\n  cloudProvider: ", $cloud,
            "\n  etcdClusters:\n  - name: main\n    etcdMembers:\n    - {name: a, instanceGroup: control-plane}\n",
            "  subnets:\n  - {name: a, zone: eu-west-1a, type: Private, cidr: 172.20.0.0/19}\n",
            $lines
        )
    };
}
pub(super) use example;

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
