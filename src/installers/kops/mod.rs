//! kops.

use super::Installer;

pub static INSTALLER: Installer =
    Installer { name: "kops", api_group: None, claim: |_| None, read: |_, _| None, rules: &[] };
