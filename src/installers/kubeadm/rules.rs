//! The faults that are peculiar to kubeadm, and to the installers that run it.

use indoc::indoc;

use crate::base::{Example, Rule, Severity};

pub static RULES: &[&Rule] = &[
    &API_VERSION,
    &DEPRECATED_API_VERSION,
    &UNKNOWN_FEATURE_GATE,
    &FILE_LAYOUT,
    &UNKNOWN_KIND,
    &DEPRECATED_VALUE,
    &MISREAD_ADDRESS,
    &CONFIG_NOT_SHOWN,
];

/// A ClusterConfiguration for 1.34 in this API version, with these further lines.
macro_rules! cluster {
    ($lines:literal) => {
        cluster!("v1beta4", $lines)
    };
    ($version:literal, $lines:literal) => {
        Example::of(concat!(
            "apiVersion: kubeadm.k8s.io/",
            $version,
            "\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n",
            $lines
        ))
    };
}

pub static API_VERSION: Rule = Rule {
    id: "kubeadm/api-version",
    title: "Unsupported API version",
    severity: Severity::Error,
    summary: "This release of kubeadm does not read the document's API version.",
    explanation: indoc! {"
        kubeadm reads `v1beta2` up to 1.26, `v1beta3` from 1.22 to 1.36, and `v1beta4` from 1.31.
        Only a release that still reads the old version can run `kubeadm config migrate` on it.
        Editing the line is not enough, since `extraArgs` is a list in `v1beta4`.

        Without `toolVersion`, kubeadm is taken to be as old as `kubernetesVersion`.
    "},
    faulty: cluster!("v1beta2", ""),
    sound: cluster!(""),
    upstream: "kubeadm: `validateSupportedVersion` in `cmd/kubeadm/app/util/config`",
    has_fix: true,
    ..Rule::usual()
};

pub static DEPRECATED_API_VERSION: Rule = Rule {
    id: "kubeadm/deprecated-api-version",
    title: "Deprecated API version",
    severity: Severity::Warning,
    summary: "kubeadm still reads the document's API version, but a later release will not.",
    explanation: indoc! {"
        Run `kubeadm config migrate` while you have a release that reads both versions. Where the
        input does not tell the release, this is only a note.
    "},
    faulty: cluster!("v1beta3", ""),
    sound: cluster!(""),
    upstream: "kubeadm: `validateSupportedVersion` in `cmd/kubeadm/app/util/config`",
    ..Rule::usual()
};

pub static UNKNOWN_FEATURE_GATE: Rule = Rule {
    id: "kubeadm/unknown-feature-gate",
    title: "Unknown feature gate",
    severity: Severity::Error,
    summary: "`featureGates` names a gate that this release of kubeadm does not have.",
    explanation: indoc! {"
        The field takes only kubeadm's own few gates, and refuses one that has been removed, even if
        it is set to its final value. A gate of Kubernetes goes in the `feature-gates` argument of
        each component, and in the kubelet's `featureGates`.
    "},
    faulty: cluster!("featureGates:\n  EtcdLearnerMode: true\n"),
    sound: cluster!("featureGates:\n  RootlessControlPlane: true\n"),
    upstream: "kubeadm: `ValidateFeatureGates` in `cmd/kubeadm/app/apis/kubeadm/validation`",
    has_fix: true,
    ..Rule::usual()
};

pub static FILE_LAYOUT: Rule = Rule {
    id: "kubeadm/file-layout",
    title: "Empty, unnamed or repeated document",
    severity: Severity::Error,
    summary: "A document of kubeadm's file is empty, has no kind, or repeats a kind.",
    explanation: indoc! {"
        kubeadm cuts its file at each `---` and wants an `apiVersion` and a `kind` in every part,
        even one that holds only comments or a blank line. A header comment followed by `---` is
        enough to fail. Each kind may appear once.

        This applies to a whole file, never to a terminal transcript.
    "},
    faulty: cluster!("---\n# kind: InitConfiguration\n"),
    sound: cluster!("# kind: InitConfiguration\n"),
    upstream: "kubeadm: `SplitConfigDocuments` in `cmd/kubeadm/app/util`",
    has_fix: true,
    ..Rule::usual()
};

pub static UNKNOWN_KIND: Rule = Rule {
    id: "kubeadm/unknown-kind",
    title: "Unknown kind is ignored",
    severity: Severity::Warning,
    summary: "kubeadm does not know a document's kind, and ignores all of it.",
    explanation: "The cluster is then made with defaults in place of that document's settings.\n",
    faulty: cluster!("---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: initConfiguration\n"),
    sound: cluster!("---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n"),
    upstream: "kubeadm: `documentMapToInitConfiguration` in `cmd/kubeadm/app/util/config`",
    has_fix: true,
    ..Rule::usual()
};

pub static DEPRECATED_VALUE: Rule = Rule {
    id: "kubeadm/deprecated-value",
    title: "Deprecated value",
    severity: Severity::Warning,
    summary: "kubeadm accepts a value, but warns that its form is deprecated.",
    explanation: indoc! {"
        A `criSocket` should start with `unix://`. A CIDR should stay clear of IPv6's site-local
        block, `fec0::/10`, which routers and programs need no longer treat as private.
    "},
    faulty: cluster!("networking:\n  podSubnet: 10.244.0.0/16,fec0:1::/56\n"),
    sound: cluster!("networking:\n  podSubnet: 10.244.0.0/16,fd00:1::/56\n"),
    has_fix: true,
    upstream: "kubeadm: `ValidateIPNetFromString` in `cmd/kubeadm/app/apis/kubeadm/validation`",
    ..Rule::usual()
};

pub static MISREAD_ADDRESS: Rule = Rule {
    id: "kubeadm/misread-address",
    title: "Address is misread",
    severity: Severity::Warning,
    summary: "A SAN or endpoint passes, but not as the address that was meant.",
    explanation: indoc! {"
        A mistyped IPv4 address, such as `10.0.0.256`, is a well-formed DNS name. An IPv6 address with
        a port and no brackets is another IPv6 address. Either way the certificate is issued, and
        does not cover the address that clients use.
    "},
    faulty: cluster!("apiServer:\n  certSANs:\n  - 203.0.113.256\n"),
    sound: cluster!("apiServer:\n  certSANs:\n  - 203.0.113.25\n"),
    upstream: "kubeadm: `appendSANsToAltNames` in `cmd/kubeadm/app/util/pkiutil`",
    ..Rule::usual()
};

pub static CONFIG_NOT_SHOWN: Rule = Rule {
    id: "kubeadm/config-not-shown",
    title: "kubeadm's configuration is not shown",
    severity: Severity::Info,
    summary: "`kubeadm init` takes its settings from a file that is not in the input.",
    explanation: "With `--config`, the CIDRs, the domain and the certificate's names are all in that \
                  file. Without it nothing of the cluster is derived or checked.",
    faulty: Example::of("kubeadm init --config kubeadm.yaml\n"),
    sound: Example::of("kubeadm init --pod-network-cidr 10.244.0.0/16\n"),
    ..Rule::usual()
};
