//! What `openssl x509` prints with `-text` or `-ext subjectAltName`, or its line of names alone.

use super::{Contents, Item, San, is_masked};
use crate::input::Excerpt;

const HEADING: &str = "Certificate:";
const SAN_HEADING: &str = "X509v3 Subject Alternative Name";
const NAME: &str = "DNS:";
const ADDRESS: &str = "IP Address:";

pub fn starts_at(rest: &str) -> bool {
    let mut lines = rest.lines().map(str::trim);
    match lines.next().unwrap_or("") {
        HEADING => lines.next().is_some_and(|line| line == "Data:" || line == "..."),
        "X509v3 extensions:" => true,
        line => line.starts_with(SAN_HEADING) || starts_list(line),
    }
}

pub fn parse(text: &Excerpt) -> Vec<Item> {
    let mut printouts: Vec<Printout> = Vec::new();
    let mut lines = text.text().lines().map(str::trim);
    while let Some(line) = lines.next() {
        let is_list = starts_list(line.rsplit("Alternative Name:").next().unwrap_or(line).trim_start());
        let has_no_room = printouts.last().is_none_or(|last| last.has_list);
        if line == HEADING || (is_list && has_no_room) {
            let contents = Contents { span: text.token(line).place.span, ..Contents::default() };
            printouts.push(Printout { contents, ..Printout::default() });
        }
        let Some(printout) = printouts.last_mut() else { continue };
        if is_list {
            let mut range = text.range_of(line);
            while lines.clone().next().is_some_and(|next| continues(&text.text()[range.clone()], next)) {
                range.end = lines.next().map_or(range.end, |next| text.range_of(next).end);
            }
            printout.read_list(text, &text.text()[range]);
        } else {
            printout.read_line(line);
        }
    }
    printouts.into_iter().map(Printout::into_item).collect()
}

#[derive(Default)]
struct Printout {
    contents: Contents,
    has_list: bool,
    has_gaps: bool,
    has_key: bool,
    /// The signature after the extensions was reached.
    has_end: bool,
}

impl Printout {
    fn read_line(&mut self, line: &str) {
        if let Some((_, name)) = line.strip_prefix("Subject:").and_then(|subject| subject.rsplit_once("CN")) {
            let name = name.trim_start_matches([' ', '=']).split([',', '/']).next();
            self.contents.common_name = name.unwrap_or("").to_owned();
        }
        self.contents.is_authority |= line.starts_with("CA:TRUE");
        self.has_gaps |= is_masked(line) || line.starts_with(SAN_HEADING);
        self.has_end |= self.has_key && line.starts_with("Signature Algorithm");
        self.has_key |= line.starts_with("Subject Public Key Info");
    }

    fn read_list(&mut self, text: &Excerpt, list: &str) {
        let contents = &mut self.contents;
        self.has_list = true;
        contents.span = text.token(list).place.span;
        for entry in list.split(',').map(str::trim) {
            let (is_name, value) = match (entry.split_once(NAME), entry.split_once("Address:")) {
                (Some((_, name)), _) => (Some(true), name.trim()),
                (_, Some((_, address))) => (Some(false), address.trim()),
                _ => (None, entry),
            };
            let span = text.token(value).place.span;
            let is_hidden = value.is_empty() || is_masked(value) || value.contains(char::is_whitespace);
            match is_name {
                Some(true) if is_hidden => contents.hides_names = true,
                Some(true) => contents.sans.push(San::name(value, span)),
                Some(false) => match San::address(value, span) {
                    Some(address) => contents.sans.push(address),
                    None => contents.hides_addresses = true,
                },
                None if is_hidden => (contents.hides_names, contents.hides_addresses) = (true, true),
                None => {}
            }
        }
    }

    /// Only a whole printout shows that a certificate has no SANs at all.
    fn into_item(self) -> Item {
        let is_known = self.has_list || self.contents.is_authority || (self.has_end && !self.has_gaps);
        if is_known { Item::Certificate(self.contents) } else { Item::Elided(self.contents.span) }
    }
}

/// With a space after the colon, it would be YAML or some other program's output.
fn starts_list(line: &str) -> bool {
    let value = line.strip_prefix(NAME).or_else(|| line.strip_prefix(ADDRESS));
    value.is_some_and(|value| value.starts_with(|first: char| !first.is_whitespace()))
}

/// Whether a terminal or a mail program has wrapped the list onto the next line.
fn continues(list: &str, next: &str) -> bool {
    let is_more = next.contains(NAME) || next.contains("Address:");
    is_more && (list.ends_with(',') || !starts_list(next))
}
