//! Overlaps that a platform itself objects to. All others are for the rules to find.

use indoc::indoc;

use super::place_of;
use super::ranges::Range;
use crate::base::wording::capitalised;
use crate::base::{Example, Finding, Origin, Rule, Severity, net};
use crate::fields::Validator;

pub static REFUSED_OVERLAP: Rule = Rule {
    id: "network/refused-overlap",
    title: "The platform refuses this overlap",
    severity: Severity::Error,
    summary: "The platform refuses two CIDRs that overlap.",
    explanation: indoc! {"
        AKS refuses a service CIDR that overlaps any subnet of the nodes' VNet, and EKS one that overlaps
        the VPC. OpenShift refuses any overlap among its machine, service and pod CIDRs. A default counts
        as much as a CIDR that is written. Neither CIDR can be changed once the cluster exists.
    "},
    faulty: Example::of(indoc! {"
        apiVersion: v1
        baseDomain: example.com
        networking:
          machineNetwork:
          - cidr: 10.130.4.0/24
    "}),
    sound: Example::of(indoc! {"
        apiVersion: v1
        baseDomain: example.com
        networking:
          machineNetwork:
          - cidr: 10.10.4.0/24
    "}),
    has_fix: true,
    upstream: "OpenShift's network operator: `validateIPPools` in `pkg/network`",
    ..Rule::usual()
};

pub static RESERVED_RANGE: Rule = Rule {
    id: "network/reserved-range",
    title: "CIDR covers reserved addresses",
    severity: Severity::Error,
    summary: "A CIDR covers addresses that the platform keeps for itself.",
    explanation: indoc! {"
        AKS keeps 169.254.0.0/16, 172.30.0.0/16, 172.31.0.0/16 and 192.0.2.0/24. OpenShift's OVN-Kubernetes
        uses 100.64.0.0/16, 100.88.0.0/16 and 169.254.0.0/17 inside each node, and its installer warns of
        Docker's 172.17.0.0/16. This is a warning where no refusal is known.
    "},
    faulty: Example::of(indoc! {"
        apiVersion: v1
        baseDomain: example.com
        networking:
          serviceNetwork: [100.64.0.0/16]
    "}),
    sound: Example::of(indoc! {"
        apiVersion: v1
        baseDomain: example.com
        networking:
          serviceNetwork: [100.65.0.0/16]
    "}),
    has_fix: true,
    upstream: "OpenShift's installer: `validateNetworkNotOverlapDefaultOVNSubnets` in `pkg/types/validation`",
    ..Rule::usual()
};

/// A range with the words for it, such as "the service CIDR".
pub type Side<'a> = (&'a str, &'a Range);

/// Refuses the two if they overlap, at one that the user wrote. Tells whether they do.
pub fn refuse(first: Side, second: Side, validator: &mut Validator) -> bool {
    if !net::overlap(first.1.value, second.1.value) {
        return false;
    }
    let (stated, other) =
        if first.1.is_set() || !second.1.is_set() { (first, second) } else { (second, first) };
    let message = format!("{} overlaps {}.", capitalised(describe(stated)), describe(other));
    validator
        .refuse(&REFUSED_OVERLAP, place_of(stated.1), message)
        .overlap()
        .related(other.1.place.as_ref(), capitalised(describe(other)))
        .help("Move one of the two to addresses that nothing else uses.");
    true
}

/// `purpose` ends a sentence about the block. With no program to refuse it, this is a warning.
pub fn check_reserved<'v>(
    side: Side,
    (block, purpose): (&'static str, &str),
    validator: &'v mut Validator,
) -> Option<&'v mut Finding> {
    if !net::overlap(side.1.value, net::literal(block)) {
        return None;
    }
    let severity = if validator.program.is_some() { Severity::Error } else { Severity::Warning };
    let message = format!("{} overlaps `{block}`, {purpose}.", capitalised(describe(side)));
    let finding = validator.refuse(&RESERVED_RANGE, place_of(side.1), message);
    Some(
        finding
            .overlap()
            .severity(severity)
            .unless_refused_here()
            .help(format!("Choose addresses outside `{block}`.")),
    )
}

fn describe((label, range): Side) -> String {
    let default = if range.origin == Origin::Default { " by default" } else { "" };
    format!("{label} (`{}`{default})", range.value)
}
