//! talos.

use super::Installer;

pub static INSTALLER: Installer =
    Installer { name: "talos", api_group: None, claim: |_| None, read: |_, _| None, rules: &[] };
