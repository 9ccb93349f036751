//! Subnets: their ranges, kinds and routes.

use super::network::{Placement, RANGE_CONFLICT, main_range, require_placement};
use super::prelude::*;
use crate::base::net::{self, IpNet};
use crate::base::wording::quote;
use crate::installers::kops::ranges::has_alias_ranges;

pub static ROWS: &[Row] = &[
    ("subnets", Required("machines need at least one subnet"), &[NotOn(&[Hetzner])]),
    ("subnets", Required("machines need at least one subnet"), &[Until(26)]),
    ("subnets", Each(SUBNET), &[]),
    ("subnets", Distinct("name"), &[]),
    ("subnets", Custom(all_shared_or_none), &[]),
    ("subnets", Custom(one_for_alias_ranges), &[On(&[Gce])]),
    ("subnets", Custom(placed), &[]),
    ("topology.masters", OneOf(&["public", "private"]), &[Until(27)]),
    ("topology.nodes", OneOf(&["public", "private"]), &[Until(27)]),
    ("topology.bastion", Absent(BASTION), &[Until(27), IsNot("topology.masters", "private")]),
    ("topology.bastion", Absent(BASTION), &[Until(27), IsNot("topology.nodes", "private")]),
    ("topology.bastion.idleTimeoutSeconds", Between(1, 3600), &[Until(25)]),
    ("", Block(PRIVATE_TOPOLOGY), &[Until(26), On(&[OpenStack]), NO_EXTERNAL_NETWORK]),
];

const BASTION: &str = "a bastion needs private masters and nodes";
const NO_EXTERNAL_NETWORK: When = Omits("/cloudConfig.openstack.router.externalNetwork");
const MUST_BE_PRIVATE: &str = "without the router's `externalNetwork` it must be `private`";

const PRIVATE_TOPOLOGY: &[Row] = &[
    ("topology.masters", Required(MUST_BE_PRIVATE), &[]),
    ("topology.masters", Invalid(MUST_BE_PRIVATE), &[Is("topology.masters", "public")]),
    ("topology.nodes", Required(MUST_BE_PRIVATE), &[]),
    ("topology.nodes", Invalid(MUST_BE_PRIVATE), &[Is("topology.nodes", "public")]),
];

const IS_PUBLIC: &str = "this subnet reaches the internet directly";

const SUBNET: &[Row] = &[
    ("name", Required("instance groups refer to a subnet by its name"), &[]),
    ("type", Required("it is `Public`, `Private`, `Utility` or `DualStack`"), &[]),
    ("type", OneOf(&["Public", "Private", "Utility", "DualStack"]), &[]),
    ("type", Invalid("that type is for IPv6 clusters"), &[Is("type", "DualStack"), Ipv4]),
    (
        "type",
        Invalid("on OpenStack that needs the router's `externalNetwork`"),
        &[Since(27), On(&[OpenStack]), Is("type", "Public"), NO_EXTERNAL_NETWORK],
    ),
    ("cidr", Range, &[]),
    (
        "cidr",
        Required("only an IPv6 cluster has subnets without IPv4"),
        &[ON_AWS, Ipv4, Has("ipv6CIDR"), Is("type", "Private"), Lacks("id")],
    ),
    ("ipv6CIDR", Unset(AWS_ONLY), &[OFF_AWS]),
    ("ipv6CIDR", Custom(ipv6_range), &[]),
    ("egress", Form(egress_fault), &[]),
    ("egress", Unset(IS_PUBLIC), &[IsNot("egress", "External"), Is("type", "Utility")]),
    ("egress", Unset(IS_PUBLIC), &[IsNot("egress", "External"), Is("type", "Public"), Lacks("ipv6CIDR")]),
    ("additionalRoutes", Absent("kOps does not manage the routes of a shared subnet"), &[ON_AWS, Has("id")]),
    (
        "additionalRoutes",
        Absent("only a Private subnet takes extra routes"),
        &[ON_AWS, IsNot("type", "Private")],
    ),
    ("additionalRoutes", Each(ROUTE), &[ON_AWS]),
    ("additionalRoutes", Distinct("cidr"), &[ON_AWS]),
];

const ROUTE: &[Row] = &[
    ("target", Required("a route needs somewhere to lead"), &[]),
    ("target", Form(target_fault), &[]),
    ("cidr", Required("a route needs a destination"), &[]),
    ("", Custom(leaves_network), &[]),
];

