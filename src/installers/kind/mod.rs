//! kind.

use super::Installer;

pub static INSTALLER: Installer =
    Installer { name: "kind", api_group: None, claim: |_| None, read: |_, _| None, rules: &[] };
