//! A Service's ports, in each of the forms that show them.

use crate::base::{Place, Token};
use crate::input::yaml::Node;
use crate::observed::kubectl::description::Description;

pub struct Port {
    pub number: u16,
    pub is_udp: bool,
    pub place: Place,
    /// A number, or the name of a container's port. `None` where it is not shown.
    pub target: Option<Token>,
    /// The blank `Endpoints` line of this port.
    pub lacks_endpoints: Option<Place>,
}

impl Port {
    pub fn serves_dns(&self) -> bool {
        self.number == 53 && self.is_udp
    }

    /// `53/UDP`, or `53:30053/UDP` with a node port.
    pub(super) fn of_text(token: &Token) -> Option<Port> {
        let (numbers, protocol) = token.text.split_once('/')?;
        Some(Port {
            number: numbers.split(':').next()?.parse().ok()?,
            is_udp: protocol == "UDP",
            place: token.place.clone(),
            target: None,
            lacks_endpoints: None,
        })
    }
}

/// Empty unless all can be read.
pub fn of_manifest(ports: Node) -> Vec<Port> {
    let read = |port: Node| {
        let (number, target) = (port.get("port"), port.get("targetPort"));
        Some(Port {
            number: u16::try_from(number.int()?).ok()?,
            is_udp: port.get("protocol").str() == "UDP",
            place: number.place(),
            target: if target.is_unset() { number.token() } else { target.token() },
            lacks_endpoints: None,
        })
    };
    ports.items().map(read).collect::<Option<_>>().unwrap_or_default()
}

pub fn of_description(description: &Description) -> Vec<Port> {
    let mut ports: Vec<Port> = Vec::new();
    for entry in &description.entries {
        let last_word = description.text.token(entry.value.rsplit([' ', '\t']).next().unwrap_or(""));
        match (entry.label, ports.last_mut()) {
            ("Port", _) => ports.extend(Port::of_text(&last_word)),
            ("TargetPort", Some(port)) => port.target = last_word.split('/').into_iter().next(),
            ("Endpoints", Some(port)) if matches!(entry.value, "" | "<none>") => {
                port.lacks_endpoints = Some(description.place(entry));
            }
            _ => {}
        }
    }
    ports
}
