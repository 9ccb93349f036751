//! Error lines are read word by word, since they come behind timestamps, in quotes and broken over lines.

use std::net::IpAddr;

use crate::base::Span;
use crate::base::net::{self, LeadingZeros};
use crate::input::Excerpt;

/// How far an error is read from its first word, in bytes. A line that holds many stays linear.
pub const LONGEST_LINE: usize = 600;

/// Slices of the text, without the quotes and punctuation around them.
pub fn split(text: &str) -> Vec<&str> {
    text.split_whitespace().map(bare).collect()
}

fn bare(word: &str) -> &str {
    // A structured log runs its key into the first word: `msg="no such host"`.
    let word = word.split_once("=\"").or(word.rsplit_once("\":\"")).map_or(word, |(_, value)| value);
    let is_punctuation = |character| "\"'`‘’“”,;:\\".contains(character);
    // Bold that runs over several lines keeps its stars.
    let word = word.strip_prefix("**").filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(word);
    let word = word.strip_suffix("**").unwrap_or(word);
    word.trim_end_matches(is_punctuation).trim_start_matches(['"', '\'', '`', '‘', '“', '\\'])
}

/// Whether the words start with this phrase, in any letter case. After its first word, `*` stands for any
/// word or start of a word.
pub fn says(words: &[&str], phrase: &str) -> bool {
    // Nearly every call ends here.
    let first_letter = |word: &str| word.as_bytes().first().map(u8::to_ascii_lowercase);
    if words.first().is_none_or(|word| first_letter(word) != first_letter(phrase)) {
        return false;
    }
    let is_word = |word: &str, wanted: &str| {
        let word = word.trim_end_matches(['.', ')', ']', '}', '"']);
        wanted.strip_prefix('*').is_some_and(|end| word.ends_with(end))
            || word.eq_ignore_ascii_case(wanted.trim_end_matches([')', ']']))
    };
    let mut words = words.iter();
    phrase.split(' ').all(|wanted| words.next().is_some_and(|word| is_word(word, wanted)))
}

/// The span of the first of these phrases that the words start with, and the words after it.
pub fn phrase_at<'w, 't>(
    text: &Excerpt,
    words: &'w [&'t str],
    phrases: &[&str],
) -> Option<(Span, &'w [&'t str])> {
    let phrase = phrases.iter().find(|phrase| says(words, phrase))?;
    let (own, after) = words.split_at(phrase.split(' ').count());
    Some((text.span(text.range_of(own[0]).start..text.range_of(own[own.len() - 1]).end), after))
}

/// The text up to the end of its first line.
pub fn line_from(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(LONGEST_LINE)];
    text.split_once('\n').map_or(text, |(line, _)| line)
}

/// The line of `text` from one of its words on.
pub fn line_from_word<'t>(text: &'t Excerpt, word: &str) -> &'t str {
    line_from(&text.text()[text.range_of(word).start..])
}

/// The quotation that starts a text, and what follows it. A log may have escaped the quotes.
pub fn quoted(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim_start_matches('\\');
    let closing = match inside.chars().next()? {
        '“' => '”',
        '‘' => '’',
        quote @ ('"' | '\'') => quote,
        _ => return None,
    };
    let (value, rest) = inside[closing.len_utf8()..].split_once(closing)?;
    Some((value.trim_end_matches('\\'), rest))
}

/// An address, with the brackets or the port 53 that programs put around one.
pub fn address(word: &str) -> Option<IpAddr> {
    let host = word.split('#').next()?.trim_matches(['(', ')']);
    let bare = net::split_port(host).filter(|(_, port)| *port == "53").map_or(host, |(bare, _)| bare);
    net::parse_ip(bare.trim_matches(['[', ']']), LeadingZeros::Refused)
}

/// The far end in Go's `192.0.2.1:443` or `10.244.0.5:4012->192.0.2.1:53`, with its port.
pub fn peer(word: &str) -> Option<(IpAddr, u16)> {
    let (host, port) = net::split_port(word.rsplit('>').next()?)?;
    Some((net::parse_ip(host.trim_matches(['[', ']']), LeadingZeros::Refused)?, port.parse().ok()?))
}
