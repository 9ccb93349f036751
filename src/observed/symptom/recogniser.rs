//! Where the output of nslookup, dig, host, getent or ping starts and ends among other text, and the
//! error lines that would pass for something else.

use std::net::IpAddr;

use super::{cidr_errors, field_errors};
use crate::input::{Form, Next, Provenance, Recogniser, first_line, starts_with_any};

pub static RECOGNISER: Recogniser = Recogniser {
    form: Form::LookupOutput,
    starts,
    continues,
    is_promised,
    #[cfg(test)]
    own: &[
        "Server:    10.96.0.10\nAddress 1: 10.96.0.10\n\nnslookup: can't resolve 'db'",
        "** server can't find db: NXDOMAIN",
        ";; ANSWER SECTION:\nexample.org.  30  IN  A  192.0.2.1",
        "PING db (192.0.2.1): 56 data bytes\n64 bytes from 192.0.2.1: seq=0\n^C\n--- db ping statistics ---",
        "example.org has address 192.0.2.1",
    ],
    #[cfg(test)]
    not_own: &[
        "Server: Docker Engine",
        "Name: kube-dns\nNamespace: kube-system",
        "Each of my pods has address trouble",
    ],
    ..Recogniser::BARE
};

/// Any other error line is found in the log or the prose that holds it.
pub static ERROR_LINE: Recogniser = Recogniser {
    form: Form::LogLine,
    starts: starts_error_line,
    continues: |next| !next.follows_blank && next.previous.ends_with(':'),
    #[cfg(test)]
    own: &[
        "podSubnet: Invalid value: \"10.0.0.0/33\": no such mask",
        "- spec.subnets[0].zone: Required value",
        "## Why spec.clusterIP: Invalid value: \"10.0.0.10\":\ntaken",
    ],
    #[cfg(test)]
    not_own: &["reason: Forbidden", "message: Invalid value given", "# plugin/forward: see its manual"],
    ..Recogniser::BARE
};

const PROGRAMS: &str = "nslookup dig ping ping6 host getent drill";

const OPENINGS: &[&str] = &[
    "*** ",
    "** server",
    ";; ",
    "; <<>>",
    "PING ",
    "ping: ",
    "nslookup: ",
    "Non-authoritative",
    "Trying \"",
];

/// Lines that say too little to start the form.
const DETAILS: &[&str] =
    &["Address", "Name:", "Server:", "Aliases:", "Authoritative", ";", "--- ", "^C", "rtt ", "round-trip"];

/// What follows a name or a count at the start of a line.
const VERBS: &[&str] = &[
    "bytes from ",
    "has address ",
    "has IPv6 address ",
    "not found: ",
    "canonical name =",
    "packets transmitted",
];

fn starts(rest: &str) -> bool {
    let line = first_line(rest);
    if starts_with_any(line, &["Server:", "Name:"]) {
        return rest.lines().nth(1).is_some_and(|next| next.trim_start().starts_with("Address"));
    }
    let (subject, predicate) = split_word(line);
    let (second, after_second) = split_word(predicate);
    let is_record = subject.ends_with('.') && (second == "IN" || split_word(after_second).0 == "IN");
    is_record
        || starts_with_any(line, OPENINGS)
        || starts_with_any(predicate, VERBS)
        || starts_with_any(after_second, VERBS)
}

/// One that looks like YAML, or is a Markdown heading and so looks like a comment.
fn starts_error_line(rest: &str) -> bool {
    let line = first_line(rest);
    if line.starts_with('#') {
        return field_errors::is_in(line) || line.contains("- Error during parsing");
    }
    field_errors::opens(line.strip_prefix("- ").unwrap_or(line)) || cidr_errors::opens(line)
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn continues(next: &Next) -> bool {
    next.starts(Form::LookupOutput) || starts_with_any(next.line.content, DETAILS)
}

/// `getent` and `dig +short` start with the address.
fn is_promised(line: &str, from: &Provenance) -> bool {
    split_word(line).0.parse::<IpAddr>().is_ok() && from.is_output_of(PROGRAMS)
}
