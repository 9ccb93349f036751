//! Names and labels.

use super::prelude::*;
use crate::base::names;
use crate::installers::kops::documents::CLUSTER_LABEL;
use crate::installers::kops::forms::is_label_word;

static CLUSTER: &[Row] = &[
    ("metadata.name", Required("a cluster is known by its DNS name"), &[]),
    ("metadata.name", Form(names::subdomain_fault), &[]),
    ("metadata.name", Custom(name_suits_cloud), &[]),
    ("metadata.namespace", Unset("a cluster is in no namespace"), &[]),
    ("metadata.labels", Each(&[("", Custom(key), &[]), ("", Form(label_value_fault), &[])]), &[]),
    ("metadata.annotations", Each(&[("", Custom(key), &[])]), &[]),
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

fn name_suits_cloud(check: &mut Check, name: Node) {
    let (spec, Some(text)) = (check.spec, name.text()) else { return };
    let is_imported =
        spec.cluster.root.at("metadata.annotations").get("kops.kubernetes.io/management").str() == "imported";
    if !text.contains('.') && spec.dns_type.is_some() && !spec.has_no_dns() && !is_imported {
        check.invalid(name, "a name with no dot needs DNS type `None`");
    }
    if text.len() > 32 && spec.is_on(Linode) && spec.since(37) {
        check.invalid(name, "on Linode it may have at most 32 characters");
    }
}

fn key(check: &mut Check, entry: Node) {
    let is_annotation = entry.parent().is_some_and(|parent| parent.key() == "annotations");
    let key = if is_annotation { entry.key().to_ascii_lowercase() } else { entry.key().to_owned() };
    let is_sound = match key.split_once('/') {
        Some((prefix, name)) => names::subdomain_fault(prefix).is_none() && is_label_word(name),
        None => is_label_word(&key),
    };
    if !is_sound {
        check.forbid(
            entry,
            "a key is up to 63 letters, digits, `-`, `_` and `.`, after an optional DNS name and slash",
        );
    }
}

fn label_value_fault(text: &str) -> Option<&'static str> {
    (!is_label_word(text)).then_some(
        "a label's value is up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    )
}
