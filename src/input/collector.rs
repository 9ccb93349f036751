//! Collects the pieces of one file, within the limits on their number and depth.

use super::limits::{self, MAX_PIECES, MAX_WRAPPERS};
use super::shell::ExpansionBudget;
use super::{Content, Excerpt, Form, Piece, Provenance, Vocabulary, sift};
use crate::base::{Findings, Span};
use crate::request::ReadAs;

/// The pieces found so far, while one file is read.
pub(super) struct Pieces<'f> {
    list: &'f mut Vec<Piece>,
    /// Where this file's pieces start in `list`.
    first: usize,
    pub vocabulary: &'f Vocabulary,
    pub expansion_budget: ExpansionBudget,
    pub findings: &'f mut Findings,
    overrides: Vec<(Span, ReadAs)>,
    wrappers: usize,
    /// Unrelated documents are skipped, also inside a ConfigMap or a here-document.
    is_sifted: bool,
    is_full: bool,
}

impl<'f> Pieces<'f> {
    /// For one file, whose pieces go to the end of `list`.
    pub fn new(
        list: &'f mut Vec<Piece>,
        vocabulary: &'f Vocabulary,
        findings: &'f mut Findings,
        overrides: Vec<(Span, ReadAs)>,
        is_sifted: bool,
    ) -> Self {
        Pieces {
            first: list.len(),
            list,
            vocabulary,
            expansion_budget: ExpansionBudget::default(),
            findings,
            overrides,
            wrappers: 0,
            is_sifted,
            is_full: false,
        }
    }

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
        if self.list.len() - self.first < MAX_PIECES {
            self.list.push(Piece { id: self.list.len(), span, from: from.clone(), content });
        } else if !std::mem::replace(&mut self.is_full, true) {
            let message = "This file has more than 500,000 documents, commands and outputs. \
                           Nothing from here on was read.";
            limits::report(self.findings, span, message);
        }
    }

    pub fn push_text(&mut self, from: &Provenance, form: Form, text: Excerpt) {
        let span = text.whole();
        let read_as = match form {
            Form::ResolvConf => self.overridden(span, [ReadAs::NodeResolvConf, ReadAs::PodResolvConf]),
            Form::Certificate => {
                self.overridden(span, [ReadAs::ApiServerCertificate, ReadAs::OtherCertificate])
            }
            _ => None,
        };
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
        let sifted = if self.is_sifted { sift::without_unrelated(text, self.vocabulary) } else { None };
        self.wrappers += 1;
        read(sifted.as_ref().unwrap_or(text), &Provenance { in_whole_file: false, ..from.clone() }, self);
        self.wrappers -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Splitting this many would take a debug build a minute.
    #[test]
    fn a_file_gives_at_most_500_000_pieces_and_says_so_once() {
        let (mut list, mut findings) = (Vec::new(), Findings::default());
        let vocabulary = crate::vocabulary::vocabulary();
        let mut pieces = Pieces::new(&mut list, &vocabulary, &mut findings, Vec::new(), false);
        for start in 0..500_010 {
            let content = Content::Text(Form::Corefile, Excerpt::default());
            pieces.push(&Provenance::default(), Span { start, end: start }, content);
        }
        let found: Vec<_> = findings.iter().map(|found| (found.rule.id, found.place.span.start)).collect();
        assert_eq!((list.len(), found), (500_000, vec![("input/over-limit", 500_000)]));
    }
}
