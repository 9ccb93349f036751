//! Services, from manifests and from kubectl's output.

mod described;
mod manifest;
mod ports;
mod printout;
mod row;

use std::net::IpAddr;

pub use ports::Port;

use super::apiserver::PROGRAM;
use super::kubectl::Selector;
use super::{Context, Observed, Reader};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Place, Sourced, Token};
use crate::fields::Validator;
use crate::input::Piece;

pub static READER: Reader = Reader { read, rules: &[] };

/// The names under which installers and charts publish cluster DNS.
pub const DNS_NAMES: [&str; 5] =
    ["kube-dns", "coredns", "coredns-secondary", "rke2-coredns-rke2-coredns", "dns-default"];
pub const DNS_NAMESPACES: [&str; 2] = ["kube-system", "openshift-dns"];

#[derive(Default)]
pub struct Service {
    pub name: String,
    pub namespace: String,
    pub place: Place,
    /// Empty where the API server is left to choose, or the Service is headless.
    pub cluster_ips: Vec<Sourced<IpAddr>>,
    pub is_headless: bool,
    /// The name that an ExternalName Service stands for.
    pub external_name: Option<Token>,
    /// It exists already, rather than being about to be created.
    pub is_live: bool,
    pub has_dns_port: bool,
    /// The input states it, so it is no guess.
    pub is_namespace_shown: bool,
    /// `None` where it is not shown. An empty one selects nothing, and leaves the endpoints to others.
    pub selector: Option<Selector>,
    pub ports: Vec<Port>,
    pub shows_all_ports: bool,
    /// The families that it insists on, as `IPv4` or `IPv6`, each with the field that does so.
    pub required_families: Vec<(&'static str, Place)>,
}

impl Service {
    pub fn is_cluster_dns(&self) -> bool {
        DNS_NAMES.contains(&self.name.as_str()) && DNS_NAMESPACES.contains(&self.namespace.as_str())
    }

    pub fn is_api(&self) -> bool {
        self.name == "kubernetes" && self.namespace == "default"
    }

    /// As kubectl's messages have it: `kube-system/kube-dns`.
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    observed.services.extend(manifest::read(piece, context, findings));
    let described = described::read(piece, context, findings);
    observed.services.extend(described.or_else(|| printout::read(piece, context, findings)));
    observed.services.extend(row::read_all(piece, context));
    if let Some(document) = piece.document().filter(|document| document.kind() == "ServiceCIDR") {
        findings.identify(piece.id, "ServiceCIDR");
        let mut validator = Validator::new(PROGRAM, LeadingZeros::Refused, findings);
        let ranges = document.root().at("spec.cidrs").tokens();
        observed.added_service_ranges.extend(ranges.iter().filter_map(|range| validator.cidr(range)));
    }
}

/// Where the input names no namespace, a well-known name gives it away.
fn usual_namespace<'a>(name: &str, context: &Context<'a>) -> &'a str {
    match name {
        "kubernetes" => "default",
        _ if DNS_NAMES.contains(&name) => DNS_NAMESPACES[0],
        _ => context.settings.namespace,
    }
}
