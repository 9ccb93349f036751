//! What a pasted Corefile serves, and where it sends the rest.

mod forwards_to_itself;
mod no_cluster_zone;
mod no_upstream;

use super::Check;

pub static CHECKS: &[&Check] = &[&forwards_to_itself::CHECK, &no_upstream::CHECK, &no_cluster_zone::CHECK];
