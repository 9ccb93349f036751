//! Services' addresses.

use super::Check;

pub static CHECKS: &[&Check] = &[];
