//! The whole report in one word and one line. The page, the embed and the command line only present it.

use serde::Serialize;

use super::location::Locator;
use super::{Analysis, Coverage, SourceLocation};
use crate::base::{self, Finding, Nature, Severity};
use crate::installers::title_of;

/// The first that fits. Only `clean` means that nothing is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ReportVerdict {
    /// Nothing was understood.
    Unchecked,
    /// There is an error or a warning.
    Problems,
    /// There is none, but `gaps` is not empty.
    Inconclusive,
    Clean,
}

/// Something that was not read, or that fails with no known cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Gap {
    pub what: String,
    /// What to add or do in order to know.
    pub to_add: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SourceLocation>,
    /// Index into `clusters`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
}

impl Gap {
    pub(super) fn new(gap: &base::Gap, locator: &Locator) -> Gap {
        Gap {
            what: gap.what.to_string(),
            to_add: gap.to_add.to_string(),
            location: gap.place.as_ref().map(|place| locator.location(place)),
            cluster: gap.cluster,
        }
    }
}

/// A failure that the input shows is never clean, however ordinary it may be.
pub(super) fn gap_of_note(finding: &Finding) -> Option<base::Gap> {
    if finding.severity != Severity::Info || finding.rule.nature != Nature::Failure || !finding.is_seen {
        return None;
    }
    Some(base::Gap {
        is_complaint: false,
        what: "This output shows a failure, and the input does not show its cause.".into(),
        to_add: finding.help.clone()?,
        place: Some(finding.place.clone()),
        cluster: finding.cluster,
    })
}

/// `findings` are those that are reported, in the order of the input.
pub(super) fn judge(report: &Analysis, findings: &[Finding]) -> (ReportVerdict, String) {
    let is_read = report.inputs.iter().any(|input| input.status != Coverage::Skipped);
    // A file that is too broken to be recognised is understood well enough to name its fault.
    let is_fault =
        |finding: &Finding| finding.severity == Severity::Error && finding.rule.nature != Nature::NotChecked;
    if !is_read && !findings.iter().any(is_fault) {
        return (ReportVerdict::Unchecked, "Nothing was checked".to_owned());
    }
    if let Some(headline) = worst_problem(report, findings) {
        return (ReportVerdict::Problems, headline);
    }
    if report.gaps.is_empty() {
        let has_known = report.baseline.as_ref().is_some_and(|baseline| baseline.known_findings > 0);
        (
            ReportVerdict::Clean,
            if has_known { "No new problems found" } else { "No problems found" }.to_owned(),
        )
    } else {
        (ReportVerdict::Inconclusive, "Not enough to tell".to_owned())
    }
}

fn worst_problem(report: &Analysis, findings: &[Finding]) -> Option<String> {
    let first = |test: &dyn Fn(&Finding) -> bool| findings.iter().find(|finding| test(finding));
    let refusal = first(&|finding| finding.rejected_by.is_some() && finding.from_version.is_none());
    let error = first(&|finding| finding.severity == Severity::Error && finding.from_version.is_none());
    let failure = first(&|finding| finding.is_seen && finding.severity != Severity::Info);
    if let Some(finding) = refusal.or(failure).or(error) {
        return Some(headline(finding));
    }
    let worst = first(&|finding| finding.severity == Severity::Error)
        .or_else(|| first(&|finding| finding.severity == Severity::Warning))?;
    let mut upgrades = report.clusters.iter().filter_map(|cluster| cluster.upgrade.as_ref());
    match upgrades.find(|upgrade| upgrade.blocked) {
        Some(upgrade) => Some(format!("The upgrade to {} is blocked", upgrade.to)),
        None => Some(headline(worst)),
    }
}

fn headline(finding: &Finding) -> String {
    match (finding.rejected_by, finding.rule.nature) {
        (None, _) if finding.is_seen => "This output shows a failure".to_owned(),
        (None, Nature::Unreadable) => "Part of this cannot be read".to_owned(),
        (None, Nature::NotChecked) => "Part of this was not checked".to_owned(),
        _ => consequence(finding),
    }
}

/// Whether a real program refuses the input, or takes it and suffers later.
pub(super) fn consequence(finding: &Finding) -> String {
    let when = |word: &str| finding.from_version.map(|version| format!(" {word} {version}"));
    if let Some(program) = finding.rejected_by {
        return format!("{} refuses this{}", title_of(program), when("from").unwrap_or_default());
    }
    let on = when("on");
    match (finding.rule.nature, finding.severity) {
        (Nature::Harm | Nature::Failure, _) if finding.is_seen => "Already failing".to_owned(),
        (Nature::Unreadable, _) => "Could not be read".to_owned(),
        (Nature::NotChecked, _) => "Not checked".to_owned(),
        (Nature::Harm | Nature::Failure, Severity::Error) => {
            format!("Accepted, and breaks{}", on.as_deref().unwrap_or(" later"))
        }
        (Nature::Harm | Nature::Failure, Severity::Warning) => {
            format!("Likely to cause trouble{}", on.unwrap_or_default())
        }
        (Nature::Change, Severity::Error) => "Breaks the running cluster".to_owned(),
        (Nature::Change, Severity::Warning) => "Risky for the running cluster".to_owned(),
        (Nature::FixedSetting, Severity::Error | Severity::Warning) => {
            "Cannot be changed in place".to_owned()
        }
        (_, Severity::Info) => format!("Worth knowing{}", on.unwrap_or_default()),
    }
}
