//! The settings of the API server, the controller manager, the scheduler and kube-proxy.

use super::prelude::*;
use crate::base::among;
use crate::base::wording::quote;
use crate::fields::units;
use crate::installers::kops::forms::{port_range_fault, url};

pub const LOG_FORMATS: &[&str] = &["text", "json"];
pub const NO_BOOTSTRAP_TOKENS: &str = "nodes join through kops-controller, not with bootstrap tokens";

pub static ROWS: &[Row] = &[
    ("kubeAPIServer", Block(API_SERVER), &[]),
    ("kubeControllerManager", Block(CONTROLLER_MANAGER), &[]),
    (
        "kubeScheduler.usePolicyConfigMap",
        Removed("a KubeSchedulerConfiguration has replaced it"),
        &[Since(29)],
    ),
    ("kubeProxy", Block(PROXY), &[]),
];

const PROXY: &[Row] = &[
    (
        "ipvsExcludeCidrs",
        Each(&[(
            "",
            Custom(|check, node| {
                check.range(node);
            }),
            &[],
        )]),
        &[],
    ),
    ("master", Form(url::absolute_fault), &[]),
];

const PLUGINS: &[Row] = &[(
    "",
    Invalid("Kubernetes 1.25 removed that plugin"),
    &[Is("", "PodSecurityPolicy"), KubernetesSince(25)],
)];
const PAIR: &str = "the proxy's certificate and key come as a pair";

const API_SERVER: &[Row] = &[
    (
        "admissionControl",
        Unset("`enableAdmissionPlugins` has replaced it"),
        &[Since(26), KubernetesSince(26)],
    ),
    ("admissionControl", Unset("it excludes `disableAdmissionPlugins`"), &[Has("disableAdmissionPlugins")]),
    ("admissionControl", Each(PLUGINS), &[KubernetesUntil(25)]),
    ("enableAdmissionPlugins", Each(PLUGINS), &[]),
    ("appendAdmissionPlugins", Each(PLUGINS), &[Lacks("enableAdmissionPlugins")]),
    ("auditWebhookConfigFile", Unset("it needs `auditPolicyFile`"), &[Since(26), Lacks("auditPolicyFile")]),
    ("auditWebhookConfigFile", Custom(beside_audit_policy), &[Since(26)]),
    ("authenticationConfigFile", Custom(excludes_oidc), &[Has("authenticationConfigFile")]),
    ("authorizationMode", Custom(suits_rbac), &[]),
    (
        "authorizationWebhookConfigFile",
        Required("the `Webhook` mode needs it"),
        &[Contains("authorizationMode", "Webhook"), Omits("authorizationWebhookConfigFile")],
    ),
    ("cloudProvider", Custom(names_own_cloud), &[KubernetesUntil(32)]),
    ("enableBootstrapTokenAuth", NotTrue(NO_BOOTSTRAP_TOKENS), &[Since(28)]),
    ("logFormat", OneOf(LOG_FORMATS), &[]),
    ("oidcRequiredClaim", Each(&[("", Form(claim_fault), &[])]), &[Since(27)]),
    ("proxyClientCertFile", Absent(PAIR), &[Omits("proxyClientKeyFile")]),
    ("proxyClientKeyFile", Absent(PAIR), &[Omits("proxyClientCertFile")]),
    ("serviceNodePortRange", Form(port_range_fault), &[]),
];

const CONTROLLER_MANAGER: &[Row] = &[
    ("attachDetachReconcileSyncPeriod", Form(sync_period_fault), &[]),
    ("cloudProvider", Custom(names_own_cloud), &[]),
    (
        "experimentalClusterSigningDuration",
        Absent("its name is now `ClusterSigningDuration`, with a capital"),
        &[Since(29), KubernetesSince(25)],
    ),
];

pub fn names_own_cloud(check: &mut Check, node: Node) {
    if let Some(cloud) = check.spec.cloud.filter(|&cloud| cloud != Metal) {
        check.one_of(node, cloud.component_names());
    }
}

fn beside_audit_policy(check: &mut Check, webhook: Node) {
    let policy = check.spec.at("kubeAPIServer.auditPolicyFile");
    let (own, other) = (webhook.str(), policy.str());
    let is_beside = own.starts_with('/') == other.starts_with('/') && folders(own).eq(folders(other));
    if !own.is_empty() && !other.is_empty() && !is_beside {
        check
            .invalid(webhook, "it must be in the same folder as the audit policy")
            .related(Some(&policy.place()), "The policy");
    }
}

fn folders(file: &str) -> impl Iterator<Item = &str> {
    file.rsplit('/').skip(1).filter(|step| !matches!(*step, "" | "."))
}

fn excludes_oidc(check: &mut Check, file: Node) {
    let spec = check.spec;
    let flags = "oidcClientID oidcGroupsClaim oidcGroupsPrefix oidcIssuerURL oidcRequiredClaim oidcUsernameClaim oidcUsernamePrefix";
    let is_v1alpha3 = spec.cluster.is_v1alpha3;
    let is_oidc = |option: &Node| is_v1alpha3 || among(flags, option.key());
    let options = spec.at(if is_v1alpha3 { "authentication.oidc" } else { "kubeAPIServer" }).fields();
    if let Some(option) = options.filter(is_oidc).find(|option| option.is_present()) {
        check
            .forbid(file, "the file replaces all OIDC options")
            .related(Some(&option.key_place()), "One of them");
    }
}

fn suits_rbac(check: &mut Check, node: Node) {
    let spec = check.spec;
    let is_rbac_by_default = spec.since(36) && spec.at("authorization.alwaysAllow").is_unset();
    if !is_rbac_by_default && !spec.at("authorization.rbac").is_present() {
        return;
    }
    let Some(modes) = node.text() else { return };
    let known = ["Node", "RBAC", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny"];
    if let Some(unknown) = modes.split(',').find(|mode| !known.contains(mode)) {
        check.invalid(node, &format!("{} is no authorization mode; case and spaces count", quote(unknown)));
    } else if spec.is_on(Aws) && !known[..2].iter().all(|needed| modes.split(',').any(|mode| mode == *needed))
    {
        check.invalid(node, "on AWS it must include both `Node` and `RBAC`");
    }
}

fn claim_fault(text: &str) -> Option<&'static str> {
    (!text.contains('=')).then_some("a claim is `name=value`, and kOps crashes on anything else")
}

fn sync_period_fault(text: &str) -> Option<&'static str> {
    units::duration(text)
        .filter(|&seconds| seconds != 0.0 && seconds < 1.0)
        .map(|_| "it must be at least one second")
}
