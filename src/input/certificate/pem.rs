//! PEM blocks: certificates, alone or in a chain, and the private keys that get pasted with them.

use super::{Item, der, is_masked};
use crate::base::Span;
use crate::input::Excerpt;

const BEGIN: &str = "-----BEGIN ";
const DASHES: &str = "-----";

pub fn starts_at(rest: &str) -> bool {
    rest.trim_start_matches([' ', '\t']).starts_with(BEGIN)
}

pub fn parse(text: &Excerpt) -> Vec<Item> {
    text.text().split(BEGIN).skip(1).filter_map(|block| item(text, block)).collect()
}

/// `block` runs from a label up to the next block.
fn item(text: &Excerpt, block: &str) -> Option<Item> {
    let (label, rest) = block.split_once(DASHES)?;
    let start = text.range_of(block).start;
    let span_to = |end: usize| text.span(start - BEGIN.len()..end);
    let body_start = start + label.len() + DASHES.len();
    let header = span_to(body_start);
    let closed = rest.split_once("-----END ");
    let body = closed.map_or(rest, |(body, _)| body);
    if label.contains("PRIVATE KEY") {
        let holds_a_key = body.split_ascii_whitespace().any(|word| word.len() >= 32 && !is_masked(word));
        return Some(if holds_a_key { Item::PrivateKey(header) } else { Item::BlankedKey });
    }
    if !label.ends_with("CERTIFICATE") {
        return None;
    }
    if body.trim().is_empty() || is_masked(body.trim()) {
        return Some(Item::Elided(header));
    }
    let Some((_, footer)) = closed else { return Some(Item::Damaged(header, "its `END` line is missing")) };
    let footer_length = footer.find(DASHES).map_or(0, |length| length + DASHES.len());
    Some(certificate(body, header, span_to(body_start + rest.len() - footer.len() + footer_length)))
}

fn certificate(body: &str, header: Span, whole: Span) -> Item {
    // A certificate that was copied out of JSON has its line ends as escapes.
    let digits: String = body.split("\\n").flat_map(str::split_ascii_whitespace).collect();
    let Some(bytes) = from_base64(&digits) else {
        return Item::Damaged(header, "its text is not base64, so a character was lost or changed");
    };
    let damaged = Item::Damaged(header, "its bytes are no X.509 certificate, so a line was probably lost");
    der::read(&bytes, whole).map_or(damaged, Item::Certificate)
}

/// The usual crate would add 2 kB to the module for this one call.
fn from_base64(text: &str) -> Option<Vec<u8>> {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = text.trim_end_matches('=');
    if !text.len().is_multiple_of(4) || text.len() - digits.len() > 2 {
        return None;
    }
    let mut bytes = Vec::new();
    let mut bits = 0_u16;
    for (index, digit) in digits.bytes().enumerate() {
        bits = bits << 6 | DIGITS.iter().position(|&known| known == digit)? as u16;
        // Each digit but the first of its four completes a byte.
        if index % 4 > 0 {
            bytes.push((bits >> (6 - index % 4 * 2)) as u8);
        }
    }
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::from_base64;

    #[test]
    fn base64_needs_its_padding_and_its_own_digits() {
        let decoded = ["a3ViZQ==", "a3ViZXI=", "+/+/"].map(|text| from_base64(text).unwrap());
        assert_eq!(decoded, [b"kube".to_vec(), b"kuber".to_vec(), vec![0xfb, 0xff, 0xbf]]);
        assert_eq!(["a3ViZQ", "a3V*ZQ==", "a===", "a=Vi"].map(from_base64), [const { None }; 4]);
    }
}
