//! The settings of each plugin that can decide an answer. `dns::chain` runs them.

mod acl;
mod file;
mod forward;
mod hosts;
mod kubernetes;
mod rewrite;
mod template;

pub use acl::{Acl, Action, Policy};
pub use file::{Record, ZoneFile, ZoneNames};
pub use forward::{FORWARD_HELP, Forward, Target, Upstream};
pub use hosts::Hosts;
pub use kubernetes::{Kubernetes, PodRecords};
pub use rewrite::{Effect, Matcher, Rename, Rewrite};
pub use template::{Filled, Template};

use super::options::Line;
use super::zones::Zones;
use crate::input::corefile::{Directive, Word};

/// The zones whose misses go on to the next plugin.
fn fallthrough(lines: &[Line]) -> Zones {
    let line = lines.iter().rfind(|line| line.name.is("fallthrough"));
    line.map(|line| Zones::of(line.values, &Zones::root())).unwrap_or_default()
}

/// The same for a plugin that nearly always has it, and so is taken to have it among any lines left out.
fn usual_fallthrough(directive: &Directive, lines: &[Line]) -> Zones {
    if directive.may_lack_options() && !has(lines, "fallthrough") {
        Zones::root()
    } else {
        fallthrough(lines)
    }
}

/// The values of all options with this name.
fn values<'d>(lines: &[Line<'d>], name: &str) -> Vec<&'d Word> {
    lines.iter().filter(|line| line.name.is(name)).flat_map(|line| line.values).collect()
}

fn has(lines: &[Line], name: &str) -> bool {
    lines.iter().any(|line| line.name.is(name))
}
