//! The addresses behind Services, from EndpointSlices and Endpoints.

use std::net::IpAddr;

use super::apiserver::objects;
use super::service::{DNS_NAMES, DNS_NAMESPACES};
use super::{Context, Observed, Reader};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Place};
use crate::input::Piece;
use crate::input::yaml::Node;

pub static READER: Reader = Reader { read, rules: &[] };

/// One object. A Service may have several.
#[derive(Default)]
pub struct Endpoints {
    pub service: String,
    pub namespace: String,
    pub place: Place,
    /// Where its addresses stand, or would.
    pub list_place: Place,
    pub endpoints: Vec<Endpoint>,
    pub is_slice: bool,
    /// It was read back from a cluster.
    pub is_live: bool,
    /// It has unready addresses, which this form does not list.
    pub hides_unready: bool,
    /// `None` where its ports' protocols are not shown.
    pub has_udp_port: Option<bool>,
    /// Lines were cut, or an address is blanked out, so there may be more.
    pub is_partial: bool,
}

#[derive(Clone)]
pub struct Endpoint {
    pub address: IpAddr,
    pub hostname: Option<String>,
    pub pod_name: Option<String>,
    pub is_ready: bool,
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some(document) = piece.document() else { return };
    let root = document.root();
    let namespace = root.at("metadata.namespace").text().unwrap_or(context.settings.namespace);
    if document.kind() == "Pod" {
        let listed = root.at("status.podIPs").items().map(|item| item.get("ip"));
        for node in listed.chain([root.at("status.podIP")]) {
            let address = net::parse_ip(node.str(), LeadingZeros::Decimal);
            observed.pod_addresses.extend(address.map(|address| (namespace.to_owned(), address)));
        }
    }
    let (kind, service) = match (document.kind(), document.group_and_version().0) {
        ("EndpointSlice", "discovery.k8s.io" | "") => {
            ("EndpointSlice", root.at("metadata.labels").get("kubernetes.io/service-name"))
        }
        ("Endpoints", "") => ("Endpoints", root.at("metadata.name")),
        _ => return,
    };
    findings.identify(piece.id, kind).partial("Only its addresses and protocols are read.");
    let mut object = Endpoints {
        service: service.str().to_owned(),
        namespace: namespace.to_owned(),
        place: root.at("metadata.name").place(),
        list_place: list_place(root),
        endpoints: Vec::new(),
        is_slice: kind == "EndpointSlice",
        is_live: objects::is_live(piece, root),
        hides_unready: false,
        has_udp_port: has_udp_port(root),
        is_partial: document.tree.is_fragment,
    };
    for endpoint in root.get("endpoints").items() {
        let is_ready = endpoint.at("conditions.ready").bool() != Some(false);
        for address in endpoint.get("addresses").items() {
            object.add(address, endpoint, is_ready);
        }
    }
    for subset in root.get("subsets").items() {
        for (list, is_ready) in [("addresses", true), ("notReadyAddresses", false)] {
            for endpoint in subset.get(list).items() {
                object.add(endpoint.get("ip"), endpoint, is_ready);
            }
        }
    }
    observed.endpoints.push(object);
}

fn list_place(root: Node) -> Place {
    let unready = root.get("subsets").items().next().map(|subset| subset.get("notReadyAddresses"));
    let list = unready.unwrap_or(root.get("endpoints"));
    if list.is_present() || root.get("addressType").is_present() {
        list.key_place()
    } else {
        root.at("metadata.name").place()
    }
}

fn has_udp_port(root: Node) -> Option<bool> {
    let holders = root.get("subsets").items().chain([root]);
    let ports = holders.flat_map(|holder| holder.get("ports").items());
    if root.tree().is_fragment { None } else { ports.map(|port| port.get("protocol").str() == "UDP").max() }
}

impl Endpoints {
    pub fn is_of_cluster_dns(&self) -> bool {
        DNS_NAMES.contains(&self.service.as_str()) && DNS_NAMESPACES.contains(&self.namespace.as_str())
    }

    pub fn ready(&self) -> impl Iterator<Item = &Endpoint> {
        self.endpoints.iter().filter(|endpoint| endpoint.is_ready)
    }

    fn add(&mut self, address: Node, endpoint: Node, is_ready: bool) {
        let Some(address) = net::parse_ip(address.str(), LeadingZeros::Decimal) else {
            self.is_partial = true;
            return;
        };
        let label = |path| endpoint.at(path).text().filter(|name| name.len() <= 253).map(str::to_owned);
        self.endpoints.push(Endpoint {
            address,
            hostname: label("hostname"),
            pod_name: label("targetRef.name"),
            is_ready,
        });
    }
}
