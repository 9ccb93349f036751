//! The ranges and node masks that Kubespray checks, and then hands to kubeadm.

use indoc::indoc;

use super::variables::Variables;
use crate::base::{Example, Rule, Severity, Sourced};
use crate::fields::Validator;
use crate::installers::kubeadm::{Argument, Config, Setting};
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{Value, place_of};

pub static REFUSED_RANGE: Rule = Rule {
    id: "kubespray/refused-range",
    title: "CIDR fails Kubespray's check",
    severity: Severity::Error,
    summary: "Kubespray's check of the inventory refuses a CIDR or the node prefix.",
    explanation: indoc! {"
        Before it installs anything, Kubespray wants the pod CIDR not to lie inside the service CIDR.
        Unless the network plugin is Calico or `none`, `kubelet_max_pods` (110 by default) must also fit
        in one node's block.
    "},
    faulty: Example::of("kube_service_addresses: 10.233.0.0/16\nkube_pods_subnet: 10.233.64.0/18\n"),
    sound: Example::of("kube_service_addresses: 10.233.0.0/18\nkube_pods_subnet: 10.233.64.0/18\n"),
    has_fix: true,
    upstream: "Kubespray: the tasks in `roles/validate_inventory`",
    ..Rule::usual()
};

const LIMITS: Limits = Limits { refuses_host_bits: true, ..Limits::NONE };

/// For each family: its switch, the end of its variables' names, and the controller manager's argument.
const STACKS: [(&str, &str, &str); 2] =
    [("ipv4_stack", "", "node-cidr-mask-size-ipv4"), ("ipv6_stack", "_ipv6", "node-cidr-mask-size-ipv6")];

pub fn fill(variables: &Variables, config: &mut Config, validator: &mut Validator) {
    let (mut services, mut pods) = (Vec::new(), Vec::new());
    for (switch, suffix, argument) in STACKS {
        let [service, pod, prefix] =
            ["kube_service_addresses", "kube_pods_subnet", "kube_network_node_prefix"]
                .map(|name| variables.value(&format!("{name}{suffix}")));
        // Where the switch is not known, IPv4 alone is by far the likeliest.
        if !variables.flag(switch).unwrap_or(suffix.is_empty()) {
            continue;
        }
        let [service_range, pod_range] =
            [&service, &pod].map(|value| ranges::read(value.as_slice(), LIMITS, validator).pop());
        if let (Some(service), Some(pod)) = (&service_range, &pod_range) {
            check_apart(service, pod, validator);
        }
        services.push(service_range.map(masked));
        pods.push(pod_range.map(masked));
        config.controller_manager_args.push(Argument { name: argument.to_owned(), value: prefix });
    }
    let setting = |ranges: Vec<Option<Value>>| match ranges.into_iter().collect() {
        Some(ranges) => Setting::Given(ranges),
        None if variables.is_fragment => Setting::Unknown,
        None => Setting::REFUSED,
    };
    config.service_subnet = setting(services);
    config.pod_subnet = setting(pods);
    if plugin_has_own_blocks(variables) {
        let value = Sourced::default("false".to_owned(), "The network plugin hands out addresses itself.");
        config
            .controller_manager_args
            .push(Argument { name: "allocate-node-cidrs".to_owned(), value: Some(value) });
    }
    check_room_for_pods(variables, validator);
}

fn masked(range: Range) -> Value {
    range.with(range.value.to_string())
}

/// Kubespray looks one way only. Other overlaps pass, and are left to the shared rule.
fn check_apart(services: &Range, pods: &Range, validator: &mut Validator) {
    if !services.value.contains(&pods.value) {
        return;
    }
    let (first, second) = ranges::stated_first(pods, services);
    let message = format!("The pod CIDR `{}` lies inside the service CIDR `{}`.", pods.value, services.value);
    validator
        .refuse(&REFUSED_RANGE, place_of(first), message)
        .overlap()
        .related(second.place.as_ref(), "The other CIDR")
        .help("Move one of them, so that they share no address.");
}

fn plugin_has_own_blocks(variables: &Variables) -> bool {
    let is_calico = variables.is("kube_network_plugin", "calico");
    variables.is("kube_network_plugin", "kube-ovn")
        || (is_calico && variables.flag("calico_ipam_host_local") == Some(false))
}

fn check_room_for_pods(variables: &Variables, validator: &mut Validator) -> Option<()> {
    let plugin = variables.value("kube_network_plugin")?;
    let is_exempt = matches!(plugin.value.as_str(), "calico" | "none")
        || variables.flag("ipv4_stack") == Some(false)
        || variables.flag("ignore_assert_errors") == Some(true);
    let (prefix, most) = (variables.value("kube_network_node_prefix")?, variables.value("kubelet_max_pods")?);
    let bits = 32u8.checked_sub(prefix.value.parse().ok()?)?;
    let (room, pods) = ((1u64 << bits).saturating_sub(2), most.value.parse::<u64>().ok()?);
    if pods > room && !is_exempt {
        let (first, second) = if prefix.is_set() { (&prefix, &most) } else { (&most, &prefix) };
        let message =
            format!("A node's /{} has room for {room} pods, but `kubelet_max_pods` is {pods}.", prefix.value);
        validator
            .refuse(&REFUSED_RANGE, place_of(first), message)
            .related(second.place_if_set(), "The other setting")
            .help("Lower `kube_network_node_prefix`, or `kubelet_max_pods`.");
    }
    Some(())
}
