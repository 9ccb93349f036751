//! Says why a document is not YAML. The parser tells where it gave up, which is often lines after
//! the error, and in terms of its own grammar. This finds the error and names it.

use indoc::indoc;

use super::{parse, tabs};
use crate::base::{Example, Findings, Nature, Rule, Severity};
use crate::input::Excerpt;
use crate::input::lines::{Rewriter, first_line, is_filler, line_around};
use crate::input::scan::{bracket_balance, key_and_value, values};

pub static SYNTAX: Rule = Rule {
    id: "yaml/syntax",
    title: "Malformed YAML or JSON",
    severity: Severity::Error,
    summary: "The text is not well-formed YAML or JSON.",
    explanation: indoc! {"
        No program can load the document until this is fixed. The usual mistakes are a line indented
        differently from its neighbours, a missing colon or space after a key, a quote or bracket left
        open, and a value that needs quotes because it starts with `*` or holds `: `.

        The lines above the fault are still checked, as a fragment. Those below it are not.
    "},
    faulty: Example::of("clusterDNS:\n- 10.96.0.10\nclusterDomain: \"cluster.local\n"),
    sound: Example::of("clusterDNS:\n- 10.96.0.10\nclusterDomain: \"cluster.local\"\n"),
    nature: Nature::Unreadable,
    has_fix: true,
    upstream: "Kubernetes: `YAMLToJSON` in `sigs.k8s.io/yaml`",
    ..Rule::usual()
};

/// Neither its words nor its edits repeat the document's text, which may be a secret.
struct SyntaxError<'t> {
    /// The slice of the document to underline.
    at: &'t str,
    /// The start of a sentence.
    cause: &'static str,
    help: &'static str,
    /// Slices of the document, and what to put for each.
    edits: Vec<(&'t str, &'static str)>,
}

/// What the parser said, and the two places that it can name.
struct Clues<'t> {
    text: &'t str,
    said: &'t str,
    /// The text from where it gave up, and from the start of what it was reading.
    stop: &'t str,
    start: &'t str,
}

/// Gives the offset of the error.
pub fn report(text: &Excerpt, said: &str, offset: usize, findings: &mut Findings) -> usize {
    let all = text.text();
    if (said.contains("token") || said.contains("tab"))
        && let Some(margin) = tabs::margin(&all[line_around(all, offset)])
    {
        findings.add(&tabs::TAB, text.token(margin).place, tabs::MESSAGE).help(tabs::HELP);
        return offset;
    }
    let clues = Clues {
        text: all,
        said,
        stop: &all[offset..],
        start: construct_start(all, said).unwrap_or(&all[offset..]),
    };
    let diagnoses =
        [Clues::escape, Clues::quote, Clues::character, Clues::bracket, Clues::line_break, Clues::colon];
    let SyntaxError { at, cause, help, mut edits } =
        diagnoses.iter().find_map(|diagnose| diagnose(&clues)).unwrap_or_else(|| clues.layout());
    if !edits.is_empty() && !gets_past(text, &edits, offset) {
        edits.clear();
    }
    let edits: Vec<_> =
        edits.into_iter().map(|(part, mended)| text.replace(text.range_of(part), mended)).collect();
    findings
        .add(&SYNTAX, text.token(at).place, format!("{cause}, so the document cannot be loaded."))
        .help(help)
        .fix(help.trim_end_matches('.'), &edits);
    text.range_of(at).start
}

/// Whether the parser no longer gives up at `offset` once the edits are made.
fn gets_past(text: &Excerpt, edits: &[(&str, &str)], offset: usize) -> bool {
    let mut rewriter = Rewriter::new(text);
    for (part, mended) in edits {
        rewriter.put(part, mended);
    }
    let mended = rewriter.finish();
    match parse(&mended) {
        Ok(_) => true,
        Err(fault) => mended.span(fault.offset..fault.offset) != text.span(offset..offset),
    }
}

/// The place in the parser's "while reading this at line 4 column 2".
fn construct_start<'t>(text: &'t str, said: &str) -> Option<&'t str> {
    let (_, context) = said.split_once(", while ")?;
    let Some((_, place)) = context.split_once(" at line ") else {
        return if said.contains(" at line ") && context.contains("flow") { Some(text) } else { None };
    };
    let (line, column) = place.split_once(" column ")?;
    let line = line.parse::<usize>().ok()?;
    let tail = text.splitn(line, |character| character == '\n' || is_odd_break(character)).last()?;
    Some(&tail[tail.char_indices().nth(column.parse::<usize>().ok()?.checked_sub(1)?)?.0..])
}

