//! `path: Invalid value: "x": why`, the form in which every program that is built on Kubernetes's
//! validation library refuses a field: the API server, kubeadm, kOps and many more.

use std::ops::Range;

use super::refusal::{Complaint, Refusal};
use super::words::{LONGEST_LINE, line_from, quoted};
use crate::input::Excerpt;

/// The words after the path, and whether the refused value follows them.
const KINDS: &[(&str, Complaint, bool)] = &[
    ("Invalid value", Complaint::Invalid, true),
    ("Unsupported value", Complaint::Invalid, true),
    ("Duplicate value", Complaint::Duplicate, true),
    ("Required value", Complaint::Missing, false),
    ("Forbidden", Complaint::Forbidden, false),
    ("Not found", Complaint::NotFound, true),
    ("Too long", Complaint::Invalid, false),
    ("Too many", Complaint::Invalid, true),
];

/// The path and the kind of one error, as ranges of the text.
struct Head {
    path: Range<usize>,
    end: usize,
    complaint: Complaint,
    has_value: bool,
}

pub fn find(text: &Excerpt, most: usize) -> Vec<Refusal> {
    let all = text.text();
    let mut heads = heads(all).peekable();
    let mut refusals: Vec<Refusal> = Vec::new();
    let mut object = None;
    let mut read_up_to = 0;
    while let Some(head) = heads.next() {
        let lead = &all[read_up_to..head.path.start];
        // A list of errors names its object once.
        let is_next_item = lead.chars().all(|character| !character.is_alphanumeric());
        object = object_before(lead).or(if is_next_item { object } else { None });
        let end = heads.peek().map_or(all.len(), |next| next.path.start).max(head.end);
        let body =
            line_from(all[head.end..end].strip_prefix(':').map_or(&all[head.end..head.end], str::trim_start));
        let (value, reason) = if head.has_value { value_and_reason(body) } else { (None, body) };
        read_up_to = text.range_of(body).end.max(head.end);
        let mut refusal =
            Refusal::new(head.complaint, &all[head.path.clone()], text.span(head.path.start..head.end));
        refusal.extent = text.span(head.path.start..read_up_to);
        refusal.value = value.map(str::to_owned);
        refusal.reason = tidied(reason);
        refusal.object = object.map(|(kind, name)| (kind.to_owned(), name.to_owned()));
        if !refusals.iter().any(|known| known.repeats(&refusal)) {
            refusals.push(refusal);
        }
        if refusals.len() > most {
            break;
        }
    }
    refusals
}

/// Whether a line has such an error as its very first words, and so would pass for YAML.
pub fn opens(line: &str) -> bool {
    heads(line).next().is_some_and(|head| head.path.start <= 1)
}

pub fn is_in(line: &str) -> bool {
    heads(line).next().is_some()
}

fn heads(text: &str) -> impl Iterator<Item = Head> {
    let colons = text.bytes().enumerate().filter(|(_, byte)| *byte == b':');
    let mut previous_end = 0;
    colons.filter_map(move |(colon, _)| {
        // In `a.b: Required value: Forbidden`, `value` is no path.
        let head = head_at(text, colon).filter(|head| head.path.start >= previous_end)?;
        previous_end = head.end;
        Some(head)
    })
}

fn head_at(text: &str, colon: usize) -> Option<Head> {
    let after = text[colon + 1..].strip_prefix([' ', '\n'])?.trim_ascii_start();
    if !after.as_bytes().first()?.is_ascii_uppercase() {
        return None;
    }
    let &(kind, complaint, has_value) = KINDS.iter().find(|(kind, ..)| after.starts_with(kind))?;
    let rest = &after[kind.len()..];
    let path = path_before(&text[..colon])?;
    let has_hump =
        path.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_field = path.contains(['.', '[']) || has_hump;
    let is_error = match kind {
        "Required value" => !rest.starts_with([' ', 's']),
        // HTTP has these words too.
        "Forbidden" | "Not found" | "Too long" | "Too many" => is_field && rest.starts_with(": "),
        _ => rest.starts_with(':') && (is_field || !path.eq_ignore_ascii_case("error")),
    };
    let path = colon - path.len()..colon;
    is_error.then(|| Head { path, end: text.len() - rest.len(), complaint, has_value })
}

/// Anything but white space may stand in square brackets, as in `metadata.labels[a/b]`.
fn path_before(text: &str) -> Option<&str> {
    let (mut start, mut depth) = (text.len(), 0);
    for byte in text.bytes().rev().take(LONGEST_LINE) {
        match byte {
            b']' => depth += 1,
            b'[' if depth > 0 => depth -= 1,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'.' | b'_' | b'-' => {}
            _ if depth > 0 && byte.is_ascii_graphic() => {}
            _ => break,
        }
        start -= 1;
    }
    let (before, mut path) = text.split_at(start);
    if before.ends_with('\\') {
        path = path.strip_prefix(['n', 't']).unwrap_or(path);
    }
    let is_in_url = before.ends_with('/');
    let is_path = depth == 0 && path.trim_start_matches('-').starts_with(char::is_alphabetic);
    (is_path && !is_in_url).then_some(path)
}

/// The kind and the name in `Service "db" is invalid:`, which only the API server writes.
fn object_before(lead: &str) -> Option<(&str, &str)> {
    let lead = lead.trim_end_matches(|character: char| !character.is_alphanumeric());
    let mut words = lead.strip_suffix("is invalid")?.split_whitespace().rev();
    let (name, _) = quoted(words.next()?)?;
    let kind = words.next()?.rsplit(['"', '\'', '`', '(', '=']).next()?.split('.').next()?;
    Some((kind, name))
}

/// A value that is no string is printed as Go or JSON. Only a list of one string is taken out of that.
fn value_and_reason(body: &str) -> (Option<&str>, &str) {
    if let Some((value, rest)) = quoted(body) {
        return (Some(value), rest.strip_prefix(':').unwrap_or(""));
    }
    let mut depth = 0isize;
    let mut end = body.len();
    for (at, byte) in body.bytes().enumerate() {
        depth += isize::from(b"[{(".contains(&byte)) - isize::from(b"]})".contains(&byte));
        if depth <= 0 && body.as_bytes()[at..].starts_with(b": ") {
            end = at;
            break;
        }
    }
    let (printed, reason) = (&body[..end], body.get(end + 1..).unwrap_or(""));
    let number = printed.trim_end_matches([']', ',', ' ']);
    if number.parse::<i64>().is_ok() || number.parse::<bool>().is_ok() {
        return (Some(number), reason);
    }
    let list = printed.strip_prefix("[]string{").or(printed.strip_prefix('['));
    let only_item = list.and_then(quoted).filter(|(_, rest)| rest.len() == 1);
    (only_item.map(|(item, _)| item), reason)
}

/// Without the escapes of a log, and what closes the log's quotation or the list of errors.
fn tidied(reason: &str) -> String {
    let reason = reason.split("\\n").next().unwrap_or(reason).replace("\\\"", "\"");
    let mut reason = reason.trim().trim_end_matches([',', '*', '`', ' ', '.']);
    if reason.matches('"').count() % 2 == 1 {
        reason = reason.rsplit_once('"').map_or(reason, |(inside, _)| inside);
    }
    if reason.matches(']').count() > reason.matches('[').count() {
        reason = reason.rsplit_once(']').map_or(reason, |(inside, _)| inside);
    }
    reason.to_owned()
}
