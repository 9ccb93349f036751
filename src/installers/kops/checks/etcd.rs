//! `etcdClusters`.

use super::prelude::*;
use crate::base::among;
use crate::installers::kops::forms::version;
use crate::installers::kops::spec::Spec;

pub static ROWS: &[Row] = &[
    ("etcdClusters", Required("a cluster needs at least the etcd named `main`"), &[]),
    ("etcdClusters", Each(ETCD), &[]),
    (
        "etcdClusters",
        Invalid("one of them must be named `main`"),
        &[NoItem("etcdClusters[].name", "main"), Lacks("kubeAPIServer.apiServerCount")],
    ),
    ("etcdClusters", Distinct("name"), &[]),
    ("etcdClusters", Custom(one_version), &[]),
];

const ETCD: &[Row] = &[
    ("name", Required("it says what this etcd is for, such as `main`"), &[]),
    ("name", OneOf(&["main", "events", "cilium"]), &[Until(35)]),
    ("name", OneOf(&["main", "events", "cilium", "leases"]), &[Since(36)]),
    ("provider", OneOf(&["Manager"]), &[]),
    ("version", Required("kOps cannot tell the version of your own `image`"), &[Since(37), Has("image")]),
    ("version", Form(version_fault), &[]),
    ("version", Custom(is_bundled), &[Until(36)]),
    ("version", Custom(is_bundled), &[Lacks("image")]),
    ("manager.backupRetentionDays", AtLeast(0), &[]),
    ("etcdMembers", Required("an etcd needs members"), &[]),
    ("etcdMembers", Custom(can_have_a_majority), &[]),
    ("etcdMembers", Each(MEMBER), &[]),
    ("etcdMembers", Distinct("name"), &[]),
];

const MEMBER: &[Row] = &[
    ("name", Required("a member is known by its name"), &[]),
    ("instanceGroup", Required("it names the control plane group that runs this member"), &[]),
];

/// What etcd-manager shipped before 1.36: each version, and the first and last release with it.
const BUNDLED_BEFORE_36: &[(&str, u16, u16)] = &[
    ("3.1.12 3.2.18 3.3.13", 25, 26),
    ("3.2.24 3.3.10 3.3.17", 25, 27),
    ("3.4.3 3.4.13 3.5.0 3.5.1 3.5.3 3.5.4 3.5.6 3.5.7", 25, 35),
    ("3.5.9", 27, 35),
    ("3.5.13", 28, 35),
    ("3.5.17 3.5.21", 32, 35),
    ("3.5.23 3.5.24 3.5.25 3.5.30 3.6.5 3.6.6 3.6.11", 34, 35),
    ("3.5.31 3.6.12", 35, 35),
];

fn without_v(text: &str) -> &str {
    text.strip_prefix('v').unwrap_or(text)
}

fn version_fault(text: &str) -> Option<&'static str> {
    version::strict(without_v(text))
        .is_none_or(|version| version.number.major != 3)
        .then_some("it must be a full version of etcd 3, such as `3.5.21`")
}

fn is_bundled(check: &mut Check, node: Node) {
    let (release, text) = (check.spec.release, without_v(node.str()));
    let Some(wanted) = version::strict(text) else { return };
    let is_bundled = if check.spec.since(36) {
        let mut newest = release.etcd.iter().filter_map(|newest| version::strict(newest));
        !text.contains(['-', '+'])
            && newest.any(|newest| newest.number.minor == wanted.number.minor && wanted <= newest)
    } else {
        let mut shipped =
            BUNDLED_BEFORE_36.iter().filter(|(_, first, last)| (*first..=*last).contains(&release.minor));
        shipped.any(|(versions, ..)| among(versions, text))
    };
    if !is_bundled {
        let help = format!("Leave it out to get `{}`.", default_version(check.spec));
        check.invalid(node, "this kOps does not come with that etcd").help(help);
    }
}

fn default_version(spec: &Spec) -> &'static str {
    let generation = usize::from(spec.kubernetes_since(34)) + usize::from(spec.kubernetes_since(37));
    spec.release.etcd[generation.min(spec.release.etcd.len() - 1)]
}

fn can_have_a_majority(check: &mut Check, members: Node) {
    let count = members.items().len();
    if count > 0 && count.is_multiple_of(2) && !members.tree().is_fragment {
        check.invalid(members, &format!("it has {count} members, and a quorum needs an odd number"));
    }
}

/// The others are compared with the first, once as written and once with defaults.
fn one_version(check: &mut Check, clusters: Node) {
    let mut versions = clusters.items().map(|etcd| etcd.get("version"));
    let Some(first) =
        versions.next().filter(|first| first.is_unset() || version_fault(first.str()).is_none())
    else {
        return;
    };
    for other in versions.filter(|other| !other.is_unknown() && other.str() != first.str()) {
        if other.is_set() {
            check
                .invalid(other, "every etcd must state the same version as the first")
                .related(Some(&first.place()), "The first");
        } else if first.str() != default_version(check.spec) {
            check
                .missing(other, "the first etcd states a version, and the default is another")
                .related(Some(&first.place()), "The first");
        }
    }
}
