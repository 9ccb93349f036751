//! The domain, the ranges and the DNS Service. talosctl checks the ranges only in `KubeNetworkConfig`;
//! in the machine config anything passes, and the node fails later.

use super::config::{self, Config, Setting};
use crate::base::net::{self, IpNet};
use crate::base::{Sourced, Token};
use crate::cluster::{Cluster, DEFAULT_DOMAIN, address_in};
use crate::fields::{INVALID, Judge, REQUIRED};
use crate::input::yaml::{Kind, Node};
use crate::installers::overrides;

const FAILS_LATER: &str = "`talosctl validate` passes this, but the node then cannot start Kubernetes.";

pub fn read(config: &Config, cluster: &mut Cluster, judge: &mut Judge) {
    read_domain(config, cluster, judge);
    cluster.pod_ranges = ranges(config, config::POD_SUBNETS, "10.244.0.0/16", judge);
    cluster.service_ranges = ranges(config, config::SERVICE_SUBNETS, "10.96.0.0/12", judge);
    if let Some(document) = config.document(config::NETWORK) {
        check_document(document, cluster, judge);
    }
    for (is_empty, fact) in
        [(cluster.pod_ranges.is_empty(), "podCidrs"), (cluster.service_ranges.is_empty(), "serviceCidrs")]
    {
        if is_empty {
            cluster.leave_out(
                fact,
                "The input shows no usable list of these ranges. A whole machine config would.",
            );
        }
    }
    add_dns_addresses(cluster, judge);

    let cni = config.get(config::CNI);
    if cni.kind() == Kind::Map
        && !config.is_worker()
        && judge.required(cni.get("name"), "it says which plugin Talos installs")
    {
        judge.one_of(cni.get("name"), &["flannel", "custom", "none"]);
    }
}

fn read_domain(config: &Config, cluster: &mut Cluster, judge: &mut Judge) {
    let domain = config.get(config::DOMAIN);
    if config.is_unset(config::DOMAIN) {
        cluster.domain = Sourced::default(DEFAULT_DOMAIN.to_owned(), "Talos's default.").at(domain.place());
    } else if let Some(token) = domain.token() {
        cluster.domain = token.into();
    }
    if !config.has_document_for(config::DOMAIN) {
        judge.check(domain, domain_fault);
    }
}

/// Looser than Kubernetes: upper case, underscores, a hyphen at a label's end and a final dot pass.
fn domain_fault(domain: &str) -> Option<&'static str> {
    let labels = || domain.strip_suffix('.').unwrap_or(domain).split('.');
    Some(if !domain.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        "it holds a character other than letters, digits, hyphens, underscores and dots"
    } else if labels().any(str::is_empty) {
        "it has an empty label"
    } else if labels().any(|label| label.starts_with('-')) {
        "a label starts with a hyphen"
    } else if labels().any(|label| label.len() > 63) {
        "a label is longer than 63 characters"
    } else if labels().map(str::len).sum::<usize>() > 255 {
        "it is longer than 255 characters"
    } else {
        return None;
    })
}

/// Masked. Empty unless every item is known and is a range.
fn ranges(
    config: &Config,
    setting: Setting,
    default: &'static str,
    judge: &mut Judge,
) -> Vec<Sourced<IpNet>> {
    let list = config.get(setting);
    let is_checked = config.has_document_for(setting);
    if config.is_unset(setting) {
        if !is_checked {
            return vec![Sourced::default(net::literal(default), "Talos's default.").at(list.place())];
        }
        let message = format!("`{}` needs a range: this document has no default for it.", setting.key);
        judge.refuse(&REQUIRED, list.place(), message).help(format!("The usual one is `{default}`."));
    }
    let mut judge =
        Judge { findings: judge.findings, program: judge.program.filter(|_| is_checked), zeros: judge.zeros };
    let mut ranges = Vec::new();
    for token in list.tokens() {
        let Some(range) = judge.cidr(&token) else { continue };
        if is_checked {
            check_host_bits(&token, range.value, &mut judge);
        }
        ranges.push(range.with(range.value.trunc()));
    }
    if ranges.len() == list.items().len() { ranges } else { Vec::new() }
}