impl<'t> SyntaxError<'t> {
    fn new(at: &'t str, cause: &'static str, help: &'static str) -> Self {
        SyntaxError { at, cause, help, edits: Vec::new() }
    }

    fn mended(mut self, part: &'t str, text: &'static str) -> Self {
        self.edits.push((part, text));
        self
    }

    fn needs_quotes(value: &'t str, cause: &'static str) -> Self {
        let error = SyntaxError::new(value, cause, "Put the value in quotes.");
        let quote = if value.contains(['"', '\\']) { "'" } else { "\"" };
        if value.contains(quote) {
            error
        } else {
            error.mended(&value[..0], quote).mended(end_of(value), quote)
        }
    }
}

/// YAML ends a line at these, which most editors show within one.
fn is_odd_break(character: char) -> bool {
    matches!(character, '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn end_of(part: &str) -> &str {
    &part[part.len()..]
}

fn code_of(line: &str) -> &str {
    line.split(" #").next().unwrap_or(line).trim()
}

impl<'t> Clues<'t> {
    fn line_of(&self, rest: &str) -> &'t str {
        &self.text[line_around(self.text, self.text.len() - rest.len())]
    }

    /// The lines up to and with the one where the parser gave up.
    fn so_far(&self) -> &'t str {
        &self.text[..line_around(self.text, self.text.len() - self.stop.len()).end]
    }

    fn previous_line(&self) -> Option<&'t str> {
        self.so_far().lines().rev().skip(1).find(|line| !is_filler(line))
    }

    fn escape(&self) -> Option<SyntaxError<'t>> {
        let backslash =
            self.so_far().rmatch_indices('\\').find(|&(at, _)| at <= self.text.len() - self.stop.len());
        if !self.said.contains("escape") && !self.said.contains("hexadecimal") {
            return None;
        }
        let (_, at) = backslash?;
        Some(SyntaxError::new(
            at,
            "This backslash starts no valid escape",
            "Double the backslash, or use single quotes.",
        ))
    }

    /// An open quote takes in everything up to the next one, wherever that is.
    fn quote(&self) -> Option<SyntaxError<'t>> {
        let is_open = |value: &&str| value.starts_with(['"', '\'']) && !value[1..].contains(&value[..1]);
        let value = values(self.so_far()).filter_map(|(_, value)| value).filter(is_open).last()?;
        let quote = if value.starts_with('"') { "\"" } else { "'" };
        let after = &self.text[value.as_ptr() as usize - self.text.as_ptr() as usize + 1..];
        let from_closing = after.find(quote).map_or(0, |at| after.len() - at);
        // A string that ends on an earlier line than the fault was meant to span lines.
        if from_closing > self.stop.len() + self.line_of(self.stop).len() {
            return None;
        }
        let string = value.trim_end_matches(',');
        let false_end = &string[string.trim_end_matches(['”', '’', '“']).len()..];
        let cause = match false_end {
            "" => "This quote is never closed",
            _ => "This string ends with a typographic quote, which does not close it",
        };
        Some(SyntaxError::new(value, cause, "Close the quote.").mended(false_end, quote))
    }

    fn character(&self) -> Option<SyntaxError<'t>> {
        if self.said.contains("control characters") {
            let is_control = |character: char| character.is_control() && !character.is_whitespace();
            let at = self.text.matches(is_control).next().unwrap_or(&self.stop[..0]);
            return Some(SyntaxError::new(
                at,
                "This is a control character",
                "Delete it, or check that this is a text file.",
            ));
        }
        let rest = code_of(first_line(self.start));
        let in_brackets = self.line_of(self.start).contains(['[', '{']);
        let value = if in_brackets { rest.split([',', ']', '}']).next()? } else { rest };
        if self.said.contains("unknown anchor") {
            let help = "Define the anchor above, in the same document, or write the value out.";
            return Some(SyntaxError::new(value, "This alias names no anchor of its own document", help));
        }
        if self.said.contains("block mapping") {
            return None;
        }
        let cause = match value.bytes().next()? {
            b'*' => "An unquoted value that starts with `*` is taken for an alias",
            b'&' | b'@' | b'`' | b'%' | b'!' | b'|' | b'>' => {
                "This value starts with a character that YAML reserves"
            }
            _ => return None,
        };
        Some(SyntaxError::needs_quotes(value, cause))
    }

    fn bracket(&self) -> Option<SyntaxError<'t>> {
        if !self.said.contains("flow") {
            return None;
        }
        let open = self.start.get(..1).filter(|open| "[{".contains(open));
        let open = open.or_else(|| self.so_far().rmatches(['[', '{']).next())?;
        if bracket_balance(self.text) > 0 || self.stop.trim().is_empty() {
            return Some(SyntaxError::new(open, "This bracket is never closed", "Add the closing bracket."));
        }
        let before = self.text[..self.text.len() - self.stop.len()].trim_end();
        if self.stop.starts_with(['"', '{', '[']) && !before.ends_with([',', '[', '{']) {
            let entry = before.rsplit('\n').next()?.trim_start();
            return Some(
                SyntaxError::new(entry, "A comma is missing after this entry", "Add the comma.")
                    .mended(end_of(entry), ","),
            );
        }
        let help = "Check that entries have one comma between them, and that each bracket has its partner.";
        Some(SyntaxError::new(
            code_of(first_line(self.stop)),
            "The brackets and commas do not add up here",
            help,
        ))
    }

    fn line_break(&self) -> Option<SyntaxError<'t>> {
        let lines = [self.line_of(self.stop), self.line_of(self.start)];
        let at = lines.iter().find_map(|line| line.trim_end().matches(is_odd_break).next())?;
        let cause = match at {
            "\r" => "This stray carriage return ends the line for YAML",
            _ => "This Unicode line separator ends the line for YAML",
        };
        Some(SyntaxError::new(at, cause, "Delete it, or put a real line end in its place."))
    }

    fn colon(&self) -> Option<SyntaxError<'t>> {
        if self.said.contains("expected ':'") {
            return lost_indicator(code_of(self.line_of(self.start)));
        }
        if !self.said.contains("mapping values") {
            return None;
        }
        let entry = |line| code_of(line).trim_start_matches("- ");
        match key_and_value(entry(self.line_of(self.stop))) {
            Some((_, value)) if value.contains(": ") || value.ends_with(':') => {
                Some(SyntaxError::needs_quotes(
                    value,
                    "This unquoted value holds a colon that YAML takes for the end of a key",
                ))
            }
            _ => self
                .previous_line()
                .map(entry)
                .filter(|line| key_and_value(line).is_none())
                .and_then(lost_indicator),
        }
    }

    fn layout(&self) -> SyntaxError<'t> {
        let whole = self.line_of(self.stop);
        let line =
            code_of(if whole.trim().is_empty() { self.previous_line().unwrap_or(whole) } else { whole });
        let rest = code_of(first_line(self.stop));
        if self.said.contains("mapping values") {
            let cause = "This line is indented below one that already has a value";
            SyntaxError::new(line, cause, "Line it up with the keys that it belongs with.")
        } else if self.said.contains("sequence entries") {
            SyntaxError::new(
                rest,
                "A list cannot start on the line of its key",
                "Move the item to a line of its own.",
            )
        } else if rest.len() >= line.len() || rest.is_empty() {
            let cause = "This line is not in line with the keys or list items above it";
            SyntaxError::new(line, cause, "Indent it exactly as far as the entries that it belongs with.")
        } else {
            let help = "Remove it, or put the whole value in one pair of quotes.";
            SyntaxError::new(rest, "This text follows a value that has already ended", help)
        }
    }
}

