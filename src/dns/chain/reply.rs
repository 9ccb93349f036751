//! What DNS says to one query, and the way that the query took.

use serde::Serialize;

use crate::base::{Place, Text};
use crate::input::corefile::written;

/// What DNS says to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Answer,
    Nxdomain,
    Nodata,
    Servfail,
    Refused,
}

/// What a stop on a query's way is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum HopKind {
    /// The pod's nameserver.
    Pod,
    /// The node-local cache, with its server block.
    Cache,
    /// CoreDNS, with its server block.
    Block,
    Plugin,
    /// A Service, or a line of a hosts or zone file.
    Record,
    Upstream,
}

#[derive(Clone)]
pub struct Hop {
    pub kind: HopKind,
    pub label: String,
    pub because: Text,
    pub place: Option<Place>,
    /// The query goes wrong here, rather than just finding no such name.
    pub breaks: bool,
}

impl Hop {
    pub fn new(kind: HopKind, label: &str, place: Option<&Place>, because: impl Into<Text>) -> Hop {
        let place = place.and_then(written).cloned();
        Hop { kind, label: label.to_owned(), because: because.into(), place, breaks: false }
    }

    pub fn plugin(name: &str, place: &Place, because: impl Into<Text>) -> Hop {
        Hop::new(HopKind::Plugin, name, Some(place), because)
    }
}

/// Who wrote a reply.
#[derive(Clone, PartialEq)]
pub enum Author {
    Plugin(Text),
    /// As `upstreams` spells it.
    Upstream(String),
    /// No block has the name, or no plugin of its block.
    Nobody,
    /// The request's `zone` stands for all of DNS.
    Zone,
}

impl Author {
    /// As the report's `answeredBy` has it.
    pub fn name(&self) -> Option<&str> {
        match self {
            Author::Plugin(name) => Some(name),
            Author::Upstream(server) => Some(server),
            Author::Nobody => Some("none"),
            Author::Zone => None,
        }
    }
}

/// What is special about a reply, beyond its outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    /// An answer with records but no address, such as an alias alone.
    NoAddress,
    /// `hosts` or `template` fails a name that it lacks.
    NoFallthrough,
    /// Nothing came back.
    Silence,
    Loop,
    /// The upstreams of one `forward` disagree, and chance picks one.
    Chance,
}

/// What DNS says of one name, and how that is known.
#[derive(Clone)]
pub struct Reply {
    pub outcome: Outcome,
    /// Empty also for an answer whose addresses the input does not show.
    pub addresses: Vec<String>,
    pub assumed: bool,
    pub because: Text,
    /// What an assumed answer depends on, for a lookup that ends with it.
    pub caveat: Option<&'static str>,
    pub author: Author,
    pub trouble: Option<Trouble>,
    /// It fails the A query, and the resolver goes by the AAAA query's empty reply.
    pub spares_aaaa: bool,
    /// The name that the records stand under, where that is not the one that was asked for.
    pub owner: Option<String>,
    /// From the author back to the pod.
    pub hops: Vec<Hop>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RecordType {
    A,
    Aaaa,
}

impl RecordType {
    pub fn name(self) -> &'static str {
        if self == RecordType::A { "A" } else { "AAAA" }
    }
}

impl Outcome {
    pub fn code(self) -> &'static str {
        match self {
            Outcome::Answer => "NOERROR",
            Outcome::Nxdomain => "NXDOMAIN",
            Outcome::Nodata => "NODATA",
            Outcome::Servfail => "SERVFAIL",
            Outcome::Refused => "REFUSED",
        }
    }

    pub fn is_server_failure(self) -> bool {
        matches!(self, Outcome::Servfail | Outcome::Refused)
    }
}

impl Reply {
    pub fn known(outcome: Outcome, because: impl Into<Text>) -> Reply {
        Reply {
            outcome,
            addresses: Vec::new(),
            assumed: false,
            because: because.into(),
            caveat: None,
            author: Author::Nobody,
            trouble: None,
            spares_aaaa: false,
            owner: None,
            hops: Vec::new(),
        }
    }

    pub fn assumed(outcome: Outcome, because: impl Into<Text>) -> Reply {
        Reply { assumed: true, ..Reply::known(outcome, because) }
    }

    pub fn with(self, addresses: Vec<String>) -> Reply {
        Reply { addresses, ..self }
    }

    pub fn troubled(self, trouble: Trouble) -> Reply {
        Reply { trouble: Some(trouble), ..self }
    }

    pub fn doubted(mut self, is_doubted: bool) -> Reply {
        self.assumed |= is_doubted;
        self
    }

    /// Adds the stop before those that it has.
    pub fn via(mut self, hop: Hop) -> Reply {
        self.hops.push(hop);
        self
    }

    /// The stop at which it was decided, with the reply's own reason.
    pub fn at(self, kind: HopKind, label: &str, place: Option<&Place>) -> Reply {
        let breaks = self.outcome.is_server_failure() || self.trouble == Some(Trouble::NoAddress);
        let hop = Hop { breaks, ..Hop::new(kind, label, place, self.because.clone()) };
        self.via(hop)
    }

    pub fn by_plugin(mut self, name: &'static str, place: &Place) -> Reply {
        self.author = Author::Plugin(name.into());
        if self.hops.is_empty() {
            return self.at(HopKind::Plugin, name, Some(place));
        }
        self.via(Hop::plugin(name, place, "The name is in its zones."))
    }

    /// The stop of the plugin that wrote it.
    pub fn author_hop(&self) -> Option<&Hop> {
        self.hops.iter().find(|hop| hop.kind == HopKind::Plugin && self.is_by(&hop.label))
    }

    pub fn is_by(&self, plugin: &str) -> bool {
        matches!(&self.author, Author::Plugin(name) if name == plugin)
    }

    pub fn has_address(&self) -> bool {
        self.outcome == Outcome::Answer && self.trouble != Some(Trouble::NoAddress)
    }

    /// Keeps the addresses that a query of this type gets.
    pub fn of_type(mut self, record_type: RecordType) -> Reply {
        let had_addresses = !self.addresses.is_empty();
        self.addresses.retain(|address| address.contains(':') == (record_type == RecordType::Aaaa));
        if had_addresses && self.addresses.is_empty() {
            self.outcome = Outcome::Nodata;
            self.because = "It has addresses only in the other family.".into();
        }
        self
    }
}
