//! The single-label host names that a container is told to connect to.

use crate::base::{Token, among, names};

/// The last word of a variable's or a flag's name, where its whole value is a host.
const HOST_WORDS: &str = "host hosts hostname addr address server servers endpoint url uri upstream";

/// Finds `db` in `postgres://user@db/orders` and in `db:5432`, and as the whole value of `DB_HOST`.
pub fn add_short_names(setting: &str, value: &Token, hosts: &mut Vec<Token>) {
    let setting = setting.to_ascii_lowercase();
    if setting.contains("no_proxy") || setting.contains("image") {
        return;
    }
    let names_host = among(HOST_WORDS, setting.rsplit(['_', '-', '.']).next().unwrap_or(""));
    let text = value.text.as_str();
    let mut end = 0;
    for part in text.split_inclusive(|character| !names::is_host_character(character)) {
        let name = part.trim_end_matches(|character| !names::is_host_character(character));
        let (before, after) = (&text[..end], &text[end + name.len()..]);
        let start = end;
        end += part.len();
        if names::label_fault(name).is_some() || name == "localhost" {
            continue;
        }
        let after_port =
            after.strip_prefix(':').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        let has_port = after_port.is_some_and(|rest| rest.len() + 2 < after.len());
        let rest = if has_port { after_port.unwrap_or(after) } else { after };
        let is_whole = rest.is_empty() || rest.starts_with(['/', ',', ' ', '?', ';', '"', '\'']);
        let starts_value = before.is_empty() || before.ends_with([',', '=', ' ']);
        let is_in_url =
            before.ends_with("://") || (before.ends_with('@') && (has_port || rest.starts_with('/')));
        if is_whole && (is_in_url || (starts_value && has_port) || (names_host && name == text)) {
            hosts.push(value.part(start..start + name.len()));
        }
    }
}

/// An argument may be `--name=value`, or the value of the flag before it.
pub fn add_from_arguments(arguments: &[Token], hosts: &mut Vec<Token>) {
    let mut flag = "";
    for argument in arguments {
        match argument.text.split_once('=').filter(|(name, _)| name.starts_with('-')) {
            Some((name, _)) => {
                add_short_names(name, &argument.part(name.len() + 1..argument.text.len()), hosts)
            }
            None => add_short_names(flag, argument, hosts),
        }
        flag =
            if argument.text.starts_with('-') && !argument.text.contains('=') { &argument.text } else { "" };
    }
}
