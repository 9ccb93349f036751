//! The search domains that pods get besides the cluster's own, each with the place to mend it.

use std::collections::BTreeSet;

use super::Model;
use crate::base::{Index, Place, Replacement, Sourced, names};
use crate::cluster::{Kubelet, ResolvSource};
use crate::dns::Contributor;
use crate::observed::resolv_file::ResolvFile;

pub struct Suffix<'a> {
    /// In lower case, without a final dot.
    pub name: String,
    /// Where it is set. That is a pod's file only if nothing else shows it.
    pub place: &'a Place,
    /// The node or a pod's `dnsConfig`.
    pub from: Contributor,
    /// The installer writes it, whatever the node's own file says.
    pub is_installers: bool,
    /// The node's file that holds it.
    pub file: Option<&'a ResolvFile>,
    /// Where it shows again in a pasted pod's file.
    pub in_pod_file: Option<&'a Place>,
}

impl Suffix<'_> {
    pub fn removal(&self) -> Option<Replacement> {
        self.file?.removal_of(self.place.span)
    }
}

impl Model<'_> {
    /// The nodes' search domains, then the workloads' own, then any that only a pod's file shows.
    pub fn suffixes<'a>(&'a self) -> Vec<Suffix<'a>> {
        let observed = &*self.observed;
        let suffix = |text: &str, place, from, file| Suffix {
            name: names::canonical(text),
            place,
            from,
            file,
            is_installers: false,
            in_pod_file: None,
        };
        let placed = |word: &'a Sourced<String>, file| {
            Some(suffix(&word.value, word.place.as_ref()?, Contributor::Node, file))
        };
        let mut suffixes = Vec::new();
        let mut seen = BTreeSet::new();
        for node in &self.nodes {
            let is_installers = has_own_searches(&node.kubelet);
            for (lists, file) in node.resolv.all_lists(&observed.resolv_files) {
                for found in lists.searches.iter().filter_map(|word| placed(word, file)) {
                    if seen.insert((found.place.span.start, found.name.clone())) {
                        suffixes.push(Suffix { is_installers, ..found });
                    }
                }
            }
        }
        for config in
            observed.workloads.iter().filter(|own| !own.is_refused).filter_map(|own| own.dns_config.as_ref())
        {
            suffixes.extend(
                config.searches.iter().map(|word| suffix(&word.text, &word.place, Contributor::Pod, None)),
            );
        }
        let mut positions = Index::new();
        for (position, suffix) in suffixes.iter().enumerate() {
            positions.entry(suffix.name.clone()).or_insert(position);
        }
        for file in observed.resolv_files.iter().filter(|file| file.is_pods) {
            for shown in file.other_searches().iter().filter_map(|word| placed(word, None)) {
                let position = *positions.entry(shown.name.clone()).or_insert(suffixes.len());
                match suffixes.get_mut(position) {
                    Some(known) if known.place == shown.place => {}
                    Some(known) => known.in_pod_file = known.in_pod_file.or(Some(shown.place)),
                    None => suffixes.push(shown),
                }
            }
        }
        suffixes
    }
}

fn has_own_searches(kubelet: &Kubelet) -> bool {
    matches!(kubelet.resolv_conf, Some(ResolvSource::Written(_))) || kubelet.search_override.is_some()
}