/// For a line that is neither a key nor a list item, though it was meant as one.
fn lost_indicator(line: &str) -> Option<SyntaxError<'_>> {
    if let Some(item) = line.strip_prefix('-').filter(|item| !item.starts_with([' ', '-'])) {
        let error =
            SyntaxError::new(line, "The dash of this list item has no space after it", "Add the space.");
        return Some(error.mended(&item[..0], " "));
    }
    if line.starts_with(['{', '[']) && line.ends_with(['}', ']']) {
        let help = "Put it on its key's line, or indent it further than its key.";
        return Some(SyntaxError::new(line, "This value is where a key belongs", help));
    }
    let after_key = &line[line.find([':', ' ', '=']).unwrap_or(line.len())..];
    if let Some(value) = after_key.strip_prefix(':') {
        if value.is_empty() || value.starts_with(char::is_whitespace) {
            return None;
        }
        let error = SyntaxError::new(line, "The colon of this key has no space after it", "Add the space.");
        return Some(error.mended(&value[..0], " "));
    }
    let gap = &after_key[..after_key.len() - after_key.trim_start_matches([' ', '=']).len()];
    let error = SyntaxError::new(line, "This key has no colon after it", "Add the colon.");
    Some(error.mended(gap, if gap.is_empty() { ":" } else { ": " }))
}
