//! One node's kubelet settings: the installer's, then those pasted for all nodes, then its own.

use crate::base::{Sourced, sorted_by};
use crate::cluster::{Cluster, Kubelet, ResolvSource};
use crate::observed::Observed;
use crate::observed::kubelet::{Mentions, SeenKubelet};

/// What every node starts from.
pub struct Base {
    layers: Layers,
    /// What a pasted pod's file gives away, for settings that nothing states.
    shown: Option<Kubelet>,
    has_installer: bool,
    /// The user wrote some of it, so it has to be checked even if every pasted node overrides it.
    pub is_stated: bool,
    pub has_unknown_key: bool,
}

#[derive(Clone, Default)]
struct Layers {
    settings: Kubelet,
    mentions: Mentions,
    /// The first whole configuration or command line, as a position in `Observed::kubelets`.
    whole: Option<usize>,
}

impl Base {
    pub fn new(cluster: Option<&Cluster>, observed: &Observed, shared: &[usize]) -> Base {
        let settings = cluster.map(|cluster| cluster.kubelet.clone()).unwrap_or_default();
        let mut layers = Layers { settings, ..Layers::default() };
        layers.add(shared, &observed.kubelets);
        let Kubelet { cluster_dns, cluster_domain, .. } = &layers.settings;
        Base {
            is_stated: !shared.is_empty()
                || cluster_dns.iter().flatten().chain(cluster_domain).any(Sourced::is_set),
            shown: observed.resolv_files.iter().find_map(|file| file.shown_kubelet()),
            has_installer: cluster.is_some(),
            has_unknown_key: shared.iter().any(|&index| observed.kubelets[index].has_unknown_key),
            layers,
        }
    }

    pub fn with(&self, own: &[usize], observed: &Observed) -> Kubelet {
        let mut layers = self.layers.clone();
        layers.add(own, &observed.kubelets);
        let mut kubelet = self.shown.clone().unwrap_or_default();
        kubelet.overlay(&layers.settings);
        kubelet.label = layers.settings.label;
        if let (Some(whole), false) = (layers.whole, self.has_installer) {
            apply_defaults(&mut kubelet, layers.mentions, &observed.kubelets[whole]);
        }
        kubelet
    }
}

impl Layers {
    fn add(&mut self, indexes: &[usize], seen: &[SeenKubelet]) {
        for index in sorted_by(indexes.to_vec(), |&a, &b| seen[a].layer.cmp(&seen[b].layer)) {
            let SeenKubelet { settings, mentions, is_whole, .. } = &seen[index];
            self.settings.overlay(settings);
            self.mentions.cluster_dns |= mentions.cluster_dns;
            self.mentions.cluster_domain |= mentions.cluster_domain;
            self.mentions.resolv_conf |= mentions.resolv_conf;
            if *is_whole {
                self.whole.get_or_insert(index);
            }
        }
    }
}

/// With no installer to fill them in, what a whole configuration omits is unset.
fn apply_defaults(kubelet: &mut Kubelet, mentions: Mentions, whole: &SeenKubelet) {
    let default = |value: &str, because: &'static str| Sourced {
        place: whole.settings.place.clone(),
        ..Sourced::default(value.to_owned(), because)
    };
    if !mentions.cluster_dns {
        kubelet.cluster_dns.get_or_insert_default();
    }
    if !mentions.cluster_domain {
        let none = default("", "The kubelet has no cluster domain unless it is given one.");
        kubelet.cluster_domain.get_or_insert(none);
    }
    if !mentions.resolv_conf {
        let path = default("/etc/resolv.conf", "The kubelet's default, as `resolvConf` is not set.");
        kubelet.resolv_conf.get_or_insert(ResolvSource::Path(path));
    }
}
