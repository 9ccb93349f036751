//! Whether all places agree on the cluster domain.

mod mismatch;
mod side;
mod sides;
mod workload_names;

use super::Check;

pub static CHECKS: &[&Check] = &[&mismatch::CHECK];
