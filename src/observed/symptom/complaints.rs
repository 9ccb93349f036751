//! Text that tells of a failure in words that no reader knows.

use crate::base::Place;
use crate::input::{Excerpt, Form, failure_in};

/// The first of each sort.
#[derive(Default)]
pub struct Complaints {
    /// A sentence or a line that says that names do not resolve.
    pub of_lookups: Option<Place>,
    /// An error in a program's output.
    pub in_output: Option<Place>,
}

const LOOKUP_WORDS: &[&str] = &["dns", "resolv", "nslookup", "lookup"];
const DENIALS: &[&str] = &["no longer", "stopped"];

impl Complaints {
    pub(super) fn note(&mut self, text: &Excerpt, form: Form) {
        for line in text.text().lines() {
            if self.of_lookups.is_some() && (self.in_output.is_some() || form == Form::Prose) {
                return;
            }
            let lower = line.to_ascii_lowercase();
            let has_any = |words: &[&str]| words.iter().any(|word| lower.contains(word));
            let place = || Some(text.token(line.trim()).place);
            if form == Form::Prose {
                if has_any(LOOKUP_WORDS) && (failure_in(line).is_some() || has_any(DENIALS)) {
                    self.of_lookups = place();
                }
            } else if self.in_output.is_none() && tells_of_failure(line) {
                self.in_output = place();
            }
        }
    }
}

/// A query log has `NXDOMAIN` for every step of a search, which is no failure.
pub(super) fn tells_of_failure(text: &str) -> bool {
    text.lines().any(|line| failure_in(line).is_some_and(|word| word != "NXDOMAIN"))
}
