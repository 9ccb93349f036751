//! An upgrade is the derivation at each release on the way, and what is new at each.

use crate::base::{Finding, Findings, Index, Version};
use crate::cluster::{Cluster, Upgrade};

/// Runs `derive` at every minor release after `from` up to `to`. A finding that `findings` lacks is
/// added, marked with the release at which it starts. The installer adds the steps.
pub fn walk(
    from: Version,
    to: Version,
    findings: &mut Findings,
    derive: &dyn Fn(Version, &mut Findings) -> Cluster,
) -> Upgrade {
    let mut seen: Index = Index::new();
    for finding in &findings.list {
        seen.insert(identity(finding), 0);
    }
    let on_the_way = (from.minor.saturating_add(1)..to.minor).take(LONGEST_SPAN);
    let mut blocked = false;
    let mut visit = |release: Version| {
        let mut later = Findings::default();
        let cluster = derive(release, &mut later);
        blocked |= later.list.iter().any(|finding| finding.rejected_by.is_some());
        for finding in later.list.into_iter().filter(|finding| seen.insert(identity(finding), 0).is_none()) {
            findings.list.push(Finding {
                from_version: Some(Version::series(release.major, release.minor)),
                ..finding
            });
        }
        cluster
    };
    on_the_way.for_each(|minor| _ = visit(Version::series(to.major, minor)));
    let after = Box::new(visit(to));
    Upgrade { to, blocked, after, steps: Vec::new() }
}

/// More releases than any installer has had, so that a wild version number costs nothing.
const LONGEST_SPAN: usize = 40;

/// The same fault at two releases may be worded differently, so the message is no part of it.
fn identity(finding: &Finding) -> String {
    let path = finding.place.path.as_deref().unwrap_or("");
    format!("{} {} {path} {}", finding.rule.id, finding.place.span.start, finding.severity as u8)
}
