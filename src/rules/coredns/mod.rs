//! What CoreDNS serves, and where it forwards.

use super::Check;

pub static CHECKS: &[&Check] = &[];
