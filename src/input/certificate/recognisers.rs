//! Where each way of showing a certificate starts and ends among other text.

use super::{error_line, openssl, pem};
use crate::input::line::LineKind;
use crate::input::lines::starts_with_any;
use crate::input::{Form, Next, Recogniser};

pub static PEM: Recogniser = Recogniser {
    form: Form::Certificate,
    starts: pem::starts_at,
    continues: continues_pem,
    #[cfg(test)]
    own: &["-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n-----BEGIN CERTIFICATE-----\nMIIB"],
    #[cfg(test)]
    not_own: &["-----", "It starts with -----BEGIN CERTIFICATE-----"],
    ..Recogniser::BARE
};

pub static OPENSSL: Recogniser = Recogniser {
    form: Form::Certificate,
    starts: openssl::starts_at,
    continues: continues_openssl,
    #[cfg(test)]
    own: &[
        "Certificate:\n    Data:\n        Version: 3 (0x2)",
        "X509v3 Subject Alternative Name:\nDNS:kubernetes, DNS:kubernetes.def\nault, IP Address:10.96.0.1",
    ],
    #[cfg(test)]
    not_own: &["Certificate:\nsee below", "DNS is broken"],
    ..Recogniser::BARE
};

pub static ERROR_LINE: Recogniser = Recogniser {
    form: Form::Certificate,
    starts: error_line::starts_at,
    continues: continues_error_line,
    #[cfg(test)]
    own: &[
        "x509: certificate is valid for 10.96.0.1, not 192.0.2.7",
        "Unable to connect: x509: certificate is valid for 10.96.0.1,\n192.0.2.1, not\n192.0.2.7",
    ],
    #[cfg(test)]
    not_own: &[
        "The certificate is valid for one year, not two.",
        "x509: certificate signed by unknown authority",
    ],
    ..Recogniser::BARE
};

/// How the lines of openssl's text start, where they have lost their indentation.
const OPENSSL_FIELDS: &[&str] = &[
    "DNS:",
    "IP Address",
    "Address:",
    "X509v3",
    "Subject",
    "Issuer",
    "Signature",
    "subject=",
    "issuer=",
    "not",
];

fn continues_pem(next: &Next) -> bool {
    let line = next.line.content;
    if next.previous.starts_with("-----END") {
        return line.starts_with("-----BEGIN");
    }
    !line.contains([' ', ':']) || line.starts_with("-----END")
}

fn continues_openssl(next: &Next) -> bool {
    let line = next.line.content;
    // A terminal wraps a long list of names in the middle of a word.
    let is_wrapped = !next.follows_blank
        && next.previous.contains(", ")
        && (line.contains("DNS:") || line.contains("ss:") || !line.contains([' ', ':']));
    let is_field = starts_with_any(line, OPENSSL_FIELDS) && !next.is_sentence();
    next.is_indented || is_wrapped || next.previous.ends_with(',') || is_field
}

/// The error ends with the name that was asked for, after "not".
fn continues_error_line(next: &Next) -> bool {
    let ends_here = next
        .previous
        .rsplit_once("not ")
        .is_some_and(|(before, _)| before.is_empty() || before.ends_with(", "));
    // If the name was cut off, the next line of a log or of prose does not hold it.
    let is_name = !next.line.content.contains(' ') && matches!(next.line.kind, LineKind::Other);
    if next.previous.ends_with(" not") && !is_name {
        return false;
    }
    let above = next.so_far.trim_end().strip_suffix(next.previous).unwrap_or("");
    let ended_above = above.trim_end().ends_with(" not");
    !next.follows_blank && !ends_here && !ended_above && !next.line.content.contains("x509:")
}
