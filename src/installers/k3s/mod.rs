//! k3s.

use super::Installer;

pub static INSTALLER: Installer =
    Installer { name: "k3s", api_group: None, claim: |_| None, read: |_, _| None, rules: &[] };
