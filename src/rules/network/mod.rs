//! Address ranges that get in each other's way, or hold too little.

use super::Check;

pub static CHECKS: &[&Check] = &[];
