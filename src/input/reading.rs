//! Reads a request's files into pieces, and keeps what all steps of that share.

use super::limits::{self, MAX_PIECES, MAX_REQUEST_BYTES, MAX_WRAPPERS};
use super::lines::tails;
use super::shell::ExpansionBudget;
use super::{Content, Excerpt, Form, Piece, Provenance, Source, Sources, Vocabulary, characters, split};
use crate::base::{Findings, Span};
use crate::request::{File, FileContent, ReadAs};

pub fn read(files: &[File], vocabulary: &Vocabulary, findings: &mut Findings) -> (Sources, Vec<Piece>) {
    if let Some(index) = first_over_limit(files) {
        let sources = Sources::new(&[File::new(&files[index].name_at(index), "")]);
        limits::report(findings, Span::default(), "The input is larger than 8 MiB, so none of it was read.");
        return (sources, Vec::new());
    }
    let sources = Sources::new(files);
    let mut pieces = Pieces {
        list: Vec::new(),
        vocabulary,
        expansion_budget: ExpansionBudget::default(),
        findings,
        overrides: Vec::new(),
        wrappers: 0,
        is_full: false,
    };
    for (index, (file, source)) in files.iter().zip(&sources.files).enumerate() {
        if !source.is_text {
            continue;
        }
        let first = pieces.list.len();
        pieces.overrides = overrides(file, source);
        split::file(source, &Provenance { file: index, ..Provenance::default() }, &mut pieces);
        characters::check_file(source, &pieces.list[first..], pieces.findings);
    }
    (sources, pieces.list)
}

fn first_over_limit(files: &[File]) -> Option<usize> {
    let mut total = 0;
    files.iter().position(|file| {
        total += match &file.text {
            FileContent::Text(text) => text.len(),
            FileContent::Bytes(bytes) => bytes.len(),
        };
        total > MAX_REQUEST_BYTES
    })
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

/// The pieces found so far.
pub(super) struct Pieces<'f> {
    list: Vec<Piece>,
    pub vocabulary: &'f Vocabulary,
    pub expansion_budget: ExpansionBudget,
    pub findings: &'f mut Findings,
    overrides: Vec<(Span, ReadAs)>,
    wrappers: usize,
    is_full: bool,
}

impl Pieces<'_> {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Whether a text can be unwrapped, and still leave room for a ConfigMap or the like inside it.
    pub fn has_depth_to_spare(&self) -> bool {
        self.wrappers + 3 <= MAX_WRAPPERS
    }

    pub fn push(&mut self, from: &Provenance, span: Span, content: Content) {
        if self.list.len() < MAX_PIECES {
            self.list.push(Piece { id: self.list.len(), span, from: from.clone(), content });
        } else if !std::mem::replace(&mut self.is_full, true) {
            let message = "The input has more than 50,000 documents, commands and other pieces. \
                           Nothing from here on was read.";
            limits::report(self.findings, span, message);
        }
    }

    pub fn push_text(&mut self, from: &Provenance, form: Form, text: Excerpt) {
        let span = text.whole();
        let choices = [ReadAs::NodeResolvConf, ReadAs::PodResolvConf];
        let read_as = self.overridden(span, choices).filter(|_| form == Form::ResolvConf);
        self.push(&Provenance { read_as, ..from.clone() }, span, Content::Text(form, text));
    }

    /// Which of two readings the caller chose for the text at `span`. The last word stands.
    pub fn overridden(&self, span: Span, choices: [ReadAs; 2]) -> Option<ReadAs> {
        let applies = |(lines, read_as): &&(Span, ReadAs)| {
            choices.contains(read_as) && lines.start <= span.end && span.start <= lines.end
        };
        self.overrides.iter().rfind(applies).map(|&(_, read_as)| read_as)
    }

    /// Reads a text that stood inside another.
    pub fn unwrap(
        &mut self,
        text: &Excerpt,
        from: &Provenance,
        read: fn(&Excerpt, &Provenance, &mut Pieces),
    ) {
        if self.wrappers == MAX_WRAPPERS {
            let message = "This text is quoted or wrapped more than 8 levels deep, so it was not read.";
            return limits::report(self.findings, text.whole(), message);
        }
        self.wrappers += 1;
        read(text, &Provenance { in_whole_file: false, ..from.clone() }, self);
        self.wrappers -= 1;
    }
}
