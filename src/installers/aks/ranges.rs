//! The service and pod CIDRs and the DNS Service, with what az, the provider and AKS each refuse.

use super::description::{Description, Mode};
use super::{AKS, AZ};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced};
use crate::cluster::{Cluster, address_in};
use crate::fields::{FORBIDDEN, REQUIRED, Validator, subject};
use crate::installers::shared::cloud::{Source, TERRAFORM};
use crate::installers::shared::overlap::Side;
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{ADDRESS_FAMILY, Setting, overlap, place_of, token};

const KEPT: &str = "which AKS keeps for itself";
const DEFAULT: &str = "AKS's default.";

/// Each block, with whether AKS is known to refuse it for Services. It refuses all of them for pods.
const RESERVED: [(&str, bool); 4] =
    [("169.254.0.0/16", true), ("172.30.0.0/16", false), ("172.31.0.0/16", false), ("192.0.2.0/24", false)];

pub fn read(source: &Source, stated: &Description, cluster: &mut Cluster, findings: &mut Findings) {
    let aks = &mut Validator { findings, program: source.refuser(AKS.id), zeros: LeadingZeros::Refused };
    let is_new = !source.is_running();
    let mut pods = stated.pod_cidrs.clone();
    if is_new {
        let client = &mut aks.speaking_for(Some(if source.resource().is_some() { TERRAFORM } else { AZ }));
        refuse_pod_cidr_without_overlay(stated, client);
        if source.resource().is_some() {
            check_as_provider(stated, client);
        }
    }
    match stated.mode {
        Mode::Overlay | Mode::Kubenet if is_new => {
            pods = with_defaults(&pods, stated, ["10.244.0.0/16", "fd12:3456:789a::/64"])
        }
        Mode::Subnet => {
            pods = Setting::Unknown;
            cluster.leave_out(
                "podCidrs",
                "With Azure CNI and no overlay, pods get their addresses from the VNet's subnets.",
            );
        }
        _ => {}
    }
    cluster.pod_ranges = ranges::read(pods.values(), Limits { one_per_family: true, ..Limits::NONE }, aks);
    let mut services = stated.service_cidrs.clone();
    if is_new {
        services = with_defaults(&services, stated, ["10.0.0.0/16", "fd12:3456:789a:1::/108"]);
    }
    let most_bits = if is_new { 20 } else { u8::MAX };
    cluster.service_ranges =
        ranges::read(services.values(), Limits { most_bits, one_per_family: true, ..Limits::NONE }, aks);
    cluster.leave_out_missing_ranges("The input does not determine this CIDR, or it is refused.");
    check_reserved(cluster, aks);
    read_dns_service(stated, cluster, aks);
}

/// A dual-stack cluster gets the default of each family that it does not state.
fn with_defaults(setting: &Setting, stated: &Description, [ipv4, ipv6]: [&str; 2]) -> Setting {
    let mut values = match setting.or_default(ipv4, DEFAULT) {
        Setting::Given(values) => values,
        other => return other,
    };
    if stated.is_dual_stack() && values.len() == 1 && !values[0].value.contains(':') {
        values.push(Sourced::default(ipv6.to_owned(), DEFAULT).at(place_of(&stated.ip_families.values()[1])));
    }
    Setting::Given(values)
}

fn refuse_pod_cidr_without_overlay(stated: &Description, client: &mut Validator) {
    if stated.mode != Mode::Subnet {
        return;
    }
    let Some(pods) = stated.pod_cidrs.value() else { return };
    let place = place_of(pods);
    let message = format!(
        "{} cannot be used with the `azure` plugin outside overlay mode, where pods get their addresses from the VNet.",
        subject(&place)
    );
    client
        .refuse(&FORBIDDEN, place, message)
        .help("Set the plugin's mode to `overlay`, or remove the pod CIDR.");
}

/// `terraform plan` passes these, and `apply` fails.
fn check_as_provider(stated: &Description, provider: &mut Validator) {
    let (services, dns) = (&stated.service_cidrs, &stated.dns_service_ip);
    for (one, other, name) in [(services, dns, "dns_service_ip"), (dns, services, "service_cidr")] {
        if let (Some(value), true) = (one.value(), other.is_unset()) {
            let message = format!(
                "{} is set without `{name}`, and the provider wants both or neither.",
                subject(&place_of(value))
            );
            provider.refuse(&REQUIRED, place_of(value), message).help(format!("Set `{name}` too."));
        }
    }
    for cidrs in [services, &stated.pod_cidrs] {
        if let [_, second] = cidrs.values()
            && !stated.is_dual_stack()
            && !stated.ip_families.is_unknown()
        {
            let message = "Two CIDRs need a dual-stack cluster, and this one has a single family.";
            provider
                .refuse(&ADDRESS_FAMILY, place_of(second), message)
                .help("Set `ip_versions` to IPv4 and IPv6.");
        }
    }
}

pub fn warn_of_reserved(side: Side, aks: &mut Validator) {
    for (block, _) in RESERVED {
        overlap::check_reserved(side, (block, KEPT), &mut aks.speaking_for(None));
    }
}

fn check_reserved(cluster: &Cluster, aks: &mut Validator) {
    for (block, is_refused_for_services) in RESERVED {
        let reserved = (block, KEPT);
        for range in &cluster.pod_ranges {
            overlap::check_reserved(("the pod CIDR", range), reserved, aks);
        }
        let program = if is_refused_for_services { aks.program } else { None };
        for range in &cluster.service_ranges {
            overlap::check_reserved(("the service CIDR", range), reserved, &mut aks.speaking_for(program));
        }
    }
}

fn read_dns_service(stated: &Description, cluster: &mut Cluster, aks: &mut Validator) {
    let services = cluster.service_ranges.iter().find(|range| !net::is_ipv6(range.value));
    let address = match stated.dns_service_ip.value() {
        Some(value) => aks.address(&token(value)).filter(|address| fits(address, value, services, aks)),
        // With another service CIDR, what AKS makes of a missing address is not documented.
        None if stated.dns_service_ip.is_unset() => services
            .filter(|range| range.value == net::literal("10.0.0.0/16"))
            .and_then(|range| address_in(range, 10)),
        None => None,
    };
    match address {
        Some(address) => cluster.dns_service_ips.push(address),
        None => cluster.leave_out(
            "dnsServiceIps",
            "AKS takes this address as it is stated, and the input shows no usable one.",
        ),
    }
}

fn fits(
    address: &Sourced<std::net::IpAddr>,
    written: &Sourced<String>,
    services: Option<&Range>,
    aks: &mut Validator,
) -> bool {
    let Some(services) = services else { return true };
    let why = if !services.value.contains(&address.value) {
        format!("it lies outside the service CIDR, `{}`", services.value)
    } else if net::nth(services.value, 1) == Some(address.value) {
        "the first address of the service CIDR is the API Service's".to_owned()
    } else {
        return true;
    };
    let finding = aks.invalid(&token(written), &why).related(services.place.as_ref(), "The service CIDR");
    if let Some(usual) = net::nth(services.value, 10).map(|address| address.to_string()) {
        finding.help(format!("Use another address in the service CIDR, such as `{usual}`."));
        finding.fix(format!("Write `{usual}`"), &[written.rewrite(&usual)]);
    }
    false
}
