//! The choice of cloud, and the settings that belong to one cloud alone.

use super::prelude::*;
use crate::input::yaml::Kind;
use crate::installers::kops::cloud::Cloud;

const OFF_GCE: When = NotOn(&[Gce]);
const GCE_ONLY: &str = "it exists only on GCE";
const CREATE_CLASS: &str = "cloudConfig.openstack.blockStorage.createStorageClass";
const CLASSES_AGREE: &str = "it must agree with `blockStorage.createStorageClass`, which defaults to `true`";
const NEEDS_EBS_DRIVER: &str = "with the external cloud controller, volumes on AWS need this driver";

pub static ROWS: &[Row] = &[
    ("cloudProvider", Custom(exactly_one), &[]),
    ("project", Required("GCE needs the project to build in"), &[On(&[Gce])]),
    (
        "cloudConfig.azure.resourceGroupName",
        Required("kOps looks a shared network up in it"),
        &[On(&[Azure]), Has("networkID"), Lacks("networkCIDR")],
    ),
    ("nodeTerminationHandler", Absent(AWS_ONLY), &[OFF_AWS]),
    ("warmPool", Absent(AWS_ONLY), &[OFF_AWS]),
    ("awsLoadBalancerController", Absent(AWS_ONLY), &[Since(26), OFF_AWS]),
    ("podIdentityWebhook", Absent(AWS_ONLY), &[Since(26), OFF_AWS]),
    ("cloudConfig.awsEBSCSIDriver", Absent(AWS_ONLY), &[Since(26), OFF_AWS]),
    ("cloudConfig.gceServiceAccount", Unset(GCE_ONLY), &[Since(26), OFF_GCE]),
    ("cloudConfig.gcpPDCSIDriver", Absent(GCE_ONLY), &[Since(26), OFF_GCE]),
    ("cloudConfig", Block(AWS_SETTINGS), &[Since(27), OFF_AWS]),
    ("cloudConfig", Block(GCE_SETTINGS), &[Since(27), OFF_GCE]),
    ("cloudConfig.awsEBSCSIDriver.enabled", NotFalse(NEEDS_EBS_DRIVER), &[ON_AWS, KubernetesSince(24)]),
    (
        "cloudConfig.awsEBSCSIDriver.enabled",
        NotFalse(NEEDS_EBS_DRIVER),
        &[ON_AWS, Has("cloudControllerManager")],
    ),
    ("cloudConfig.nlbSecurityGroupMode", OneOf(&["Managed"]), &[]),
    ("cloudConfig.nlbSecurityGroupMode", NotEmpty, &[]),
    ("cloudConfig.useIPBasedNodeNames", NotTrue(NO_IPV6), &[Ipv6]),
    ("cloudConfig.manageStorageClasses", NotFalse(CLASSES_AGREE), &[On(&[OpenStack]), NotOff(CREATE_CLASS)]),
    (
        "cloudConfig.manageStorageClasses",
        NotTrue(CLASSES_AGREE),
        &[On(&[OpenStack]), Has(CREATE_CLASS), Off(CREATE_CLASS)],
    ),
    (
        "cloudControllerManager",
        Required("an IPv6 cluster needs the external cloud controller"),
        &[Until(28), Ipv6],
    ),
];

const AWS_SETTINGS: &[Row] = &[
    ("disableSecurityGroupIngress", Absent(AWS_ONLY), &[]),
    ("elbSecurityGroup", Absent(AWS_ONLY), &[]),
    ("nlbSecurityGroupMode", Absent(AWS_ONLY), &[]),
    ("nodeIPFamilies", Absent(AWS_ONLY), &[]),
    ("spotinstOrientation", Absent(AWS_ONLY), &[]),
    ("spotinstProduct", Absent(AWS_ONLY), &[]),
    ("useIPBasedNodeNames", Absent(AWS_ONLY), &[]),
];

const GCE_SETTINGS: &[Row] = &[
    ("gceUseStartupScript", Absent(GCE_ONLY), &[]),
    ("multizone", Absent(GCE_ONLY), &[]),
    ("nodeInstancePrefix", Absent(GCE_ONLY), &[]),
    ("nodeTags", Absent(GCE_ONLY), &[]),
];

fn exactly_one(check: &mut Check, provider: Node) {
    let spec = check.spec;
    let named = Cloud::named_in(&spec.cluster, spec.release.minor).count();
    if named + usize::from(spec.is_on(Metal)) > 1 {
        check.invalid(provider, "a cluster runs on one cloud, and this names more");
    } else if provider.kind() == Kind::String && provider.is_set() {
        check.one_of(provider, &Cloud::names(spec.release.minor));
    } else if spec.cloud.is_none() && !provider.is_unknown() && !provider.tree().is_fragment {
        check.missing(provider, "it names the cloud to build on");
    }
}
