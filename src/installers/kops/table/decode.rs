//! kOps's decoder: types are exact, and an unknown key is dropped without a word.

use crate::base::{Findings, Index};
use crate::fields::{Decoder, Schema, UNKNOWN_KEY, WRONG_TYPE};
use crate::installers::kops::NAME;
use crate::installers::kops::object::{Object, ObjectKind};
use crate::installers::kops::spec::Spec;

pub static SCHEMA: Schema = Schema::new(include_str!("fields.txt"));

/// Marks a path of which kOps reads nothing, at any depth.
pub const AND_BELOW: usize = 1;

/// Reports what the decoder refuses or drops, and gives those paths.
pub fn decode(spec: &Spec, object: &Object, findings: &mut Findings) -> Index {
    let (whole, part) = match object.kind {
        ObjectKind::Cluster => ("Cluster", "ClusterSpec"),
        ObjectKind::Group => ("InstanceGroup", "InstanceGroupSpec"),
        ObjectKind::SshCredential => ("SSHCredential", "SSHCredentialSpec"),
    };
    let api_version = if object.is_v1alpha3 { "v1alpha3" } else { "v1alpha2" };
    let name = if object.spec.id() == object.root.id() { part } else { whole };
    let mut found = Findings::default();
    Decoder::new(&SCHEMA, NAME, spec.release.series(), api_version).check(object.root, name, &mut found);

    let mut unread = Index::new();
    for finding in found {
        let is_unknown_key = finding.is(&UNKNOWN_KEY);
        if is_unknown_key || finding.is(&WRONG_TYPE) {
            unread.insert(finding.place.path.as_deref().unwrap_or("").to_owned(), AND_BELOW);
        }
        // In a fragment the lines between two keys may be gone, so only a near miss is telling.
        if !(is_unknown_key && object.root.tree().is_fragment && finding.repair.is_none()) {
            findings.push(finding);
        }
    }
    unread
}
