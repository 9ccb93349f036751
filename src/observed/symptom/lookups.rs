//! What became of a name, as nslookup, dig, host, getent, ping, curl or a Go program reports it.

use std::net::IpAddr;

use super::words::{address, says};
use crate::base::{Place, names};
use crate::input::{Excerpt, Provenance};

pub struct Lookup {
    /// As printed, so perhaps with a search domain. Canonical, and empty where none is shown.
    pub name: String,
    pub place: Place,
    /// The name that was typed, where the command is shown.
    pub asked: Option<String>,
    pub outcome: Outcome,
    /// The server that the resolver chose.
    pub server: Option<IpAddr>,
    pub in_pod: bool,
    pub is_ping: bool,
    /// The same output has an answer too, so a failure is only a step of the search.
    pub is_followed_by_answer: bool,
}

impl Lookup {
    /// An empty answer is either for the other address family, or a search domain's doing.
    pub fn has_failed(&self) -> bool {
        !self.is_followed_by_answer && !matches!(self.outcome, Outcome::Answer(_) | Outcome::NoData)
    }

    /// The name that was meant, as far as that is shown.
    pub fn wanted(&self) -> &str {
        self.asked.as_ref().unwrap_or(&self.name)
    }

    pub fn has_top_level_domain(&self) -> bool {
        ends_at_top_level(self.wanted())
    }

    pub fn is_for_service(&self) -> bool {
        let name = self.wanted();
        name.contains(".svc")
            || name.ends_with(".cluster.local")
            || name.split('.').next() == Some("kubernetes") && name != "kubernetes.io"
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Answer(Option<IpAddr>),
    /// The name exists, but has no address.
    NoData,
    NoSuchName,
    /// SERVFAIL or REFUSED.
    ServerFailure,
    NoReply,
    /// The program does not say why.
    Failure,
}

/// Labels that end a full name, and hardly ever stand in the middle of one.
const TOP_LEVEL: &[&str] = &["com", "org", "net", "io", "gov", "edu", "info", "local", "example"];

pub fn ends_at_top_level(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, last)| TOP_LEVEL.contains(&last))
}

/// Words that tell why a lookup failed, close behind its name.
const REASONS: &[(&str, Outcome)] = &[
    ("no answer", Outcome::NoData),
    ("NXDOMAIN", Outcome::NoSuchName),
    ("3(NXDOMAIN)", Outcome::NoSuchName),
    ("no such host", Outcome::NoSuchName),
    ("connection refused", Outcome::NoReply),
    ("i/o timeout", Outcome::NoReply),
    ("no route", Outcome::NoReply),
    ("SERVFAIL", Outcome::ServerFailure),
    ("2(SERVFAIL)", Outcome::ServerFailure),
    ("REFUSED", Outcome::ServerFailure),
    ("5(REFUSED)", Outcome::ServerFailure),
    ("server misbehaving", Outcome::ServerFailure),
    ("temporary failure", Outcome::Failure),
    ("service not known", Outcome::Failure),
    ("try again", Outcome::Failure),
];
const REASON_WITHIN: usize = 9;

/// Words in front of a name, and whether they alone say that it failed. The last match counts.
const OPENINGS: &[(&str, bool)] = &[
    ("can't find", false),
    ("lookup", false),
    ("host", false),
    ("ping", false),
    ("nslookup can't resolve", true),
    ("could not resolve host", true),
    ("ping bad address", true),
    ("wget bad address", true),
    ("ping unknown host", true),
    ("getaddrinfo ENOTFOUND", true),
    ("getaddrinfo EAI_AGAIN", true),
    ("java.net.UnknownHostException", true),
    ("temporary failure resolving", true),
    ("unable to resolve host address", true),
    ("could not translate host name", true),
    ("host not found in upstream", true),
    ("host not found in resolver", true),
    ("UnknownHostException", true),
    ("failed to resolve host", true),
    ("nc bad address", true),
];

const PROGRAMS: &[&str] = &["nslookup", "dig", "ping", "ping6", "host", "hosts", "ahosts", "drill"];

