//! Where subnets are. A cluster never spans regions, and each cloud has its own way to tell.

use super::prelude::*;
use crate::base::wording::quote;

const NO_REGION: &str = "subnets on this cloud name their region";

pub static ROWS: &[Row] = &[
    ("subnets", Each(SUBNET), &[]),
    ("subnets", Custom(one_region), &[]),
    ("subnets", Custom(some_zone), &[Since(37), ON_AWS]),
];

const SUBNET: &[Row] = &[
    ("zone", Required("kOps takes the region from it"), &[ON_AWS, Until(36)]),
    ("zone", Required("kOps can look it up only for a subnet with an `id`"), &[ON_AWS, Lacks("id")]),
    (
        "zone",
        Required("kOps can look it up only in a network with a `networkID`"),
        &[ON_AWS, Lacks("/networkID")],
    ),
    ("zone", Form(aws_zone_fault), &[ON_AWS]),
    ("zone", Required("kOps takes the region from it"), &[On(&[Hetzner, Scaleway])]),
    ("zone", OneOf(&["fsn1", "nbg1", "hel1", "ash", "hil"]), &[On(&[Hetzner])]),
    ("zone", Unset("GCE subnets span a region; name zones in the instance groups"), &[On(&[Gce])]),
    ("region", Required(NO_REGION), &[On(&[Gce])]),
    ("region", Required(NO_REGION), &[Since(28), On(&[Azure, DigitalOcean, Linode])]),
];

fn aws_zone_fault(zone: &str) -> Option<&'static str> {
    (zone.len() <= 2).then_some("a zone is a region and a letter, such as `eu-west-1a`")
}

fn one_region(check: &mut Check, subnets: Node) {
    let (key, region_of): (_, fn(&str) -> Option<&str>) = match check.spec.cloud {
        Some(Aws) => ("zone", |zone| zone.get(..zone.len() - 1).filter(|region| region.len() > 1)),
        Some(Hetzner) => ("zone", hetzner_network_zone),
        Some(Scaleway) => ("zone", |zone| Some(zone)),
        Some(Gce) => ("region", |region| Some(region)),
        Some(Azure | DigitalOcean | Linode) if check.spec.since(28) => ("region", |region| Some(region)),
        _ => return,
    };
    let mut located = subnets
        .items()
        .map(|subnet| subnet.get(key))
        .filter_map(|node| Some((node, region_of(node.text().filter(|text| !text.is_empty())?)?)));
    let Some((first, region)) = located.next() else { return };
    for (node, _) in located.filter(|(_, other)| *other != region) {
        let why = format!("the cluster is in {}, and cannot reach beyond that", quote(region));
        check.invalid(node, &why).related(Some(&first.place()), "The first subnet");
    }
}

fn hetzner_network_zone(location: &str) -> Option<&str> {
    match location {
        "fsn1" | "nbg1" | "hel1" => Some("eu-central"),
        "ash" => Some("us-east"),
        "hil" => Some("us-west"),
        _ => None,
    }
}

fn some_zone(check: &mut Check, subnets: Node) {
    let zones = || subnets.items().map(|subnet| subnet.get("zone"));
    if zones().all(Node::is_unset)
        && let Some(first) = zones().next()
    {
        check.missing(first, "at least one subnet must show the region");
    }
}
