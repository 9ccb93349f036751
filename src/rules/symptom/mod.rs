//! What lookup output and error lines point to.

mod caught_by_search;
mod failed_lookup;
mod forwarding_loop;
mod known_error;
mod search;

use super::Check;

pub static CHECKS: &[&Check] =
    &[&caught_by_search::CHECK, &failed_lookup::CHECK, &forwarding_loop::CHECK, &known_error::CHECK];
