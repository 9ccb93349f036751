//! What the probes of CoreDNS's container ask for.

use super::deployment::containers;
use super::file::{Corefile, CorefileRole};
use crate::base::{Place, names, set_of};
use crate::input::Piece;

/// An HTTP probe of a CoreDNS container.
pub struct Probe {
    pub place: Place,
    pub port: u16,
    pub is_readiness: bool,
}

/// With several Corefiles, nothing tells which container has which.
pub fn unserved(pieces: &[&Piece], corefiles: &[Corefile]) -> Vec<Probe> {
    let mut own = corefiles.iter().filter(|corefile| corefile.role != CorefileRole::NodeCache);
    let (Some(corefile), None) = (own.next(), own.next()) else { return Vec::new() };
    let ports = corefile.blocks.iter().flat_map(|block| &block.http_ports);
    let Some(ports) = ports.copied().collect::<Option<Vec<u16>>>().map(set_of) else { return Vec::new() };
    let mut probes = probes(pieces);
    probes.retain(|probe| corefile.is_whole && !ports.contains(&probe.port));
    probes
}

fn probes(pieces: &[&Piece]) -> Vec<Probe> {
    let mut probes = Vec::new();
    for container in pieces.iter().flat_map(|piece| containers(piece)) {
        if !names::image_name(container.get("image").str()).ends_with("coredns") {
            continue;
        }
        for field in ["readinessProbe", "livenessProbe"] {
            let port = container.get(field).at("httpGet.port");
            let mut ports = container.get("ports").items();
            let named = ports.find(|named| port.is_set() && named.get("name").str() == port.str());
            let number = named.map_or(port, |named| named.get("containerPort")).int();
            if let Some(number) = number.and_then(|number| u16::try_from(number).ok()) {
                probes.push(Probe {
                    place: port.place(),
                    port: number,
                    is_readiness: field == "readinessProbe",
                });
            }
        }
    }
    probes
}
