//! Reads a request's files into pieces.

use super::collector::Pieces;
use super::lines::tails;
use super::{Piece, Provenance, Source, Sources, Vocabulary, characters, limits, sift, split};
use crate::base::{Findings, Span};
use crate::request::{File, ReadAs};

pub fn read(files: &[File], vocabulary: &Vocabulary, findings: &mut Findings) -> (Sources, Vec<Piece>) {
    let sources = Sources::new(files);
    let pieces = read_sources(&sources, files, vocabulary, findings, &mut |_| {});
    (sources, pieces)
}

/// `on_file` is told how many files are done.
pub fn read_sources(
    sources: &Sources,
    files: &[File],
    vocabulary: &Vocabulary,
    findings: &mut Findings,
    on_file: &mut dyn FnMut(usize),
) -> Vec<Piece> {
    let mut list = Vec::new();
    for (index, (file, source)) in files.iter().zip(&sources.files).enumerate() {
        on_file(index);
        if let Some(message) = source.over_limit {
            limits::report(findings, source.span, message);
        } else if source.is_text && !source.is_config {
            let first = list.len();
            let mut pieces =
                Pieces::new(&mut list, vocabulary, findings, overrides(file, source), source.is_found);
            split_file(source, &Provenance { file: index, ..Provenance::default() }, &mut pieces);
            characters::check_file(source, &list[first..], findings);
        }
    }
    list
}

fn split_file(source: &Source, from: &Provenance, pieces: &mut Pieces) {
    let is_sifted = source.is_found && sift::has_documents(&source.name);
    if is_sifted && let Some(text) = sift::without_unrelated(&source.text, pieces.vocabulary) {
        split::file(&Source { name: source.name.clone(), text, ..*source }, from, pieces);
    } else {
        split::file(source, from, pieces);
    }
}

/// Each of the caller's overrides with the text that it speaks of.
fn overrides(file: &File, source: &Source) -> Vec<(Span, ReadAs)> {
    let line_span = |number: u32| {
        let tail = tails(source.text.text()).nth((number as usize).checked_sub(1)?)?;
        Some(source.text.span(source.text.range_of(tail.lines().next()?)))
    };
    let spans =
        file.overrides.iter().map(|given| (given.line.map_or(Some(source.span), line_span), given.read_as));
    spans.filter_map(|(span, read_as)| Some((span?, read_as))).collect()
}
