//! The same input, derived again at a later release of its installer.

use super::Cluster;
use crate::base::{Text, Version};

#[derive(Clone, Debug)]
pub struct Upgrade {
    pub to: Version,
    /// Some release on the way refuses the input as it stands.
    pub blocked: bool,
    pub after: Box<Cluster>,
    /// What to do, in order.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub text: Text,
    /// The user's text enters a command only where it is plainly one shell word.
    pub command: Option<Text>,
}
