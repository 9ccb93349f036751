//! The findings that the baseline already had, for a repository that is not clean yet.

use std::collections::BTreeMap;

use crate::base::{Finding, Findings, Set};
use crate::input::Sources;

/// How often the baseline has each finding. Lines do not count, since an edit above shifts them.
#[derive(Default)]
pub(crate) struct KnownFindings {
    counts: BTreeMap<Identity, usize>,
    /// The names that both versions have. Any other file may have been renamed.
    shared_files: Set,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    rule: &'static str,
    file: Option<String>,
    message: String,
}

impl KnownFindings {
    pub fn new(findings: Findings, old: &Sources, new: &Sources) -> KnownFindings {
        let mut old_files = Set::default();
        for source in &old.files {
            old_files.insert(source.name.clone());
        }
        let mut known = KnownFindings::default();
        for source in new.files.iter().filter(|source| old_files.contains(&source.name)) {
            known.shared_files.insert(source.name.clone());
        }
        for finding in findings.without_consequences() {
            *known.counts.entry(known.identity(&finding, old)).or_default() += 1;
        }
        known
    }

    /// Each old finding accounts for one new one, so a second copy of a fault is reported.
    pub(super) fn take(&mut self, finding: &Finding, sources: &Sources) -> bool {
        let identity = self.identity(finding, sources);
        let Some(count @ 1..) = self.counts.get_mut(&identity) else { return false };
        *count -= 1;
        true
    }

    fn identity(&self, finding: &Finding, sources: &Sources) -> Identity {
        let name = sources.files.get(sources.file_of(finding.place.span)).map(|source| &source.name);
        let file = name.filter(|name| self.shared_files.contains(name)).cloned();
        Identity { rule: finding.rule.id, file, message: without_indexes(&finding.message) }
    }
}

/// An item that is added to a list renumbers the paths of those after it.
fn without_indexes(message: &str) -> String {
    let mut parts = message.split('[');
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|character: char| character.is_ascii_digit());
        plain += if rest.starts_with(']') { rest } else { part };
    }
    plain
}
