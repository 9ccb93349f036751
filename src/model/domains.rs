//! The cluster domain. An installer, a Corefile and each kubelet can all state one.

use super::nodes::Draft;
use crate::base::{Set, Sourced, names};
use crate::cluster::{Cluster, DEFAULT_DOMAIN};
use crate::observed::Observed;

/// All in canonical form.
pub struct Domains {
    /// The installer's, unless it is only assumed.
    pub installed: Option<Sourced<String>>,
    /// The one to go by: the installer's, else the one that DNS serves, else the one that pods search.
    pub stated: Option<Sourced<String>>,
    /// The one under which cluster DNS has the Services: the Corefile's, else the one to go by.
    pub served: String,
    /// Every zone in which the pasted Corefiles answer in some way.
    pub answered: Set,
}

pub fn settle(cluster: Option<&Cluster>, nodes: &[Draft], observed: &Observed) -> Domains {
    let installed = cluster.and_then(|cluster| known(&cluster.domain));
    let searched: Vec<_> =
        nodes.iter().filter_map(|node| known(node.kubelet.cluster_domain.as_ref()?)).collect();
    let answered = answered_zones(observed);
    let zones = observed.corefiles.iter().flat_map(|corefile| &corefile.cluster_zones);
    let zones: Vec<_> = zones.filter(|zone| !zone.text.is_empty()).collect();

    let searched_and_answered = searched.iter().find(|domain| answered.contains(&domain.value)).cloned();
    let first_zone = zones
        .first()
        .map(|&zone| Sourced::from(zone.clone()).because("The zone of the Corefile's `kubernetes` plugin."));
    let stated = installed.clone().or(searched_and_answered).or(first_zone).or(searched.first().cloned());
    let cached = observed.node_cache().cached_domain().filter(|zone| zone.text != DEFAULT_DOMAIN);
    let cached =
        cached.map(|zone| Sourced::from(zone).because("The node-local cache sends this zone to CoreDNS."));
    let stated = stated.or(cached);

    let usual = searched.first().or(stated.as_ref()).map_or(DEFAULT_DOMAIN, |domain| &domain.value);
    let served = match zones.iter().find(|zone| zone.text == usual).or(zones.first()) {
        Some(zone) => &zone.text,
        None => stated.as_ref().map_or(DEFAULT_DOMAIN, |domain| &domain.value),
    };
    Domains { served: served.to_owned(), installed, stated, answered }
}

/// In canonical form, if it is neither assumed nor malformed. The latter is a fault of its own.
pub fn known(domain: &Sourced<String>) -> Option<Sourced<String>> {
    let name = names::canonical(&domain.value);
    if domain.is_assumed() || name.split('.').any(str::is_empty) || name.contains('$') {
        return None;
    }
    Some(domain.with(name))
}

fn answered_zones(observed: &Observed) -> Set {
    let mut answered = Set::default();
    for corefile in &observed.corefiles {
        let own = corefile.cluster_zones.iter().map(|zone| &zone.text);
        for zone in own.chain(&corefile.other_zones) {
            answered.insert(zone.clone());
        }
    }
    answered
}
