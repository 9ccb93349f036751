//! Finds the known error lines in a text.

use std::net::IpAddr;

use super::Symptoms;
use super::known::{KNOWN, KnownError};
use super::words::{line_from_word, peer, phrase_at};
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
        let found =
            (0..words.len()).find_map(|at| Some((words[at], phrase_at(text, &words[at..], error.phrases)?)));
        let Some((first_word, (span, _))) = found else { continue };
        has_any = true;
        if symptoms.errors.iter().all(|seen| !std::ptr::eq(seen.error, error)) {
            let line = line_from_word(text, first_word);
            let peer = super::words::split(line).into_iter().find_map(peer).map(|(address, _)| address);
            symptoms.errors.push(Sighting { error, place: span.into(), peer, line: line.to_owned() });
        }
    }
    has_any
}
