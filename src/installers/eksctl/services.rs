//! The service CIDR: the one that is asked for, or the one that EKS picks.

use crate::base::net::{self, IpNet};
use crate::base::{Sourced, Token};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::installers::eks::services as eks;
use crate::installers::shared::ranges::{self, Limits};

/// The range, or why the input does not determine it.
pub fn range(
    root: Node,
    vpc: Option<&Sourced<IpNet>>,
    validator: &mut Validator,
) -> Result<Sourced<IpNet>, &'static str> {
    let family = root.at("kubernetesNetworkConfig.ipFamily");
    let asked = root.at("kubernetesNetworkConfig.serviceIPv4CIDR");
    if family.str().eq_ignore_ascii_case("IPv6") {
        check_ipv6(root, asked, validator);
        return Err("EKS picks an IPv6 service CIDR as it makes the cluster.");
    }
    if !family.str().eq_ignore_ascii_case("IPv4") {
        validator.one_of(family, &["IPv4", "IPv6"]);
    }
    if let Some(token) = asked.token() {
        let range = ranges::read(&[token.clone().into()], Limits::NONE, validator)
            .pop()
            .ok_or("`serviceIPv4CIDR` is not a CIDR.")?;
        check_as_eks(&token, range.value, vpc, validator);
        return Ok(range);
    }
    if asked.is_unknown() {
        return Err("The input does not show `kubernetesNetworkConfig.serviceIPv4CIDR`.");
    }
    let default = vpc.and_then(|vpc| eks::default_for(std::slice::from_ref(vpc), true));
    default
        .map(|range| range.at(asked.place()))
        .ok_or("EKS picks `10.100.0.0/16` or `172.20.0.0/16` by the VPC's CIDR, which `vpc.cidr` would show.")
}

fn check_ipv6(root: Node, asked: Node, validator: &mut Validator) {
    if asked.is_set() {
        validator
            .forbidden(asked, "with `ipFamily: IPv6`, Services have no IPv4 addresses")
            .help("Remove it, or make the cluster IPv4.")
            .fix("Remove `serviceIPv4CIDR`", &[asked.remove()]);
    }
    let addons = root.get("addons");
    let may_be_coredns =
        |addon: Node| addon.get("name").text().is_none_or(|name| name.eq_ignore_ascii_case("coredns"));
    let lacks_coredns =
        !root.tree().is_fragment && !addons.is_unknown() && !addons.items().any(may_be_coredns);
    if lacks_coredns && !root.at("autoModeConfig.enabled").is_true() {
        validator
            .invalid_at(
                addons.place(),
                "an IPv6 cluster must list the `coredns` add-on, unless it uses Auto Mode",
            )
            .help("List `coredns`, `vpc-cni` and `kube-proxy` under `addons`.");
    }
}

/// eksctl passes any range on, so these come back as a failed CloudFormation stack.
fn check_as_eks(token: &Token, range: IpNet, vpc: Option<&Sourced<IpNet>>, validator: &mut Validator) {
    let clash = vpc.filter(|vpc| net::overlap(vpc.value, range));
    let why = if let Some(why) = eks::fault(range) {
        why.to_owned()
    } else if let Some(vpc) = clash {
        format!("EKS refuses a CIDR that overlaps the VPC, `{}`", vpc.value)
    } else {
        return;
    };
    validator
        .invalid(token, &why)
        .rejected_by("eks")
        .related(clash.filter(|vpc| vpc.is_set()).and_then(|vpc| vpc.place.as_ref()), "The VPC's CIDR")
        .help(eks::ADVICE)
        .is_overlap = clash.is_some();
}
