//! The add-ons that kOps installs.

use super::prelude::*;

const NO_ACCOUNT_ROLES: When = Off("iam.useServiceAccountExternalPermissions");
const NEEDS_ACCOUNT_ROLES: &str = "it needs `iam.useServiceAccountExternalPermissions: true`";

pub static ROWS: &[Row] = &[
    (
        "addons",
        Each(&[(
            "manifest",
            Invalid("an add-on cannot come from a local file"),
            &[StartsWith("manifest", "file://")],
        )]),
        &[Since(36)],
    ),
    ("nodeAuthorization", Removed("kops-controller now authorizes every node"), &[]),
    (
        "clusterAutoscaler",
        Absent("the autoscaler does not run on OpenStack, and kOps refuses even a disabled one"),
        &[On(&[OpenStack])],
    ),
    ("clusterAutoscaler.expander", OneOf(&["least-waste", "random", "most-pods", "price", "priority"]), &[]),
    (
        "clusterAutoscaler.expander",
        Invalid("that expander exists only on GCE"),
        &[Is("clusterAutoscaler.expander", "price"), NotOn(&[Gce])],
    ),
    (
        "metricsServer.enabled",
        NotTrue("it needs `certManager.enabled: true`, or `insecure: true`"),
        &[Off("metricsServer.insecure"), NO_CERT_MANAGER],
    ),
    ("snapshotController.enabled", NotTrue(NEEDS_CERT_MANAGER), &[NO_CERT_MANAGER]),
    ("awsLoadBalancerController.enabled", NotTrue(NEEDS_CERT_MANAGER), &[ON_AWS, NO_CERT_MANAGER]),
    ("podIdentityWebhook.enabled", NotTrue(NEEDS_CERT_MANAGER), &[ON_AWS, NO_CERT_MANAGER]),
    (
        "certManager.hostedZoneIDs",
        Unset(NEEDS_ACCOUNT_ROLES),
        &[True("certManager.enabled"), NO_ACCOUNT_ROLES],
    ),
    ("karpenter.enabled", NotTrue(NEEDS_ACCOUNT_ROLES), &[Since(26), NO_ACCOUNT_ROLES]),
    (
        "nodeTerminationHandler",
        Absent("Karpenter does this job itself; set `enabled: false`"),
        &[Since(34), True("karpenter.enabled"), NotOff("nodeTerminationHandler.enabled")],
    ),
    (
        "nodeTerminationHandler",
        Block(QUEUE_MODE),
        &[
            Since(26),
            NotOff("nodeTerminationHandler.enabled"),
            NotOff("nodeTerminationHandler.enableSQSTerminationDraining"),
        ],
    ),
];

const ALWAYS_DRAINS: &str = "in queue mode, which is the default, the handler always drains";

const QUEUE_MODE: &[Row] = &[
    ("enableSpotInterruptionDraining", NotFalse(ALWAYS_DRAINS), &[]),
    ("enableScheduledEventDraining", NotFalse(ALWAYS_DRAINS), &[Until(35)]),
    (
        "enableRebalanceMonitoring",
        NotTrue("in queue mode it needs `enableRebalanceDraining: true`"),
        &[Off("enableRebalanceDraining")],
    ),
];
