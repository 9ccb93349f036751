//! The complaint of Go's TLS client that a certificate lacks the name or address it connected to.
//! It lists the certificate's addresses if an address was wanted, and else its DNS names.

use super::{Contents, Item, Refusal, San, is_masked};
use crate::input::Excerpt;
use crate::input::blank::words_and_blanks;

/// The ports of kubelets and etcd, and a word that only a webhook's error has.
const OTHER_SERVERS: [&str; 5] = [":10250", ":2379", ":2380", "webhook", "scrape"];

/// What a complaint says, as slices of the text.
struct Complaint<'t> {
    held: Vec<&'t str>,
    wanted: &'t str,
    /// How many words it takes.
    length: usize,
}

pub fn starts_at(rest: &str) -> bool {
    let first = rest.lines().next().unwrap_or("");
    if !first.contains("x509") && !first.contains("certificate") {
        return false;
    }
    // Its opening words may be broken over lines, so the next two are read too.
    let words: Vec<&str> = rest.lines().take(3).flat_map(words).collect();
    let on_first_line = self::words(first).count();
    (0..on_first_line).any(|start| match words[start..] {
        ["x509", "certificate" | "cannot", ..] => opens(&words[start + 1..]),
        _ => complaint(&words[start..]).is_some_and(|complaint| complaint.names_hosts()),
    })
}

pub fn parse(text: &Excerpt) -> Vec<Item> {
    let words: Vec<&str> = words(text.text()).collect();
    let mut items = Vec::new();
    let (mut context, mut next) = (0, 0);
    while next < words.len() {
        let is_marked = words[..next].last().is_some_and(|word| word.ends_with("x509"));
        let Some(complaint) = complaint(&words[next..]).filter(|found| is_marked || found.names_hosts())
        else {
            next += 1;
            continue;
        };
        let is_of_another_server =
            words[context..next].iter().any(|word| OTHER_SERVERS.iter().any(|sign| word.contains(sign)));
        items.push(Item::Certificate(contents(text, words[next], &complaint, is_of_another_server)));
        next += complaint.length;
        context = next;
    }
    items
}

impl Complaint<'_> {
    /// Tells it from a sentence such as "the certificate is valid for one year, not two".
    fn names_hosts(&self) -> bool {
        self.held.iter().chain([&self.wanted]).any(|word| word.trim_end_matches('.').contains(['.', ':']))
    }
}

fn opens(words: &[&str]) -> bool {
    matches!(
        words,
        ["certificate", "is", "valid", "for", ..]
            | ["certificate", "is", "not", "valid", "for", "any", ..]
            | ["cannot", "validate", "certificate", "for", ..]
    )
}

fn complaint<'t>(words: &[&'t str]) -> Option<Complaint<'t>> {
    let holding_none = |wanted, length| Some(Complaint { held: Vec::new(), wanted, length });
    match *words {
        ["cannot", "validate", "certificate", "for", wanted, "because", ..] => holding_none(wanted, 6),
        [
            "certificate",
            "is",
            "not",
            "valid",
            "for",
            "any",
            "names",
            "but",
            "wanted",
            "to",
            "match",
            wanted,
            ..,
        ] => holding_none(wanted, 12),
        ["certificate", "is", "valid", "for", _, "names", "but", "none", "matched", wanted, ..]
        | ["certificate", "is", "valid", "for", _, "IP", "SANs", "but", "none", "matched", wanted, ..] => {
            Some(Complaint { held: vec!["..."], wanted, length: 10 })
        }
        ["certificate", "is", "valid", "for", ref rest @ ..] => {
            let count = rest.iter().position(|&word| word == "not" || word == "certificate")?;
            let ["not", wanted, ..] = rest[count..] else { return None };
            Some(Complaint { held: rest[..count].to_vec(), wanted, length: count + 6 })
        }
        _ => None,
    }
}

fn contents(text: &Excerpt, first: &str, complaint: &Complaint, is_of_another_server: bool) -> Contents {
    let span = |word| text.token(word).place.span;
    let wanted = text.token(complaint.wanted.trim_end_matches('.'));
    let mut shown = std::iter::once(wanted.text.as_str()).chain(complaint.held.iter().copied());
    let lists_addresses = shown.any(|word| San::address(word, wanted.place.span).is_some());
    let san = |word| match lists_addresses {
        true => San::address(word, span(word)),
        false => (!is_masked(word)).then(|| San::name(word, span(word))),
    };
    let sans: Vec<San> = complaint.held.iter().copied().filter_map(san).collect();
    let has_blanks = sans.len() < complaint.held.len();
    Contents {
        span: span(first).to(wanted.place.span),
        sans,
        hides_names: lists_addresses || has_blanks,
        hides_addresses: !lists_addresses || has_blanks,
        refusal: Some(Refusal { wanted, is_of_another_server }),
        ..Contents::default()
    }
}

/// Without the quotes, escapes and punctuation that logs put around them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |character: char| character.is_whitespace() || ",;\"'`\\()[]{}“”".contains(character);
    words_and_blanks(text, is_gap).map(without_colon)
}

/// An IPv6 address may end in two colons of its own.
fn without_colon(word: &str) -> &str {
    word.strip_suffix(':').filter(|rest| !rest.ends_with(':')).unwrap_or(word)
}
