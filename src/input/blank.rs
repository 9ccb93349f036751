//! Values that the user blanked out before pasting. A blank is unknown, not invalid.

use super::lines::starts_with_any;
use crate::base::net::{self, LeadingZeros};

const WORDS: &[&str] = &["redacted", "[redacted]", "(redacted)", "data+omitted", "...", "…"];

/// Only a whole value is a blank: `v1.34.x` is not, and variables are left to `templates`. A scheme, a
/// port or a prefix length around it does not make it known.
pub fn is_blank(value: &str) -> bool {
    if !may_be_blank(value) {
        return false;
    }
    let address = value.split_once("://").map_or(value, |(_, rest)| rest);
    let is_number = |text: &str| text.parse::<u16>().is_ok() || is_mask(text, 1, 4);
    let host =
        address.rsplit_once([':', '/']).filter(|(_, end)| is_number(end)).map_or(address, |(host, _)| host);
    value.contains("{{") || is_placeholder(value) || is_placeholder(host) || is_masked_address(host)
}

/// An address or a CIDR in a program's output, or the blank that was put in its place.
pub fn is_shown_address(word: &str) -> bool {
    net::parse_ip(word.split('/').next().unwrap_or(word), LeadingZeros::Decimal).is_some() || is_blank(word)
}

/// The length of the `<public address>` or `[the hostname]` that starts a text.
pub fn bracketed_blank(text: &str) -> Option<usize> {
    let inside = text.strip_prefix(['<', '[', '('])?;
    if !inside.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return None;
    }
    if text.starts_with('<') {
        let end = inside.find(['<', '>', '\n'])?;
        return if inside[end..].starts_with('>') { Some(end + 2) } else { None };
    }
    // One word in square brackets is a list, a level of a log or a section.
    let end =
        inside.find(|character: char| !character.is_ascii_alphanumeric() && !" -_'".contains(character))?;
    // Round brackets also hold remarks, so there it takes a word that says so.
    let is_closed = match text.starts_with('(') {
        true => {
            inside[end..].starts_with(')')
                && starts_with_any(inside, &["censored", "redacted", "hidden", "my ", "the ", "public "])
        }
        false => inside[end..].starts_with(']'),
    };
    if is_closed && inside[..end].trim_end().contains(' ') { Some(end + 2) } else { None }
}

/// The words of a text, of which a blank in brackets is one, whatever it holds.
pub fn words_and_blanks(mut rest: &str, is_gap: fn(char) -> bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        while rest.starts_with(is_gap) && bracketed_blank(rest).is_none() {
            rest = &rest[rest.ceil_char_boundary(1)..];
        }
        let blank = bracketed_blank(rest).unwrap_or(0);
        let length = rest[blank..].find(is_gap).map_or(rest.len(), |end| blank + end);
        let (word, after) = rest.split_at(length);
        rest = after;
        if word.is_empty() { None } else { Some(word) }
    })
}

/// Every scalar comes through here, and most hold nothing that a blank is written with: a mask, a
/// bracket, or a telling part of one of `WORDS`. One look at the bytes is far cheaper than the searches.
fn may_be_blank(value: &str) -> bool {
    let mut rest = value.as_bytes();
    loop {
        match rest {
            [] => return false,
            [b'x' | b'X' | b'*' | b'<' | b'[' | b'(' | b'{' | b'+' | 0x80.., ..]
            | [b'.', b'.' | b'y' | b'Y' | b'z' | b'Z', ..]
            | [b'r' | b'R', b'e' | b'E', b'd' | b'D', ..] => return true,
            [_, more @ ..] => rest = more,
        }
    }
}

/// A secret of several lines is blanked line by line, and YAML may fold those into one.
fn is_placeholder(text: &str) -> bool {
    WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
        || text.split(' ').all(|line| line == "REDACTED")
        || (text.starts_with('<') && text.ends_with('>'))
        || bracketed_blank(text) == Some(text.len())
        || is_mask(text, 3, if text.starts_with('*') { text.len() } else { 5 })
}

/// `10.x.x.x`, `192.168.1xx.*` or `www.xxx.yyy.zzz`.
fn is_masked_address(text: &str) -> bool {
    let is_masked_octet = |part: &str| {
        let letters = part.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let is_one_letter = |letter: &u8| letters.bytes().all(|byte| byte.eq_ignore_ascii_case(letter));
        part.len() <= 3 && !letters.is_empty() && (is_mask(letters, 1, 3) || b"wyz".iter().any(is_one_letter))
    };
    text.contains(['x', 'X', '*', 'y', 'Y', 'z', 'Z'])
        && text.split('.').count() == 4
        && text.split('.').all(|part| is_masked_octet(part) || part.parse::<u8>().is_ok())
}

fn is_mask(text: &str, shortest: usize, longest: usize) -> bool {
    (shortest..=longest).contains(&text.len()) && text.bytes().all(|byte| b"xX*".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::{WORDS, is_blank};

    #[test]
    fn every_word_passes_the_quick_look() {
        for word in WORDS {
            assert!(is_blank(word) && is_blank(&word.to_uppercase()), "{word}");
        }
    }

    #[test]
    fn only_a_whole_value_is_a_blank() {
        for value in [
            "REDACTED",
            "<token>",
            "***",
            "xxx",
            "10.x.x.x/16",
            "https://<lb>:6443",
            "{{ .cidr }}",
            "[the hostname]",
            "[my load balancer]:6443",
            "www.xxx.yyy.zzz",
            "10.X.Y.Z/24",
            "y.y.y.y",
            "(censored public ip)",
        ] {
            assert!(is_blank(value), "{value}");
        }
        for value in [
            "",
            "v1.34.x",
            "xxxxxxxxxxxx",
            "${SERVICE_CIDR}",
            "LOAD_BALANCER_DNS",
            "*.a.b.c",
            "x",
            "[a, b]",
            "[web]",
            "[fd00::1]:6443",
            "www.xyz.example.com",
            "www.x.xyz.zz",
        ] {
            assert!(!is_blank(value), "{value}");
        }
    }
}
