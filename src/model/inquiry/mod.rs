//! From a failure to its likeliest cause: which suspects fit what was seen, which of them the input rules
//! out, which finding lies at the root, and what to run in order to tell the rest apart.

mod evidence;
mod probes;
mod suspects;
mod weighing;

use super::Model;
use crate::base::{Finding, Findings, RuledOut, Severity, Span, Suspect, Text, sorted_by};
use crate::input::Piece;
use probes::Probe;
use suspects::Fit;

/// More than these, in no order that the input bears out, are a list of everything.
const FEW_SUSPECTS: usize = 8;

/// What is kept of a failing cluster until all findings are in.
pub struct Inquiry {
    /// Those of the cluster's pieces, in order.
    spans: Vec<Span>,
    fit: Fit,
    ruled_out: Vec<RuledOut>,
    /// Those whose output the input lacks.
    probes: Vec<&'static Probe>,
}

pub struct Answer {
    /// The position of the finding that is the likeliest cause.
    pub finding: Option<usize>,
    /// The likeliest suspect, where no finding fits.
    pub guess: Option<&'static str>,
    pub is_certain: bool,
    pub ruled_out: Vec<Text>,
    /// The other suspects, the likeliest first.
    pub open: Vec<&'static str>,
    pub next: Option<&'static Probe>,
}

impl Inquiry {
    /// `None` where the input neither shows a failure nor tells of one.
    pub fn new(model: &Model, pieces: &[&Piece], findings: &Findings) -> Option<Inquiry> {
        let fit = Fit::of(model);
        if !fit.is_told && !findings.iter().any(|finding| finding.is_seen) {
            return None;
        }
        let mut ruled_out = evidence::rule_out(model);
        ruled_out.extend_from_slice(findings.ruled_out());
        let spans = sorted_by(pieces.iter().map(|piece| piece.span).collect(), Span::cmp);
        Some(Inquiry { spans, fit, ruled_out, probes: probes::worth_running(model) })
    }

    /// `reported` is what is left after the user's `ignore`. The errors among them that account for a
    /// failure in a program's output are marked as seen.
    pub fn conclude(&self, reported: &mut [Finding]) -> Option<Answer> {
        let is_own = |finding: &Finding| finding.from_version.is_none() && self.holds(finding.place.span);
        let own: Vec<(usize, &Finding)> =
            reported.iter().enumerate().filter(|(_, found)| is_own(found)).collect();
        let is_shown = own.iter().any(|(_, finding)| finding.is_seen);
        if !is_shown && !self.fit.is_told {
            return None;
        }
        let cause = weighing::cause(&own, &self.fit);
        let is_certain = cause.is_some_and(|(_, cause)| is_shown && self.fit.is_settled_by(cause, &own));
        let blamed: Vec<Suspect> = own
            .iter()
            .filter(|(_, finding)| finding.severity != Severity::Info)
            .filter_map(|(_, finding)| finding.suspect)
            .collect();
        let cleared = || self.ruled_out.iter().filter(|cleared| !blamed.contains(&cleared.suspect));
        let suspect = cause.and_then(|(_, cause)| cause.suspect);
        let mut open = if is_certain { Vec::new() } else { self.fit.suspects.clone() };
        open.retain(|&other| Some(other) != suspect && cleared().all(|cleared| cleared.suspect != other));

        let mut ruled_out: Vec<Text> = Vec::new();
        let bears_on_failure =
            !self.fit.suspects.is_empty() || suspect.is_some_and(suspects::is_on_way_of_lookups);
        for cleared in sorted_by(cleared().collect(), |a, b| a.suspect.cmp(&b.suspect)) {
            if bears_on_failure && !ruled_out.contains(&cleared.because) {
                ruled_out.push(cleared.because.clone());
            }
        }
        let next = probes::choose(&self.probes, cause.map(|(_, cause)| cause), &open, &self.fit);
        let finding = cause.map(|(position, _)| position);
        let mut open: Vec<&str> = open.into_iter().map(suspects::in_words).collect();
        let has_guess =
            finding.is_none() && is_shown && (open.len() == 1 || (self.fit.is_ranked && !open.is_empty()));
        let guess = has_guess.then(|| open.remove(0));
        if !self.fit.is_ranked && open.len() > FEW_SUSPECTS {
            open.clear();
        }

        let fits =
            |finding: &Finding| finding.severity == Severity::Error && self.fit.rank(finding).is_some();
        for (position, found) in reported.iter_mut().enumerate() {
            found.is_seen |=
                (is_certain && finding == Some(position)) || (is_shown && is_own(found) && fits(found));
        }
        Some(Answer { finding, guess, is_certain, ruled_out, open, next })
    }

    fn holds(&self, span: Span) -> bool {
        let after = self.spans.partition_point(|piece| piece.start <= span.start);
        // A document's own piece comes before those of the files in it.
        self.spans[..after].iter().rev().take(8).any(|piece| span.start <= piece.end)
    }
}
