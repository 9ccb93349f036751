use indoc::indoc;

use super::gossip;
use crate::base::{Example, Findings, Rule, Severity};
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::example::example;
use crate::installers::kops::spec::Spec;

pub static WORKERS_LACK_CREDENTIALS: Rule = Rule {
    id: "kops/workers-lack-credentials",
    title: "Workers cannot read the state store",
    severity: Severity::Warning,
    summary: "New workers of a gossip cluster on OpenStack cannot read an S3-compatible state store.",
    explanation: indoc! {"
        Gossip workers fetch their configuration from the state store themselves. Up to kOps 1.26 they
        were handed the `S3_*` credentials; from 1.27 only the control plane is. Running nodes carry on,
        but a new or replaced worker never joins. This lasts through 1.35, and in 1.36 for clusters with
        no API load balancer.

        The real trigger is `S3_ENDPOINT` in the operator's environment, so `s3://` on OpenStack is
        strong evidence and not proof. Move to DNS type `None`, or hand the workers credentials through
        `additionalUserData`.
    "},
    faulty: Example::with(
        r#""toolVersion": "1.28""#,
        example!("shop.k8s.local", "openstack", "  configBase: s3://state/shop\n"),
    ),
    sound: Example::with(
        r#""toolVersion": "1.28""#,
        example!("shop.k8s.local", "openstack", "  configBase: swift://state/shop\n"),
    ),
    upstream: "kOps: `buildEnvironmentVariables` in `pkg/model/resources`",
    has_fix: true,
    ..Rule::usual()
};

pub const SINCE: u16 = 27;

pub fn check(spec: &Spec, findings: &mut Findings) {
    if !is_exposed(spec, spec.release.minor) {
        return;
    }
    let message = "New workers will not join: with gossip on OpenStack they read this state store themselves, and from kOps 1.27 they get no S3 credentials.";
    findings
        .add(&WORKERS_LACK_CREDENTIALS, spec.at("configBase").place(), message)
        .related(Some(&spec.cluster.name().place()), "This name means gossip")
        .help("Move to DNS type `None`, or give workers the `S3_*` variables through `additionalUserData`.")
        .fix("Move to DNS type None", &gossip::migration(spec));
}

/// Whether this minor release of kOps would leave the cluster's workers without credentials.
pub fn is_exposed(spec: &Spec, release: u16) -> bool {
    let mut user_data = spec.groups.iter().flat_map(|group| group.at("additionalUserData").items());
    spec.is_on(Cloud::OpenStack)
        && (SINCE..=if spec.has_load_balancer() { 35 } else { 36 }).contains(&release)
        && spec.is_gossip()
        && spec.at("configBase").str().starts_with("s3://")
        && !user_data.any(|part| part.get("content").str().contains("S3_ACCESS_KEY_ID"))
}
