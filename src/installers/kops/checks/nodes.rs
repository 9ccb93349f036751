//! What runs on each machine. Most of it can be set on the cluster and on an instance group alike.

use super::prelude::*;
use crate::fields::units;
use crate::installers::kops::forms::url;
use crate::installers::kops::forms::version::{self, Semantic};
use crate::installers::kops::spec::GroupRole;

const NO_DOCKER: &str = "Kubernetes 1.24 dropped Docker";

pub static CLUSTER: &[Row] = &[
    ("containerRuntime", Invalid(NO_DOCKER), &[Is("containerRuntime", "docker"), KubernetesSince(24)]),
    ("containerRuntime", OneOf(&["containerd"]), &[KubernetesSince(24)]),
    ("containerRuntime", OneOf(&["containerd", "docker"]), &[]),
    ("docker", Removed(NO_DOCKER), &[Since(29)]),
    ("docker", Block(DOCKER), &[Until(28)]),
    ("containerd.gvisor", Absent("gVisor is set on instance groups"), &[]),
    (
        "containerd.nvidiaGPU.enabled",
        NotTrue("on OpenStack it is set on instance groups"),
        &[On(&[OpenStack])],
    ),
    (
        "warmPool",
        Custom(|check, pool| pool_sizes_in_order(check, pool, pool.get("minSize"), pool.get("maxSize"))),
        &[ON_AWS],
    ),
    ("warmPool.additionalImages", Unset("it is set on instance groups"), &[Has("warmPool.maxSize")]),
];

pub static SHARED: &[Row] = &[
    ("updatePolicy", NotEmpty, &[]),
    ("updatePolicy", OneOf(&["automatic", "external"]), &[]),
    ("hooks", Each(&[("", Custom(hook), &[])]), &[]),
    ("fileAssets", Each(FILE_ASSET), &[]),
    ("sysctlParameters", Each(&[("", Form(sysctl_fault), &[])]), &[Since(28)]),
    ("containerd", Block(CONTAINERD), &[]),
    ("warmPool", Block(&[("minSize", AtLeast(0), &[]), ("maxSize", AtLeast(0), &[])]), &[ON_AWS]),
    ("rollingUpdate", Custom(rolling_update), &[]),
];

const RAW: When = True("useRawManifest");
const RAW_STANDS_ALONE: &str = "with `useRawManifest`, the manifest is the whole unit";

pub const HOOK: &[Row] = &[
    ("execContainer", Absent(RAW_STANDS_ALONE), &[RAW]),
    ("before", Absent(RAW_STANDS_ALONE), &[RAW]),
    ("requires", Absent(RAW_STANDS_ALONE), &[RAW]),
    ("manifest", Required(RAW_STANDS_ALONE), &[RAW]),
    ("manifest", Required("a hook needs either this or an `execContainer`"), &[Lacks("execContainer")]),
    ("execContainer", Block(&[("image", Required("it is what the hook runs"), &[])]), &[]),
];

const FILE_ASSET: &[Row] = &[
    ("name", Required("a file asset is known by its name"), &[]),
    ("content", Required("it is what the file holds"), &[]),
];

const DOCKER: &[Row] = &[
    ("version", Form(|text| older_than(text, (17, 3, 0), "it must be a version from 17.3.0 on")), &[]),
    ("storage", Form(storage_fault), &[]),
    ("packages", Block(PACKAGES), &[]),
];

const CONTAINERD: &[Row] = &[
    ("version", NotEmpty, &[]),
    (
        "version",
        Form(|text| older_than(text, (2, 1, 0), "kOps 1.37 needs containerd 2.1.0 or later")),
        &[Since(37)],
    ),
    ("version", Form(|text| older_than(text, (1, 3, 4), "it must be a version from 1.3.4 on")), &[]),
    (
        "version",
        Required("with `nri.enabled` and no version, kOps crashes"),
        &[Since(29), True("nri.enabled")],
    ),
    ("version", Form(nri_version_fault), &[Since(29), True("nri.enabled")]),
    ("nri.pluginRequestTimeout", Form(timeout_fault), &[Since(37), True("nri.enabled")]),
    ("nri.pluginRegistrationTimeout", Form(timeout_fault), &[Since(37), True("nri.enabled")]),
    (
        "nvidiaGPU.enabled",
        NotTrue("kOps sets up NVIDIA GPUs only on AWS and OpenStack"),
        &[NotOn(&[Aws, OpenStack])],
    ),
    ("nvidiaGPU.enabled", NotTrue("it needs containerd"), &[Until(28), Is("/containerRuntime", "docker")]),
    ("packages", Block(PACKAGES), &[]),
];

