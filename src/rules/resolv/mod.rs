//! Hazards in a node's resolv.conf.

use super::Check;

pub static CHECKS: &[&Check] = &[];
