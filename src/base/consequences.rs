//! The one pass that leaves out findings which only follow from another.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Place, PlaceKey};

/// The places of the values that a program refuses today, and not only after an upgrade.
#[derive(Clone, Default)]
pub struct Refusals(BTreeSet<PlaceKey>);

impl Refusals {
    pub(super) fn among<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Refusals {
        let mut refusals = Refusals::default();
        for finding in findings {
            refusals.note(finding);
        }
        refusals
    }

    pub fn joined(&self, other: &Refusals) -> Refusals {
        let mut joined = self.clone();
        joined.0.extend(other.0.iter().cloned());
        joined
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, place: Option<&Place>) -> bool {
        !self.0.is_empty() && place.is_some_and(|place| self.0.contains(&place.key()))
    }

    pub(super) fn explain(&self, finding: &Finding) -> bool {
        finding.premises.iter().any(|premise| self.0.contains(premise))
    }

    fn note(&mut self, finding: &Finding) {
        if finding.rejected_by.is_some() && finding.from_version.is_none() {
            self.0.insert(finding.place.key());
        }
    }
}

pub(super) fn drop_from(mut findings: Vec<Finding>) -> Vec<Finding> {
    join_witnesses(&mut findings);
    drop_what_follows_from_refusals(&mut findings);
    drop_what_a_cause_explains(&mut findings);
    // One setting can reach a check by several ways.
    let mut seen = BTreeSet::new();
    findings.retain(|finding| seen.insert((finding.place.span.start, finding.message.clone())));
    findings
}

/// An error line bears out the check that refuses the same setting, which explains it better.
fn join_witnesses(findings: &mut Vec<Finding>) {
    let mut refusals = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        if finding.rejected_by.is_some() && finding.from_version.is_none() && finding.witness.is_none() {
            refusals.entry(finding.place.span.start).or_insert(index);
        }
    }
    for index in 0..findings.len() {
        let Some(line) = findings[index].witness.clone() else { continue };
        let setting = findings[index].place.span;
        let own = refusals.range(setting.start..=setting.end).next().map(|(_, &own)| own);
        let kept = &mut findings[own.unwrap_or(index)];
        kept.seen().related(Some(&line), "The program's own error");
        kept.witness = None;
    }
    findings.retain(|finding| finding.witness.is_none());
}

/// Of two refusals that each give way to the other, the first stays.
fn drop_what_follows_from_refusals(findings: &mut Vec<Finding>) {
    let mut refusals = Refusals::among(findings.iter().filter(|finding| finding.premises.is_empty()));
    findings.retain(|finding| {
        if refusals.explain(finding) {
            return false;
        }
        refusals.note(finding);
        true
    });
}

/// A value in typographic quotes is also an invalid one. The cause stays, and takes over the refusal.
fn drop_what_a_cause_explains(findings: &mut Vec<Finding>) {
    let mut causes = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        if finding.rule.explains_value && finding.from_version.is_none() {
            causes.entry(finding.place.span.start).or_insert(index);
        }
    }
    let mut is_explained = vec![false; findings.len()];
    for index in 0..findings.len() {
        let Some(&cause) = causes.get(&findings[index].place.span.start) else { continue };
        let Finding { rule, rejected_by, from_version, .. } = findings[index];
        if findings[cause].is(rule) {
            continue;
        }
        is_explained[index] = true;
        if findings[cause].place.path.is_none() {
            findings[cause].place.path = findings[index].place.path.clone();
        }
        if let (Some(program), None, None) = (rejected_by, from_version, findings[cause].rejected_by) {
            findings[cause].rejected_by(program);
        }
    }
    let mut is_explained = is_explained.into_iter();
    findings.retain(|_| is_explained.next() == Some(false));
}
