//! The service and pod CIDRs: their form, their size and their families.

use std::net::IpAddr;

use super::{ADDRESS_FAMILY, HOST_BITS, NODE_MASK, RANGE_SIZE, Value, place_of, token, values};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Finding, Findings, Rule, Severity, Sourced};
use crate::cluster::{Cluster, address_in};
use crate::fields::{MALFORMED_RANGE, Validator, subject};
use crate::input::CommandLine;
use crate::installers::title_of;
use crate::observed::apiserver::{self, service_range};

pub type Range = Sourced<IpNet>;

/// What a program asks of a list of ranges, beyond their form.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Sizes, as the number of bits that are left for addresses.
    pub fewest_bits: u8,
    pub most_bits: u8,
    pub one_per_family: bool,
    pub refuses_host_bits: bool,
    /// The rule for the same faults of size and number at the level of the cluster.
    pub twin: Option<&'static str>,
}

impl Limits {
    pub const NONE: Limits = Limits {
        fewest_bits: 0,
        most_bits: u8::MAX,
        one_per_family: false,
        refuses_host_bits: false,
        twin: None,
    };
    pub const PODS: Limits = Limits { fewest_bits: 4, one_per_family: true, ..Limits::NONE };
    pub const SERVICES: Limits =
        Limits { most_bits: 20, twin: Some(service_range::UNUSABLE), ..Limits::PODS };
}

/// Masked. Gives none unless all of them can be read.
pub fn read(written: &[Value], limits: Limits, validator: &mut Validator) -> Vec<Range> {
    let mut ranges = parse(written, validator);
    if limits.one_per_family && has_surplus(&ranges, limits.twin, validator) {
        return Vec::new();
    }
    for (value, range) in written.iter().zip(&mut ranges) {
        if has_fitting_size(range, limits, validator) {
            check_host_bits(value, range.value, limits, validator);
        }
        range.value = range.value.trunc();
    }
    ranges
}

/// Flags that an installer hands to the API server unchecked. They beat its own settings.
pub fn apply_api_server_flags(flags: &CommandLine, cluster: &mut Cluster, findings: &mut Findings) {
    let allows_wide = service_range::allows_wide(cluster.kubernetes_version.value, flags);
    cluster.allows_wide_service_cidrs = Some(allows_wide);
    let Some(flag) = flags.value(service_range::FLAG) else { return };
    let validator = &mut Validator::new(apiserver::PROGRAM, LeadingZeros::Decimal, findings);
    let limits = Limits { one_per_family: true, twin: Some(service_range::UNUSABLE), ..Limits::NONE };
    cluster.service_ranges = read(&values(flag.split(',')), limits, validator);
    for (position, range) in cluster.service_ranges.iter().enumerate() {
        if let Some(why) = service_range::size_fault(range.value, position == 0, allows_wide) {
            let place = place_of(range);
            let message = format!("{} holds `{}`, but {why}.", subject(&place), range.value);
            let finding = validator.refuse(&RANGE_SIZE, place, message);
            finding.help(service_range::SIZE_ADVICE).twin_of(service_range::UNUSABLE);
        }
    }
}

/// Checks only their form, and keeps host bits. Gives none unless all of them can be read.
pub fn parse(written: &[Value], validator: &mut Validator) -> Vec<Range> {
    let mut ranges = Vec::new();
    for value in written {
        if is_bare(value, &MALFORMED_RANGE, validator)
            && let Some(range) = validator.cidr(&token(value))
        {
            ranges.push(value.with(unmapped(range.value)));
        }
    }
    if ranges.len() == written.len() { ranges } else { Vec::new() }
}

/// Refuses an empty item of a list, and the one after `, `, which looks right and is not.
pub fn is_bare(item: &Value, rule: &'static Rule, validator: &mut Validator) -> bool {
    let trimmed = item.value.trim_ascii();
    let fault = match trimmed {
        "" => "an empty item, such as after a stray comma".to_owned(),
        _ if trimmed != item.value => format!("a space beside {}, and nothing is trimmed", quote(trimmed)),
        _ => return true,
    };
    let place = place_of(item);
    let message = format!("{} has {fault}.", subject(&place));
    let edit = if trimmed.is_empty() { None } else { item.rewrite(trimmed) };
    validator.refuse(rule, place, message).help("Take it out.").fix("Remove the space", &[edit]);
    false
}

/// To Go, `::ffff:10.0.0.0/112` is `10.0.0.0/16`.
fn unmapped(range: IpNet) -> IpNet {
    let address = range.addr().to_canonical();
    match range.prefix_len().checked_sub(96) {
        Some(length) if address != range.addr() => IpNet::new(address, length).unwrap_or(range),
        _ => range,
    }
}

fn has_surplus(ranges: &[Range], twin: Option<&'static str>, validator: &mut Validator) -> bool {
    let place = match ranges {
        [first, second, ..] if family(first) == family(second) => place_of(second),
        [_, _, third, ..] => place_of(third),
        _ => return false,
    };
    let message = format!("{} has a CIDR too many: it takes one, or one of each family.", subject(&place));
    validator
        .refuse(&ADDRESS_FAMILY, place, message)
        .help("Keep one IPv4 CIDR, one IPv6 CIDR, or both.")
        .twin = twin;
    true
}

