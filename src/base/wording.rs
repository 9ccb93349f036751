//! Small helpers that keep messages alike.

use std::fmt::Display;

const LONGEST_QUOTE: usize = 100;

/// The user's text as code in a message: on one line, cut if long, and unable to end the span.
pub fn quote(text: &str) -> String {
    if text.is_empty() {
        return "`\"\"`".to_owned();
    }
    let mut quoted = String::from("`");
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == LONGEST_QUOTE => return quoted + "…`",
            '`' => quoted.push('\''),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if character.is_control() => quoted.push(char::REPLACEMENT_CHARACTER),
            _ => quoted.push(character),
        }
    }
    quoted + "`"
}

/// "`a`, `b` and `c`", with `conjunction` before the last.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    join(items.into_iter().map(|item| quote(&item.to_string())).collect(), conjunction)
}

/// "a, b and c", for phrases. A long list ends with how many more there are.
pub fn join(mut phrases: Vec<String>, conjunction: &str) -> String {
    const LONGEST_LIST: usize = 12;
    if phrases.len() > LONGEST_LIST + 1 {
        let more = phrases.len() - LONGEST_LIST;
        phrases.truncate(LONGEST_LIST);
        phrases.push(format!("{more} more"));
    }
    match phrases.pop() {
        Some(last) if !phrases.is_empty() => format!("{} {conjunction} {last}", phrases.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "1 node", "2 nodes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A phrase as the start of a sentence.
pub fn capitalised(mut phrase: String) -> String {
    if let Some(first) = phrase.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    phrase
}
