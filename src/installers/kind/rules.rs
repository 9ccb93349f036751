//! The faults that are peculiar to kind.

use indoc::indoc;

use crate::base::{Example, Rule, Severity};

pub static RULES: &[&Rule] = &[&SKIPPED_PATCH, &REPLACED_SANS];

/// For kind 0.31, a cluster with one ClusterConfiguration patch that has these further lines.
macro_rules! patched {
    ($lines:literal) => {
        Example::with(
            r#""toolVersion": "0.31""#,
            concat!(
                "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nkubeadmConfigPatches:\n- |\n",
                "  kind: ClusterConfiguration\n",
                $lines
            ),
        )
    };
}

pub static SKIPPED_PATCH: Rule = Rule {
    id: "kind/skipped-patch",
    title: "Patch matches nothing",
    severity: Severity::Warning,
    summary: "A kubeadm patch matches no document, so kind skips it silently.",
    explanation: indoc! {"
        A patch applies to the generated document of its `kind` and, if it names one, its `apiVersion`.
        kind generates `v1beta3`, and from 0.32 `v1beta4` for Kubernetes 1.36 and later. A patch with
        no `apiVersion` applies to either. From one that names `v1beta4`, kind drops `extraArgs` and
        `kubeletExtraArgs` that are written as a mapping.
    "},
    faulty: patched!("  apiVersion: kubeadm.k8s.io/v1beta4\n  networking:\n    dnsDomain: corp.internal\n"),
    sound: patched!("  networking:\n    dnsDomain: corp.internal\n"),
    upstream: "kind: `KubeYAML` in `pkg/internal/patch`",
    ..Rule::usual()
};

pub static REPLACED_SANS: Rule = Rule {
    id: "kind/replaced-sans",
    title: "Patch drops kind's own SAN",
    severity: Severity::Warning,
    summary: "A `certSANs` patch drops the address that kind's kubeconfig uses.",
    explanation: indoc! {"
        kind puts `localhost` and `apiServerAddress` in `certSANs`. Up to 0.31 a list in a patch
        replaces those, and `kubectl` on the host then refuses the certificate. From 0.32 the two
        lists are joined.
    "},
    faulty: patched!("  apiServer:\n    certSANs: [host.docker.internal]\n"),
    sound: patched!("  apiServer:\n    certSANs: [host.docker.internal, localhost, 127.0.0.1]\n"),
    upstream: "kind: `KubeYAML` in `pkg/internal/patch`",
    ..Rule::usual()
};
