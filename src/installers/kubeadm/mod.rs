//! kubeadm.

use super::Installer;

pub static INSTALLER: Installer =
    Installer { name: "kubeadm", api_group: None, claim: |_| None, read: |_, _| None, rules: &[] };
