//! The releases of Kubespray and Kubernetes, and the form of `kube_version` that ties them.

use super::NAME;
use super::variables::Variables;
use crate::base::{Sourced, Version};
use crate::fields::Validator;
use crate::installers::shared::{token, versions};
use crate::settings::Settings;

const NEWEST: Version = Version::series(2, 31);
/// Kubespray and Kubernetes have moved in step: 2.24 installs 1.28, and 2.31 installs 1.35.
const MINORS_AHEAD: u16 = 4;
/// Up to this minor release `kube_version` starts with `v`, and after it without.
const LAST_WITH_V: u16 = 27;

/// Kubespray's release, then that of Kubernetes.
pub fn read(
    variables: &Variables,
    settings: &Settings,
    validator: &mut Validator,
) -> (Sourced<Version>, Sourced<Version>) {
    let written = variables.value("kube_version");
    let stated = written.as_ref().and_then(|value| Some(value.with(Version::parse(&value.value)?)));
    let mut release = versions::tool(NAME, NEWEST, settings);
    if let (Some(written), Some(stated)) = (written.as_ref().map(token), &stated) {
        let has_v = written.text.starts_with('v');
        // Between two releases, the main branch already had the next Kubernetes.
        let contemporary = stated.value.minor.saturating_sub(MINORS_AHEAD);
        if release.is_assumed() && has_v && contemporary <= LAST_WITH_V + 1 {
            let because = "The release that goes with `kube_version`, whose `v` only earlier ones take.";
            release = Sourced::assumed(Version::series(2, contemporary.min(LAST_WITH_V)), because);
        }
        if has_v == release.value.since(2, LAST_WITH_V + 1) {
            let (why, meant) = match written.text.strip_prefix('v') {
                Some(bare) => ("from Kubespray 2.28 it has no leading `v`", bare.to_owned()),
                None => ("up to Kubespray 2.27 it starts with `v`", format!("v{}", written.text)),
            };
            validator.invalid(&written, why).suggest(&meant, written.replace(&meant));
        }
    }
    let kubernetes = versions::kubernetes(stated, release.value.minor.saturating_add(MINORS_AHEAD), settings);
    (release, kubernetes)
}
