//! What the API server makes of `--service-cluster-ip-range` as it starts.

use std::net::IpAddr;

use indoc::indoc;

use super::{ApiServer, is_variable};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Example, Rule, Severity, Sourced, Token, Version};
use crate::fields::Validator;
use crate::input::{CommandLine, is_blank};

pub const FLAG: &str = "--service-cluster-ip-range";

/// The rule for a CIDR that the API server cannot use, whoever hands it on. Ignoring it silences its twins.
pub const UNUSABLE: &str = "service/unusable-range";

const FALLBACK: &str = "10.0.0.0/24";
const FEWEST_HOST_BITS: u8 = 3;
const MOST_HOST_BITS: u8 = 20;

/// The size limit is lifted once both are on. Each with the minor release from which it is by default.
const WIDE_RANGE_GATES: [(&str, u16); 2] =
    [("MultiCIDRServiceAllocator", 33), ("DisableAllocatorDualWrite", 34)];

pub static ADVERTISE_FAMILY: Rule = Rule {
    id: "service/advertise-family",
    title: "Advertise address is of another family",
    severity: Severity::Error,
    summary: "The API server's own address is of another family than its first service CIDR.",
    explanation: indoc! {"
        The `kubernetes` Service gets an address in the first service CIDR and leads to the
        advertise address. A Service cannot lead from one family to the other, so the API server
        exits as it starts.

        In a dual-stack cluster, put the CIDR of the advertise address's family first.
    "},
    faulty: Example::of(
        "kube-apiserver --advertise-address=192.0.2.7 --service-cluster-ip-range=fd00:96::/112\n",
    ),
    sound: Example::of(
        "kube-apiserver --advertise-address=192.0.2.7 --service-cluster-ip-range=10.96.0.0/12\n",
    ),
    upstream: "kube-apiserver: `validatePublicIPServiceClusterIPRangeIPFamilies` in `cmd/kube-apiserver/app/options`",
    ..Rule::usual()
};

pub(super) fn read(
    flags: &CommandLine,
    server: &ApiServer,
    validator: &mut Validator,
) -> Vec<Sourced<IpNet>> {
    let ranges = match flags.values(FLAG).pop() {
        Some(value) if is_blank(&value.text) || is_variable(&value, flags) => Vec::new(),
        Some(value) if !value.text.is_empty() => stated(&value, server, validator).unwrap_or_default(),
        None if flags.is_partial => Vec::new(),
        empty => {
            let because = format!("The API server falls back on this when `{FLAG}` is missing or empty.");
            let place = empty.map_or_else(|| server.place.clone(), |value| value.place);
            vec![Sourced::default(net::literal(FALLBACK), because).at(place)]
        }
    };
    let publishes_itself = flags.value("--endpoint-reconciler-type").is_none_or(|kind| kind.text != "none");
    if publishes_itself && let Some(first) = ranges.first() {
        check_family(first, server, validator);
    }
    ranges
}

/// Whether a range may be larger than /12 or /108.
pub fn allows_wide(version: Version, flags: &CommandLine) -> bool {
    let emulated = flags.items("--emulated-version").pop();
    let version =
        emulated.and_then(|value| Version::parse(value.text.trim_start_matches("kube="))).unwrap_or(version);
    let gates = flags.items("--feature-gates");
    // Before 1.31 there was only the first gate.
    let needed = &WIDE_RANGE_GATES[..if version.since(1, 31) { 2 } else { 1 }];
    needed.iter().all(|&(name, on_since)| {
        let setting =
            gates.iter().rev().find_map(|gate| gate.text.trim_start_matches("kube:").strip_prefix(name));
        setting.map_or(version.since(1, on_since), |setting| setting.eq_ignore_ascii_case("=true"))
    })
}

pub const SIZE_ADVICE: &str = "Choose a CIDR from /12 to /28, or from /108 to /124.";

/// Why the API server will not start with a CIDR of this size, as the end of a sentence.
pub fn size_fault(range: IpNet, is_first: bool, allows_wide: bool) -> Option<&'static str> {
    match net::host_bits(range) {
        ..FEWEST_HOST_BITS if is_first => {
            Some("the API server needs at least 8 addresses, which is /29 or /125")
        }
        bits if bits > MOST_HOST_BITS && !allows_wide => Some(
            "the API server takes none larger than /12 or /108, a limit that is lifted by default from 1.34",
        ),
        _ => None,
    }
}

fn stated(value: &Token, server: &ApiServer, validator: &mut Validator) -> Option<Vec<Sourced<IpNet>>> {
    validator.zeros = LeadingZeros::Decimal;
    let mut ranges: Vec<Sourced<IpNet>> = Vec::new();
    for part in value.split(',') {
        let range = validator.cidr(&part)?;
        if let Some(why) = size_fault(range.value, ranges.is_empty(), server.allows_wide_ranges) {
            validator.invalid(&part, why).help(SIZE_ADVICE).twin_of(UNUSABLE);
            return None;
        }
        if ranges.iter().any(|earlier| net::same_family(earlier.value, range.value)) {
            validator.invalid(value, "it takes one CIDR, or one of each family").help(
                "Keep one CIDR of each family. From 1.33, further ones can be added as `ServiceCIDR` objects.",
            ).twin_of(UNUSABLE);
            return None;
        }
        ranges.push(range.with(range.value.trunc()).because(format!("Set by `{FLAG}`.")));
    }
    Some(ranges)
}

/// The API server starts only if it advertises an address in the family of its first service CIDR.
pub fn family_fault(address: IpAddr, first: IpNet) -> Option<String> {
    let (found, wanted) = (net::family(address), net::family(first.network()));
    if found == wanted {
        return None;
    }
    Some(format!(
        "The advertise address `{address}` is {found}, but the first service CIDR, `{first}`, is {wanted}, so the \
         API server exits as it starts."
    ))
}

fn check_family(range: &Sourced<IpNet>, server: &ApiServer, validator: &mut Validator) {
    let Some(address) = &server.advertise_address else { return };
    let Some(message) = family_fault(address.value, range.value) else { return };
    let (family, range_family) = (net::family(address.value), net::family(range.value.network()));
    validator
        .refuse(&ADVERTISE_FAMILY, range.place.clone().unwrap_or_default(), message)
        .related(address.place.as_ref(), "The API server's address")
        .help(format!("Put an {family} CIDR first in `{FLAG}`, or advertise an {range_family} address."));
}
