//! What lookup output and error lines point to.

use super::Check;

pub static CHECKS: &[&Check] = &[];
