//! `kubernetesVersion`, against what the release supports.

use indoc::indoc;

use super::prelude::*;
use crate::base::{Example, Rule, Severity, Sourced, Version};
use crate::installers::kops::example::example;

pub static UNSUPPORTED_KUBERNETES: Rule = Rule {
    id: "kops/unsupported-kubernetes",
    title: "Unsupported Kubernetes version",
    severity: Severity::Error,
    summary: "This kOps release does not run that version of Kubernetes.",
    explanation: indoc! {"
        kOps 1.N is made for Kubernetes up to 1.N, and takes about five earlier minor versions. It refuses
        to update a cluster outside that span, and announces the end of support for the oldest two.

        To catch up from far behind, take turns: upgrade kOps as far as it still takes your Kubernetes,
        then Kubernetes one minor version at a time.
    "},
    faulty: Example::with(r#""toolVersion": "1.36""#, example!("  kubernetesVersion: 1.30.4\n")),
    sound: Example::with(r#""toolVersion": "1.36""#, example!("  kubernetesVersion: 1.35.4\n")),
    upstream: "kOps: `validateKubernetesVersion` in `upup/pkg/fi/cloudup`",
    ..Rule::usual()
};

pub fn check(check: &mut Check, release: &Sourced<Version>) {
    let (spec, node) = (check.spec, check.spec.at("kubernetesVersion"));
    let Some(kubernetes) = spec.kubernetes else {
        if node.token().is_some() {
            check.invalid(node, "it must be a version such as `1.35.4`");
        }
        return;
    };
    // A guessed release that does not fit is a wrong guess, and an unknown one has unknown limits.
    if release.is_assumed() || spec.version.minor != spec.release.minor {
        return;
    }
    let (kops, oldest) = (spec.version, spec.release.oldest_kubernetes);
    if !kubernetes.since(1, oldest) {
        let message =
            format!("kOps {kops} refuses Kubernetes {kubernetes}: the oldest that it takes is 1.{oldest}.");
        check
            .refuse(&UNSUPPORTED_KUBERNETES, node, message)
            .help("Upgrade Kubernetes with an earlier kOps first.");
    } else if kubernetes >= spec.release.first_kubernetes_refused(kops) {
        let message = format!(
            "kOps {kops} refuses Kubernetes {kubernetes}: it is made for versions up to 1.{}.",
            kops.minor
        );
        check.refuse(&UNSUPPORTED_KUBERNETES, node, message).help("Upgrade kOps first.");
    } else if !kubernetes.since(1, spec.release.oldest_recommended) {
        let message =
            format!("kOps {kops} still takes Kubernetes {kubernetes}, but its support is about to end.");
        check.note(&UNSUPPORTED_KUBERNETES, node, message).severity(Severity::Info).help(format!(
            "Move to Kubernetes 1.{} or later before the next kOps.",
            spec.release.oldest_recommended
        ));
    }
}
