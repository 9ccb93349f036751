//! Findings with the text that they underline, for pastes in which a line or a path says too little.

use kubeplumb::report::Severity;

use crate::support::{report, underlined};

/// Each error and warning as its rule and the text that it underlines.
pub fn marks(text: &str) -> Vec<String> {
    let problems = report(text).diagnostics.into_iter().filter(|found| found.severity != Severity::Info);
    problems.map(|found| format!("{} {}", found.rule, underlined(text, found.location.range))).collect()
}

#[track_caller]
pub fn check(text: &str, expected: &[&str]) {
    assert_eq!(marks(text), expected, "{text}");
}
