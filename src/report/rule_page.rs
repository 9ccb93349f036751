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
    /// Some of its findings come with a fix.
    pub has_fix: bool,
    /// The file of kubeplumb that declares it.
    pub source: String,
    /// The real program's function that decides the outcome, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
    /// Is reported by the rule.
    pub faulty: RuleExample,
    /// Is not.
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
            has_fix: rule.has_fix,
            source: rule.source.replace('\\', "/"),
            upstream: if rule.upstream.is_empty() { None } else { Some(rule.upstream.to_owned()) },
            faulty: example(rule.faulty),
            sound: example(rule.sound),
        }
    }
}
