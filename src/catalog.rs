//! The one registry of rules. Each part of the crate lists its own, beside the code that finds them.

use crate::base::{Rule, sorted_by};
use crate::report::RulePage;
use crate::{config, fields, input, installers, observed};

/// Every rule with its explanation, in order of id.
pub fn rules() -> Vec<RulePage> {
    sorted_by(all(), |a, b| a.id.cmp(b.id)).into_iter().map(RulePage::new).collect()
}

/// The rules and the installers that `kubeplumb.yaml` can name.
pub fn known_names() -> config::Known {
    config::Known {
        rules: all().iter().map(|rule| rule.id).collect(),
        tools: installers::tool_ids().collect(),
    }
}

fn all() -> Vec<&'static Rule> {
    let mut all = [input::RULES, fields::RULES, config::RULES].concat();
    all.extend(installers::rules().chain(observed::rules()).chain(crate::rules::rules()));
    all
}
