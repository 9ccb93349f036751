//! Lookup output and error lines: what was seen to go wrong.

mod cidr_errors;
mod complaints;
mod corefile_errors;
mod error_text;
mod errors;
mod field_errors;
mod flag_errors;
mod known;
mod lookups;
mod recogniser;
mod refusal;
mod ties;
mod words;

pub use cidr_errors::{CidrError, CidrFault};
pub use complaints::Complaints;
pub use corefile_errors::CorefileError;
pub use errors::Sighting;
pub use known::Fault;
pub use lookups::{Lookup, Outcome, ends_at_top_level};
pub use recogniser::{ERROR_LINE, RECOGNISER};
pub use refusal::{Complaint, Refusal};

use super::{Context, Observed, Reader};
use crate::base::{Findings, Place};
use crate::input::{Content, Excerpt, Form, Piece};

pub static READER: Reader = Reader { read, rules: &[] };

/// Each is sought in all of the input, so this keeps the work linear.
const MOST_REFUSALS: usize = 32;

/// The keys under which a log in JSON, an event or a status has its text.
const MESSAGE_KEYS: &[&str] = &["msg", "message", "log", "error", "err"];

#[derive(Default)]
pub struct Symptoms {
    pub lookups: Vec<Lookup>,
    /// The first line of each sort, since a log repeats them.
    pub errors: Vec<Sighting>,
    pub refusals: Vec<Refusal>,
    pub corefile_errors: Vec<CorefileError>,
    pub cidr_errors: Vec<CidrError>,
    pub complaints: Complaints,
    /// CoreDNS says again and again that it waits for the API. A pod that got there in the end says so too.
    pub waiting_for_api: Option<Place>,
    /// Some of CoreDNS's log is shown, or was asked for.
    pub has_dns_log: bool,
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    if piece.from.is_broken {
        return;
    }
    let symptoms = &mut observed.symptoms;
    let is_found = context.sources.files[piece.from.file].is_found;
    match &piece.content {
        Content::Text(
            form @ (Form::LookupOutput | Form::LogLine | Form::Description | Form::Prose | Form::Unknown),
            text,
        ) => read_text(piece, *form, text, is_found, symptoms, findings),
        Content::Document(document) if matches!(document.kind(), "" | "Event" | "Status") => {
            let root = document.root();
            if MESSAGE_KEYS.iter().any(|key| root.get(key).str().contains(' ')) {
                let text = document.tree.text.slice(root.range());
                read_text(piece, Form::LogLine, &text, is_found, symptoms, findings);
            }
        }
        _ => {}
    }
}

fn read_text(
    piece: &Piece,
    form: Form,
    text: &Excerpt,
    is_found: bool,
    symptoms: &mut Symptoms,
    findings: &mut Findings,
) {
    let words = words::split(text.text());
    let is_lookup_output = form == Form::LookupOutput;
    let has_known_error = errors::read(text, &words, symptoms);
    let mut refusals = read_refusals(text, &words, symptoms);
    let lookups = lookups::find(text, &words, &piece.from, is_lookup_output);
    // In a file that was only found, a failure is any program's.
    let is_users = !is_found && !is_lookup_output && piece.from.config_map_key.is_none();
    let has_error = has_known_error
        || refusals != Refusals::None
        || (is_users && cidr_errors::read(text, form, &mut symptoms.cidr_errors));
    if is_users && !has_error {
        for refusal in flag_errors::naming_settings(text, form) {
            refusals = refusals.max(symptoms.add_refusal(refusal));
        }
    }
    let is_explained = has_error || refusals != Refusals::None || lookups.iter().any(Lookup::has_failed);
    let waiting = errors::waiting_for_api(text, &words);
    let is_waiting = waiting.is_some();
    symptoms.waiting_for_api = symptoms.waiting_for_api.take().or(waiting);
    symptoms.has_dns_log |= form != Form::Prose && words.iter().any(|word| word.starts_with("plugin/"));
    if is_users && !is_explained {
        symptoms.complaints.note(text, form);
    }
    // Answers in a log say nothing of its other lines, so these are left to be accounted for.
    let has_only_answers = !lookups.is_empty() && !complaints::tells_of_failure(text.text());
    if is_explained || is_lookup_output || has_only_answers || is_waiting {
        let reading =
            findings.identify(piece.id, if is_lookup_output { "lookup output" } else { "error lines" });
        if refusals == Refusals::TooMany {
            reading.partial(format!("Only the first {MOST_REFUSALS} different refusals are explained."));
        }
    }
    symptoms.lookups.extend(lookups);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Refusals {
    None,
    All,
    TooMany,
}

fn read_refusals(text: &Excerpt, words: &[&str], symptoms: &mut Symptoms) -> Refusals {
    let mut outcome = Refusals::None;
    let of_flags = (0..words.len()).filter_map(|start| flag_errors::at(text, &words[start..]));
    for refusal in field_errors::find(text, MOST_REFUSALS).into_iter().chain(of_flags) {
        outcome = outcome.max(symptoms.add_refusal(refusal));
    }
    let mut read_up_to = 0;
    for error in (0..words.len()).filter_map(|start| corefile_errors::at(text, words, start)) {
        // A plugin's error holds the parser's, which holds no more.
        if std::mem::replace(&mut read_up_to, error.place.span.end) <= error.place.span.start {
            outcome = outcome.max(symptoms.add_corefile_error(error));
        }
    }
    outcome
}

impl Symptoms {
    pub fn of(&self, fault: Fault) -> impl Iterator<Item = &Sighting> {
        self.errors.iter().filter(move |sighting| sighting.error.fault == fault)
    }

    fn add_refusal(&mut self, refusal: Refusal) -> Refusals {
        let is_full = self.refusals.len() == MOST_REFUSALS;
        match self.refusals.iter_mut().find(|known| known.repeats(&refusal)) {
            Some(known) if known.reason.len() < refusal.reason.len() || known.object < refusal.object => {
                *known = refusal
            }
            Some(_) => {}
            None if is_full => return Refusals::TooMany,
            None => self.refusals.push(refusal),
        }
        Refusals::All
    }

    fn add_corefile_error(&mut self, error: CorefileError) -> Refusals {
        let is_full = self.corefile_errors.len() == MOST_REFUSALS;
        match self.corefile_errors.iter_mut().find(|known| known.reason == error.reason) {
            Some(known) if known.line < error.line => *known = error,
            Some(_) => {}
            None if is_full => return Refusals::TooMany,
            None => self.corefile_errors.push(error),
        }
        Refusals::All
    }

    /// Once every piece is read, finds the pasted lines that the errors are about.
    pub(super) fn tie(&mut self, pieces: &[&Piece], context: &Context) {
        for refusal in self.refusals.iter_mut().filter(|refusal| !refusal.name.is_empty()) {
            let Some((place, piece)) = ties::of_refusal(refusal, pieces) else { continue };
            refusal.is_installers = context.cluster.is_some_and(|cluster| {
                cluster.has_installer && refusal.object.is_none() && piece.span.contains(cluster.place.span)
            });
            refusal.setting = Some(place);
        }
        for error in &mut self.cidr_errors {
            error.settings = error.cidrs.iter().filter_map(|cidr| ties::of_value(cidr, pieces)).collect();
        }
        for error in &mut self.corefile_errors {
            error.setting = ties::of_corefile_error(error, pieces);
        }
    }
}
