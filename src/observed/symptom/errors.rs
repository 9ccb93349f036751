//! Finds the known error lines in a text.

use std::net::IpAddr;

use super::Symptoms;
use super::known::{API_UNREACHABLE, KNOWN, KnownError};
use super::words::{self, line_from_word, peer, phrase_at, says};
use crate::base::Place;
use crate::input::Excerpt;

pub struct Sighting {
    pub error: &'static KnownError,
    pub place: Place,
    /// The server that the rest of the line names.
    pub peer: Option<IpAddr>,
    /// The rest of the line.
    pub line: String,
}

/// Tells whether the text has any.
pub fn read(text: &Excerpt, words: &[&str], symptoms: &mut Symptoms) -> bool {
    let mut has_any = false;
    for error in KNOWN {
        has_any |= (0..words.len()).any(|at| note(error, text, &words[at..], symptoms));
    }
    let mut dials =
        (0..words.len()).filter(|&at| says(&words[at..], "dial tcp *") && is_api_service(words[at + 2]));
    has_any | dials.any(|at| note(&API_UNREACHABLE, text, &words[at..], symptoms))
}

/// The third such line, since a healthy start has one or two.
pub fn waiting_for_api(text: &Excerpt, words: &[&str]) -> Option<Place> {
    let mut lines =
        (0..words.len()).filter_map(|at| phrase_at(text, &words[at..], &["Still waiting on kubernetes"]));
    lines.nth(2).map(|(span, _)| span.into())
}

/// Tells whether the words start with this error.
fn note(error: &'static KnownError, text: &Excerpt, words: &[&str], symptoms: &mut Symptoms) -> bool {
    let Some((span, _)) = phrase_at(text, words, error.phrases) else { return false };
    if symptoms.errors.iter().all(|seen| !std::ptr::eq(seen.error, error)) {
        let line = line_from_word(text, words[0]);
        let peer = words::split(line).into_iter().find_map(peer).map(|(address, _)| address);
        symptoms.errors.push(Sighting { error, place: span.into(), peer, line: line.to_owned() });
    }
    true
}

/// Port 443 at the first address of a private block that is as large as service CIDRs are.
fn is_api_service(word: &str) -> bool {
    match peer(word) {
        Some((IpAddr::V4(address), 443)) => {
            let [first, _, third, last] = address.octets();
            last == 1 && (third == 0 || first == 10) && (address.is_private() || first == 100)
        }
        Some((IpAddr::V6(address), 443)) => address.is_unique_local() && address.segments()[7] == 1,
        _ => false,
    }
}
