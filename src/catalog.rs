//! The one registry of rules. Each part of the crate lists its own, beside the code that finds them.

use crate::base::{Rule, sorted_by};
use crate::report::RulePage;
use crate::{fields, input, installers, observed};

/// Every rule with its explanation, in order of id.
pub fn rules() -> Vec<RulePage> {
    let mut all: Vec<&'static Rule> = [input::RULES, fields::RULES].concat();
    all.extend(installers::rules().chain(observed::rules()).chain(crate::rules::rules()));
    sorted_by(all, |a, b| a.id.cmp(b.id)).into_iter().map(RulePage::new).collect()
}
