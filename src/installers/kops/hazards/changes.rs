use indoc::indoc;

use super::Journey;
use crate::base::{Example, Findings, Rule, Severity};
use crate::installers::kops::example::example;
use crate::installers::kops::spec::Spec;
use crate::installers::kops::table::When::{self, *};

pub static BEHAVIOUR_CHANGES: Rule = Rule {
    id: "kops/behaviour-changes",
    title: "The upgrade changes behaviour",
    severity: Severity::Warning,
    summary: "A release on the way to `upgradeTo` accepts the spec, and does something else with it.",
    explanation: indoc! {"
        Some releases change a default, ignore a field or drop an operating system, and say so only in
        their notes. Each finding names the release and what to do before you reach it. An image is known
        by its name alone, so one that is given by id is not reported.
    "},
    faulty: Example::with(r#""toolVersion": "1.35", "upgradeTo": "1.36""#, example!("")),
    sound: Example::with(
        r#""toolVersion": "1.35", "upgradeTo": "1.36""#,
        example!("  authorization:\n    rbac: {}\n"),
    ),
    ..Rule::usual()
};

/// The release, the field, when it matters, what changes and what to do.
type Change = (u16, &'static str, &'static [When], &'static str, &'static str);

static IN_CLUSTER: &[Change] = &[
    (
        26,
        "masterInternalName",
        &[Has("masterInternalName")],
        "ignores this field: the internal name is always `api.internal.` and the cluster's name",
        "If clients use another, add it to `additionalSans`.",
    ),
    (
        33,
        "kubeAPIServer.cloudProvider",
        &[Has("kubeAPIServer.cloudProvider")],
        "no longer passes cloud flags to the API server once Kubernetes is 1.33",
        "Remove the field.",
    ),
    (
        34,
        "karpenter",
        &[True("karpenter.enabled")],
        "installs a Karpenter that cannot take over from the older one",
        "Remove the older Karpenter and its nodes by hand first.",
    ),
    (
        36,
        "authorization",
        &[Lacks("authorization.rbac"), Lacks("authorization.alwaysAllow")],
        "takes a missing `authorization` for RBAC, where it meant AlwaysAllow, so clients without roles are locked out",
        "Grant the roles first, or write `alwaysAllow: {}`.",
    ),
    (
        36,
        "configBase",
        &[StartsWith("configBase", "azureblob://")],
        "reads the first part of an `azureblob://` path as the storage account",
        "Write `azureblob://ACCOUNT/CONTAINER/PATH`, and unset `AZURE_STORAGE_ACCOUNT`.",
    ),
    CONFIG_ADDITIONS,
];

const CONFIG_ADDITIONS: Change = (
    36,
    "containerd.configAdditions",
    &[Has("containerd.configAdditions")],
    "writes version 3 of containerd's configuration, in which the plugins have other names",
    "Rewrite the keys for that version.",
);

static IN_GROUP: &[Change] = &[
    (
        27,
        "image",
        &[Has("/networking.amazonvpc"), Contains("image", "22.04")],
        "cannot run `amazonvpc` on Ubuntu 22.04, and nor can 1.28",
        "Use another image until 1.29.",
    ),
    (28, "image", &[Contains("image", "18.04")], "drops Ubuntu 18.04", NEWER_IMAGE),
    (36, "image", &[Contains("image", "20.04")], "drops Ubuntu 20.04", NEWER_IMAGE),
    (36, "image", &[Contains("image", "debian-10")], "drops Debian 10", NEWER_IMAGE),
    (36, "image", &[Contains("image", "amzn2-")], "drops Amazon Linux 2", NEWER_IMAGE),
    CONFIG_ADDITIONS,
];

const NEWER_IMAGE: &str = "Move the group to a newer image first.";

pub fn check(spec: &Spec, journey: Journey, findings: &mut Findings) {
    let groups = spec.groups.iter().map(|group| (group, IN_GROUP));
    for (object, changes) in [(&spec.cluster, IN_CLUSTER)].into_iter().chain(groups) {
        for &(release, path, conditions, change, help) in changes {
            if journey.has_crossed(release, spec)
                && conditions.iter().all(|when| when.holds(spec, object, object.spec))
            {
                findings
                    .add(&BEHAVIOUR_CHANGES, object.at(path).place(), format!("kOps 1.{release} {change}."))
                    .help(help);
            }
        }
    }
}
