//! Says why a document is not YAML. The parser tells where it gave up, which is often lines after
//! the slip, and in terms of its own grammar. This finds the slip and names it.

use indoc::indoc;

use super::{key_and_value, tabs, values};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity};
use crate::input::Excerpt;
use crate::input::lines::{first_line, is_filler, line_around};

pub static SYNTAX: Rule = Rule {
    id: "yaml/syntax",
    severity: Severity::Error,
    summary: "The text is not well-formed YAML or JSON.",
    explanation: indoc! {"
        No program can load the document until this is mended. The usual slips are a line indented
        differently from its neighbours, a missing colon or space after a key, a quote or bracket left
        open, and a value that needs quotes because it starts with `*` or holds `: `.

        The lines above the fault are still checked, as a fragment. Those below it are not.
    "},
    faulty: Example::of("clusterDNS:\n- 10.96.0.10\nclusterDomain: \"cluster.local\n"),
    sound: Example::of("clusterDNS:\n- 10.96.0.10\nclusterDomain: \"cluster.local\"\n"),
};

struct Slip<'t> {
    /// The slice of the document to underline.
    at: &'t str,
    /// The start of a sentence.
    cause: String,
    help: &'static str,
    /// What to put for `at`.
    mended: Option<String>,
}

/// What the parser said, and the two places that it can name.
struct Clues<'t> {
    text: &'t str,
    said: &'t str,
    /// The text from where it gave up, and from the start of what it was reading.
    stop: &'t str,
    start: &'t str,
}

/// Gives the offset of the slip.
pub fn report(text: &Excerpt, said: &str, offset: usize, findings: &mut Findings) -> usize {
    let all = text.text();
    if let Some(margin) = tabs::margin(&all[line_around(all, offset)])
        .filter(|_| said.contains("token") || said.contains("tab"))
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
    let diagnoses = [Clues::quote, Clues::character, Clues::bracket, Clues::colon];
    let Slip { at, cause, help, mended } =
        diagnoses.iter().find_map(|diagnose| diagnose(&clues)).unwrap_or_else(|| clues.layout());
    let edit = mended.and_then(|mended| text.replace(text.range_of(at), &mended));
    findings
        .add(&SYNTAX, text.token(at).place, format!("{cause}, so the document cannot be loaded."))
        .help(help)
        .fix(help.trim_end_matches('.'), &[edit]);
    text.range_of(at).start
}

/// The place in the parser's "while reading this at line 4 column 2".
fn construct_start<'t>(text: &'t str, said: &str) -> Option<&'t str> {
    let (_, context) = said.split_once(", while ")?;
    let Some((_, place)) = context.split_once(" at line ") else {
        return said.contains(" at line ").then_some(text).filter(|_| context.contains("flow"));
    };
    let (line, column) = place.split_once(" column ")?;
    let tail = crate::input::lines::tails(text).nth(line.parse::<usize>().ok()?.checked_sub(1)?)?;
    Some(&tail[tail.char_indices().nth(column.parse::<usize>().ok()?.checked_sub(1)?)?.0..])
}

fn slip<'t>(at: &'t str, cause: impl Into<String>, help: &'static str) -> Option<Slip<'t>> {
    Some(Slip { at, cause: cause.into(), help, mended: None })
}

fn mendable<'t>(
    at: &'t str,
    cause: impl Into<String>,
    help: &'static str,
    mended: String,
) -> Option<Slip<'t>> {
    Some(Slip { at, cause: cause.into(), help, mended: Some(mended) })
}

