//! Undoes what saving, terminals and Markdown do to text, before anything is recognised in it.

use crate::input::characters::{is_odd_space, is_zero_width};
use crate::input::lines::Rewriter;
use crate::input::{Excerpt, resolv_conf};

const FENCE: &str = "```";

/// What people put around a block of code.
const ENCLOSURES: &[(&str, &str)] =
    &[(FENCE, FENCE), ("<pre><code>", "</code></pre>"), ("<pre>", "</pre>"), ("`", "`")];

pub fn clean(text: &Excerpt) -> Excerpt {
    if is_clean(text.text().as_bytes()) {
        return text.clone();
    }
    let plain = plain_characters(text);
    if ["**", "`", "<pre>"].iter().any(|mark| plain.text().contains(mark)) {
        without_markup(&plain)
    } else {
        plain
    }
}

/// Most files are, and one look at their bytes is far cheaper than the searches below.
fn is_clean(mut bytes: &[u8]) -> bool {
    while let [first @ (b' '..=b'~' | b'\n'), rest @ ..] = bytes {
        if matches!((first, rest), (b'`', _) | (b'*', [b'*', ..]) | (b'<', [b'p', b'r', ..])) {
            return false;
        }
        bytes = rest;
    }
    bytes.is_empty()
}

/// Line feeds alone, ordinary spaces, and no colour codes.
fn plain_characters(text: &Excerpt) -> Excerpt {
    let mut clean = Rewriter::new(text);
    let all = text.text();
    // A carriage return alone ends a line of YAML. The kubelet reads on, and its reader says so.
    let return_ends_line = !all.contains('\n') && !resolv_conf::starts_at(all);
    for (at, found) in all.match_indices(|character: char| !matches!(character, ' '..='~' | '\n')) {
        let rest = &all[at..];
        if rest.starts_with("\r\n") {
            clean.put(&rest[..2], "\n");
        } else if rest.starts_with("\r\r\n") {
            // `kubectl exec -t` adds one more.
            clean.put(found, "");
        } else if found == "\r" && return_ends_line {
            clean.put(found, "\n");
        } else if found.starts_with(is_odd_space) {
            clean.put(found, " ");
        } else if found.starts_with(is_zero_width) {
            clean.put(found, "");
        } else if let Some(code) = rest.strip_prefix("\x1b[") {
            let after = code.trim_start_matches(|character| matches!(character, '0'..='9' | ';' | '?'));
            let after = after.strip_prefix(|last: char| last.is_ascii_alphabetic()).unwrap_or(after);
            clean.put(&rest[..rest.len() - after.len()], "");
        }
    }
    clean.finish()
}

/// Drops the stars of bold text, and puts every block of code between fences on lines of their own.
fn without_markup(text: &Excerpt) -> Excerpt {
    let mut clean = Rewriter::new(text);
    let mut awaited = None;
    for line in text.text().lines() {
        let line = line.trim_end();
        let mut code = line;
        let opens = |(opening, _): &&(&str, &str)| {
            line.starts_with(opening) && (*opening != "`" || !line[1..].contains('`'))
        };
        if let Some(&(opening, closing)) = ENCLOSURES.iter().find(opens)
            && awaited != Some(FENCE)
        {
            awaited = Some(closing);
            code = line[opening.len()..].trim_start_matches('`');
            if opening != FENCE || (code.trim().contains([' ', ':']) && !code.contains("title=")) {
                clean.put(&line[..line.len() - code.len()], "```\n");
            }
        }
        drop_bold(code, &mut clean);
        if let Some(before) = awaited.and_then(|closing| code.strip_suffix(closing)) {
            let before = before.trim_end_matches('`');
            if awaited.take() != Some(FENCE) || !before.trim().is_empty() {
                clean.put(&code[before.len()..], "\n```");
            }
        }
    }
    clean.finish()
}

fn drop_bold(line: &str, clean: &mut Rewriter) {
    let mut searched = 0;
    for (at, opening) in line.match_indices("**") {
        let inside = &line[at + 2..];
        let opens = at >= searched
            && (at == 0 || line[..at].ends_with([' ', '\t', '=', '"', '[', ',', ':']))
            && !inside.starts_with([' ', '*', '.']);
        if let Some(length) =
            inside.find("**").filter(|&length| opens && !inside[..length].ends_with([' ', '/']))
        {
            clean.put(opening, "");
            clean.put(&inside[length..length + 2], "");
            searched = at + length + 4;
        }
    }
}
