//! Which finding is the likeliest cause.

use super::suspects::{Fit, roots_of};
use crate::base::{Finding, Severity, Suspect};

type Entry<'f> = (usize, &'f Finding);

/// From the best reason to take a finding for the cause to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    ErrorInOutput,
    ErrorThatFits,
    WarningInOutput,
    WarningThatFits,
    NoteThatFits,
    OtherOutput,
    OtherError,
    OtherWarning,
}

pub fn cause<'f>(findings: &[Entry<'f>], fit: &Fit) -> Option<Entry<'f>> {
    let weighed = findings.iter().filter_map(|&entry| Some((weight(entry.1, fit)?, entry)));
    let rank = |finding| fit.rank(finding).unwrap_or(fit.suspects.len());
    let (_, mut cause) = weighed.min_by_key(|&(weight, (_, finding))| (weight, rank(finding)))?;
    while let Some(root) = root_of(cause.1, findings) {
        cause = root;
    }
    Some(cause)
}

fn weight(finding: &Finding, fit: &Fit) -> Option<Weight> {
    let fits = fit.rank(finding).is_some();
    let is_other_failure = fit.suspects.is_empty();
    match (finding.severity, finding.is_seen) {
        (Severity::Error, true) => Some(Weight::ErrorInOutput),
        (Severity::Error, false) if fits => Some(Weight::ErrorThatFits),
        (Severity::Error, false) if is_other_failure && !finding.is_about_input() => Some(Weight::OtherError),
        (Severity::Warning, true) if finding.suspect.is_some() => Some(Weight::WarningInOutput),
        (Severity::Warning, true) if is_other_failure => Some(Weight::OtherOutput),
        (Severity::Warning, false) if fits => Some(Weight::WarningThatFits),
        (Severity::Warning, false) if is_other_failure && finding.suspect.is_some() => {
            Some(Weight::OtherWarning)
        }
        // The host network is only a note until a Service's name fails.
        (Severity::Info, false)
            if fits && fit.wants_service && finding.suspect == Some(Suspect::DnsPolicy) =>
        {
            Some(Weight::NoteThatFits)
        }
        _ => None,
    }
}

/// The setting behind a failure in output, or else a fault that brings this one about.
fn root_of<'f>(effect: &Finding, findings: &[Entry<'f>]) -> Option<Entry<'f>> {
    let suspect = effect.suspect?;
    // A loopback nameserver is only a warning until something shows what it does.
    let is_grave = |finding: &Finding| match finding.severity {
        Severity::Error => true,
        Severity::Warning if finding.suspect == Some(Suspect::Upstream) => !finding.is_seen,
        Severity::Warning => finding.is_seen || finding.suspect > Some(Suspect::Upstream),
        Severity::Info => false,
    };
    let blaming = |wanted| findings.iter().copied().filter(move |(_, other)| other.suspect == Some(wanted));
    if effect.is_seen && effect.rejected_by.is_none() {
        let is_setting =
            |other: &Finding| !other.is_seen && (is_grave(other) || other.severity <= effect.severity);
        if let Some(setting) = blaming(suspect).find(|(_, other)| is_setting(other)) {
            return Some(setting);
        }
    }
    if !effect.is_seen {
        return None;
    }
    roots_of(suspect).iter().find_map(|&root| blaming(root).find(|(_, other)| is_grave(other)))
}
