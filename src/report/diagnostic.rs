//! Findings as the caller gets them.

use serde::Serialize;

use super::location::Locator;
use super::{BaselineLine, Edit, SourceLocation, TextRange, verdict};
use crate::base::{Finding, Place, Repair, Severity};

/// A fault, or something worth knowing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    /// Stable and readable, such as "resolv/search-localhost".
    pub rule: String,
    /// The fault in a few words: "Pod and service CIDRs overlap".
    pub title: String,
    pub severity: Severity,
    /// Set only where that real program refuses the input. Absent where it is accepted and does harm later.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected_by: Option<String>,
    /// Set where it holds only on the way to `upgradeTo`: the first version at which it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_version: Option<String>,
    /// What follows from it, in a few words: "kOps refuses this from 1.37", "Already failing".
    pub consequence: String,
    /// Plain text, with code in backticks.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    pub location: SourceLocation,
    /// Index into `clusters`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    pub related: Vec<Related>,
    /// For a finding about a change, the line that the `baseline` had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<BaselineLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// Another side of a fault.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Related {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub range: TextRange,
    pub message: String,
}

/// Edits to one file that mend a fault.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub title: String,
    pub file: String,
    /// Every derived value of the running cluster stays as it is.
    pub safe: bool,
    pub edits: Vec<Edit>,
}

impl Diagnostic {
    pub(super) fn new(finding: Finding, locator: &Locator, baseline: Option<&Locator>) -> Diagnostic {
        Diagnostic {
            before: finding.baseline_place.as_ref().and_then(|place| BaselineLine::new(place, baseline?)),
            consequence: verdict::consequence(&finding),
            rule: finding.rule.id.to_owned(),
            title: finding.rule.heading().to_owned(),
            severity: finding.severity,
            rejected_by: finding.rejected_by.map(str::to_owned),
            from_version: finding.from_version.map(|version| version.to_string()),
            message: finding.message.into_owned(),
            help: finding.help.map(|help| help.into_owned()),
            location: locator.location(&finding.place),
            cluster: finding.cluster,
            related: finding
                .related
                .iter()
                .map(|(place, message)| Related::new(place, message, locator))
                .collect(),
            fix: finding.repair.and_then(|repair| Fix::new(repair, locator)),
        }
    }
}

impl Related {
    fn new(place: &Place, message: &str, locator: &Locator) -> Related {
        let SourceLocation { file, path, range } = locator.location(place);
        Related { file, path, range, message: message.to_owned() }
    }
}

impl Fix {
    fn new(repair: Repair, locator: &Locator) -> Option<Fix> {
        let file = locator.file(repair.replacements.first()?.span);
        let edits = repair
            .replacements
            .into_iter()
            .map(|edit| Edit { range: locator.range(edit.span), text: edit.text });
        Some(Fix { title: repair.title.into_owned(), file, safe: repair.safe, edits: edits.collect() })
    }
}
