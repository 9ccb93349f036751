//! The service CIDR: the one that is asked for, or the one that EKS picks.

use super::description::Description;
use super::vpc::Vpc;
use crate::base::Sourced;
use crate::base::net::{self, IpNet};
use crate::fields::{FORBIDDEN, Validator, subject};
use crate::installers::shared::cloud::{Source, TERRAFORM};
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{Setting, overlap, place_of, token};

const UNSETTLED: &str = "The input does not determine this CIDR, or it is refused.";

/// The range, or why the input does not determine it.
pub(super) fn range(
    source: &Source,
    stated: &Description,
    vpc: &Vpc,
    eks: &mut Validator,
) -> Result<Range, &'static str> {
    if source.is_running() {
        let shown = stated.service_ipv4_cidr.clone().or(stated.service_ipv6_cidr.clone());
        return ranges::read(shown.values(), Limits::NONE, eks).pop().ok_or(UNSETTLED);
    }
    let asked = &stated.service_ipv4_cidr;
    if stated.ip_family.is("ipv6") {
        if let Some(place) = asked.value().map(place_of) {
            let message = format!(
                "{} cannot be used in an IPv6 cluster, whose Services have no IPv4 addresses.",
                subject(&place)
            );
            eks.refuse(&FORBIDDEN, place, message).help("Remove it, or make the cluster IPv4.");
        }
        return Err("EKS picks an IPv6 service CIDR as it makes the cluster.");
    }
    if let Setting::Unset(place) = asked {
        let default =
            if stated.ip_family.is_unknown() { None } else { default_for(&vpc.blocks, vpc.is_whole) };
        return default.map(|range| Sourced { place: place.clone(), ..range }).ok_or(
            "EKS picks `10.100.0.0/16` or `172.20.0.0/16` by the VPC's CIDRs, and the input does not lead to all of those.",
        );
    }
    // Terraform's provider checks the form, the size and the block before EKS can.
    let is_terraform = source.resource().is_some();
    let first = &mut eks.speaking_for(if is_terraform { Some(TERRAFORM) } else { eks.program });
    let limits = Limits { refuses_host_bits: is_terraform, ..Limits::NONE };
    let range = ranges::read(asked.values(), limits, first).pop().ok_or(UNSETTLED)?;
    if let (Some(why), Some(written)) = (fault(range.value), asked.value()) {
        first.invalid(&token(written), why).unless_refused_here().help(ADVICE);
        return Ok(range);
    }
    for (label, others) in [("the VPC", &vpc.blocks), ("the hybrid nodes' network", &vpc.remote)] {
        others.iter().any(|other| overlap::refuse(("the service CIDR", &range), (label, other), eks));
    }
    Ok(range)
}

pub const ADVICE: &str =
    "Choose a private CIDR clear of the VPC and its peers. It cannot be changed afterwards.";

/// Why EKS refuses a service CIDR in any VPC.
pub fn fault(range: IpNet) -> Option<&'static str> {
    if !(12..=24).contains(&range.prefix_len()) {
        Some("EKS takes only an IPv4 CIDR with a prefix length from 12 to 24")
    } else if !net::is_private(range) {
        Some("EKS takes only a CIDR inside `10.0.0.0/8`, `172.16.0.0/12` or `192.168.0.0/16`")
    } else {
        None
    }
}

/// What EKS picks for a VPC with these blocks. `is_whole` tells that it has no others.
pub fn default_for(blocks: &[Range], is_whole: bool) -> Option<Range> {
    let (range, because) = if blocks.iter().any(|block| net::literal("10.0.0.0/8").contains(&block.value)) {
        ("172.20.0.0/16", "EKS picks this CIDR for a VPC with a block in `10.0.0.0/8`.")
    } else if is_whole {
        ("10.100.0.0/16", "EKS picks this CIDR for a VPC with no block in `10.0.0.0/8`.")
    } else {
        return None;
    };
    Some(Sourced::default(net::literal(range), because))
}
