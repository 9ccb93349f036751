//! Makes YAML of text that was cut or blanked: elisions become comments, starred-out values become
//! blanks, and cut JSON gets its brackets.

use crate::input::lines::{ELISION, Rewriter, indent, is_elision, is_filler, is_unmarked, next_content};
use crate::input::scan::{brackets, is_json_members, values};
use crate::input::{Excerpt, Provenance, is_blank};

pub struct Finished {
    pub text: Excerpt,
    pub is_cut: bool,
}

pub fn finish(pasted: &Excerpt, from: &Provenance) -> Finished {
    let mut text = Rewriter::new(pasted);
    let mut is_cut = false;
    let mut previous_indent = 0;
    for (line, value) in values(pasted.text()) {
        if is_unmarked(line) {
            previous_indent = indent(line);
            continue;
        }
        if is_elision(line) && !(from.in_whole_file && line.trim().starts_with('#')) {
            // As deep as its neighbours, the comment neither ends a block of text nor escapes one.
            let next = next_content(&pasted.text()[pasted.range_of(line).start..]);
            text.put(line, &(" ".repeat(previous_indent.max(indent(next)).min(MAX_INDENT)) + ELISION));
            is_cut |= value.is_some();
            continue;
        }
        if !is_filler(line) {
            previous_indent = indent(line);
        }
        if let Some(value) = value.filter(|value| needs_quotes(value)) {
            let blank = if is_blank(value) { value } else { "..." };
            text.put(value, &format!("'{}'", blank.replace('\'', "''")));
        }
    }
    let mut text = text.finish();
    if is_cut || from.is_cut || is_json_members(first_content(text.text())) {
        text = closed(&text);
    }
    Finished { text, is_cut }
}

const MAX_INDENT: usize = 64;

fn first_content(text: &str) -> &str {
    text.lines().find(|line| !is_filler(line)).unwrap_or("").trim()
}

/// Whether a blank would be taken for an alias, a list or a mapping.
fn needs_quotes(value: &str) -> bool {
    if !matches!(value.as_bytes(), [b'*' | b'[' | b'{', ..]) {
        return false;
    }
    let is_emptied = value.len() > 2 && value.trim_matches(['[', ']', '{', '}', ' ']) == "...";
    (value.starts_with(['*', '[']) && is_blank(value) && !value.contains("{{"))
        || (value.starts_with(['[', '{']) && is_emptied)
}

/// JSON with the brackets that cutting took from it. Anything else stays as it is.
pub fn closed(text: &Excerpt) -> Excerpt {
    let all = text.text();
    let first = first_content(all);
    let mut whole = Rewriter::new(text);
    let mut open = Vec::new();
    if is_json_members(first) {
        whole.put(&first[..0], "{");
        open.push('}');
    } else if !first.starts_with(['{', '[']) {
        return text.clone();
    }
    for bracket in all.lines().flat_map(brackets) {
        match bracket {
            b'{' => open.push('}'),
            b'[' => open.push(']'),
            _ => {
                open.pop();
            }
        }
    }
    whole.put(&all[all.len()..], &std::iter::once('\n').chain(open.into_iter().rev()).collect::<String>());
    whole.finish()
}