fn check_host_bits(token: &Token, range: IpNet, judge: &mut Judge) {
    if range != range.trunc() {
        let masked = range.trunc().to_string();
        judge
            .invalid(token, "a range must be written with its first address")
            .help(format!("Did you mean `{masked}`?"))
            .fix(format!("Write `{masked}`"), &[token.replace(&masked)]);
    }
}

fn check_document(document: Node, cluster: &mut Cluster, judge: &mut Judge) {
    let masks = [("nodeCIDRMaskSizeIPv4", 32), ("nodeCIDRMaskSizeIPv6", 128)].map(|(key, longest)| {
        let mask = document.get(key);
        judge.within(mask, 0, longest);
        let stated = mask.int().filter(|bits| (1..=longest).contains(bits));
        stated.map_or_else(
            || overrides::default_node_mask(longest == 128),
            |bits| Sourced::set(bits as u8, mask.place()),
        )
    });
    for range in &cluster.pod_ranges {
        let mask = &masks[usize::from(net::is_ipv6(range.value))];
        let why = match mask.value.checked_sub(range.value.prefix_len()) {
            None => Some("is smaller than the block that each node gets"),
            Some(17..) => Some("is more than 16 bits wider than the block that each node gets"),
            Some(_) => None,
        };
        check_size(range, why.map(|why| format!("{why}, a /{}", mask.value)), judge);
        cluster.node_masks.push(mask.clone());
    }
    for range in &cluster.service_ranges {
        let widest = range.value.max_prefix_len() - 20;
        let why =
            (range.value.prefix_len() < widest).then(|| format!("is too large: a /{widest} is the most"));
        check_size(range, why, judge);
    }

    let (pods, services) = (document.get("podSubnets"), document.get("serviceSubnets"));
    let are_sound =
        [(pods, &cluster.pod_ranges), (services, &cluster.service_ranges)].map(|(list, ranges)| {
            let ipv6 = ranges.iter().filter(|range| net::is_ipv6(range.value)).count();
            let Some(extra) = ranges.last().filter(|_| ipv6 > 1 || ranges.len() - ipv6 > 1) else {
                return true;
            };
            let message = format!("`{}` may hold at most one IPv4 and one IPv6 range.", list.key());
            judge.refuse(&INVALID, extra.place.clone().unwrap_or_default(), message);
            false
        });
    let counts = [pods, services].map(|list| list.items().len());
    if are_sound == [true, true] && counts[0] != counts[1] && !counts.contains(&0) {
        judge
            .invalid_at(services.place(), "it must hold as many ranges as `podSubnets`")
            .related(Some(&pods.place()), "The pod ranges")
            .help("Give both one range, or both one of each family.");
    }
}

fn check_size(range: &Sourced<IpNet>, fault: Option<String>, judge: &mut Judge) {
    let too_small =
        (net::host_bits(range.value) < 4).then(|| "is too small: it needs 16 addresses".to_owned());
    if let Some(why) = too_small.or(fault) {
        judge.refuse(
            &INVALID,
            range.place.clone().unwrap_or_default(),
            format!("The range `{}` {why}.", range.value),
        );
    }
}

fn add_dns_addresses(cluster: &mut Cluster, judge: &mut Judge) {
    for range in &cluster.service_ranges {
        if let Some(address) = address_in(range, 10) {
            cluster.dns_service_ips.push(address);
        } else if !judge.findings.is_refused(range.place.as_ref()) {
            let message =
                format!("The service range `{}` has no tenth address for DNS. {FAILS_LATER}", range.value);
            let finding = judge.findings.add(&INVALID, range.place.clone().unwrap_or_default(), message);
            finding.help("Use a range of at least 16 addresses.");
        }
    }
}
