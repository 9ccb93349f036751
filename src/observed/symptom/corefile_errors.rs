//! What CoreDNS prints when it cannot load its Corefile. That names a line, a plugin, or both.

use super::words::{line_from_word, quoted, says};
use crate::base::Place;
use crate::input::Excerpt;

pub struct CorefileError {
    pub place: Place,
    /// The file's own name, and a line of it from 1.
    pub line: Option<(String, usize)>,
    pub plugin: Option<String>,
    /// The word that it stumbled over.
    pub word: Option<String>,
    /// In CoreDNS's words.
    pub reason: String,
    /// The pasted line that it is about.
    pub setting: Option<Place>,
}

/// A plugin logs behind a level, so with none its name starts a refusal. These say so behind one too.
const WHILE_LOADING: &[&str] = &["failed", "reload", "Restart", "Error"];

/// The `kubernetes` plugin also fails for the API, and a title may have no more than the form's name.
const NOT_OF_THE_FILE: &[&str] = &["reflector", "waiting for", "https://", "no next plugin", "Corefile - "];

/// The error that starts at `words[at]`.
pub fn at(text: &Excerpt, words: &[&str], at: usize) -> Option<CorefileError> {
    let rest = &words[at..];
    let mut plugin = rest[0].strip_prefix("plugin/").filter(|name| name.bytes().all(is_name_byte));
    let after_plugin = &rest[usize::from(plugin.is_some())..];
    let mut line = None;
    let reason = if let Some(position) = position(after_plugin) {
        line = Some(position);
        let opening = if says(&after_plugin[2..], "syntax error") { 4 } else { 5 };
        after_plugin.get(opening..)?
    } else if says(rest, "error during parsing unknown") || says(rest, "error during parsing wrong") {
        &rest[3..]
    } else if plugin.is_some() && is_refusal(text, words, at) {
        after_plugin
    } else if says(rest, "no action found for directive")
        || says(rest, "loading Caddyfile via")
        || is_repeated_zone(rest)
    {
        rest
    } else {
        return None;
    };
    let reason = line_from_word(text, reason.first()?).trim_end_matches(['`', ' ', '*']);
    let word =
        reason.find(['\'', '"', '‘', '“']).and_then(|start| quoted(&reason[start..])).map(|(word, _)| word);
    let word = word.or(is_repeated_zone(rest).then(|| rest[2].trim_start_matches("dns://")));
    if reason.contains("directive") {
        plugin = word;
    }
    Some(CorefileError {
        place: text.span(text.range_of(rest[0]).start..text.range_of(reason).end).into(),
        line,
        plugin: plugin.map(str::to_owned),
        word: word.map(str::to_owned),
        reason: reason.to_owned(),
        setting: None,
    })
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// `/etc/coredns/Corefile:7 - Error during parsing`. Caddy's own files have the same form.
fn position(words: &[&str]) -> Option<(String, usize)> {
    let [position, "-", kind @ ..] = words else { return None };
    let (path, line) = position.rsplit_once(':')?;
    let is_error =
        says(kind, "error during parsing") || says(kind, "syntax error") || says(kind, "parse error");
    let name = path.rsplit(['/', '\\']).next()?;
    (is_error && name != "Caddyfile").then_some((name.to_owned(), line.parse().ok()?))
}

fn is_repeated_zone(words: &[&str]) -> bool {
    says(words, "cannot serve * - it is already defined")
}

fn is_refusal(text: &Excerpt, words: &[&str], at: usize) -> bool {
    let own = text.range_of(words[at]);
    let all = text.text();
    let before = all[..own.start].trim_end_matches([' ', '`', '"', '#', '*']);
    let is_first = before.is_empty() || before.ends_with('\n') || before.ends_with("Message:");
    let follows_failure = at > 0 && before.ends_with(':') && WHILE_LOADING.contains(&words[at - 1]);
    // These only ever speak while CoreDNS runs, and a paste may have lost the level.
    let is_running = matches!(
        words[at],
        "plugin/errors" | "plugin/ready" | "plugin/reload" | "plugin/loop" | "plugin/health"
    );
    let reason = line_from_word(text, words[at]);
    let is_telling = ["can only be used once", "not an IP address", "unknown property"]
        .iter()
        .any(|words| reason.contains(words));
    all[own.end..].starts_with(':')
        && (is_telling
            || ((is_first || follows_failure)
                && !is_running
                && !NOT_OF_THE_FILE.iter().any(|words| reason.contains(words))))
}
