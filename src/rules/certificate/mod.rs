//! The API server's certificate against the names and addresses that clients use.

mod api_address_not_covered;
mod history;
mod missing_name;
mod name_refused;
mod server_not_covered;
mod unreachable_name;
mod unusable_name;

use super::Check;

pub static CHECKS: &[&Check] = &[
    &missing_name::CHECK,
    &name_refused::CHECK,
    &unreachable_name::CHECK,
    &api_address_not_covered::CHECK,
    &unusable_name::CHECK,
    &server_not_covered::CHECK,
];