fn needs_quotes<'t>(value: &'t str, why: &str) -> Option<Slip<'t>> {
    let quoted = format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""));
    mendable(value, format!("The unquoted value {} {why}", quote(value)), "Put the value in quotes.", quoted)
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

    /// An open quote takes in everything up to the next one, wherever that is.
    fn quote(&self) -> Option<Slip<'t>> {
        if self.said.contains("escape") || self.said.contains("hexadecimal") {
            let at = &self.stop[..self.stop.ceil_char_boundary(2.min(self.stop.len()))];
            return slip(
                at,
                "This backslash starts no valid escape",
                "Double the backslash, or use single quotes.",
            );
        }
        let is_open = |value: &&str| value.starts_with(['"', '\'']) && !value[1..].contains(&value[..1]);
        let value = values(self.so_far()).filter_map(|(_, value)| value).filter(is_open).last()?;
        let after = &self.text[value.as_ptr() as usize - self.text.as_ptr() as usize + 1..];
        let closing = after.find(&value[..1]).map_or(0, |at| after.len() - at);
        // A string that ends on an earlier line than the fault was meant to span lines.
        if closing > self.stop.len() + self.line_of(self.stop).len() {
            return None;
        }
        let bare = value.trim_end_matches([',', '”', '’', '“']);
        let comma = if value.ends_with(',') { "," } else { "" };
        let cause = match value.contains(['”', '’', '“']) {
            true => "This string ends with a typographic quote, which does not close it",
            false => "This quote is never closed",
        };
        mendable(value, cause, "Close the quote.", format!("{bare}{}{comma}", &value[..1]))
    }

    fn character(&self) -> Option<Slip<'t>> {
        if self.said.contains("control characters") {
            let at = self
                .text
                .matches(|character: char| character.is_control() && !character.is_whitespace())
                .next();
            return slip(
                at.unwrap_or(&self.stop[..0]),
                "The text holds a control character",
                "Delete it, or check that this is a text file.",
            );
        }
        let value = code_of(first_line(self.start));
        if self.said.contains("unknown anchor") {
            let alias = value.split([',', ']', '}', ' ']).next().unwrap_or(value);
            let help = "Define the anchor above, in the same document, or write the value out.";
            return slip(alias, format!("The alias {} names no anchor of this document", quote(alias)), help);
        }
        let in_brackets = self.line_of(self.start).contains('[');
        let value = if in_brackets { value.split([',', ']']).next()? } else { value };
        let first = value
            .get(..1)
            .filter(|first| "*&@`%!|>".contains(first) && !self.said.contains("block mapping"))?;
        needs_quotes(value, &format!("starts with {}, which has a meaning of its own in YAML", quote(first)))
    }

    fn bracket(&self) -> Option<Slip<'t>> {
        if !self.said.contains("flow") {
            return None;
        }
        let is_closed = super::bracket_balance(self.start) <= 0;
        let open = self.start.get(..1).filter(|open| "[{".contains(open));
        let open = open.or_else(|| self.so_far().rmatches(['[', '{']).next())?;
        if !is_closed || self.stop.trim().is_empty() {
            return slip(open, format!("This {} is never closed", quote(open)), "Add the closing bracket.");
        }
        let before = self.text[..self.text.len() - self.stop.len()].trim_end();
        let last = &before[before.floor_char_boundary(before.len().saturating_sub(1))..];
        if self.stop.starts_with(['"', '{', '[']) && !last.starts_with([',', '[', '{']) {
            return mendable(
                last,
                "A comma is missing after this entry",
                "Add the comma.",
                format!("{last},"),
            );
        }
        slip(
            code_of(first_line(self.stop)),
            "The brackets and commas do not add up here",
            "Check that entries have one comma between them, and that each bracket has its partner.",
        )
    }

    fn colon(&self) -> Option<Slip<'t>> {
        let line = if self.said.contains("expected ':'") {
            code_of(self.line_of(self.start))
        } else if self.said.contains("mapping values") {
            let line = code_of(self.line_of(self.stop)).trim_start_matches("- ");
            if let Some((_, value)) =
                key_and_value(line).filter(|(_, value)| value.contains(": ") || value.ends_with(':'))
            {
                return needs_quotes(value, "holds a colon that YAML takes for the end of a key");
            }
            Some(code_of(self.previous_line()?).trim_start_matches("- "))
                .filter(|line| key_and_value(line).is_none())?
        } else {
            return None;
        };
        if let Some(item) = line.strip_prefix('-').filter(|item| !item.starts_with([' ', '-'])) {
            return mendable(
                line,
                "The dash of this list item has no space after it",
                "Add the space.",
                format!("- {item}"),
            );
        }
        let (key, value) = line.split_at(line.find([':', ' ', '=']).unwrap_or(line.len()));
        let mended = format!("{key}: {}", value.trim_start_matches([':', ' ', '='])).trim_end().to_owned();
        match value.starts_with(':') {
            true => mendable(
                line,
                format!("The colon after {} has no space after it", quote(key)),
                "Add the space.",
                mended,
            ),
            false => {
                mendable(line, format!("{} has no colon after it", quote(key)), "Add the colon.", mended)
            }
        }
    }

    fn layout(&self) -> Slip<'t> {
        let whole = self.line_of(self.stop);
        let line = if whole.trim().is_empty() { self.previous_line().unwrap_or(whole) } else { whole };
        let rest = code_of(first_line(self.stop));
        let is_line_start = rest.len() >= code_of(line).len();
        let (at, cause, help) = if self.said.contains("mapping values") {
            (
                code_of(line),
                "This line is indented below one that already has a value",
                "Line it up with the keys that it belongs with.",
            )
        } else if self.said.contains("sequence entries") {
            (rest, "A list cannot start on the line of its key", "Move the item to a line of its own.")
        } else if is_line_start || rest.is_empty() {
            (
                code_of(line),
                "This line is not in line with the keys or list items above it",
                "Indent it exactly as far as the entries that it belongs with.",
            )
        } else {
            (
                rest,
                "This text follows a value that has already ended",
                "Remove it, or put the whole value in one pair of quotes.",
            )
        };
        Slip { at, cause: cause.to_owned(), help, mended: None }
    }
}
