//! The subnetwork that a cluster's Terraform leads to, in which its ranges are looked up by name.

use crate::base::Sourced;
use crate::base::wording::list;
use crate::fields::{Validator, subject};
use crate::input::terraform::{Field, Resource};
use crate::installers::shared::cloud::{networks_in, setting};
use crate::installers::shared::ranges::Range;
use crate::installers::shared::{Value, place_of, token};

const NETWORK_MODULE: &str = "terraform-google-modules/network/google";

pub struct Subnetwork<'c> {
    resource: Resource<'c>,
    /// Where the nodes are.
    pub primary: Option<Range>,
    secondary: Vec<Field<'c>>,
    /// `secondary` has all of its ranges, and no others.
    is_whole: bool,
}

impl<'c> Subnetwork<'c> {
    pub fn of(cluster: Resource<'c>) -> Option<Subnetwork<'c>> {
        if let Some(resource) = cluster.at("subnetwork").linked("google_compute_subnetwork") {
            let ranges = resource.at("secondary_ip_range");
            let primary = networks_in(resource, "ip_cidr_range").pop();
            let is_whole = !ranges.is_unknown() && !resource.is_cut();
            return Some(Subnetwork { resource, primary, secondary: ranges.items(), is_whole });
        }
        // The module's output does not tell which of its subnetworks is meant.
        let resource =
            ["subnetwork", "network"].iter().find_map(|key| cluster.at(key).linked(NETWORK_MODULE))?;
        let secondary = resource.at("secondary_ranges").values().iter().flat_map(Field::items).collect();
        Some(Subnetwork { resource, primary: None, secondary, is_whole: false })
    }

    /// The CIDR of the one range with this name, shown at the name.
    pub fn secondary_range(&self, name: &Value, gke: &mut Validator) -> Option<Value> {
        let names: Vec<_> = self.secondary.iter().map(|range| setting(&range.at("range_name"))).collect();
        let mut found = self.secondary.iter().zip(&names).filter(|(_, own)| own.text() == name.value);
        match (found.next(), found.next()) {
            (Some((range, _)), None) => {
                let cidr = range.at("ip_cidr_range").token()?;
                let mut place = place_of(name);
                place.value_from = cidr.place.value_from.or(Some(cidr.place.span));
                let because = format!("The subnetwork's range that {} names.", subject(&place));
                return Some(Sourced::set(cidr.text, place).because(because));
            }
            (None, _) if self.is_whole && names.iter().all(|own| own.is_given()) => {
                let finding = gke.invalid(&token(name), "the subnetwork has no secondary range of that name");
                finding.related(Some(&self.resource.head().into()), "The subnetwork");
                if !names.is_empty() {
                    finding
                        .help(format!("Its ranges are {}.", list(names.iter().map(|own| own.text()), "and")));
                }
            }
            _ => {}
        }
        None
    }
}
