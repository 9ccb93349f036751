//! Names that the API server's certificate lacks, or should not have.

use super::Check;

pub static CHECKS: &[&Check] = &[];
