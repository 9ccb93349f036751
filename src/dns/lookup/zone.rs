//! The request's `zone`, which stands for the whole of DNS.

use super::{Outcome, Reply};
use crate::base::{Index, names};
use crate::request::{Request, ZoneAnswer};

pub struct Zone {
    positions: Index,
    replies: Vec<Reply>,
}

impl Zone {
    pub fn of(request: &Request) -> Option<Zone> {
        let mut zone = Zone { positions: Index::new(), replies: Vec::new() };
        for (name, answer) in request.zone.as_ref()? {
            zone.positions.insert(names::canonical(name), zone.replies.len());
            zone.replies.push(reply_of(answer));
        }
        Some(zone)
    }

    /// An exact name beats a wildcard, and a nearer wildcard beats a farther one.
    pub fn reply(&self, query: &str) -> Reply {
        let name = names::canonical(query);
        let mut wildcards = name.match_indices('.').map(|(dot, _)| format!("*{}", &name[dot..]));
        match self
            .positions
            .get(&name)
            .or_else(|| wildcards.find_map(|wildcard| self.positions.get(&wildcard)))
        {
            Some(&position) => self.replies[position].clone(),
            None => Reply::known(Outcome::Nxdomain, "The given zone has no such name."),
        }
    }

    /// Whether it lists this very name, rather than a wildcard above it.
    pub fn lists(&self, name: &str) -> bool {
        self.positions.contains_key(&names::canonical(name))
    }
}

fn reply_of(answer: &ZoneAnswer) -> Reply {
    match answer {
        ZoneAnswer::Addresses(list) if !list.is_empty() => {
            Reply::known(Outcome::Answer, "The given zone has an address for it.").with(list.clone())
        }
        ZoneAnswer::Failure(code) if code == "SERVFAIL" => {
            Reply::known(Outcome::Servfail, "In the given zone its server fails.")
        }
        ZoneAnswer::Failure(code) if code == "REFUSED" => {
            Reply::known(Outcome::Refused, "In the given zone its server refuses.")
        }
        _ => Reply::known(Outcome::Nodata, "In the given zone it exists, but has no address."),
    }
}
