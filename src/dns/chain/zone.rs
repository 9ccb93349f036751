//! What the request says of DNS: `zone` stands for all of it, and `upstreams` for single servers.

use std::collections::BTreeMap;

use super::forward::spelling;
use super::{Outcome, Reply};
use crate::base::{Index, names};
use crate::observed::corefile::zones::endpoint;
use crate::request::{Request, UpstreamAnswers, ZoneAnswer};

pub struct Zone {
    positions: Index,
    answers: Vec<ZoneAnswer>,
}

impl Zone {
    pub fn new(given: &BTreeMap<String, ZoneAnswer>) -> Zone {
        let mut zone = Zone { positions: Index::new(), answers: Vec::new() };
        for (name, answer) in given {
            zone.positions.insert(names::canonical(name), zone.answers.len());
            zone.answers.push(answer.clone());
        }
        zone
    }

    /// An exact name beats a wildcard, and a nearer wildcard beats a farther one.
    /// `who` starts the sentence that gives the reason.
    pub fn reply(&self, query: &str, who: &str) -> Reply {
        let name = names::canonical(query);
        let mut wildcards = name.match_indices('.').map(|(dot, _)| format!("*{}", &name[dot..]));
        let position = self
            .positions
            .get(&name)
            .or_else(|| wildcards.find_map(|wildcard| self.positions.get(&wildcard)));
        let says = |outcome, what: &str| Reply::known(outcome, format!("{who} {what}."));
        match position.map(|&position| &self.answers[position]) {
            None => says(Outcome::Nxdomain, "has no such name"),
            Some(ZoneAnswer::Addresses(list)) if !list.is_empty() => {
                says(Outcome::Answer, "has an address for it").with(list.clone())
            }
            Some(ZoneAnswer::Failure(code)) if code == "SERVFAIL" => says(Outcome::Servfail, "fails for it"),
            Some(ZoneAnswer::Failure(code)) if code == "REFUSED" => says(Outcome::Refused, "refuses it"),
            Some(_) => says(Outcome::Nodata, "has the name, but no address for it"),
        }
    }

    /// Whether it lists this very name, rather than a wildcard above it.
    pub fn lists(&self, name: &str) -> bool {
        self.positions.contains_key(&names::canonical(name))
    }
}

#[derive(Default)]
pub struct Upstreams {
    /// From an address in its usual spelling to a position in `servers`.
    positions: Index,
    servers: Vec<GivenServer>,
}

pub struct GivenServer {
    /// As the request spells it.
    pub key: String,
    /// `None` where it is unreachable.
    pub zone: Option<Zone>,
}

impl Upstreams {
    pub fn of(request: &Request) -> Upstreams {
        let mut upstreams = Upstreams::default();
        for (key, answers) in &request.upstreams {
            let Some((address, port)) = endpoint(key) else { continue };
            let zone = match answers {
                UpstreamAnswers::Zone(zone) => Some(Zone::new(zone)),
                UpstreamAnswers::Unreachable => None,
            };
            upstreams.positions.insert(spelling(address, port), upstreams.servers.len());
            upstreams.servers.push(GivenServer { key: key.clone(), zone });
        }
        upstreams
    }

    pub fn get(&self, server: &str) -> Option<&GivenServer> {
        self.servers.get(*self.positions.get(server)?)
    }

    /// Whether some server lists this very name.
    pub fn lists(&self, name: &str) -> bool {
        self.servers.iter().flat_map(|server| &server.zone).any(|zone| zone.lists(name))
    }
}
