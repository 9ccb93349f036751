//! The kubelet's DNS settings.

use super::Check;

pub static CHECKS: &[&Check] = &[];
