//! Whether all places agree on the cluster domain.

use super::Check;

pub static CHECKS: &[&Check] = &[];
