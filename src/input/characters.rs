//! Characters and encodings that look right in an editor and are wrong to a program.

use std::ops::Range;

use indoc::indoc;

use super::scan::{key_and_value, values};
use super::shell::typographic_dash;
use super::{Encoding, Excerpt, Form, Piece, Source};
use crate::base::{Example, Findings, Rule, Severity};

pub static ENCODING: Rule = Rule {
    id: "input/encoding",
    title: "File is not UTF-8",
    severity: Severity::Warning,
    summary: "The file is not saved as UTF-8.",
    explanation: indoc! {"
        Kubernetes programs read UTF-8. One byte of Latin-1, even in a comment, makes their YAML parser
        refuse the file. UTF-16, which the `>` of Windows PowerShell writes, defeats everything that
        reads a file by lines. Text that was pasted from such a file shows `\u{fffd}` for those bytes.

        The rest of the report reads the file as it was meant. Save it as UTF-8.
    "},
    faulty: Example::of("# caf\u{fffd}\nclusterDomain: cluster.local\n"),
    sound: Example::of("# café\nclusterDomain: cluster.local\n"),
    upstream: "go-yaml: `yaml_parser_update_buffer` in `go.yaml.in/yaml/v2`",
    ..Rule::usual()
};

pub static TYPOGRAPHY: Rule = Rule {
    id: "input/typographic-quotes",
    title: "Typographic quotes or dashes",
    severity: Severity::Error,
    summary: "Typographic quotes or dashes are used in place of plain ones.",
    explanation: indoc! {"
        Word processors, blogs and chat clients turn `\"` into `“` and `”`, and `--` into a dash. To YAML
        and to a shell these are letters, so the quotes become part of the value and the flag is no flag.
    "},
    faulty: Example::of("clusterDomain: “cluster.local”\n"),
    sound: Example::of("clusterDomain: \"cluster.local\"\n"),
    explains_value: true,
    has_fix: true,
    ..Rule::usual()
};

const QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

fn is_typographic(character: char) -> bool {
    QUOTES.contains(&character) || matches!(character, '–' | '—')
}

pub fn is_odd_space(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}')
}

pub fn is_zero_width(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Judges how a file was saved, given its pieces.
pub fn check_file(source: &Source, pieces: &[Piece], findings: &mut Findings) {
    if source.encoding == Encoding::Utf8 && source.text.text().is_ascii() {
        return;
    }
    let whole =
        pieces.iter().find(|piece| piece.from.in_whole_file && piece.text_of(Form::Unknown).is_none());
    if let Some(piece) = whole {
        check_encoding(source, piece.document().is_some(), findings);
    }
}

fn check_encoding(source: &Source, is_yaml: bool, findings: &mut Findings) {
    let text = source.text.text();
    let (at, message) = match source.encoding {
        Encoding::Utf16Le | Encoding::Utf16Be => (
            text.lines().next(),
            "The file is saved as UTF-16. Programs that read it by lines, as the kubelet and the \
             installers do, misread or refuse it.",
        ),
        Encoding::Latin1 if is_yaml => (
            text.matches(|character: char| !character.is_ascii()).next(),
            "This character is saved as Latin-1, not UTF-8. The real program's YAML parser refuses the \
             file for it, even in a comment.",
        ),
        Encoding::Utf8 if is_yaml => (
            text.matches(char::REPLACEMENT_CHARACTER).next(),
            "This replaces a byte that was not UTF-8. If the file still holds that byte, the real \
             program's YAML parser refuses it.",
        ),
        _ => return,
    };
    if let Some(at) = at {
        let severity = if source.encoding == Encoding::Utf8 { Severity::Info } else { Severity::Warning };
        findings
            .add(&ENCODING, source.text.token(at).place, message)
            .severity(severity)
            .help("Save the file as UTF-8.");
    }
}

/// Finds keys and one-word values in typographic quotes. They are judged as written, as the program would.
pub fn check_document(text: &Excerpt, findings: &mut Findings) {
    if text.text().is_ascii() {
        return;
    }
    for (line, value) in values(text.text()) {
        let Some(value) = value else { continue };
        let key = key_and_value(line.trim()).map_or("", |(key, _)| key);
        let is_wrapped = |word: &&str| {
            word.starts_with(QUOTES)
                && word.len() > 3
                && (word.ends_with(QUOTES) || word.ends_with(['"', '\'']))
        };
        let words = value.split(if value.starts_with(['[', '{']) {
            &[',', '[', ']', '{', '}', ' '][..]
        } else {
            &[]
        });
        let words = std::iter::once(key).chain(words).map(|word| word.trim_end_matches([',', ':']));
        for word in words.filter(is_wrapped).filter(|word| !word.contains(' ')) {
            let message = "These are typographic quotes, which YAML does not take for quotes: they become \
                part of the text.";
            report(text, word, message, findings);
        }
    }
}

pub fn check_command(text: &Excerpt, range: Range<usize>, findings: &mut Findings) {
    let line = &text.text()[range];
    let is_damaged = |word: &&str| {
        typographic_dash(word).is_some()
            || word.starts_with(QUOTES)
            || word.contains("=“")
            || word.contains("=”")
            || word.contains("=‘")
    };
    if let Some(first) =
        line.split_whitespace().take_while(|word| !word.starts_with(['"', '\'', '#'])).find(is_damaged)
    {
        let damaged = text.text()[text.range_of(first).start..text.range_of(line).end].trim_end();
        let last = damaged.rmatch_indices(is_typographic).next();
        let end = last.map_or(0, |(at, found)| at + found.len()).max(first.len());
        let message = "This command has typographic quotes or dashes, which a shell takes for letters. \
            This report reads it as it was meant.";
        report(text, &damaged[..end], message, findings);
    }
}

fn report(text: &Excerpt, part: &str, message: &'static str, findings: &mut Findings) {
    let plain = |(at, found): (usize, &str)| match typographic_dash(&part[at..]) {
        Some(length) => text.replace(text.range_of(&part[at..at + length]), "--"),
        None => text.replace(text.range_of(found), if found.starts_with(['‘', '’']) { "'" } else { "\"" }),
    };
    let edits: Vec<_> = part
        .match_indices(is_typographic)
        .filter(|(at, found)| found.starts_with(QUOTES) || typographic_dash(&part[*at..]).is_some())
        .map(plain)
        .collect();
    findings
        .add(&TYPOGRAPHY, text.token(part).place, message)
        .help("Type them again as plain characters.")
        .fix("Use plain characters", &edits);
}
