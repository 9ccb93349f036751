//! A pod's own DNS settings.

use super::Check;

pub static CHECKS: &[&Check] = &[];
