//! Blanking a text's secrets, which needs its analysis: what was refused has to stay refused.

use crate::analyze::with_secrets;
use crate::input::secrets;
use crate::report::{Redaction, TextRange, blank_out};
use crate::request::{File, Request};
use crate::vocabulary::vocabulary;

/// Replaces each line of each secret with `REDACTED`, so that the text keeps its structure and its findings.
pub fn redact(text: &str) -> Redaction {
    let secrets = secrets::find(text, &vocabulary());
    if secrets.is_empty() {
        return Redaction { text: text.to_owned(), blanked: Vec::new() };
    }
    blank_out(text, &secrets, &refused_values(text))
}

fn refused_values(text: &str) -> Vec<TextRange> {
    let request = Request { files: vec![File::new("", text)], ..Request::default() };
    let Ok((report, ..)) = with_secrets(&request) else { return Vec::new() };
    let refusals = report.diagnostics.iter().filter(|diagnostic| diagnostic.rejected_by.is_some());
    refusals.map(|diagnostic| diagnostic.location.range).collect()
}
