//! Text that is fit to be shared.

use serde::Serialize;

use crate::input::secrets;

/// A text with its keys, tokens and passwords blanked out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Redaction {
    pub text: String,
    pub blanked: Vec<Blanked>,
}

/// One secret that was taken out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Blanked {
    /// Such as "private key" or "token". Never the value.
    pub what: String,
    /// In the original text.
    pub line: usize,
}

/// Replaces each secret with `REDACTED`, which the analysis takes for unknown.
pub fn redact(text: &str) -> Redaction {
    let mut redaction = Redaction { text: String::new(), blanked: Vec::new() };
    let (mut copied, mut line) = (0, 1);
    for secret in secrets::find(text) {
        let kept = &text[copied..secret.range.start];
        line += kept.matches('\n').count();
        redaction.text.extend([kept, "REDACTED"]);
        redaction.blanked.push(Blanked { what: secret.what.to_owned(), line });
        line += text[secret.range.clone()].matches('\n').count();
        copied = secret.range.end;
    }
    redaction.text += &text[copied..];
    redaction
}
