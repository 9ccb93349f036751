//! A walk through an X.509 certificate (RFC 5280) to its subject, its SANs and its CA flag.
//! Signatures and dates are not read.

use std::net::IpAddr;

use super::{Contents, San};
use crate::base::Span;

const BOOLEAN: u8 = 0x01;
const OCTET_STRING: u8 = 0x04;
const OBJECT_ID: u8 = 0x06;
const SEQUENCE: u8 = 0x30;
const DNS_NAME: u8 = 0x82;
const IP_ADDRESS: u8 = 0x87;
const VERSION: u8 = 0xa0;
const EXTENSIONS: u8 = 0xa3;

const COMMON_NAME: &[u8] = &[0x55, 0x04, 0x03];
const SUBJECT_ALT_NAME: &[u8] = &[0x55, 0x1d, 0x11];
const BASIC_CONSTRAINTS: &[u8] = &[0x55, 0x1d, 0x13];

/// A tag, and the bytes that it holds.
type Element<'b> = (u8, &'b [u8]);

/// `None` if the bytes are no certificate. Everything found is placed at `span`.
pub fn read(bytes: &[u8], span: Span) -> Option<Contents> {
    let ((SEQUENCE, certificate), _) = split_element(bytes)? else { return None };
    let [(SEQUENCE, signed), _algorithm, _signature] = elements(certificate)?[..] else { return None };
    let mut fields = elements(signed)?;
    fields.retain(|&(tag, _)| tag != VERSION);
    let [_serial, _algorithm, _issuer, _validity, (SEQUENCE, subject), _key, ref optional @ ..] = fields[..]
    else {
        return None;
    };
    let mut contents = Contents { span, common_name: common_name(subject)?, ..Contents::default() };
    if let Some((_, extensions)) = optional.iter().find(|&&(tag, _)| tag == EXTENSIONS) {
        for (_, extension) in sequence(extensions)? {
            read_extension(extension, &mut contents)?;
        }
    }
    Some(contents)
}

fn common_name(subject: &[u8]) -> Option<String> {
    for (_, set) in elements(subject)? {
        for (_, attribute) in elements(set)? {
            if let [(OBJECT_ID, COMMON_NAME), (_, value)] = elements(attribute)?[..] {
                return Some(String::from_utf8_lossy(value).into_owned());
            }
        }
    }
    Some(String::new())
}

fn read_extension(extension: &[u8], contents: &mut Contents) -> Option<()> {
    let [(OBJECT_ID, id), .., (OCTET_STRING, value)] = elements(extension)?[..] else { return None };
    match id {
        BASIC_CONSTRAINTS => {
            contents.is_authority = matches!(sequence(value)?[..], [(BOOLEAN, [1..=255]), ..])
        }
        SUBJECT_ALT_NAME => {
            for (tag, name) in sequence(value)? {
                match tag {
                    DNS_NAME => contents.sans.push(San::name(std::str::from_utf8(name).ok()?, contents.span)),
                    IP_ADDRESS => {
                        contents.sans.push(San::address(&address(name)?.to_string(), contents.span)?)
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
    Some(())
}

fn address(bytes: &[u8]) -> Option<IpAddr> {
    <[u8; 4]>::try_from(bytes)
        .map(IpAddr::from)
        .or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from))
        .ok()
}

/// The elements of the sequence that these bytes start with.
fn sequence(bytes: &[u8]) -> Option<Vec<Element<'_>>> {
    let ((SEQUENCE, inner), _) = split_element(bytes)? else { return None };
    elements(inner)
}

fn elements(mut bytes: &[u8]) -> Option<Vec<Element<'_>>> {
    let mut found = Vec::new();
    while !bytes.is_empty() {
        let (element, rest) = split_element(bytes)?;
        found.push(element);
        bytes = rest;
    }
    Some(found)
}

fn split_element(bytes: &[u8]) -> Option<(Element<'_>, &[u8])> {
    let [tag, first, ref rest @ ..] = *bytes else { return None };
    let (length, rest) = match first {
        0..=0x7f => (usize::from(first), rest),
        // Three bytes of length reach past the largest request.
        0x81..=0x83 => {
            let (digits, rest) = rest.split_at_checked(usize::from(first & 0x7f))?;
            (digits.iter().fold(0, |length, &digit| length << 8 | usize::from(digit)), rest)
        }
        _ => return None,
    };
    let (inner, rest) = rest.split_at_checked(length)?;
    Some(((tag, inner), rest))
}