pub fn find(text: &Excerpt, words: &[&str], from: &Provenance, is_lookup_output: bool) -> Vec<Lookup> {
    let typed = from.command.iter().flat_map(|command| &command.words).take(64);
    let arguments = typed.map(|word| word.text.as_str()).skip_while(|word| !PROGRAMS.contains(word));
    let asked = arguments
        .clone()
        .find(|word| is_name(word) && !PROGRAMS.contains(word) && word.contains(char::is_lowercase));
    let is_server_chosen = arguments.skip(1).any(|word| address(word.trim_start_matches('@')).is_some());
    let named_server = words.windows(2).find(|pair| says(pair, "server")).and_then(|pair| address(pair[1]));

    let mut lookups: Vec<Lookup> = Vec::new();
    let mut follows_alias = false;
    for start in 0..words.len() {
        let rest = &words[start..];
        let answered = || if follows_alias { None } else { answer(rest, is_lookup_output, start == 0) };
        let Some((word, name, outcome)) = failure(rest).or_else(answered) else { continue };
        // Where the name was cut off, the next line's first word is none.
        if !name.contains('.') && outcome == Outcome::Failure && starts_line(text, word) {
            continue;
        }
        follows_alias |= is_lookup_output && outcome == Outcome::Answer(None);
        let name = if name.is_empty() { asked.unwrap_or("") } else { name };
        let names_server = says(rest, "lookup") || (outcome == Outcome::NoReply && address(word).is_some());
        let server = if names_server { rest.get(3).and_then(|word| address(word)) } else { named_server };
        lookups.push(Lookup {
            name: names::canonical(name),
            place: text.token(word).place,
            asked: asked.map(names::canonical),
            outcome,
            server: if is_server_chosen { None } else { server },
            in_pod: from.in_pod,
            is_ping: rest[0] == "PING",
            is_followed_by_answer: false,
        });
    }
    let has_answer =
        is_lookup_output && lookups.iter().any(|lookup| matches!(lookup.outcome, Outcome::Answer(_)));
    lookups.iter_mut().for_each(|lookup| lookup.is_followed_by_answer = has_answer);
    lookups
}

fn starts_line(text: &Excerpt, word: &str) -> bool {
    text.text()[..text.range_of(word).start].trim_end_matches(' ').ends_with('\n')
}

/// The word to point at, the name if the line has one, and what became of it.
type Sighting<'t> = (&'t str, &'t str, Outcome);

fn failure<'t>(words: &[&'t str]) -> Option<Sighting<'t>> {
    let reason =
        |words: &[&str]| REASONS.iter().find(|(phrase, _)| says(words, phrase)).map(|(_, outcome)| *outcome);
    if says(words, "no servers could be reached") {
        return Some((words[4], "", Outcome::NoReply));
    }
    if says(words, "opcode QUERY status") {
        return Some((words.get(3)?, "", reason(&words[3..])?));
    }
    // nginx
    if says(&words[1..], "could not be resolved") && words[0].contains('.') && is_name(words[0]) {
        let is_absent = words.get(5) == Some(&"(3");
        return Some((words[0], words[0], if is_absent { Outcome::NoSuchName } else { Outcome::Failure }));
    }
    if says(words, "communications error to") || says(words, "nslookup write to") {
        address(words.get(3)?)?;
        return Some((words[3], "", Outcome::NoReply));
    }
    // Python, and others that print what getaddrinfo says.
    if says(words, "[Errno -3]") || says(words, "[Errno -2]") {
        return Some((words[1], "", Outcome::Failure));
    }
    let (opening, is_enough) = OPENINGS.iter().rfind(|(phrase, _)| says(words, phrase))?;
    let (name, after) =
        words[opening.split(' ').count()..].split_first().filter(|(name, _)| is_name(name))?;
    let within = match *opening {
        "lookup" if says(after, "on") && after.get(1).is_some_and(|word| address(word).is_some()) => {
            REASON_WITHIN
        }
        "host" if says(after, "not found") => 3,
        "ping" if says(after, "name or") => 3,
        _ => 1,
    };
    let outcome = (0..within.min(after.len())).find_map(|start| reason(&after[start..]));
    Some((name, name, outcome.or(is_enough.then_some(Outcome::Failure))?))
}

/// An alias is an answer with no address.
fn answer<'t>(words: &[&'t str], is_lookup_output: bool, is_first: bool) -> Option<Sighting<'t>> {
    let (name, address) = match *words {
        // A line of CoreDNS's query log.
        ["IN", name, "udp" | "tcp", _, _, _, "NOERROR", ..] => (name, None),
        _ if !is_lookup_output => return None,
        [name, "canonical", "name", ..] | [name, "is", "an", "alias", ..] | [name, _, "IN", "CNAME", ..] => {
            (name, None)
        }
        ["Name", name, "Address", number, word, ..] if number.parse::<u8>().is_ok() => {
            (name, Some(address(word)?))
        }
        ["Name", name, "Address" | "Addresses", word, ..]
        | [name, "has", "address", word, ..]
        | [name, "has", "IPv6", "address", word, ..]
        | [name, _, "IN", "A" | "AAAA", word, ..] => (name, Some(address(word)?)),
        ["PING", name, word, ..] => (name.split('(').next()?, Some(address(word)?)),
        [word, "STREAM", name, ..] | [word, name, ..] if is_first => (name, Some(address(word)?)),
        _ => return None,
    };
    is_name(name).then_some((name, name, Outcome::Answer(address)))
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
        && word.len() <= 254
        && word.contains(|letter: char| letter.is_ascii_alphabetic())
        && word.chars().all(names::is_host_character)
}
