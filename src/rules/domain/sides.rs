//! Every place that states the cluster domain.

use std::collections::BTreeSet;

use super::side::{Party, Side};
use super::workload_names;
use crate::base::{Set, Sourced, Text};
use crate::cluster::sans::SERVICE_NAME;
use crate::model::{Model, known_domain};
use crate::observed::certificate::domain_of;

/// A place that knows several domains counts with `agreed` if that is among them.
pub fn gather(model: &Model, agreed: &str) -> Vec<Side> {
    let served = &model.effective.domains.answered;
    let mut sides = Vec::new();
    if let (Some(cluster), Some(domain)) = (&model.cluster, &model.effective.domains.installed) {
        let label = match domain.place.as_ref().and_then(|place| place.path.as_deref()) {
            Some(path) if domain.is_set() => format!("`{path}`"),
            _ => "the installer's default".to_owned(),
        };
        sides.push(Side::new(
            Party::Spec,
            label,
            &domain.value,
            domain.place.as_ref().unwrap_or(&cluster.place),
        ));
    }
    add_kubelets(model, &mut sides);
    sides.extend(corefile(model, agreed, served));
    add_certificates(model, agreed, &mut sides);
    sides.extend(workload_names::sides(model, agreed, served));
    if served.contains(agreed) {
        // DNS answers under both, so searching the other one works too.
        sides.retain(|side| {
            side.party != Party::Kubelet || side.domain == agreed || !served.contains(&side.domain)
        });
    }
    sides
}

fn add_kubelets(model: &Model, sides: &mut Vec<Side>) {
    let mut seen = BTreeSet::new();
    let mut add = |label: Text, written: Option<&Sourced<String>>| {
        let Some((written, domain)) = written.and_then(|written| Some((written, known_domain(written)?)))
        else {
            return;
        };
        let Some(place) = &written.place else { return };
        let is_handed_down =
            sides.first().is_some_and(|spec| spec.place == *place && spec.domain == domain.value);
        if !is_handed_down && seen.insert(place.span.start) {
            let is_editable = written.is_verbatim();
            sides.push(Side { is_editable, ..Side::new(Party::Kubelet, label, &domain.value, place) });
        }
    };
    for shown in model.observed.resolv_files.iter().filter_map(|file| file.shown_kubelet()) {
        add("the pod's resolv.conf".into(), shown.cluster_domain.as_ref());
    }
    for kubelet in model.nodes.iter().map(|node| &node.kubelet) {
        add(kubelet.label.clone().unwrap_or("the kubelet".into()), kubelet.cluster_domain.as_ref());
    }
}

fn corefile(model: &Model, agreed: &str, served: &Set) -> Option<Side> {
    let corefiles = model.observed.corefiles.iter();
    let mut zones = corefiles.clone().flat_map(|corefile| &corefile.cluster_zones);
    let zone = zones.clone().find(|zone| zone.text == agreed).or(zones.next())?;
    if zone.text != agreed
        && (served.contains(agreed) || corefiles.clone().any(|file| file.has_unknown_zones))
    {
        return None;
    }
    Some(Side::new(
        Party::Corefile,
        "the Corefile",
        if zone.text.is_empty() { "." } else { &zone.text },
        &zone.place,
    ))
}

fn add_certificates(model: &Model, agreed: &str, sides: &mut Vec<Side>) {
    let full_name = format!("{SERVICE_NAME}.{agreed}");
    for certificate in model.api_certificates() {
        // The client's own error about the full name is reported as that.
        if certificate.refused.as_ref().is_some_and(|wanted| domain_of(&wanted.text).is_some()) {
            continue;
        }
        let stated = match certificate.position_of(&full_name) {
            Some(position) => Some((agreed, &certificate.sans[position])),
            None if certificate.hides_names => None,
            None => certificate.domains().first().copied(),
        };
        sides.extend(
            stated.map(|(domain, san)| {
                Side::new(Party::Certificate, "the certificate", domain, &san.span.into())
            }),
        );
    }
}
