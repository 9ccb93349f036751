//! No-break spaces and characters of no width. In a document's layout they are damage; in a value
//! they may be meant, as in a password.

use std::collections::BTreeMap;

use indoc::indoc;

use super::characters::{is_odd_space, is_zero_width};
use super::lines::{indent, is_sentence, line_around, lines_of};
use super::scan::values;
use super::yaml::{self, Kind};
use super::{Content, Excerpt, Piece, Source};
use crate::base::{Example, Findings, Rule, Severity};

pub static INVISIBLE: Rule = Rule {
    id: "input/invisible-character",
    title: "Invisible characters",
    severity: Severity::Warning,
    summary: "The text holds no-break spaces or characters of no width.",
    explanation: indoc! {"
        Web pages and chat clients put these in place of ordinary spaces. To YAML and to a shell they are
        letters: an indented key becomes an unknown one at the top level, and a value gains a character
        that nobody sees.

        The rest of the report reads them as ordinary spaces. In a paste they may have come from the
        copying and not from the file, so there this is only a note.

        The fix is safe only where they keep a file from loading and are outside its values. In a file
        that loads, replacing them changes what the program reads.
    "},
    faulty: Example::of("clusterDNS:\n-\u{a0}10.96.0.10\nclusterDomain: cluster.local\n"),
    sound: Example::of("clusterDNS:\n- 10.96.0.10\nclusterDomain: cluster.local\n"),
    has_fix: true,
    ..Rule::usual()
};

/// What they do where they stand. A file gets one finding for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    KeepsFromLoading,
    ChangesLayout,
    ChangesValue,
}

pub fn check(
    source: &Source,
    pieces: &[Piece],
    is_checked: &dyn Fn(&Piece) -> bool,
    findings: &mut Findings,
) {
    let text = &source.text;
    if text.text().is_ascii() {
        return;
    }
    let mut by_effect: BTreeMap<Effect, Vec<&str>> = BTreeMap::new();
    let mut taken_up_to = 0;
    // The kubelet splits a resolv.conf at any kind of space.
    for piece in pieces.iter().filter(|piece| !matches!(piece.content, Content::Text(..))) {
        let (start, end) = (piece.span.start - source.span.start, piece.span.end - source.span.start);
        // Pieces can share a line, as the items of a JSON list do.
        if end <= taken_up_to {
            continue;
        }
        let start = line_around(text.text(), start).start.max(taken_up_to);
        taken_up_to = line_around(text.text(), end).end;
        let lines = &text.text()[start..taken_up_to];
        if !lines.contains(is_invisible) {
            continue;
        }
        let (in_layout, in_values) = find(lines);
        let is_broken_file = is_checked(piece) && piece.from.in_whole_file && !loads(lines);
        let effect = if is_broken_file { Effect::KeepsFromLoading } else { Effect::ChangesLayout };
        by_effect.entry(effect).or_default().extend(in_layout);
        if is_checked(piece) {
            by_effect.entry(Effect::ChangesValue).or_default().extend(in_values);
        }
    }
    let is_file = pieces.iter().any(|piece| piece.from.in_whole_file);
    for (effect, found) in by_effect {
        report(text, effect, &found, if is_file { Severity::Warning } else { Severity::Info }, findings);
    }
}

fn report(text: &Excerpt, effect: Effect, found: &[&str], severity: Severity, findings: &mut Findings) {
    let Some(first) = found.first() else { return };
    let what = if first.starts_with(is_odd_space) { "a no-break space" } else { "a character of no width" };
    let harm = match effect {
        Effect::KeepsFromLoading => "The real program cannot load the document",
        Effect::ChangesLayout => "The real program would misread the line",
        Effect::ChangesValue => "To the real program it is part of the value",
    };
    let message = format!(
        "This is {what}, which YAML and shells take for a letter. {harm}; this report reads it as it looks."
    );
    let edits: Vec<_> = found.iter().map(|found| text.replace(text.range_of(found), &plain(found))).collect();
    let finding = findings.add(&INVISIBLE, text.token(first).place, message);
    finding.severity(severity).help("Use ordinary spaces.");
    if effect == Effect::KeepsFromLoading {
        finding.safe_fix("Use ordinary spaces", &edits);
    } else {
        finding.fix("Use ordinary spaces", &edits);
    }
}

fn is_invisible(character: char) -> bool {
    is_odd_space(character) || is_zero_width(character)
}

fn is_blank(character: char) -> bool {
    character == ' ' || character == '\t' || is_invisible(character)
}

fn plain(text: &str) -> String {
    text.replace(is_odd_space, " ").replace(is_zero_width, "")
}

/// Whether the real program gets a document out of these lines as they are written.
fn loads(lines: &str) -> bool {
    let parsed = yaml::parse(&Excerpt::of_file(lines.to_owned(), 0));
    parsed.is_ok_and(|tree| matches!(tree.root().kind(), Kind::Map | Kind::List))
}

/// Those in margins, keys and separators, and those in unquoted values. Strings, blocks of text and
/// comments may hold any character.
fn find(lines: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut in_layout, mut in_values) = (Vec::new(), Vec::new());
    let as_it_looks = plain(lines);
    let mut block_parent = 0;
    for (line, (looks, value)) in lines_of(lines).zip(values(&as_it_looks)) {
        if value.is_none() {
            // A line that ordinary spaces already put inside the block starts with its content.
            if indent(line) <= block_parent {
                let margin = &line[..line.len() - line.trim_start_matches(is_blank).len()];
                in_layout.extend(margin.matches(is_invisible));
            }
            continue;
        }
        block_parent = indent(looks);
        let value = value_of(line);
        in_layout.extend(line[..line.len() - value.len()].matches(is_invisible));
        let unquoted = value.split(['#', '"', '\'']).next().unwrap_or(value);
        if !is_sentence(unquoted) {
            in_values.extend(unquoted.matches(is_invisible));
        }
    }
    (in_layout, in_values)
}

/// The rest of a line after its margin, its dashes and its key.
fn value_of(line: &str) -> &str {
    let mut rest = line.trim_start_matches(is_blank);
    while let Some(item) = rest.strip_prefix('-').and_then(after_separator) {
        rest = item;
    }
    match rest.split_once(':') {
        Some((key, after)) if !key.contains(['#', '[', '{']) && !plain(key).trim().contains(' ') => {
            after_separator(after).unwrap_or(rest)
        }
        _ => rest,
    }
}

/// What follows the gap behind a dash or a colon. After an ordinary space the value has begun.
fn after_separator(text: &str) -> Option<&str> {
    if text.starts_with(is_invisible) {
        return Some(text.trim_start_matches(is_blank));
    }
    if text.is_empty() || text.starts_with([' ', '\t', '\r']) {
        return Some(text.trim_ascii_start());
    }
    None
}
