//! The one cluster model, which every installer produces, and what follows from it.

mod capacity;
pub mod change_policy;
mod coredns;
pub mod free_cidr;
mod kubelet;
pub mod layout;
pub mod namespaces;
mod network;
pub mod sans;
mod upgrade;

use std::net::IpAddr;

pub use capacity::Room;
pub use coredns::{CoreDns, StubDomain};
pub use kubelet::{Kubelet, ResolvLists, ResolvSource, UPLINK_PATH};
pub use network::{Network, NetworkRole, NetworkSource};
pub use upgrade::{Stage, Step, Upgrade};

use crate::base::net::{self, IpNet};
use crate::base::{Place, Sourced, Text, Version};

/// A value that cannot be known is left empty, with the reason in `unknown`.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub name: Option<String>,
    /// The installer's `name`.
    pub tool: &'static str,
    /// False where only the API server's flags describe it, and `tool` is that program.
    pub has_installer: bool,
    pub tool_version: Sourced<Version>,
    pub kubernetes_version: Sourced<Version>,
    /// Where a finding about the cluster as a whole points.
    pub place: Place,
    /// The domain that the certificate and the DNS server are given.
    pub domain: Sourced<String>,
    /// Masked, and with the primary family first. As the API server gets them.
    pub service_ranges: Vec<Sourced<IpNet>>,
    /// Whether the API server takes one larger than /12 or /108, where the installer shows its flags.
    pub allows_wide_service_cidrs: Option<bool>,
    pub pod_ranges: Vec<Sourced<IpNet>>,
    /// The prefix length of each node's block, in the order of `pod_ranges`.
    /// Empty where no blocks are handed out.
    pub node_masks: Vec<Sourced<u8>>,
    pub room: Room,
    /// The service CIDR is meant to lie in the pod CIDR, and no node is given that part.
    pub has_services_in_pod_range: bool,
    /// The DNS Service's addresses. What the kubelet hands to pods may differ.
    pub dns_service_ips: Vec<Sourced<IpAddr>>,
    pub dns_service_name: &'static str,
    pub dns_service_namespace: &'static str,
    /// The address of a cache on each node that stands in for the DNS Service.
    pub node_local_dns: Option<Sourced<IpAddr>>,
    /// Whether the DNS server is CoreDNS, forwarding to the servers in the kubelet's resolv.conf.
    pub forwards_to_node_dns: bool,
    pub coredns: CoreDns,
    /// The settings of an ordinary node's kubelet.
    pub kubelet: Kubelet,
    /// Kubelets of the control plane or of a node group, where they have settings of their own.
    pub other_kubelets: Vec<Kubelet>,
    /// The API server certificate's names and addresses, in canonical form. Add with `add_san`.
    pub sans: Vec<Sourced<String>>,
    /// SANs known only at run time, in words.
    pub runtime_sans: Vec<Text>,
    /// The steps that make this installer issue the API server's certificate again.
    pub reissue_steps: &'static str,
    /// The field in which a user adds a SAN, as their file spells it.
    pub extra_sans_field: &'static str,
    /// The networks and addresses around the cluster's own ranges.
    pub networks: Vec<Network>,
    pub unknown: Vec<Unknown>,
    pub upgrade: Option<Upgrade>,
    pub on_change: change_policy::ChangePolicy,
}

/// What advice needs to know of the installer.
pub struct Platform {
    pub title: &'static str,
    /// Empty where names cannot be added, or the way is not known.
    pub extra_sans_field: &'static str,
}

/// Why a value is left out.
#[derive(Clone, Debug)]
pub struct Unknown {
    /// The report's name for it, such as `serviceCidrs`.
    pub fact: &'static str,
    pub because: Text,
}

pub const DEFAULT_DOMAIN: &str = "cluster.local";

impl Cluster {
    pub fn new(
        tool: &'static str,
        tool_version: Sourced<Version>,
        kubernetes_version: Sourced<Version>,
        place: Place,
    ) -> Cluster {
        Cluster {
            name: None,
            tool,
            has_installer: true,
            tool_version,
            kubernetes_version,
            place,
            domain: Sourced::assumed(
                DEFAULT_DOMAIN.to_owned(),
                "The input does not show the cluster domain, so the usual one is assumed.",
            ),
            service_ranges: Vec::new(),
            allows_wide_service_cidrs: None,
            pod_ranges: Vec::new(),
            node_masks: Vec::new(),
            room: Room::default(),
            has_services_in_pod_range: false,
            dns_service_ips: Vec::new(),
            dns_service_name: "kube-dns",
            dns_service_namespace: "kube-system",
            node_local_dns: None,
            forwards_to_node_dns: true,
            coredns: CoreDns::default(),
            kubelet: Kubelet::default(),
            other_kubelets: Vec::new(),
            sans: Vec::new(),
            runtime_sans: Vec::new(),
            reissue_steps: "",
            extra_sans_field: "",
            networks: Vec::new(),
            unknown: Vec::new(),
            upgrade: None,
            on_change: Default::default(),
        }
    }

    /// The API server gives its own Service the first address of the first range, whoever installs it.
    pub fn api_service_ip(&self) -> Option<Sourced<IpAddr>> {
        address_in(self.service_ranges.first()?, 1)
    }

    /// Where to point for a value: at its own place, or else at the cluster.
    pub fn place_of<T>(&self, value: &Sourced<T>) -> Place {
        value.place.as_ref().unwrap_or(&self.place).clone()
    }

    pub fn leave_out(&mut self, fact: &'static str, because: impl Into<Text>) {
        self.unknown.push(Unknown { fact, because: because.into() });
    }

    /// Gives the reason for whichever of the service and pod CIDRs are missing.
    pub fn leave_out_missing_ranges(&mut self, because: &'static str) {
        for (fact, is_missing) in
            [("serviceCidrs", self.service_ranges.is_empty()), ("podCidrs", self.pod_ranges.is_empty())]
        {
            if is_missing && self.unknown.iter().all(|unknown| unknown.fact != fact) {
                self.leave_out(fact, because);
            }
        }
    }

    /// `place` is that of the field which would set another.
    pub fn use_default_domain(&mut self, because: &'static str, place: Option<Place>) {
        self.domain = Sourced { place, ..Sourced::default(DEFAULT_DOMAIN.to_owned(), because) };
    }

    /// The usual wiring. Set `domain` and `dns_service_ips` first.
    pub fn point_kubelet_at_dns_service(&mut self) {
        self.kubelet = Kubelet::pointing_at(&self.dns_service_ips, &self.domain);
    }

    /// The installer makes no DNS Service. The kubelet still points where it did.
    pub fn drop_dns_service(&mut self, because: &'static str) {
        self.dns_service_ips.clear();
        self.forwards_to_node_dns = false;
        self.leave_out("dnsServiceIps", because);
    }

    /// One machine that the ranges have to stay clear of. An address that directly repeats is kept once.
    pub fn add_address(&mut self, label: &'static str, address: &Sourced<IpAddr>) {
        if self.networks.last().is_none_or(|last| last.range.value != address.value.into()) {
            self.networks.push(Network::address(label, address));
        }
    }
}

/// The address `offset` places into a service CIDR, with that as its reason.
pub fn address_in(range: &Sourced<IpNet>, offset: u8) -> Option<Sourced<IpAddr>> {
    let address = net::nth(range.value, offset.into())?;
    Some(
        range.derive(
            address,
            format!("The start of the service CIDR `{}`, plus {offset}.", range.value.trunc()),
        ),
    )
}
