//! A pod's resolv.conf, and what a lookup does with it.

use crate::base::{Findings, Rule, Sourced, Version};
use crate::cluster::{Cluster, Kubelet, ResolvLists};
use crate::observed::Observed;
use crate::settings::Settings;

pub static RULES: &[&Rule] = &[];

#[derive(Default)]
pub struct Dns {
    /// The installer's settings overlaid with the pasted ones; failing those, what a pod's file shows.
    pub kubelet: Kubelet,
    /// The node's settings as the kubelet gets them, where the input shows them.
    pub node: Option<ResolvLists>,
}

pub fn derive(
    cluster: Option<&Cluster>,
    observed: &Observed,
    _settings: &Settings,
    _kubernetes: &Sourced<Version>,
    _findings: &mut Findings,
) -> Dns {
    let mut kubelet = cluster.map(|cluster| cluster.kubelet.clone()).unwrap_or_default();
    observed.kubelets.iter().for_each(|seen| kubelet.overlay(&seen.settings));
    Dns { kubelet, node: None }
}
