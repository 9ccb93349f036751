//! The names in the API server's certificate that every installer has in common.

use std::net::IpAddr;

use super::{Cluster, address_in};
use crate::base::Sourced;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;

/// The API Service's full name, less the cluster domain.
pub const SERVICE_NAME: &str = "kubernetes.default.svc";

pub const SERVICE_ADDRESS_REASON: &str = "The API Service's address, which clients in pods connect to.";

pub fn full_service_name(domain: &Sourced<String>) -> Sourced<String> {
    let name = format!("{SERVICE_NAME}.{}", domain.value);
    domain.derive(name, "The API Service's full name, under the cluster domain.")
}

impl Cluster {
    /// A name that stands twice is reported once, with its first reason.
    pub fn add_san(&mut self, san: Sourced<String>) {
        self.sans.push(san);
    }

    pub fn add_address_san(&mut self, address: &Sourced<IpAddr>, because: &'static str) {
        self.add_san(address.with(address.value.to_string()).because(because));
    }

    /// A name or an address as the user wrote it. The certificate holds an address in canonical form.
    pub fn add_host_san(&mut self, mut host: Sourced<String>, zeros: LeadingZeros) {
        if let Some(address) = net::parse_ip(&host.value, zeros) {
            host.value = address.to_string();
        }
        self.add_san(host);
    }

    /// `localhost` and the like.
    pub fn add_loopback_sans(&mut self, names: &[&str]) {
        for &name in names {
            self.add_san(Sourced::default(name.to_owned(), "For clients on the API server's own node."));
        }
    }

    /// The four names of the API Service. Set `domain` first.
    pub fn add_service_name_sans(&mut self) {
        for (name, because) in [
            ("kubernetes", "The API Service's name within the `default` namespace."),
            ("kubernetes.default", "The API Service's name from any namespace."),
            (SERVICE_NAME, "The API Service's name without the cluster domain."),
        ] {
            self.add_san(Sourced::default(name.to_owned(), because));
        }
        self.add_san(full_service_name(&self.domain));
    }

    /// The API Service's address. Set `service_ranges` first.
    pub fn add_service_address_san(&mut self) {
        if let Some(address) = self.api_service_ip() {
            self.add_address_san(&address, SERVICE_ADDRESS_REASON);
        }
    }

    /// For an installer that adds the first address of every service CIDR, and not only the API Service's.
    pub fn add_first_address_sans(&mut self) {
        for address in self.service_ranges.iter().filter_map(|range| address_in(range, 1)).collect::<Vec<_>>()
        {
            self.add_address_san(
                &address,
                "The first address of a service CIDR, which is kept for the API Service.",
            );
        }
    }

    /// Whether `sans` and `runtime_sans` together are all that the certificate will hold.
    pub fn lists_its_sans(&self) -> bool {
        self.has_installer
            && !self.sans.is_empty()
            && self.unknown.iter().all(|unknown| unknown.fact != "apiServerSans")
    }

    pub fn how_to_add_san(&self, host: &str) -> String {
        match self.extra_sans_field {
            "" => "Connect by a name that it covers.".to_owned(),
            field => format!("Add {} to `{field}`.", quote(host)),
        }
    }
}
