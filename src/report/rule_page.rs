//! A rule as the reference shows it.

use serde::Serialize;

use crate::base::{Example, Rule, Severity};

/// A rule and its explanation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RulePage {
    pub id: String,
    /// The fault in a few words.
    pub title: String,
    pub severity: Severity,
    pub summary: String,
    /// Markdown: paragraphs, lists, code spans and fenced code.
    pub explanation: String,
    /// Draws the rule.
    pub faulty: RuleExample,
    /// Does not draw it.
    pub sound: RuleExample,
}

/// A paste that shows a rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RuleExample {
    pub text: String,
    /// The request's other fields, as a JSON object.
    pub options: String,
}

impl RulePage {
    pub(crate) fn new(rule: &Rule) -> RulePage {
        let example = |example: Example| RuleExample {
            text: example.text.to_owned(),
            options: format!("{{{}}}", example.options),
        };
        RulePage {
            id: rule.id.to_owned(),
            title: rule.heading().to_owned(),
            severity: rule.severity,
            summary: rule.summary.to_owned(),
            explanation: rule.explanation.trim_end().to_owned(),
            faulty: example(rule.faulty),
            sound: example(rule.sound),
        }
    }
}
