//! The cluster's two kubelet blocks. kOps does not validate the one in an instance group.

use super::components::{LOG_FORMATS, NO_BOOTSTRAP_TOKENS, names_own_cloud};
use super::prelude::*;
use crate::fields::units;

pub static ROWS: &[Row] = &[
    ("kubelet", Block(KUBELET), &[]),
    ("masterKubelet", Block(KUBELET), &[]),
    (
        "masterKubelet.shutdownGracePeriod",
        Custom(covers_inherited_period),
        &[Lacks("masterKubelet.shutdownGracePeriodCriticalPods")],
    ),
];

const GONE: &str = "the kubelet no longer has this flag";

const KUBELET: &[Row] = &[
    ("apiServers", Unset(GONE), &[]),
    ("configureCbr0", Removed(GONE), &[]),
    ("requireKubeconfig", Removed(GONE), &[]),
    ("cpuCFSQuotaPeriod", Removed("kOps no longer passes it on"), &[]),
    ("enableCadvisorJsonEndpoints", Removed(GONE), &[KubernetesSince(21)]),
    ("networkPluginName", Removed(GONE), &[KubernetesSince(24)]),
    ("networkPluginMTU", Removed(GONE), &[KubernetesSince(24)]),
    ("nonMasqueradeCIDR", Removed(GONE), &[KubernetesSince(24)]),
    ("experimentalAllowedUnsafeSysctls", Absent("its name is now `allowedUnsafeSysctls`"), &[]),
    ("podInfraContainerImage", Unset("`containerd.sandboxImage` has replaced it"), &[Since(35)]),
    ("bootstrapKubeconfig", Unset(NO_BOOTSTRAP_TOKENS), &[Since(28)]),
    ("cloudProvider", Custom(names_own_cloud), &[]),
    ("logFormat", OneOf(LOG_FORMATS), &[]),
    ("memorySwapBehavior", OneOf(&["LimitedSwap", "UnlimitedSwap"]), &[]),
    ("topologyManagerPolicy", OneOf(&["none", "best-effort", "restricted", "single-numa-node"]), &[]),
    ("crashLoopBackOffMaxContainerRestartPeriod", Form(restart_period_fault), &[]),
    (
        "shutdownGracePeriodCriticalPods",
        Absent("without `shutdownGracePeriod` beside it, kOps crashes"),
        &[Lacks("shutdownGracePeriod")],
    ),
    ("", Custom(covers_own_period), &[]),
];

fn restart_period_fault(text: &str) -> Option<&'static str> {
    units::duration(text)
        .filter(|seconds| !(1.0..=300.0).contains(seconds))
        .map(|_| "it must be from 1 to 300 seconds")
}

fn covers_own_period(check: &mut Check, kubelet: Node) {
    covers(check, kubelet.get("shutdownGracePeriod"), kubelet.get("shutdownGracePeriodCriticalPods"));
}

fn covers_inherited_period(check: &mut Check, whole: Node) {
    covers(check, whole, check.spec.at("kubelet.shutdownGracePeriodCriticalPods"));
}

fn covers(check: &mut Check, whole: Node, critical: Node) {
    if units::duration(whole.str())
        .zip(units::duration(critical.str()))
        .is_some_and(|(whole, part)| whole < part)
    {
        check
            .invalid(whole, "it must be no shorter than the part kept for critical pods")
            .related(Some(&critical.place()), "That part");
    }
}
