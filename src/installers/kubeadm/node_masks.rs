//! The block of the pod CIDR that each node gets. kubeadm and the controller manager both judge
//! its size, and do not read the same arguments.

use super::config::{Argument, Config};
use crate::base::{Sourced, net};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{NODE_MASK, place_of, token, values};

/// Only the controller manager reads this one, and only for a single family.
const PLAIN: &str = "node-cidr-mask-size";

const BY_FAMILY: [&str; 2] = ["node-cidr-mask-size-ipv4", "node-cidr-mask-size-ipv6"];

pub fn derive(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    let arguments = &config.controller_manager_args[..];
    let allocation = Argument::value_of(arguments, "allocate-node-cidrs").map(|value| value.value.as_str());
    if allocation == Some("false") || config.may_hide_arguments {
        return;
    }
    let refusals =
        cluster.pod_ranges.iter().filter(|range| !passes_kubeadm(range, arguments, validator)).count();
    if refusals > 0 {
        return;
    }
    let later = &mut validator.speaking_for(None);
    if let Some(argument) = Argument::value_of(arguments, "cluster-cidr") {
        let limits = Limits { one_per_family: true, ..Limits::NONE };
        cluster.pod_ranges = ranges::read(&values(token(argument).split(',')), limits, later);
    }
    let allocates = allocation == Some("true") || !config.pod_subnet.values().is_empty();
    if allocates && !cluster.pod_ranges.is_empty() && arguments_agree(&cluster.pod_ranges, arguments, later) {
        let masks = cluster.pod_ranges.iter().map(|range| controller_mask(range, arguments, later));
        cluster.node_masks = masks.collect::<Option<_>>().unwrap_or_default();
    }
}

fn passes_kubeadm(range: &Range, arguments: &[Argument], validator: &mut Validator) -> bool {
    let name = family_argument(range);
    let Some(mask) = mask_from(name, range, arguments, validator) else { return false };
    let Some(finding) = ranges::check_node_mask(range, &mask, name, validator) else { return true };
    if let Some(plain) = Argument::value_of(arguments, PLAIN) {
        finding
            .related(plain.place.as_ref(), "kubeadm does not read this argument")
            .help(format!("kubeadm's check ignores `{PLAIN}`. Name the argument `{name}`."));
    }
    false
}

/// The controller manager takes the plain argument or those of the families in use, never both.
fn arguments_agree(ranges: &[Range], arguments: &[Argument], validator: &mut Validator) -> bool {
    let [plain, ipv4, ipv6] = [PLAIN, BY_FAMILY[0], BY_FAMILY[1]]
        .map(|name| Argument::value_of(arguments, name).filter(|value| value.value != "0"));
    let (argument, why) = match (ranges, plain, ipv4, ipv6) {
        ([_, _], Some(plain), ..) => (plain, "`node-cidr-mask-size` with two pod CIDRs"),
        (_, Some(plain), Some(_), _) | (_, Some(plain), _, Some(_)) => {
            (plain, "`node-cidr-mask-size` beside an argument for one family")
        }
        ([only], _, Some(ipv4), _) if net::is_ipv6(only.value) => {
            (ipv4, "an IPv4 mask with no IPv4 pod CIDR")
        }
        ([only], _, _, Some(ipv6)) if !net::is_ipv6(only.value) => {
            (ipv6, "an IPv6 mask with no IPv6 pod CIDR")
        }
        _ => return true,
    };
    let message = format!("kubeadm passes {why}, and then the controller manager exits.");
    validator
        .refuse(&NODE_MASK, place_of(argument), message)
        .related(ranges[0].place.as_ref(), "The pod CIDR")
        .help(
            "Use `node-cidr-mask-size-ipv4` and `node-cidr-mask-size-ipv6`, for the families that pods have.",
        );
    false
}

fn controller_mask(range: &Range, arguments: &[Argument], validator: &mut Validator) -> Option<Sourced<u8>> {
    let has_plain = Argument::last(arguments, PLAIN)
        .is_some_and(|plain| plain.value.as_ref().is_none_or(|value| value.value != "0"));
    let mask =
        mask_from(if has_plain { PLAIN } else { family_argument(range) }, range, arguments, validator)?;
    if mask.value > range.value.max_prefix_len() {
        let message = format!("A /{} is longer than an address of `{}`.", mask.value, range.value);
        validator.refuse(&NODE_MASK, mask.place.unwrap_or_default(), message).help("Use a shorter mask.");
        return None;
    }
    Some(mask)
}

fn family_argument(range: &Range) -> &'static str {
    BY_FAMILY[usize::from(net::is_ipv6(range.value))]
}

/// The mask in the argument `name`, or the default one. `None` where it is unknown or refused.
fn mask_from(
    name: &str,
    range: &Range,
    arguments: &[Argument],
    validator: &mut Validator,
) -> Option<Sourced<u8>> {
    let Some(argument) = Argument::last(arguments, name) else {
        return Some(ranges::default_node_mask(range));
    };
    let value = argument.value.as_ref()?;
    let mask = value.value.parse().ok();
    if mask.is_none() {
        validator.invalid(&token(value), "a node mask is a prefix length with no slash, such as `24`");
    }
    Some(value.with(mask?))
}