fn has_fitting_size(range: &Range, limits: Limits, validator: &mut Validator) -> bool {
    let (verdict, bound, bits) = match net::host_bits(range.value) {
        bits if bits < limits.fewest_bits => ("small", "most", limits.fewest_bits),
        bits if bits > limits.most_bits => ("large", "least", limits.most_bits),
        _ => return true,
    };
    let (place, range, program) =
        (place_of(range), range.value, title_of(validator.program.unwrap_or_default()));
    let message = format!("{} holds `{range}`, which is too {verdict} for {program}.", subject(&place));
    let help = format!("Use a prefix length of at {bound} {}.", range.max_prefix_len() - bits);
    validator.refuse(&RANGE_SIZE, place, message).help(help).twin = limits.twin;
    false
}

fn check_host_bits(value: &Value, range: IpNet, limits: Limits, validator: &mut Validator) {
    let masked = range.trunc();
    if range == masked {
        return;
    }
    let message = format!(
        "`{range}` has bits set past its prefix, so the CIDR is really `{masked}`, from `{}` to `{}`.",
        masked.network(),
        masked.broadcast()
    );
    let finding = (validator.findings.add(&HOST_BITS, place_of(value), message))
        .help(format!("If it should start at `{}`, it needs a longer prefix.", range.addr()))
        .safe_fix(format!("Write `{masked}`"), &[value.rewrite(&masked.to_string())]);
    if limits.refuses_host_bits
        && let Some(program) = validator.program
    {
        finding.rejected_by(program);
    }
}

/// For an installer that gives the DNS Service the tenth address of every service CIDR.
pub fn add_tenth_addresses(cluster: &mut Cluster, validator: &mut Validator) {
    for range in &cluster.service_ranges {
        if let Some(address) = address_in(range, 10) {
            cluster.dns_service_ips.push(address);
        } else {
            let message = format!(
                "The service CIDR `{}` has no tenth address for the DNS Service, so Kubernetes does not start.",
                range.value
            );
            validator
                .refuse(&RANGE_SIZE, place_of(range), message)
                .help("Use a CIDR of at least 16 addresses.")
                .twin_of(service_range::UNUSABLE)
                .unless_refused_here();
        }
    }
}

/// The size of a node's block of this pod CIDR, unless a setting says otherwise.
pub fn default_node_mask(range: &Range) -> Sourced<u8> {
    let mask = if net::is_ipv6(range.value) { 64 } else { 24 };
    Sourced::default(mask, "The controller manager's default node mask.")
}

/// Refuses a mask that does not cut the pod CIDR into blocks. `setting` is the one that changes it.
pub fn check_node_mask<'j>(
    range: &Range,
    mask: &Sourced<u8>,
    setting: &str,
    validator: &'j mut Validator,
) -> Option<&'j mut Finding> {
    const MOST_BLOCK_BITS: u8 = 16;
    let prefix = range.value.prefix_len();
    let (fault, size, bound, limit) = match mask.value.checked_sub(prefix) {
        None => ("is smaller than one node's", "larger", "to more than", prefix),
        Some(bits) if bits > MOST_BLOCK_BITS => (
            "would be cut into more than 65,536 blocks of",
            "smaller",
            "to at most",
            prefix + MOST_BLOCK_BITS,
        ),
        Some(_) => return None,
    };
    let message = format!("The pod CIDR `{}` {fault} /{}.", range.value, mask.value);
    let finding = validator
        .refuse(&NODE_MASK, place_of(range), message)
        .related(mask.place.as_ref(), "The node mask")
        .unless_refused_here();
    Some(finding.help(format!("Use a {size} CIDR, or set `{setting}` {bound} {limit}.")))
}

pub fn check_advertised<'j>(
    address: &Sourced<IpAddr>,
    services: &Range,
    validator: &'j mut Validator,
) -> Option<&'j mut Finding> {
    let message = service_range::family_fault(address.value, services.value)?;
    let (found, wanted) = (net::family(address.value), family(services));
    let finding = (validator.refuse(&ADDRESS_FAMILY, place_of(address), message))
        .related(services.place.as_ref(), "The first service CIDR")
        .twin_of(service_range::ADVERTISE_FAMILY.id)
        .help(format!("Advertise an {wanted} address, or put an {found} CIDR first."));
    Some(finding)
}

/// Pods need an address in the family of the API and DNS Services.
pub fn check_pod_families(cluster: &Cluster, findings: &mut Findings) {
    let (Some(services), Some(pods)) = (cluster.service_ranges.first(), cluster.pod_ranges.first()) else {
        return;
    };
    let wanted = family(services);
    let (severity, harm) = match cluster.pod_ranges.iter().position(|range| family(range) == wanted) {
        Some(0) => return,
        Some(_) => {
            (Severity::Info, "The pod CIDRs have the other order, which some network plugins mishandle.")
        }
        None => (Severity::Warning, "No pod CIDR is, so pods cannot reach the API or DNS Service."),
    };
    let message = format!("The first service CIDR, `{}`, is {wanted}. {harm}", services.value);
    let (stated, other) = stated_first(pods, services);
    findings
        .add(&ADDRESS_FAMILY, place_of(stated), message)
        .severity(severity)
        .related(other.place_if_set(), "The other CIDR")
        .help("Give pods and Services the same families, in the same order.");
}

/// Two sides of a disagreement, so that it is shown at one that the user wrote.
pub fn stated_first<'r>(first: &'r Range, second: &'r Range) -> (&'r Range, &'r Range) {
    if first.is_set() { (first, second) } else { (second, first) }
}

pub fn family(range: &Range) -> &'static str {
    net::family(range.value.addr())
}
