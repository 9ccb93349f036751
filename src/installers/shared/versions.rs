//! Which releases of an installer and of Kubernetes the input is read under.

use super::Setting;
use crate::base::{Sourced, Version, names};
use crate::input::yaml::Node;
use crate::settings::Settings;

pub fn tool(name: &str, newest: Version, settings: &Settings) -> Sourced<Version> {
    let assumed = || Sourced::assumed(newest, "No `toolVersion` is given, so the newest known is used.");
    settings.tool_version(name).unwrap_or_else(assumed)
}

/// The input's word, then the caller's, then the minor release of 1.x that the installer comes with.
pub fn kubernetes(stated: Option<Sourced<Version>>, default: u16, settings: &Settings) -> Sourced<Version> {
    let version = stated.unwrap_or_else(|| settings.kubernetes_version());
    if version.is_set() {
        return version;
    }
    let default = Version::series(1, default).min(Version::NEWEST_KUBERNETES);
    Sourced::assumed(default, "The input names no version, so the installer's default is used.")
}

pub fn in_field(field: Node) -> Option<Sourced<Version>> {
    Some(Sourced::set(Version::parse(field.str())?, field.place()))
}

pub fn in_setting(setting: &Setting) -> Option<Sourced<Version>> {
    Some(setting.value()?.with(Version::parse(setting.text())?))
}

/// The tag of an image, if it is a release of 1.x.
pub fn in_image(image: Node) -> Option<Sourced<Version>> {
    let tag = names::image_tag(image.str())?;
    Some(Sourced::set(Version::parse(tag).filter(|version| version.major == 1)?, image.place()))
}
