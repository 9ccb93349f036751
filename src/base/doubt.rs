//! How much may be said of text that a program would not be given as it stands, or perhaps not at all.

use super::{Finding, Severity, Span, sorted_by};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// A template or a patch: the program gets what is made from it.
    Unfinished,
    /// Only one key tells whose it is.
    OneKey,
    /// It does not say what it is, and nobody has named it.
    Guessed,
    /// It was come upon in a folder, so nothing tells what is done with it.
    Found,
    /// It was checked as the file that is made from it, whose edits are none of this text.
    Rendered,
}

impl Doubt {
    const ALL: [Doubt; 5] = [Doubt::Unfinished, Doubt::OneKey, Doubt::Guessed, Doubt::Found, Doubt::Rendered];

    fn weaken(self, finding: &mut Finding) {
        let rule = finding.rule;
        let at_most = match self {
            Doubt::Unfinished | Doubt::Guessed if rule.is_about_form => Severity::Warning,
            Doubt::Unfinished | Doubt::OneKey => Severity::Error,
            Doubt::Found if rule.depends_on_use => Severity::Info,
            Doubt::Guessed | Doubt::Found => return,
            Doubt::Rendered => {
                finding.repair = None;
                return;
            }
        };
        finding.severity = finding.severity.max(at_most);
        finding.rejected_by = None;
    }
}

pub(super) fn weaken(findings: &mut [Finding], doubts: &[(Span, Doubt)]) {
    for doubt in Doubt::ALL {
        let spans = doubts.iter().filter(|(_, other)| *other == doubt).map(|(span, _)| *span);
        let mut spans = sorted_by(spans.collect(), |a, b| a.start.cmp(&b.start));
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
