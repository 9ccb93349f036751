//! The rules under which all plain field constraints are reported.

use indoc::indoc;

use crate::base::{Example, Rule, Severity};

pub static RULES: &[&Rule] = &[
    &REQUIRED,
    &INVALID,
    &UNSUPPORTED,
    &FORBIDDEN,
    &WRONG_TYPE,
    &UNKNOWN_KEY,
    &DUPLICATE_KEY,
    &MALFORMED_RANGE,
];

/// A kubeadm ClusterConfiguration with these further lines.
macro_rules! kubeadm {
    ($lines:literal) => {
        Example::of(concat!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n", $lines))
    };
}

pub static REQUIRED: Rule = Rule {
    id: "field/required",
    title: "Required field is missing",
    severity: Severity::Error,
    summary: "A field that the program needs is missing.",
    explanation: indoc! {"
        The program has no default for this field, or another setting depends on it. A key with no
        value, or with `null`, counts as missing. So does a misspelt one, which is reported as well.

        A fragment is never reported under this rule, since what it leaves out is unknown.
    "},
    faulty: kubeadm!("apiServer:\n  extraArgs:\n  - value: \"2\"\n"),
    sound: kubeadm!("apiServer:\n  extraArgs:\n  - name: v\n    value: \"2\"\n"),
    is_about_form: true,
    ..Rule::usual()
};

pub static INVALID: Rule = Rule {
    id: "field/invalid",
    title: "Invalid value",
    severity: Severity::Error,
    summary: "A value does not have the form, or lie within the bounds, that its field needs.",
    explanation: indoc! {"
        The value has the right type, so it passes a schema, but the program checks it further. The
        message names the condition that fails. Blanked values, such as `REDACTED`, are not checked.
    "},
    faulty: kubeadm!("networking:\n  dnsDomain: Cluster.Local\n"),
    sound: kubeadm!("networking:\n  dnsDomain: cluster.local\n"),
    has_fix: true,
    ..Rule::usual()
};

pub static UNSUPPORTED: Rule = Rule {
    id: "field/unsupported",
    title: "Unsupported value",
    severity: Severity::Error,
    summary: "A value is not one of those that its field allows.",
    explanation: indoc! {"
        The field takes one of a fixed set of values, and letter case counts. The set can differ
        between releases, so check which version the report assumed.
    "},
    faulty: kubeadm!("encryptionAlgorithm: rsa-2048\n"),
    sound: kubeadm!("encryptionAlgorithm: RSA-2048\n"),
    is_about_form: true,
    has_fix: true,
    ..Rule::usual()
};

pub static FORBIDDEN: Rule = Rule {
    id: "field/forbidden",
    title: "Field not allowed here",
    severity: Severity::Error,
    summary: "A field cannot be used together with another setting, cloud or release.",
    explanation: indoc! {"
        The field is well formed, but the program refuses it with these settings. Remove it, or change
        the setting that the message names.
    "},
    faulty: kubeadm!("etcd:\n  local: {}\n  external:\n    endpoints: [\"http://10.0.0.5:2379\"]\n"),
    sound: kubeadm!("etcd:\n  local: {}\n"),
    is_about_form: true,
    has_fix: true,
    ..Rule::usual()
};

pub static WRONG_TYPE: Rule = Rule {
    id: "field/wrong-type",
    title: "Value of the wrong type",
    severity: Severity::Error,
    summary: "A value has another type than its field.",
    explanation: indoc! {r#"
        Kubernetes programs convert nothing while they load a file. Most also read YAML 1.1, where
        more is a number or a boolean than one expects: without quotes `1.30` is the number 1.3, and
        `no`, `off` and `n` are false. The reverse fails too: `"6443"` is not a number.
    "#},
    faulty: kubeadm!("clusterName: no\n"),
    sound: kubeadm!("clusterName: \"no\"\n"),
    explains_value: true,
    is_about_form: true,
    has_fix: true,
    upstream: "Kubernetes: `unmarshal` in `k8s.io/apimachinery/pkg/runtime/serializer/json`",
    ..Rule::usual()
};

pub static UNKNOWN_KEY: Rule = Rule {
    id: "field/unknown",
    title: "Unknown field",
    severity: Severity::Warning,
    summary: "A key is not one that the program knows, so its value has no effect.",
    explanation: indoc! {"
        kOps, kubeadm and the kubelet drop a key that is misspelt, in the wrong letter case or at the
        wrong depth, and go on with the default. The cluster then differs from what its file seems to
        say. Programs that refuse such a key instead make this an error.

        Renaming the key brings its value into force, so that fix is never marked safe.
    "},
    faulty: kubeadm!("networking:\n  serviceSubnets: 10.32.0.0/16\n"),
    sound: kubeadm!("networking:\n  serviceSubnet: 10.32.0.0/16\n"),
    is_about_form: true,
    has_fix: true,
    upstream: "Kubernetes: `UnmarshalStrict` in `sigs.k8s.io/json`",
    ..Rule::usual()
};

pub static DUPLICATE_KEY: Rule = Rule {
    id: "field/duplicate",
    title: "Duplicate key",
    severity: Severity::Warning,
    summary: "A key appears twice in one mapping, and only the last counts.",
    explanation: indoc! {"
        The later value replaces the earlier one whole: two blocks under the same key are not merged.
        Move what you need from the first into the second.
    "},
    faulty: kubeadm!("networking:\n  dnsDomain: k8s.internal\nnetworking:\n  podSubnet: 10.244.0.0/16\n"),
    sound: kubeadm!("networking:\n  dnsDomain: k8s.internal\n  podSubnet: 10.244.0.0/16\n"),
    is_about_form: true,
    upstream: "Kubernetes: `YAMLToJSONStrict` in `sigs.k8s.io/yaml`",
    ..Rule::usual()
};

pub static MALFORMED_RANGE: Rule = Rule {
    id: "network/malformed-range",
    title: "Malformed CIDR",
    severity: Severity::Error,
    summary: "A value that should be a CIDR is not one.",
    explanation: indoc! {"
        A CIDR is an address, a slash and a prefix length: `10.96.0.0/12` or `fd00:10:96::/112`.
        Nothing that would follow from a malformed one is reported, rather than guessed.
    "},
    faulty: kubeadm!("networking:\n  serviceSubnet: 10.96.0.0\n"),
    sound: kubeadm!("networking:\n  serviceSubnet: 10.96.0.0/12\n"),
    has_fix: true,
    upstream: "Kubernetes: `ParseCIDRSloppy` in `k8s.io/utils/net`",
    ..Rule::usual()
};
