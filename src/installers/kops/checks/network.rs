//! The cluster's own ranges: their form, and which must hold or avoid which.

use indoc::indoc;

use super::prelude::*;
use crate::base::net::{self, IpNet};
use crate::base::{Example, Finding, Rule, Severity, Sourced, Version};
use crate::installers::kops::example::example;
use crate::installers::kops::ranges::{self, FIXED_SINCE};
use crate::installers::kops::table::Constraint;

pub static RANGE_CONFLICT: Rule = Rule {
    id: "kops/range-conflict",
    title: "Conflicting CIDRs",
    severity: Severity::Error,
    summary: "Two CIDRs overlap, or one is not inside the other.",
    explanation: indoc! {"
        Often one of the two is a default that the spec does not show.

        - `nonMasqueradeCIDR` must be apart from the network, unless pods get the VPC's own addresses.
        - The pod CIDR must lie in `nonMasqueradeCIDR`, and up to kOps 1.27 so must the service CIDR.
        - Each subnet must lie in the network, and from 1.28 be apart from the pod and service CIDRs.
    "},
    faulty: Example::of(example!("  nonMasqueradeCIDR: 172.16.0.0/12\n")),
    sound: Example::of(example!("  nonMasqueradeCIDR: 100.64.0.0/10\n")),
    upstream: "kOps: `validateNetworking` in `pkg/apis/kops/validation`",
    has_fix: true,
    ..Rule::usual()
};

const ACCESS_LIST: &[Row] = &[("", Custom(range_or_prefix_list), &[])];
const MAIN_RANGE: Constraint = Custom(|check, node| {
    main_range(check, node);
});
const PRIVATE_ONLY: When = On(&[DigitalOcean, Linode]);

pub static ROWS: &[Row] = &[
    ("networkCIDR", Unset("GCE networks have no CIDR of their own, only their subnets do"), &[On(&[Gce])]),
    (
        "networkCIDR",
        Unset("this cloud takes a network's id or a CIDR, not both"),
        &[PRIVATE_ONLY, Has("networkID")],
    ),
    (
        "networkCIDR",
        Required("this kOps has no default for Azure"),
        &[Until(33), On(&[Azure]), Lacks("networkID")],
    ),
    ("networkCIDR", MAIN_RANGE, &[]),
    ("networkCIDR", Custom(is_private), &[PRIVATE_ONLY]),
    ("additionalNetworkCIDRs", Unset(AWS_ONLY), &[Since(27), OFF_AWS]),
    ("additionalNetworkCIDRs", Each(&[("", Range, &[])]), &[]),
    ("nonMasqueradeCIDR", MAIN_RANGE, &[]),
    (
        "nonMasqueradeCIDR",
        Invalid("an IPv6 cluster must have `::/0` here"),
        &[Ipv6, IsNot("nonMasqueradeCIDR", "::/0")],
    ),
    ("nonMasqueradeCIDR", Custom(clear_of_networks), &[]),
    ("nonMasqueradeCIDR", Custom(can_be_divided), &[]),
    ("podCIDR", Range, &[Since(28)]),
    ("podCIDR", Custom(pods_inside), &[Since(28)]),
    ("podCIDR", Custom(pods_inside), &[Until(27), Lacks("kubeControllerManager.clusterCIDR")]),
    ("kubeControllerManager.clusterCIDR", Custom(pods_inside), &[]),
    ("serviceClusterIPRange", MAIN_RANGE, &[]),
    ("serviceClusterIPRange", Custom(services_placed), &[]),
    ("kubeAPIServer.serviceClusterIPRange", Custom(repeats_service_range), &[]),
    ("sshAccess", Each(ACCESS_LIST), &[]),
    ("kubernetesApiAccess", Each(ACCESS_LIST), &[]),
    ("nodePortAccess", Each(ACCESS_LIST), &[]),
];

/// How a range has to lie towards another.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    Inside,
    Apart,
}

/// Refuses `node`, which stands for `own`, unless it lies as it must. The labels start in lower case.
pub fn require_placement<'f>(
    check: &'f mut Check,
    node: Node,
    (label, own): (&str, IpNet),
    placement: Placement,
    (other_label, other): (&str, Option<&Sourced<IpNet>>),
) -> Option<&'f mut Finding> {
    let other = other?;
    let (relation, help) = match placement {
        Placement::Inside if !other.value.contains(&own) => ("is not inside", "Move the one into the other."),
        Placement::Apart if net::overlap(own, other.value) => {
            ("overlaps", "Move one of the two to addresses that nothing else uses.")
        }
        _ => return None,
    };
    let origin = if other.is_set() { "" } else { " by default" };
    let message = format!(
        "kOps refuses {label} (`{own}`), because it {relation} {other_label} (`{}`{origin}).",
        other.value
    );
    let finding = check.refuse(&RANGE_CONFLICT, node, message);
    finding.is_overlap = matches!(placement, Placement::Apart);
    Some(finding.related(other.place.as_ref(), other.because.clone()).help(help))
}

