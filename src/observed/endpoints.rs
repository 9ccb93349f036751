//! The addresses behind Services, from EndpointSlices and Endpoints.

use std::net::IpAddr;

use super::{Context, Observed, Reader};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Place};
use crate::input::Piece;
use crate::input::yaml::Node;

pub static READER: Reader = Reader { read, rules: &[] };

/// One object. A Service may have several.
pub struct Endpoints {
    pub service: String,
    pub namespace: String,
    pub place: Place,
    pub endpoints: Vec<Endpoint>,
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
    findings.identify(piece.id, kind).partial("Only its addresses are read.");
    let mut object = Endpoints {
        service: service.str().to_owned(),
        namespace: namespace.to_owned(),
        place: root.at("metadata.name").place(),
        endpoints: Vec::new(),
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

impl Endpoints {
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
