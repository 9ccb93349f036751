//! The cluster domain in Service names that workloads spell out in full.

use super::sides::{Role, Side};
use crate::base::wording::quote;
use crate::base::{Index, Token, names};
use crate::cluster::DEFAULT_DOMAIN;
use crate::rules::Site;

const MARK: &str = ".svc.";

/// Only the names under some other domain than `agreed`, and than those that DNS is seen to serve.
pub fn sides(site: &Site, agreed: &str, served: &Index) -> Vec<Side> {
    let namespaces = known_namespaces(site);
    let mut seen = Index::new();
    let mut sides = Vec::new();
    for workload in &site.observed.workloads {
        for (namespace, written) in workload.words.iter().flat_map(full_names) {
            let domain = names::canonical(&written.text);
            // `api.svc.example.com` is an outside name, so another domain needs a second sign.
            let is_service_name =
                domain == DEFAULT_DOMAIN || (namespaces.contains_key(namespace) && is_private(&domain));
            let is_other = domain != agreed && !served.contains_key(&domain);
            if is_service_name && is_other && seen.insert(written.place.span.start.to_string(), 0).is_none() {
                let label = format!("the workload {}", quote(&workload.name));
                sides.push(Side {
                    is_editable: written.is_verbatim(),
                    ..Side::new(Role::Workload, label, &domain, &written.place)
                });
            }
        }
    }
    sides
}

fn known_namespaces(site: &Site) -> Index {
    let observed = &site.observed;
    let mut known = Index::new();
    let mut add = |name: &str| _ = known.insert(name.to_owned(), 0);
    site.system_namespaces().iter().for_each(|namespace| add(namespace.name));
    observed.namespaces.iter().for_each(|namespace| add(&namespace.name.text));
    observed.services.iter().for_each(|service| add(&service.namespace));
    observed.workloads.iter().for_each(|workload| add(&workload.namespace));
    known
}

/// `clusterset.local` names Services across clusters, whatever each one's own domain is.
fn is_private(domain: &str) -> bool {
    domain != "clusterset.local"
        && !["com", "net", "org", "io"].contains(&domain.rsplit('.').next().unwrap_or(""))
}

/// The namespace and the domain of each `NAME.NAMESPACE.svc.DOMAIN` in a word.
fn full_names(word: &Token) -> Vec<(&str, Token)> {
    let is_name = |character: char| character.is_ascii_alphanumeric() || character == '-';
    let mut found = Vec::new();
    let mut parts = word.text.split(MARK);
    let mut before = parts.next().unwrap_or("");
    let mut start = before.len() + MARK.len();
    for after in parts {
        let host = after.split(|character| !is_name(character) && character != '.').next().unwrap_or("");
        let domain = host.trim_end_matches('.');
        let goes_on_in_variable = after[host.len()..].starts_with(['$', '{', '%']);
        let namespace = &before[before.trim_end_matches(is_name).len()..];
        let has_namespace = !namespace.is_empty() || before.ends_with([')', '}']);
        if has_namespace && !domain.is_empty() && !goes_on_in_variable {
            found.push((namespace, word.part(start..start + domain.len())));
        }
        (before, start) = (after, start + after.len() + MARK.len());
    }
    found
}
