//! Bounds on the input, all far above real use. Past one, the report says so and that part is not read.

use indoc::indoc;

use crate::base::{Example, Findings, Nature, Rule, Severity, Span};

const MAX_FILE_BYTES: usize = 80 << 20;
pub const MAX_PIECES: usize = 500_000;

/// Memory goes by values more than by bytes, and each starts a line or follows a comma or a bracket.
const MAX_VALUES: usize = 5_000_000;

/// A value takes some 200 bytes while it is parsed. Only a small file may be all short values.
const MAX_DENSE_VALUES: usize = 250_000;
const FEWEST_BYTES_PER_VALUE: usize = 8;

pub const MAX_WORDS: usize = 10_000;

/// Each use of a variable copies its value, and each command gets a copy of those that are exported.
pub const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// Quotes in quotes, here-documents and ConfigMaps, each of which costs a copy of its text.
pub const MAX_WRAPPERS: usize = 8;

/// The parser's cost for each value grows with the brackets around it, so they are counted first.
/// The count is rough, which is why this is well above the depth that the tree allows.
const MAX_OPEN_LEVELS: usize = 256;

pub static LIMIT: Rule = Rule {
    id: "input/over-limit",
    title: "Input is over a limit",
    severity: Severity::Error,
    summary: "The input is too large or too deeply nested, and was not read in full.",
    explanation: indoc! {"
        Limits keep the time and memory of an analysis in proportion to its input:

        - 80 MiB, 5 million lines or values, and 500,000 objects and commands in a file
        - 250,000 lines or values in a file where they average under 8 bytes
        - 100 levels of nesting in a document, and 10,000 words in a command
        - 16 MiB of shell variables in a file, counted at each use and each command that inherits them
        - 2 values reached through aliases for each byte of a document
        - 8 quotations, here-documents or ConfigMaps inside one another

        No real cluster spec comes near them, and a dump of a large cluster fits. The other files of a run
        are still checked.
    "},
    faulty: Example::of(indoc! {"
        a: &a [x, x, x, x, x, x, x, x]
        b: &b [*a, *a, *a, *a, *a, *a, *a, *a]
        c: &c [*b, *b, *b, *b, *b, *b, *b, *b]
        d: [*c, *c, *c, *c, *c, *c, *c, *c]
    "}),
    sound: Example::of("clusterDNS: &servers [10.96.0.10]\n"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

pub fn report(findings: &mut Findings, span: Span, message: &'static str) {
    findings
        .add(&LIMIT, span.into(), message)
        .help("Give only what describes the cluster, or divide the file.");
}

/// Why a file is not read at all.
pub fn of_file(bytes: &[u8]) -> Option<&'static str> {
    if bytes.len() > MAX_FILE_BYTES {
        return Some("This file is larger than 80 MiB, so none of it was read.");
    }
    if bytes.len() <= MAX_DENSE_VALUES {
        return None;
    }
    let (mut values, mut previous) = (0, 0);
    for &byte in bytes {
        let is_counted = matches!(previous, b',' | b'[');
        values += usize::from(matches!(byte, b',' | b'[') || (byte == b'\n' && !is_counted));
        previous = byte;
    }
    if values > MAX_VALUES {
        return Some("This file has more than 5 million lines or values, so none of it was read.");
    }
    if values > MAX_DENSE_VALUES.max(bytes.len() / FEWEST_BYTES_PER_VALUE) {
        return Some("This file has more than 250,000 very short lines or values, so none of it was read.");
    }
    None
}

/// The offset of a bracket, or of a dash in a run of them, that opens too many levels.
/// Strings and comments do not count.
pub fn too_many_levels(text: &str) -> Option<usize> {
    let (mut depth, mut closer, mut previous) = (0_usize, None, b'\n');
    let (bytes, mut next, mut dashes) = (text.as_bytes(), 0, 0);
    while next < bytes.len() {
        let (offset, byte) = (next, bytes[next]);
        next += 1;
        // Most bytes are letters, or go on with a margin, and change nothing.
        if byte == b' ' && previous == b' ' {
            continue;
        }
        if byte.is_ascii_lowercase() {
            (previous, dashes) = (byte, 0);
            continue;
        }
        match byte {
            b' ' if matches!(previous, b'-' | b'?') && closer.is_none() => dashes += 1,
            b' ' | b'-' | b'?' => {}
            _ => dashes = 0,
        }
        if dashes > MAX_OPEN_LEVELS {
            return Some(offset);
        }
        let starts_token = matches!(previous, b' ' | b'\t' | b'\n' | b'[' | b'{' | b',' | b':');
        match (closer, byte) {
            (Some(b'"'), b'\\' | b'"') if previous == b'\\' => {
                previous = b'_';
                continue;
            }
            (Some(end), _) if byte == end || (byte == b'\n' && depth == 0) => closer = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'') if starts_token => closer = Some(byte),
            (None, b'#') if previous.is_ascii_whitespace() => closer = Some(b'\n'),
            (None, b'[' | b'{') if depth == MAX_OPEN_LEVELS => return Some(offset),
            (None, b'[' | b'{') if starts_token || depth > 0 => depth += 1,
            (None, b']' | b'}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        previous = byte;
    }
    None
}
