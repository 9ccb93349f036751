//! Lookup output and error lines: what was seen to go wrong. Both are read word by word, since they
//! come behind timestamps, in quotes and broken over lines.

mod errors;
mod lookups;
mod recogniser;

use errors::KnownError;
pub use lookups::{Lookup, Outcome};
pub use recogniser::RECOGNISER;

use super::{Context, Observed, Reader};
use crate::base::{Findings, Place};
use crate::input::{Content, Form, Piece};

pub static READER: Reader = Reader { read, rules: &[] };

#[derive(Default)]
pub struct Symptoms {
    pub lookups: Vec<Lookup>,
    /// The first line of each sort, since a log repeats them.
    pub errors: Vec<(&'static KnownError, Place)>,
    pub forwarding_loop: Option<Place>,
}

fn read(piece: &Piece, _: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Content::Text(
        form @ (Form::LookupOutput | Form::LogLine | Form::Description | Form::Prose | Form::Unknown),
        text,
    ) = &piece.content
    else {
        return;
    };
    if piece.from.is_broken {
        return;
    }
    let symptoms = &mut observed.symptoms;
    let is_punctuation = |character| "\"'`‘’“”,;:\\".contains(character);
    let bare = |word| {
        str::trim_end_matches(word, is_punctuation).trim_start_matches(['"', '\'', '`', '‘', '“', '\\'])
    };
    let words: Vec<&str> = text.text().split_whitespace().map(bare).collect();

    let is_known = errors::read(text, &words, symptoms) || *form == Form::LookupOutput;
    let lookups = lookups::find(text, &words, &piece.from, *form == Form::LookupOutput);
    if is_known || !lookups.is_empty() {
        findings
            .identify(piece.id, if *form == Form::LookupOutput { "lookup output" } else { "error lines" });
    }
    symptoms.lookups.extend(lookups);
}

/// Whether the words start with this phrase, in any letter case.
fn says(words: &[&str], phrase: &str) -> bool {
    let mut words = words.iter();
    phrase.split(' ').all(|wanted| words.next().is_some_and(|word| word.eq_ignore_ascii_case(wanted)))
}
