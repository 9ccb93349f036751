//! Where a file's documents lie and what each calls itself, told without the parser.

use std::ops::Range;

use crate::base::among;

/// Top-level keys of JSON that describes or draws something: a schema, an API, a dashboard, a lock file.
const DATA_KEYS: &str = "$schema swagger openapi panels lockfileVersion";

/// A document with the `---` above it, and the values of its two top-level keys. `""` where not known.
#[derive(Default)]
pub struct Outline<'t> {
    pub range: Range<usize>,
    pub api_version: &'t str,
    pub kind: &'t str,
    /// It has one of `DATA_KEYS`.
    pub is_data: bool,
    /// Its first line at the margin is an item.
    pub is_list: bool,
}

pub fn documents(text: &str) -> Vec<Outline<'_>> {
    let start = text.trim_ascii_start();
    if start.starts_with('{') && start[1..].trim_ascii_start().starts_with('"') && !text.contains("\n---") {
        return vec![json_outline(text)];
    }
    let (mut documents, mut current) = (Vec::new(), Outline::default());
    let (bytes, mut start, mut has_content, mut kinds) = (text.as_bytes(), 0, false, 0);
    while start < bytes.len() {
        let mut end = start;
        while end < bytes.len() && bytes[end] != b'\n' {
            end += 1;
        }
        match bytes[start] {
            b' ' | b'\n' | b'\r' | b'#' => {}
            b'-' if text[start..end].trim_ascii_end() == "---" || text[start..end].starts_with("--- #") => {
                if std::mem::take(&mut has_content) {
                    current.range.end = start;
                    documents.push(std::mem::replace(
                        &mut current,
                        Outline { range: start..0, ..Outline::default() },
                    ));
                    kinds = 0;
                }
            }
            _ => {
                current.is_list |= !has_content && bytes[start] == b'-';
                has_content = true;
                if let Some(value) = text[start..end].strip_prefix("kind:") {
                    kinds += 1;
                    // A template or a script may hold several objects with no `---` between them.
                    current.kind = if kinds == 1 { plain(value) } else { "List" };
                } else if let Some(value) = text[start..end].strip_prefix("apiVersion:") {
                    current.api_version = plain(value);
                }
            }
        }
        start = end + 1;
    }
    current.range.end = text.len();
    match documents.last_mut() {
        Some(last) if !has_content => last.range.end = text.len(),
        _ => documents.push(current),
    }
    documents
}

fn plain(value: &str) -> &str {
    value.split_ascii_whitespace().next().unwrap_or("").trim_matches(['"', '\''])
}

/// Of several values in a row, as `kubectl cluster-info dump` prints them, the first tells.
fn json_outline(text: &str) -> Outline<'_> {
    let mut outline = Outline { range: 0..text.len(), ..Outline::default() };
    let (bytes, mut at, mut depth, mut key) = (text.as_bytes(), 0, 0, "");
    while at < bytes.len() {
        match bytes[at] {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => break,
            b'}' | b']' => depth -= 1,
            b',' => key = "",
            b'"' => {
                let start = at + 1;
                at = string_end(bytes, start);
                match (depth, key) {
                    (1, "") => {
                        key = &text[start..at];
                        outline.is_data |= among(DATA_KEYS, key);
                    }
                    (1, "kind") => outline.kind = &text[start..at],
                    (1, "apiVersion") => outline.api_version = &text[start..at],
                    _ => {}
                }
            }
            _ => {}
        }
        at += 1;
    }
    outline
}

fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}
