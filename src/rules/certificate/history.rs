//! The settings that a certificate seems to date from.

use std::net::IpAddr;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Origin, Sourced};
use crate::observed::certificate::{Certificate, domain_of};
use crate::rules::Model;

/// Sentences, each behind a space, on the settings that the certificate seems to date from.
pub fn history(model: &Model, certificate: &Certificate, missing: &[&Sourced<String>]) -> String {
    let mut sentences = String::new();
    if model
        .effective
        .api_address
        .as_ref()
        .is_some_and(|address| missing.iter().any(|san| san.value == address.value))
    {
        sentences += " Without the API Service's address, no program in a pod can reach the API.";
        if let Some(start) = issued_range(certificate) {
            sentences +=
                &format!(" It seems to have been issued for a service CIDR that starts at `{start}`.");
        }
        // A default stands nowhere in the input, so it is easily overlooked.
        let range = model.cluster.as_ref().and_then(|cluster| cluster.service_ranges.first());
        if let Some(range) = range.filter(|range| range.origin == Origin::Default) {
            sentences += &format!(" Nothing sets the CIDR here, so it is the default, `{}`.", range.value);
        }
    }
    let lacks_full_name = missing.iter().any(|san| domain_of(&san.value).is_some());
    if lacks_full_name && let Some((domain, _)) = certificate.domains().first() {
        sentences += &format!(" It was issued for the cluster domain {}.", quote(domain));
    }
    sentences
}

/// The start of the service CIDR that it seems to have been issued for.
pub fn issued_range(certificate: &Certificate) -> Option<IpAddr> {
    certificate.sans.iter().filter(|san| san.is_address).find_map(|san| start_of_range(&san.value))
}

/// An address that ends in 1 is seldom a node's, since that is usually the gateway's.
pub fn start_of_range(address: &str) -> Option<IpAddr> {
    let address = net::parse_ip(address, LeadingZeros::Refused).filter(|address| !address.is_loopback())?;
    let block = net::IpNet::new(address, if address.is_ipv6() { 112 } else { 24 }).ok()?;
    (net::nth(block, 1) == Some(address)).then(|| block.network())
}
