//! The service and pod CIDRs, with what only kubeadm says of them.

use std::net::IpAddr;

use super::config::{Argument, Config, Setting};
use super::rules::DEPRECATED_VALUE;
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::installers::shared::ranges::{self, Limits};
use crate::installers::shared::{overrides, place_of, token};
use crate::observed::apiserver;

pub fn derive(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    cluster.service_ranges = ranges::read(config.service_subnet.values(), Limits::SERVICES, validator);
    cluster.pod_ranges = ranges::read(config.pod_subnet.values(), Limits::PODS, validator);
    if let Setting::Unset(place) = &config.service_subnet {
        let default = Sourced::default(net::literal("10.96.0.0/12"), "kubeadm's default service CIDR.");
        cluster.service_ranges.push(Sourced { place: place.clone(), ..default });
    }
    for range in cluster.service_ranges.iter().chain(&cluster.pod_ranges) {
        if net::overlap(range.value, net::literal("fec0::/10")) {
            let message = format!("`{}` holds site-local addresses, which IPv6 has deprecated.", range.value);
            let finding = validator.findings.add(&DEPRECATED_VALUE, place_of(range), message);
            finding.help("Use a unique local range, inside `fd00::/8`.").unless_refused_here();
        }
    }
}

/// kubeadm hands the API server's arguments on unchecked, and compares no families.
pub fn start_api_server(
    config: &Config,
    advertised: Option<Sourced<IpAddr>>,
    cluster: &mut Cluster,
    findings: &mut Findings,
) {
    let arguments = config.api_server_args.iter();
    let mut known = arguments.filter_map(|argument| Some((&*argument.name, token(argument.value.as_ref()?))));
    ranges::apply_api_server_flags(&overrides::of_pairs(&mut known), cluster, findings);
    let validator = &mut Validator::new(apiserver::PROGRAM, LeadingZeros::Decimal, findings);
    let advertised = match Argument::last(&config.api_server_args, "advertise-address") {
        Some(argument) => argument.value.as_ref().and_then(|value| validator.address(&token(value))),
        None => advertised,
    };
    if let Some((address, services)) = advertised.zip(cluster.service_ranges.first()) {
        ranges::check_advertised(&address, services, validator);
    }
    ranges::check_pod_families(cluster, findings);
}
