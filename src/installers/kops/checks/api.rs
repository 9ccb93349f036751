//! The load balancer in front of the API.

use indoc::indoc;

use super::prelude::*;
use crate::base::{Example, Rule, Severity};
use crate::installers::kops::example::example;
use crate::installers::kops::forms::security_group_fault;
use crate::installers::kops::table::text_of;

pub static CLASSIC_LOAD_BALANCER: Rule = Rule {
    id: "kops/classic-load-balancer",
    title: "Classic load balancer",
    severity: Severity::Error,
    summary: "The API is behind a Classic load balancer, which kOps cannot use here.",
    explanation: indoc! {"
        kOps 1.37 has no Classic load balancers, and DNS type `None` never worked with one. A load
        balancer on AWS is Classic unless its `class` says otherwise. That includes the one that kOps adds
        by itself when `api` is empty and the control plane is in a Private subnet.

        Change the class with kOps 1.36 or earlier. That makes a new load balancer with a new address.
    "},
    faulty: Example::with(
        r#""toolVersion": "1.37""#,
        example!("  api:\n    loadBalancer:\n      type: Public\n"),
    ),
    sound: Example::with(
        r#""toolVersion": "1.37""#,
        example!("  api:\n    loadBalancer:\n      type: Public\n      class: Network\n"),
    ),
    upstream: "kOps: `awsValidateCluster` in `pkg/apis/kops/validation`",
    has_fix: true,
    ..Rule::usual()
};

const CLASSIC_GONE_SINCE: u16 = 37;
const NETWORK: When = Is("/api.loadBalancer.class", "Network");
const NOT_NETWORK: &[When] = &[Until(CLASSIC_GONE_SINCE - 1), IsNot("/api.loadBalancer.class", "Network")];
const INTERNAL: When = Is("/api.loadBalancer.type", "Internal");
const NEEDS_NETWORK: &str = "it needs `class: Network`";

pub const SECURITY_GROUPS: &[Row] =
    &[("", Each(&[("", Form(security_group_fault), &[])]), &[]), ("", Distinct(""), &[])];

pub static ROWS: &[Row] = &[
    ("api.loadBalancer", Block(ELSEWHERE), &[Since(27), OFF_AWS]),
    ("api.loadBalancer", Block(AWS), &[ON_AWS]),
    ("api.loadBalancer.class", Custom(not_classic), &[ON_AWS]),
    (
        "api.loadBalancer.type",
        Invalid("the cluster has no Private subnet to put it in"),
        &[INTERNAL, NoItem("subnets[].type", "Private")],
    ),
];

const ELSEWHERE: &[Row] = &[
    ("class", Unset(AWS_ONLY), &[]),
    ("sslCertificate", Unset(AWS_ONLY), &[]),
    ("sslPolicy", Removed(AWS_ONLY), &[]),
    ("securityGroupOverride", Removed(AWS_ONLY), &[]),
    ("additionalSecurityGroups", Removed(AWS_ONLY), &[]),
    ("crossZoneLoadBalancing", Removed(AWS_ONLY), &[]),
    ("accessLog", Removed(AWS_ONLY), &[]),
    ("idleTimeoutSeconds", Removed(AWS_ONLY), &[Until(36)]),
];

const AWS: &[Row] = &[
    ("class", OneOf(&["Network", "Classic"]), &[Until(CLASSIC_GONE_SINCE - 1)]),
    ("class", OneOf(&["Network"]), &[Since(CLASSIC_GONE_SINCE), IsNot("class", "Classic")]),
    ("securityGroupOverride", NotEmpty, &[Since(27)]),
    ("securityGroupOverride", Form(security_group_fault), &[Since(27)]),
    (
        "securityGroupOverride",
        Absent("this kOps gives a Network load balancer no security group"),
        &[Since(27), Until(31), NETWORK],
    ),
    ("additionalSecurityGroups", Block(SECURITY_GROUPS), &[]),
    (
        "useForInternalApi",
        NotTrue("a node cannot reach itself through an internal Network load balancer"),
        &[NETWORK, INTERNAL],
    ),
    ("sslCertificate", Unset(NEEDS_NETWORK), NOT_NETWORK),
    ("sslPolicy", Absent(NEEDS_NETWORK), NOT_NETWORK),
    ("sslPolicy", Absent("it needs `sslCertificate`"), &[Lacks("sslCertificate")]),
    ("subnets", Each(SUBNET), &[]),
];

const SUBNET: &[Row] = &[
    ("name", Required("it names one of the cluster's subnets"), &[]),
    ("name", Custom(names_a_subnet), &[]),
    ("privateIPv4Address", NotEmpty, &[]),
    ("privateIPv4Address", Absent(NEEDS_NETWORK), NOT_NETWORK),
    (
        "privateIPv4Address",
        Absent("it is for an `Internal` load balancer"),
        &[IsNot("/api.loadBalancer.type", "Internal")],
    ),
    ("", Custom(address_in_subnet), &[]),
    ("allocationId", NotEmpty, &[]),
    ("allocationId", Absent(NEEDS_NETWORK), NOT_NETWORK),
    ("allocationId", Absent("it is for a `Public` load balancer"), &[INTERNAL]),
];

fn not_classic(check: &mut Check, class: Node) {
    let spec = check.spec;
    let cause = match spec.since(CLASSIC_GONE_SINCE) {
        true => "kOps 1.37 no longer has",
        false if spec.has_no_dns() => "DNS type `None` cannot use",
        false => return,
    };
    let origin = match class.str() {
        "Classic" => "This is",
        _ if !class.is_unset() || !spec.has_load_balancer() => return,
        _ if spec.gets_load_balancer_unasked() => {
            "With an empty `api` and a private control plane, the API gets"
        }
        _ => "With no `class`, this is",
    };
    check
        .refuse(&CLASSIC_LOAD_BALANCER, class, format!("{origin} a Classic load balancer, which {cause}."))
        .help("Set `class: Network`. For a running cluster, apply that with kOps 1.36 or earlier.")
        .fix("Use a Network load balancer", &[class.set_string("Network")]);
}

pub fn names_a_subnet(check: &mut Check, name: Node) {
    if text_of(name).is_some()
        && check.spec.shows_every_subnet()
        && check.spec.subnet_named(name.str()).is_none()
    {
        let subnets = check.spec.at("subnets").place();
        check.invalid(name, "the cluster has no subnet of that name").related(Some(&subnets), "Its subnets");
    }
}

fn address_in_subnet(check: &mut Check, entry: Node) {
    let (spec, node) = (check.spec, entry.get("privateIPv4Address"));
    let Some(address) = check.address(node) else { return };
    let subnet = spec
        .subnet_named(entry.get("name").str())
        .and_then(|position| spec.ranges.subnets[position].range.as_ref());
    if address.is_ipv6() {
        check.invalid(node, "it must be an IPv4 address");
    } else if let Some(range) = subnet.filter(|range| !range.value.contains(&address)) {
        check
            .invalid(node, &format!("it must lie in its subnet, `{}`", range.value))
            .related(range.place.as_ref(), "The subnet");
    }
}