fn all_shared_or_none(check: &mut Check, subnets: Node) {
    let ids = || subnets.items().map(|subnet| subnet.get("id"));
    if let Some((shared, own)) = ids().find(|id| id.is_set()).zip(ids().find(|id| id.is_unset())) {
        check
            .missing(own, "either every subnet has an `id` or none has")
            .related(Some(&shared.place()), "This one has");
    }
}

fn one_for_alias_ranges(check: &mut Check, subnets: Node) {
    if has_alias_ranges(&check.spec.cluster)
        && let Some(second) = subnets.items().nth(1)
    {
        check.forbid(
            second,
            "with alias ranges (`gce` or `kindnet` networking) a cluster has exactly one subnet",
        );
    }
}

fn placed(check: &mut Check, _: Node) {
    let (spec, ranges) = (check.spec, &check.spec.ranges);
    let lacks_network = spec.is_on(OpenStack) && spec.at("networkCIDR").is_unset();
    let keeps_pods_apart = spec.since(28) && spec.at("networking.amazonvpc").is_unset();
    let pods = if keeps_pods_apart { ranges.pods.as_ref() } else { None };
    for subnet in ranges.own_subnets() {
        let node = subnet.node.get("cidr");
        if subnet.has_no_room {
            check.missing(node, "kOps finds no free block of the network to give this subnet");
        } else if lacks_network && subnet.needs_range() && subnet.node.get("id").is_unset() {
            check.missing(node, "with no `networkCIDR`, kOps has nothing to cut it from");
        }
        let Some(range) = subnet.range.as_ref().map(|range| range.value) else { continue };
        let label = format!("the subnet {}", quote(subnet.node.get("name").str()));
        if ranges.networks_hold(range) == Some(false) {
            if ranges.additional.is_empty() {
                require_placement(
                    check,
                    node,
                    (&label, range),
                    Placement::Inside,
                    ("the network", ranges.network.as_ref()),
                );
            } else {
                let message = format!(
                    "kOps refuses {label}, `{range}`, because it is inside neither the network nor an additional CIDR."
                );
                check
                    .refuse(&RANGE_CONFLICT, node, message)
                    .related(Some(&spec.at("networkCIDR").place()), "The network");
            }
        }
        require_placement(check, node, (&label, range), Placement::Apart, ("the pod CIDR", pods));
        clear_of_services(check, node, (&label, range));
    }
}

fn clear_of_services(check: &mut Check, node: Node, own: (&str, IpNet)) {
    let services = if check.spec.since(28) { check.spec.ranges.services.as_ref() } else { None };
    require_placement(check, node, own, Placement::Apart, ("the service CIDR", services));
}

/// A range, or `/64#a`: the block with that length and hexadecimal number in the VPC's own range.
fn ipv6_range(check: &mut Check, node: Node) {
    if let Some(relative) = node.str().strip_prefix('/') {
        let is_sound = relative.split_once('#').is_some_and(|(length, number)| {
            length.parse::<u8>().is_ok_and(|length| length <= 128)
                && i64::from_str_radix(number, 16).is_ok()
                && !relative
                    .contains(|character: char| character.is_ascii_uppercase() || "+-".contains(character))
        });
        if !is_sound {
            check.invalid(
                node,
                "the short form is a prefix length and a number in lower-case hexadecimal, such as `/64#a`",
            );
        }
        return;
    }
    match check.clean_range(node) {
        Some(range) if net::is_ipv6(range) => clear_of_services(check, node, ("this subnet", range)),
        Some(_) => {
            check.invalid(node, "it must be an IPv6 CIDR");
        }
        None => {}
    }
}

fn egress_fault(text: &str) -> Option<&'static str> {
    let is_known = matches!(text.split('-').next(), Some("nat" | "eipalloc" | "i" | "tgw" | "External"));
    (!is_known)
        .then_some("it must be `External`, or an id that starts with `nat-`, `eipalloc-`, `i-` or `tgw-`")
}

fn target_fault(text: &str) -> Option<&'static str> {
    let is_known = matches!(text.split_once('-'), Some(("pcx" | "i" | "nat" | "tgw" | "igw" | "eigw", _)));
    (!is_known).then_some("it must start with `pcx-`, `i-`, `nat-`, `tgw-`, `igw-` or `eigw-`")
}

fn leaves_network(check: &mut Check, route: Node) {
    let (destination, ranges) = (route.get("cidr"), &check.spec.ranges);
    let Some(range) = main_range(check, destination) else { return };
    if ranges.is_a_network(range) {
        check.invalid(destination, "the network has that route already");
    } else if route.get("target").str().starts_with("pcx-")
        && ranges.networks_hold(range.network().into()) == Some(true)
    {
        check.invalid(destination, "a route to a peering connection must lead out of the cluster's network");
    }
}
