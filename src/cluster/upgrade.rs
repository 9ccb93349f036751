//! The same input, derived again at a later release of its installer.

use super::Cluster;
use crate::base::{Findings, Text, Version};

#[derive(Clone, Debug)]
pub struct Upgrade {
    pub to: Version,
    /// Each minor release on the way, and `to` last.
    pub stages: Vec<Stage>,
    /// What to do, in order.
    pub steps: Vec<Step>,
}

impl Upgrade {
    /// Whether some release on the way refuses the input as it stands.
    pub fn is_blocked(&self) -> bool {
        let mut found = self.stages.iter().flat_map(|stage| stage.findings.iter());
        found.any(|finding| finding.rejected_by.is_some())
    }
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub release: Version,
    pub cluster: Cluster,
    /// What that release of the installer says of the input.
    pub findings: Findings,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub text: Text,
    /// The user's text enters a command only where it is plainly one shell word.
    pub command: Option<Text>,
}
