//! Scripts and bundles that fight the API server over its namespaces.

use super::Check;

pub static CHECKS: &[&Check] = &[];
