//! How much may be said of text that a program would not be given as it stands, or perhaps not at all.

use super::{Finding, Severity, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// A template or a patch: the program gets what is made from it.
    Unfinished,
    /// Only one key tells whose it is.
    OneKey,
    /// It does not say what it is, and nobody has named it.
    Guessed,
    /// It was checked as the file that is made from it, whose edits are none of this text.
    Rendered,
}

impl Doubt {
    fn weaken(self, finding: &mut Finding) {
        if self == Doubt::Rendered {
            finding.repair = None;
            return;
        }
        let is_softened = finding.rule.is_about_form && self != Doubt::OneKey;
        if is_softened {
            finding.severity = finding.severity.max(Severity::Warning);
        }
        if is_softened || self != Doubt::Guessed {
            finding.rejected_by = None;
        }
    }
}

pub(super) fn weaken(findings: &mut [Finding], doubts: &[(Span, Doubt)]) {
    for doubt in [Doubt::Unfinished, Doubt::OneKey, Doubt::Guessed, Doubt::Rendered] {
        let mut spans: Vec<Span> =
            doubts.iter().filter(|(_, other)| *other == doubt).map(|(span, _)| *span).collect();
        spans.sort_by_key(|span| span.start);
        // One may lie inside another, so each takes the furthest end so far.
        for index in 1..spans.len() {
            spans[index].end = spans[index].end.max(spans[index - 1].end);
        }
        for finding in findings.iter_mut() {
            let start = finding.place.span.start;
            let before = spans.partition_point(|span| span.start <= start);
            if spans[..before].last().is_some_and(|span| start <= span.end) {
                doubt.weaken(finding);
            }
        }
    }
}
