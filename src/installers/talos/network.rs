//! The domain, the ranges and the DNS Service. talosctl checks the ranges only in `KubeNetworkConfig`;
//! in the machine config anything passes, and the node fails later.

use super::config::{self, Config, Setting};
use crate::base::{Sourced, names, net};
use crate::cluster::Cluster;
use crate::fields::{REQUIRED, Validator};
use crate::input::yaml::{Kind, Node};
use crate::installers::shared::Value;
use crate::installers::shared::ranges::{self, Limits, Range};

/// For IPv4 and for IPv6: the field of a node's mask, and its largest value.
const NODE_MASKS: [(Setting, i64); 2] = [(config::NODE_MASK_IPV4, 32), (config::NODE_MASK_IPV6, 128)];

/// For pods and for Services.
const IPV4_DEFAULTS: [&str; 2] = ["10.244.0.0/16", "10.96.0.0/12"];
const IPV6_DEFAULTS: [&str; 2] = ["fc00:db8:10::/56", "fc00:db8:20::/112"];

pub fn read(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    read_domain(config, cluster, validator);
    let has_document = config.has_document_for(config::POD_SUBNETS);
    let of_ranges = &mut validator.speaking_for(if has_document { validator.program } else { None });
    let [pods, services] = if config.is_ipv6 { IPV6_DEFAULTS } else { IPV4_DEFAULTS };
    cluster.pod_ranges = read_ranges(config, config::POD_SUBNETS, pods, Limits::PODS, of_ranges);
    cluster.service_ranges =
        read_ranges(config, config::SERVICE_SUBNETS, services, Limits::SERVICES, of_ranges);
    cluster.leave_out_missing_ranges(
        "The input shows no usable list of these CIDRs. A whole machine config would.",
    );
    if has_document {
        check_document(config, cluster, of_ranges);
    }
    ranges::add_tenth_addresses(cluster, of_ranges);
    ranges::check_pod_families(cluster, validator.findings);

    let cni = config.get(config::CNI);
    if cni.kind() == Kind::Map
        && !config.is_worker()
        && validator.required(cni.get("name"), "it says which plugin Talos installs")
    {
        validator.one_of(cni.get("name"), &["flannel", "custom", "none"]);
    }
}

fn read_domain(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    let domain = config.get(config::DOMAIN);
    if config.is_unset(config::DOMAIN) {
        cluster.use_default_domain("Talos's default.", Some(domain.place()));
    } else if let Some(token) = domain.token() {
        cluster.domain = token.into();
    }
    if !config.has_document_for(config::DOMAIN) {
        validator.check(domain, domain_fault);
    }
}

/// Looser than Kubernetes: upper case, underscores, a hyphen at a label's end and a final dot pass.
/// A final underscore does not count towards its label's length.
fn domain_fault(domain: &str) -> Option<&'static str> {
    let labels = || names::without_root(domain).split('.');
    Some(if !domain.chars().all(names::is_host_character) {
        "it holds a character other than letters, digits, hyphens, underscores and dots"
    } else if labels().any(str::is_empty) {
        "it has an empty label"
    } else if labels().any(|label| label.starts_with('-')) {
        "a label starts with a hyphen"
    } else if domain.strip_suffix('_').unwrap_or(domain).split('.').any(|label| label.len() > 63) {
        "a label is longer than 63 characters"
    } else if labels().map(str::len).sum::<usize>() > 255 {
        "it is longer than 255 characters"
    } else {
        return None;
    })
}

/// Empty unless every item is known and is a range. `limits` are those of the document.
fn read_ranges(
    config: &Config,
    setting: Setting,
    default: &'static str,
    limits: Limits,
    validator: &mut Validator,
) -> Vec<Range> {
    let list = config.get(setting);
    let is_checked = config.has_document_for(setting);
    if config.is_unset(setting) {
        if !is_checked {
            return vec![Sourced::default(net::literal(default), "Talos's default.").at(list.place())];
        }
        let message = format!("`{}` needs a CIDR: this document has no default for it.", setting.key);
        validator.refuse(&REQUIRED, list.place(), message).help(format!("The usual one is `{default}`."));
    }
    let written = |item: Node| match item.token() {
        None if item.text() == Some("") => Some(Sourced::set(String::new(), item.place())),
        token => token.map(Value::from),
    };
    let limits = if is_checked { Limits { refuses_host_bits: true, ..limits } } else { Limits::NONE };
    let ranges = ranges::read(&list.items().filter_map(written).collect::<Vec<_>>(), limits, validator);
    if ranges.len() == list.items().len() { ranges } else { Vec::new() }
}

fn check_document(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    for (setting, longest) in NODE_MASKS {
        validator.within(config.get(setting), 0, longest);
    }
    for range in &cluster.pod_ranges {
        let (setting, longest) = NODE_MASKS[usize::from(net::is_ipv6(range.value))];
        let (key, field) = (setting.key, config.get(setting));
        let mask = match field.int().filter(|bits| (1..=longest).contains(bits)) {
            Some(bits) => Sourced::set(bits as u8, field.place()),
            None => ranges::default_node_mask(range),
        };
        ranges::check_node_mask(range, &mask, key, validator);
        cluster.node_masks.push(mask);
    }
    if matches!((cluster.pod_ranges.len(), cluster.service_ranges.len()), (1, 2) | (2, 1)) {
        validator
            .invalid_at(
                config.get(config::SERVICE_SUBNETS).place(),
                "it must hold as many CIDRs as `podSubnets`",
            )
            .related(Some(&config.get(config::POD_SUBNETS).place()), "The pod CIDRs")
            .help("Give both one CIDR, or both one of each family.");
    }
}
