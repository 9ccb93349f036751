//! Names and labels.

use super::prelude::*;
use crate::base::names;
use crate::installers::kops::forms::is_label_word;
use crate::installers::kops::object::CLUSTER_LABEL;

pub static CLUSTER: &[Row] = &[
    ("metadata.name", Required("a cluster is known by its DNS name"), &[]),
    ("metadata.name", Form(names::subdomain_fault), &[]),
    ("metadata.name", Custom(has_a_dot), &[]),
    (
        "metadata.name",
        Form(|name| (name.len() > 32).then_some("on Linode it may have at most 32 characters")),
        &[Since(37), On(&[Linode])],
    ),
    ("metadata.namespace", Unset("a cluster is in no namespace"), &[]),
    ("metadata.labels", Each(&[("", KeyForm(key_fault), &[]), ("", Form(label_value_fault), &[])]), &[]),
    ("metadata.annotations", Each(&[("", KeyForm(|key| key_fault(&key.to_ascii_lowercase())), &[])]), &[]),
];

pub fn cluster(check: &mut Check) {
    check.rows(check.object.root, CLUSTER);
}

/// An InstanceGroup or SSHCredential.
pub fn member(check: &mut Check) {
    let label = check.object.root.at("metadata.labels").get(CLUSTER_LABEL);
    if label.is_unset() {
        check.missing(label, "this label names the cluster that the object belongs to");
    }
}

fn has_a_dot(check: &mut Check, name: Node) {
    let spec = check.spec;
    let management = spec.cluster.root.at("metadata.annotations").get("kops.kubernetes.io/management");
    let is_exempt =
        management.str() == "imported" || (spec.since(34) && (spec.has_no_dns() || spec.dns_type.is_none()));
    if name.text().is_some_and(|text| !text.contains('.')) && !is_exempt {
        check.invalid(name, "a name with no dot needs DNS type `None`, and kOps 1.34 or later");
    }
}

fn key_fault(key: &str) -> Option<&'static str> {
    let (prefix, name) = key.split_once('/').unzip();
    (prefix.and_then(names::subdomain_fault).is_some() || !is_label_word(name.unwrap_or(key))).then_some(
        "a key is up to 63 letters, digits, `-`, `_` and `.`, after an optional DNS name and slash",
    )
}

fn label_value_fault(text: &str) -> Option<&'static str> {
    (!is_label_word(text)).then_some(
        "a label's value is up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    )
}