const URL_AND_HASH: &str = "a package needs both its URL and its hash";

const PACKAGES: &[Row] = &[
    ("urlAmd64", Required(URL_AND_HASH), &[Has("hashAmd64")]),
    ("urlArm64", Required(URL_AND_HASH), &[Has("hashArm64")]),
    ("hashAmd64", Required(URL_AND_HASH), &[Has("urlAmd64")]),
    ("hashArm64", Required(URL_AND_HASH), &[Has("urlArm64")]),
    ("urlAmd64", Form(url::fault), &[]),
    ("urlArm64", Form(url::fault), &[]),
    ("hashAmd64", Form(hash_fault), &[]),
    ("hashArm64", Form(hash_fault), &[]),
];

/// A group may inherit one of the two sizes, and only a field of its `own` pool is refused.
pub fn pool_sizes_in_order(check: &mut Check, own: Node, least: Node, most: Node) {
    let size = own.get(if own.get("maxSize").is_present() { "maxSize" } else { "minSize" });
    if size.is_present()
        && least.int().zip(most.int()).is_some_and(|(least, most)| (0..least).contains(&most))
    {
        check.invalid(
            size,
            &format!("the pool's `minSize`, {}, is then above its `maxSize`, {}", least.str(), most.str()),
        );
    }
}

fn hook<'t>(check: &mut Check<'_, 't>, hook: Node<'t>) {
    if !check.object.is_switched_off(hook, "disabled", "enabled") {
        check.rows(hook, HOOK);
    }
}

fn sysctl_fault(text: &str) -> Option<&'static str> {
    (!text.contains('=')).then_some("a parameter is written `name=value`")
}

fn hash_fault(text: &str) -> Option<&'static str> {
    (text.len() > 64).then_some("a SHA-256 hash has 64 characters")
}

fn timeout_fault(text: &str) -> Option<&'static str> {
    units::duration(text).filter(|&seconds| seconds <= 0.0).map(|_| "it must be above zero")
}

fn older_than(text: &str, (major, minor, patch): (u16, u16, u16), why: &'static str) -> Option<&'static str> {
    (version::tolerant(text) < Some(Semantic::release(major, minor, patch))).then_some(why)
}

fn storage_fault(drivers: &str) -> Option<&'static str> {
    let known = ["aufs", "btrfs", "devicemapper", "overlay", "overlay2", "zfs"];
    drivers
        .split(',')
        .any(|driver| !known.contains(&driver))
        .then_some("it must list storage drivers, such as `overlay2`")
}

fn nri_version_fault(text: &str) -> Option<&'static str> {
    (version::strict(text) < Some(Semantic::release(1, 7, 0)))
        .then_some("NRI needs a full version with no `v`, from 1.7.0 on")
}

fn rolling_update(check: &mut Check, update: Node) {
    let (unavailable, surge) = (update.get("maxUnavailable"), update.get("maxSurge"));
    // kOps scales a percentage of unavailable nodes to one node, and rounds down.
    let may_be_down =
        amount(check, unavailable).map(|(number, is_percent)| if is_percent { number / 100 } else { number });
    let Some((extra, _)) = amount(check, surge) else { return };
    if extra > 0 && GroupRole::of(&check.object) == Some(GroupRole::ControlPlane) {
        check.invalid(surge, "a control plane group cannot surge");
    } else if extra == 0 && may_be_down == Some(0) {
        check
            .invalid(surge, "no node could then be replaced, since `maxUnavailable` counts as zero too")
            .related(Some(&unavailable.place()), "Zero, or a percentage below 100");
    }
}

/// A count, or a percentage.
fn amount(check: &mut Check, node: Node) -> Option<(i64, bool)> {
    let percentage = node.text()?.strip_suffix('%').and_then(|number| number.parse().ok());
    let number = node.int().or(percentage).filter(|&number| number >= 0);
    if number.is_none() {
        check.invalid(node, "it must be a count without quotes or a percentage, and not negative");
    }
    Some((number?, percentage.is_some()))
}
