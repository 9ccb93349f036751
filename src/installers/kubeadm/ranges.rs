//! The service and pod ranges: their form, their size and their families.

use std::net::IpAddr;

use super::config::{Argument, Config, Setting, Value, rewrite, token};
use super::rules::{DEPRECATED_VALUE, HOST_BITS, RANGE_SIZE, WRONG_FAMILY};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Findings, Severity, Sourced, Version};
use crate::cluster::Cluster;
use crate::fields::{Judge, MALFORMED_RANGE, subject};

pub type Range = Sourced<IpNet>;

const API_SERVER: &str = "kube-apiserver";
const DEFAULT_SERVICES: &str = "10.96.0.0/12";

/// Sizes, as the number of bits that are left for addresses.
const FEWEST_BITS: u8 = 4;
const FEWEST_BITS_FOR_API_SERVER: u8 = 3;
const MOST_SERVICE_BITS: u8 = 20;

pub fn services(setting: &Setting, judge: &mut Judge) -> Vec<Range> {
    if let Setting::Unset(place) = setting {
        let default = Sourced::default(net::literal(DEFAULT_SERVICES), "kubeadm's default service range.");
        return vec![Sourced { place: place.clone(), ..default }];
    }
    read(setting.values(), FEWEST_BITS, MOST_SERVICE_BITS, judge)
}

pub fn pods(config: &Config, judge: &mut Judge) -> Vec<Range> {
    read(config.pod_subnet.values(), FEWEST_BITS, u8::MAX, judge)
}

/// The ranges in the API server's own argument, which kubeadm hands on unchecked.
pub fn of_api_server(argument: &Value, kubernetes: Version, findings: &mut Findings) -> Vec<Range> {
    let most = if kubernetes.since(1, 34) { u8::MAX } else { MOST_SERVICE_BITS };
    let judge = &mut Judge::new(API_SERVER, LeadingZeros::Decimal, findings);
    read(Setting::split(&token(argument)).values(), FEWEST_BITS_FOR_API_SERVER, most, judge)
}

/// One range, or one of each family. Gives none unless all of them can be read.
pub fn read(values: &[Value], fewest_bits: u8, most_bits: u8, judge: &mut Judge) -> Vec<Range> {
    let parsed: Vec<Option<IpNet>> = values.iter().map(|value| parse(value, judge)).collect();
    let Some(ranges) = parsed.into_iter().collect::<Option<Vec<IpNet>>>() else { return Vec::new() };
    let surplus = match ranges[..] {
        [first, second, ..] if net::is_ipv6(first) == net::is_ipv6(second) => values.get(1),
        _ => values.get(2),
    };
    if let Some(surplus) = surplus {
        let place = token(surplus).place;
        let message =
            format!("{} has a range too many: it takes one, or one of each family.", subject(&place));
        judge.refuse(&WRONG_FAMILY, place, message).help("Keep one IPv4 range, one IPv6 range, or both.");
        return Vec::new();
    }
    for (value, &range) in values.iter().zip(&ranges) {
        if check_size(value, range, fewest_bits, most_bits, judge) {
            warn_of_oddities(value, range, judge.findings);
        }
    }
    values.iter().zip(ranges).map(|(value, range)| value.with(range.trunc())).collect()
}

fn parse(value: &Value, judge: &mut Judge) -> Option<IpNet> {
    let (token, trimmed) = (token(value), value.value.trim());
    let why = match net::parse_cidr(trimmed, LeadingZeros::Decimal) {
        _ if trimmed.is_empty() => "an empty range, such as after a stray comma",
        Some(_) if trimmed != value.value => "a space beside a range, and nothing is trimmed",
        _ => return judge.cidr(&token).map(|range| unmapped(range.value)),
    };
    let message = format!("{} has {why}.", subject(&token.place));
    let finding = judge.refuse(&MALFORMED_RANGE, token.place, message);
    finding.help("Join two ranges with a comma alone.");
    if !trimmed.is_empty() {
        finding.fix("Remove the space", &[rewrite(value, trimmed)]);
    }
    None
}

