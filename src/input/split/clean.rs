//! Undoes what saving, terminals and Markdown do to text, before anything is recognised in it.

use crate::input::Excerpt;
use crate::input::characters::{is_odd_space, is_zero_width};
use crate::input::lines::Rewriter;

const FENCE: &str = "```";

/// The longest value that is looked for between `**` and `**`.
const LONGEST_BOLD: usize = 200;

pub fn clean(text: &Excerpt) -> Excerpt {
    let plain = plain_characters(text);
    if plain.text().contains("**") || plain.text().contains(FENCE) { without_markup(&plain) } else { plain }
}

/// Line feeds alone, ordinary spaces, and no colour codes.
fn plain_characters(text: &Excerpt) -> Excerpt {
    let mut clean = Rewriter::new(text);
    let all = text.text();
    for (at, found) in all.match_indices(|character: char| !matches!(character, ' '..='~' | '\n')) {
        let rest = &all[at..];
        if rest.starts_with("\r\n") {
            clean.put(&rest[..2], "\n");
        } else if rest.starts_with("\r\r\n") {
            // `kubectl exec -t` adds one more.
            clean.put(found, "");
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

/// Drops the stars of bold text, and gives a fence that shares its line with code a line of its own.
fn without_markup(text: &Excerpt) -> Excerpt {
    let mut clean = Rewriter::new(text);
    let mut in_fence = false;
    for line in text.text().lines() {
        let mut code = line.trim_end();
        if let Some(after) = code.strip_prefix(FENCE) {
            in_fence = !in_fence;
            code = after.trim_start_matches('`');
            if in_fence && code.trim().contains([' ', ':']) && !code.contains("title=") {
                clean.put(&code[..0], "\n");
            }
        }
        drop_bold(code, &mut clean);
        if let Some(before) = code.strip_suffix(FENCE).filter(|before| in_fence && !before.trim().is_empty())
        {
            in_fence = false;
            clean.put(&code[before.len()..before.len()], "\n");
        }
    }
    clean.finish()
}

fn drop_bold(line: &str, clean: &mut Rewriter) {
    let mut searched = 0;
    for (at, opening) in line.match_indices("**") {
        let inside = &line[at + 2..line.floor_char_boundary(at + LONGEST_BOLD).max(at + 2)];
        let opens = at >= searched
            && (at == 0 || line[..at].ends_with([' ', '\t', '=', '"', '[', ',', ':']))
            && !inside.starts_with([' ', '*', '/', '.']);
        if let Some(length) = inside.find("**").filter(|&length| opens && !inside[..length].ends_with(' ')) {
            clean.put(opening, "");
            clean.put(&inside[length..length + 2], "");
            searched = at + length + 4;
        }
    }
}
