//! An upgrade is the derivation at each release on the way, and what is new at each.

use super::INSTALLERS;
use crate::base::{Example, Findings, Likeness, Nature, Place, Rule, Severity, Sourced, Version};
use crate::cluster::{Cluster, Stage, Upgrade};

pub static RULES: &[&Rule] = &[&UPGRADE_NOT_CHECKED];

static UPGRADE_NOT_CHECKED: Rule = Rule {
    id: "input/upgrade-not-checked",
    title: "Upgrade not checked",
    severity: Severity::Warning,
    summary: "An upgrade target was given, but the upgrade could not be checked.",
    explanation: "Upgrades are checked for kOps and kubeadm, to a release later than the present one. \
                  For anything else, set the installer's version to the target and compare the two reports.",
    faulty: Example::with(r#""upgradeTo": "1.36""#, "k3s server --cluster-init\n"),
    sound: Example::of("k3s server --cluster-init\n"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

/// No upgrade in the report must not read as a safe one.
pub fn note_unchecked(cluster: &Cluster, to: Version, findings: &mut Findings) {
    if cluster.upgrade.is_some() {
        return;
    }
    let (tool, release) = (cluster.tool, &cluster.tool_version);
    let is_checked = INSTALLERS.iter().any(|installer| installer.checks_upgrades && installer.name() == tool);
    let (cause, help) = if is_checked {
        let source = if release.is_set() { "" } else { "inferred " };
        (
            format!(": the target, {to}, is older than its {source}release, {}", release.value),
            "Give the release that it runs now as `toolVersion`, and a later one as `upgradeTo`.",
        )
    } else {
        (String::new(), "Set `toolVersion` to the target instead, and compare the two reports.")
    };
    let message = format!("The upgrade of this {tool} cluster was not checked{cause}.");
    findings.add(&UPGRADE_NOT_CHECKED, cluster.place.clone(), message).help(help);
}

/// The same for an input that describes no cluster at all.
pub fn note_no_cluster(place: Place, to: Version, findings: &mut Findings) {
    let message = format!("The input does not describe the cluster, so its upgrade to {to} was not checked.");
    let help = "Add the cluster's own spec.";
    findings.leave_open(format!("The upgrade to {to} was not checked."), help, None);
    findings.add(&UPGRADE_NOT_CHECKED, place, message).severity(Severity::Info).help(help);
}

/// Runs `derive` at every minor release after `from` up to `to`. A finding that `findings` lacks is
/// added, marked with the release at which it starts. The installer adds the steps.
pub fn walk(
    from: Version,
    to: Version,
    findings: &mut Findings,
    derive: &dyn Fn(Sourced<Version>, &mut Findings) -> Cluster,
) -> Upgrade {
    let on_the_way = (from.minor.saturating_add(1)..to.minor).take(LONGEST_SPAN);
    let mut stages = Vec::new();
    for release in on_the_way.map(|minor| Version::series(to.major, minor)).chain([to]) {
        let mut later = Findings::default();
        let cluster = derive(Sourced::derived(release, "A release on the way to `upgradeTo`."), &mut later);
        findings.add_from_release(release, later.clone(), Likeness::Place);
        stages.push(Stage { release, cluster, findings: later });
    }
    Upgrade { to, stages, steps: Vec::new() }
}

/// More releases than any installer has had, so that a wild version number costs nothing.
const LONGEST_SPAN: usize = 40;