const NON_MASQUERADE: &str = "`nonMasqueradeCIDR`";

/// Before 1.27 these ranges could have host bits.
pub fn main_range(check: &mut Check, node: Node) -> Option<IpNet> {
    if check.spec.since(27) { check.clean_range(node) } else { check.range(node) }
}

fn is_private(check: &mut Check, node: Node) {
    let private = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"].map(net::literal);
    let Some(network) = &check.spec.ranges.network else { return };
    if !private.iter().any(|range| range.contains(&network.value.network())) {
        check.invalid(node, "this cloud needs a private CIDR, such as a part of `10.0.0.0/8`");
    }
}

fn clear_of_networks(check: &mut Check, node: Node) {
    let (spec, ranges) = (check.spec, &check.spec.ranges);
    if spec.has_pods_in_vpc() {
        return;
    }
    let Some(own) = &ranges.non_masquerade else { return };
    let shows_overlay = ["networking.calico", "networking.flannel", "networking.kubenet"]
        .iter()
        .any(|path| spec.at(path).is_present());
    let is_certain = shows_overlay || !spec.at("networking.cilium.ipam").is_unknown();
    let main = ranges.network.iter().map(|range| ("networkCIDR", range));
    let additional = if spec.since(27) { &ranges.additional[..] } else { &[] };
    let additional = additional.iter().map(|range| ("additionalNetworkCIDRs", range));
    // One range for both is the mark of a plugin that gives pods the VPC's addresses.
    for (path, network) in
        main.chain(additional).filter(|(_, network)| is_certain || network.value != own.value)
    {
        let finding = if own.is_set() {
            require_placement(
                check,
                node,
                (NON_MASQUERADE, own.value),
                Placement::Apart,
                ("the network", Some(network)),
            )
        } else {
            require_placement(
                check,
                spec.at(path),
                ("the network", network.value),
                Placement::Apart,
                (NON_MASQUERADE, Some(own)),
            )
        };
        if !is_certain && let Some(finding) = finding {
            finding.severity(Severity::Warning).rejected_by = None;
            finding.help("The input does not show the network plugin. Only `amazonvpc` and Cilium's `eni` mode allow this.");
        }
    }
}

fn can_be_divided(check: &mut Check, node: Node) {
    let (spec, ranges) = (check.spec, &check.spec.ranges);
    let lacks = |path, derived: &Option<_>| spec.at(path).is_unset() && derived.is_none();
    let is_too_small = lacks("podCIDR", &ranges.pods) || lacks("serviceClusterIPRange", &ranges.services);
    if is_too_small && ranges.non_masquerade.is_some() && !spec.is_ipv6() {
        check.invalid(node, "it is too small to cut the cluster's CIDRs from");
    }
}

fn pods_inside(check: &mut Check, node: Node) {
    if let Some(pods) = check.range(node) {
        let outer = check.spec.ranges.non_masquerade.as_ref();
        require_placement(check, node, ("the pod CIDR", pods), Placement::Inside, (NON_MASQUERADE, outer));
    }
}

fn services_placed(check: &mut Check, node: Node) {
    let (spec, ranges) = (check.spec, &check.spec.ranges);
    let Some(services) = &ranges.services else { return };
    let own = ("the service CIDR", services.value);
    let is_exempt = if spec.since(27) { spec.is_on(Gce) } else { ranges::has_alias_ranges(&spec.cluster) };
    if !spec.since(FIXED_SINCE) && !is_exempt {
        require_placement(
            check,
            node,
            own,
            Placement::Inside,
            (NON_MASQUERADE, ranges.non_masquerade.as_ref()),
        );
    }
    if (Version::new(1, 28, 0)..=Version::new(1, 28, 4)).contains(&spec.version) {
        require_placement(check, node, own, Placement::Apart, ("the pod CIDR", ranges.pods.as_ref()));
    }
}

/// kOps compares the two before it fills in the default, and compares them as text.
fn repeats_service_range(check: &mut Check, node: Node) {
    let main = check.spec.at("serviceClusterIPRange");
    if node.token().is_none() || main.is_unknown() || node.str() == main.str() {
        return;
    }
    if main.is_set() {
        check
            .invalid(node, "it must repeat the cluster's own `serviceClusterIPRange`")
            .related(Some(&main.place()), "The cluster's");
    } else if check.spec.since(27)
        || check.spec.ranges.services.as_ref().is_some_and(|range| range.value.to_string() != node.str())
    {
        check
            .invalid(
                node,
                "the cluster's own `serviceClusterIPRange` must be written out with the same value",
            )
            .help(format!("Set `{}` instead: kOps passes that on to the API server.", main.path()));
    }
}

fn range_or_prefix_list(check: &mut Check, entry: Node) {
    if !entry.str().starts_with("pl-") {
        check.clean_range(entry);
    } else if check.spec.cloud.is_some_and(|cloud| cloud != Aws) {
        check.invalid(entry, "prefix lists exist only on AWS");
    }
}
