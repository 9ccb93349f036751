//! Errors that name a flag or a key in other forms than that of `field_errors`.

use super::error_text::error_in;
use super::refusal::{Complaint, Refusal};
use super::words::{line_from_word, phrase_at, says};
use crate::input::{Excerpt, Form, is_setting};

/// The words in front of the name.
const OPENINGS: &[(&str, Complaint)] = &[
    ("unknown flag", Complaint::UnknownFlag),
    ("flag provided but not defined", Complaint::UnknownFlag),
    ("unknown field", Complaint::UnknownField),
    ("mix --config with arguments", Complaint::BesideConfig),
    (SERVERS_DISAGREE, Complaint::ServersDisagree),
    ("critical configuration value mismatch", Complaint::ServersDisagree),
];

const SERVERS_DISAGREE: &str = "critical configuration mismatched";

/// k3s names a list by its Go field, and one flag as nobody can write it.
const SERVER_SETTINGS: &[(&str, &str)] = &[
    ("ClusterDNS", "cluster-dns"),
    ("ClusterIPRange", "cluster-cidr"),
    ("ServiceIPRange", "service-cidr"),
    ("disable-service-lb", "disable"),
];

/// The error that the words start with.
pub fn at(text: &Excerpt, words: &[&str]) -> Option<Refusal> {
    if says(words, "invalid argument * for * flag") && words[4].starts_with('-') {
        let (span, reason) = phrase_at(text, words, &["invalid argument * for * flag"])?;
        let mut refusal = Refusal::new(Complaint::Invalid, words[4], span);
        refusal.value = Some(words[2].to_owned());
        refusal.reason = reason.first().map_or("", |first| line_from_word(text, first)).to_owned();
        return Some(refusal);
    }
    if says(words, "couldn't use * as * must") {
        let (span, _) = phrase_at(text, words, &["couldn't use * as *"])?;
        let mut refusal = Refusal::new(Complaint::Invalid, &format!("--{}", words[4]), span);
        refusal.value = Some(words[2].to_owned());
        refusal.reason = line_from_word(text, words[5]).to_owned();
        return Some(refusal);
    }
    let &(opening, complaint) = OPENINGS.iter().find(|(opening, _)| says(words, opening))?;
    let (span, after) = phrase_at(text, words, &[opening])?;
    // A name is never taken from a later line.
    let line = line_from_word(text, words[opening.split(' ').count() - 1]);
    let next = after.first().filter(|next| text.range_of(next).start < text.range_of(line).end);
    let name = next.map_or("", |next| next.trim_matches(['[', ']', '"', '\\', '.', '}']));
    let name = match complaint {
        Complaint::ServersDisagree if opening != SERVERS_DISAGREE => String::new(),
        Complaint::ServersDisagree => {
            let setting = SERVER_SETTINGS.iter().find(|(field, _)| name.starts_with(field));
            setting.map_or(name, |(_, flag)| flag).to_owned()
        }
        // Running text has these words too, but no quotes or dashes behind them.
        Complaint::UnknownField if !line.starts_with("field \"") && !line.starts_with("field \\") => {
            return None;
        }
        Complaint::UnknownFlag if !name.starts_with('-') => return None,
        Complaint::UnknownField => name.to_owned(),
        _ => format!("--{}", name.trim_start_matches('-')),
    };
    let is_named = name.contains(char::is_alphabetic) || complaint == Complaint::ServersDisagree;
    is_named.then(|| Refusal::new(complaint, &name, span))
}

/// Settings that bear on addresses and certificates, besides those of `is_setting`.
const ADDRESS_SETTINGS: &[&str] =
    &["controlplaneendpoint", "advertiseaddress", "nodeip", "nodeexternalip", "ipfamil"];

/// Errors of any other form, each with the first setting of addresses or DNS that it names.
pub fn naming_settings(text: &Excerpt, form: Form) -> impl Iterator<Item = Refusal> {
    text.text().lines().filter_map(move |line| {
        let error = error_in(line.trim(), form)?;
        let mut words =
            error.split(|character: char| !character.is_ascii_alphanumeric() && !"-_".contains(character));
        let name = words.find(|word| is_name_of_setting(word))?;
        let mut refusal = Refusal::new(Complaint::Named, name, text.token(error).place.span);
        refusal.reason = error.to_owned();
        Some(refusal)
    })
}

/// It must be spelt as a key or a flag, since `subnet` is also a plain word, and `subnet-0a1b` an id.
fn is_name_of_setting(word: &str) -> bool {
    let has_hump = word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
    let is_joined =
        word.contains(['-', '_']) && !word.replace("v4", "").replace("v6", "").contains(char::is_numeric);
    let plain = word.replace(['-', '_'], "").to_ascii_lowercase();
    (has_hump || is_joined || word == "Corefile")
        && (is_setting(word) || ADDRESS_SETTINGS.iter().any(|part| plain.contains(part)))
}
