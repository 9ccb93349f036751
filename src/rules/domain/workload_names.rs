//! The cluster domain in Service names that workloads and ExternalName Services spell out in full.

use std::collections::BTreeSet;

use super::side::{Party, Side};
use crate::base::wording::quote;
use crate::base::{Set, Token, names};
use crate::cluster::DEFAULT_DOMAIN;
use crate::dns::COMMON_TLDS;
use crate::request::DnsPolicy;
use crate::rules::Model;

const MARK: &str = ".svc.";

/// A name of the form `NAME.NAMESPACE.svc.DOMAIN`.
struct FullName<'w> {
    /// Empty where a variable stands for it.
    namespace: &'w str,
    /// Something stands before the namespace, too.
    has_service: bool,
    domain: Token,
}

/// Only the names under some other domain than `agreed`, and than those that DNS is seen to serve.
pub fn sides(model: &Model, agreed: &str, served: &Set) -> Vec<Side> {
    let namespaces = known_namespaces(model);
    let mut seen = BTreeSet::new();
    let mut sides = Vec::new();
    let mut scan = |kind: &str, owner: &str, word: &Token| {
        for name in full_names(word) {
            let (domain, place) = (names::canonical(&name.domain.text), &name.domain.place);
            let is_other = domain != agreed && !served.contains(&domain);
            if is_other && name.is_of_a_service(&domain, &namespaces) && seen.insert(place.span.start) {
                let side = Side::new(Party::Workload, format!("the {kind} {}", quote(owner)), &domain, place);
                sides.push(Side { is_editable: word.is_verbatim(), ..side });
            }
        }
    };
    for workload in &model.observed.workloads {
        // With `None`, a pod may be meant to ask the DNS of another cluster.
        let searches = match &workload.dns_config {
            Some(config) if workload.policy != Some(DnsPolicy::None) => &config.searches[..],
            _ => &[],
        };
        let words = workload.words.iter().chain(searches);
        words.for_each(|word| scan("workload", &workload.name, word));
    }
    for service in &model.observed.services {
        if let Some(target) = &service.external_name {
            scan("Service", &service.name, target);
        }
    }
    sides
}

impl FullName<'_> {
    /// `api.svc.example.com` is an outside name, so any but the usual domain needs a second sign.
    fn is_of_a_service(&self, domain: &str, namespaces: &Set) -> bool {
        match domain.rsplit('.').next().unwrap_or("") {
            _ if domain == DEFAULT_DOMAIN => true,
            // It names Services across clusters, whatever each one's own domain is.
            _ if domain == "clusterset.local" => false,
            last if COMMON_TLDS.contains(&last) => false,
            "local" | "internal" => self.has_service,
            _ => self.has_service && namespaces.contains(self.namespace),
        }
    }
}

fn known_namespaces(model: &Model) -> Set {
    let observed = &model.observed;
    let mut known = Set::default();
    let mut add = |name: &str| {
        known.insert(name.to_owned());
    };
    model.system_namespaces().iter().for_each(|namespace| add(namespace.name));
    observed.namespaces.iter().for_each(|namespace| add(&namespace.name.text));
    observed.services.iter().for_each(|service| add(&service.namespace));
    observed.workloads.iter().for_each(|workload| add(&workload.namespace));
    known
}

fn full_names(word: &Token) -> Vec<FullName<'_>> {
    let is_name = |character: char| character.is_ascii_alphanumeric() || character == '-';
    let mut found = Vec::new();
    let mut parts = word.text.split(MARK);
    let mut before = parts.next().unwrap_or("");
    let mut start = before.len() + MARK.len();
    for after in parts {
        let host = after.split(|character| !is_name(character) && character != '.').next().unwrap_or("");
        let length = host.trim_end_matches('.').len();
        let goes_on_in_variable = after[host.len()..].starts_with(['$', '{', '%']);
        let (lead, namespace) = before.split_at(before.trim_end_matches(is_name).len());
        let follows_variable = lead.ends_with([')', '}']);
        if (!namespace.is_empty() || follows_variable) && length > 0 && !goes_on_in_variable {
            let has_service = follows_variable || lead.ends_with('.');
            found.push(FullName { namespace, has_service, domain: word.part(start..start + length) });
        }
        before = after;
        start = start + after.len() + MARK.len();
    }
    found
}
