//! cluster-api.

use super::Installer;

pub static INSTALLER: Installer =
    Installer { name: "cluster-api", api_group: None, claim: |_| None, read: |_, _| None, rules: &[] };