/// To Go, `::ffff:10.0.0.0/112` is `10.0.0.0/16`.
fn unmapped(range: IpNet) -> IpNet {
    let address = range.addr().to_canonical();
    let length = range.prefix_len().checked_sub(96).filter(|_| address != range.addr());
    length.and_then(|length| IpNet::new(address, length).ok()).unwrap_or(range)
}

fn check_size(value: &Value, range: IpNet, fewest_bits: u8, most_bits: u8, judge: &mut Judge) -> bool {
    let (verdict, bound, bits) = match net::host_bits(range) {
        bits if bits < fewest_bits => ("small", "most", fewest_bits),
        bits if bits > most_bits => ("large", "least", most_bits),
        _ => return true,
    };
    let (place, program) = (token(value).place, judge.program.unwrap_or_default());
    let message = format!("{} holds `{range}`, which is too {verdict} for {program}.", subject(&place));
    let help = format!("Use a prefix length of at {bound} {}.", range.max_prefix_len() - bits);
    judge.refuse(&RANGE_SIZE, place, message).help(help);
    false
}

fn warn_of_oddities(value: &Value, range: IpNet, findings: &mut Findings) {
    let (place, masked) = (token(value).place, range.trunc());
    if range != masked {
        let message = format!(
            "`{range}` has bits set past its prefix, so the range is really `{masked}`, from `{}` to `{}`.",
            masked.network(),
            masked.broadcast()
        );
        findings
            .add(&HOST_BITS, place.clone(), message)
            .help(format!("If it should start at `{}`, it needs a longer prefix.", range.addr()))
            .safe_fix(format!("Write `{masked}`"), &[rewrite(value, &masked.to_string())]);
    }
    if net::overlap(range, net::literal("fec0::/10")) {
        let message = format!("`{masked}` holds site-local addresses, which IPv6 has deprecated.");
        findings.add(&DEPRECATED_VALUE, place, message).help("Use a unique local range, inside `fd00::/8`.");
    }
}

/// kubeadm compares no families. The API server does, and pods need an address in the Services' one.
pub fn check_families(
    config: &Config,
    advertised: Option<Sourced<IpAddr>>,
    cluster: &Cluster,
    findings: &mut Findings,
) {
    let Some(services) = cluster.service_ranges.first() else { return };
    let judge = &mut Judge::new(API_SERVER, LeadingZeros::Decimal, findings);
    let advertised = match Argument::last(&config.api_server_args, "advertise-address") {
        Some(argument) => argument.value.as_ref().and_then(|value| judge.address(&token(value))),
        None => advertised,
    };
    let family = net::family(services.value.addr());
    if let Some(address) = advertised.filter(|address| net::family(address.value) != family) {
        let message = format!(
            "The advertise address `{}` is {}, but the first service range, `{}`, is {family}. kubeadm \
             passes this, and then the API server exits.",
            address.value,
            net::family(address.value),
            services.value
        );
        judge
            .refuse(&WRONG_FAMILY, address.place.unwrap_or_default(), message)
            .related(services.place.as_ref(), "The first service range")
            .help(format!("Advertise an {family} address, or put a range of the other family first."));
    }
    check_pod_families(services, &cluster.pod_ranges, findings);
}

fn check_pod_families(services: &Range, pods: &[Range], findings: &mut Findings) {
    let family = net::family(services.value.addr());
    let Some(first) = pods.first().filter(|first| net::family(first.value.addr()) != family) else { return };
    let (severity, harm) = match pods {
        [_] => (Severity::Warning, "No pod range is, so pods cannot reach the API or DNS Service."),
        _ => (Severity::Info, "The pod ranges have the other order, which some network plugins mishandle."),
    };
    let message = format!("The first service range, `{}`, is {family}. {harm}", services.value);
    findings
        .add(&WRONG_FAMILY, first.place.clone().unwrap_or_default(), message)
        .severity(severity)
        .related(services.place.as_ref(), "The first service range")
        .help("Give pods and Services the same families, in the same order.");
}
