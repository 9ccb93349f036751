//! The names in a certificate, from any of the ways in which people show one.

mod der;
mod error_line;
mod openssl;
mod pem;
mod recognisers;
mod signed_line;

/// Only the clients' complaints, which may also stand in a sentence or a log.
pub use error_line::parse as complaints;
pub use recognisers::{ERROR_LINE, OPENSSL, PEM};
pub use signed_line::RECOGNISER as SIGNED_LINE;

use super::Excerpt;
use crate::base::net::{self, LeadingZeros};
use crate::base::{Span, Token};

/// One thing that a text shows.
pub enum Item {
    Certificate(Contents),
    /// The span is that of its first line, so that nothing which points at it shows the key.
    PrivateKey(Span),
    BlankedKey,
    /// A PEM certificate that cannot be read, and why, as the end of a sentence.
    Damaged(Span, &'static str),
    /// A certificate whose names were cut out of the paste.
    Elided(Span),
}

#[derive(Default)]
pub struct Contents {
    pub span: Span,
    pub common_name: String,
    pub is_authority: bool,
    pub sans: Vec<San>,
    /// Not all of its DNS names are shown.
    pub hides_names: bool,
    pub hides_addresses: bool,
    pub refusal: Option<Refusal>,
}

pub struct San {
    /// A name in lower case, or an address in canonical form.
    pub value: String,
    /// A DNS name can look like an address, and then matches nothing.
    pub is_address: bool,
    pub span: Span,
}

/// A client's complaint that the certificate lacks what it connected to.
pub struct Refusal {
    pub wanted: Token,
    /// The line itself shows that the server was some other one, such as a kubelet or a webhook.
    pub is_of_another_server: bool,
}

/// Text around and between the items is skipped.
pub fn parse(text: &Excerpt) -> Vec<Item> {
    let mut items = openssl::parse(text);
    items.extend(pem::parse(text));
    items.extend(signed_line::parse(text));
    items.extend(complaints(text));
    items
}

impl San {
    fn name(text: &str, span: Span) -> San {
        San { value: text.to_ascii_lowercase(), is_address: false, span }
    }

    fn address(text: &str, span: Span) -> Option<San> {
        Some(San { value: net::parse_ip(text, LeadingZeros::Refused)?.to_string(), is_address: true, span })
    }
}

/// A name or an address of which some part was blanked out.
fn is_masked(text: &str) -> bool {
    super::is_blank(text)
        || text.contains(['<', '>', '…'])
        || ["...", "**", "REDACTED"].iter().any(|mask| text.contains(mask))
}
