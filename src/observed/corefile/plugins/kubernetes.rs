//! `kubernetes [ZONES...]`.

use super::{fallthrough, has, values};
use crate::base::{Place, Set};
use crate::input::corefile::Directive;
use crate::observed::corefile::options::Line;
use crate::observed::corefile::zones::Zones;

pub struct Kubernetes {
    pub place: Place,
    pub zones: Zones,
    pub fallthrough: Zones,
    pub pods: PodRecords,
    /// Empty for all.
    pub namespaces: Set,
    pub ignores_empty_services: bool,
    pub names_endpoints_after_pods: bool,
    pub has_endpoints: bool,
    /// It serves only objects with certain labels.
    pub has_selector: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PodRecords {
    Disabled,
    Insecure,
    Verified,
}

impl Kubernetes {
    pub fn read(directive: &Directive, lines: &[Line], block: &Zones) -> Kubernetes {
        let mut namespaces = Set::default();
        for namespace in values(lines, "namespaces") {
            namespaces.insert(namespace.text().to_owned());
        }
        Kubernetes {
            place: directive.name.place(),
            zones: match &directive.arguments[..] {
                [] => block.clone(),
                own => Zones::of(own, block).with_cluster_domain(),
            },
            fallthrough: fallthrough(lines),
            pods: match values(lines, "pods").last().map(|mode| mode.text()) {
                None | Some("disabled") => PodRecords::Disabled,
                Some("verified") => PodRecords::Verified,
                Some(_) => PodRecords::Insecure,
            },
            namespaces,
            ignores_empty_services: !values(lines, "ignore").is_empty(),
            names_endpoints_after_pods: has(lines, "endpoint_pod_names"),
            has_endpoints: !has(lines, "noendpoints"),
            has_selector: has(lines, "labels") || has(lines, "namespace_labels"),
        }
    }
}
