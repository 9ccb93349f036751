//! Gets HCL past the parser, which takes all of a text or none. A paste is often cut or blanked out.

use std::ops::Range;

use super::SYNTAX;
use super::hcl::{self, Fault, File};
use crate::base::{Findings, Severity};
use crate::input::lines::{is_elision, line_around, lines_of};
use crate::input::{Excerpt, is_blank, limits};

const MAX_DROPPED_LINES: usize = 6;
/// The parser compares each key of an object with all before it.
const MAX_KEYS: usize = 4_000;

pub struct Parsed {
    pub file: File,
    pub is_cut: bool,
    /// The lines that had to be left out.
    dropped: Vec<Range<usize>>,
}

/// Reports what cannot be read. A file gets no repairs, since Terraform would make none.
pub fn parse(text: &Excerpt, is_file: bool, findings: &mut Findings) -> Option<Parsed> {
    const HELP: &str =
        "Look for a missing quote, brace or `=` here or just above. `terraform fmt` names the fault.";
    let source = text.text();
    let line_at = |offset: usize| {
        let line = line_around(source, offset.min(source.trim_end().len()));
        text.span(text.range_of(source[line].trim()))
    };
    if let Some(offset) = too_many_keys(source) {
        let message = "This object has more than 4,000 keys, so its file was not read.";
        limits::report(findings, line_at(offset), message);
        return None;
    }
    let is_cut = || lines_of(source).any(|line| matches!(line.trim(), "..." | "…"));
    let parsed = if is_file && !is_cut() {
        hcl::parse(source).map(|file| Parsed { file, is_cut: false, dropped: Vec::new() })
    } else {
        parse_paste(source)
    };
    let parsed = match parsed {
        Ok(parsed) => parsed,
        Err(Fault::Syntax(offset)) => {
            let message = "This is not valid HCL, so nothing around it was checked.";
            findings.add(&SYNTAX, line_at(offset).into(), message).help(HELP);
            return None;
        }
        Err(Fault::TooManyRepeats(offset)) => {
            let message = "The objects in this file repeat more than 24 keys, so it was not read.";
            limits::report(findings, line_at(offset), message);
            return None;
        }
    };
    for line in &parsed.dropped {
        let value = source[line.clone()].split_once('=').map_or("", |(_, value)| value.trim());
        if !is_blank(value) {
            let message = "This line is not valid HCL, so it was skipped.";
            findings.add(&SYNTAX, line_at(line.start).into(), message).severity(Severity::Warning).help(HELP);
        }
    }
    Some(parsed)
}

/// Gives the first fault where no repair helps.
fn parse_paste(pasted: &str) -> Result<Parsed, Fault> {
    let mut text = String::with_capacity(pasted.len());
    for line in pasted.split_inclusive('\n') {
        let kept = if is_elision(line.trim()) { 0 } else { line.len() };
        text.push_str(&line[..kept]);
        text.extend(line[kept..].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    let open = text.matches('{').count().saturating_sub(text.matches('}').count());
    let (mut dropped, mut first_fault) = (Vec::new(), None);
    loop {
        let fault = match hcl::parse(&text) {
            Ok(file) => return Ok(Parsed { file, is_cut: text != pasted, dropped }),
            Err(Fault::Syntax(offset)) => offset,
            Err(other) => return Err(other),
        };
        if first_fault.is_none() && open > 0 {
            text.push_str(&"\n}".repeat(open));
            first_fault = Some(fault);
            continue;
        }
        let first = *first_fault.get_or_insert(fault);
        let range = line_around(&text, fault);
        if dropped.len() == MAX_DROPPED_LINES
            || range.end > pasted.len()
            || text[range.clone()].trim().is_empty()
        {
            return Err(Fault::Syntax(first));
        }
        text.replace_range(range.clone(), &" ".repeat(range.len()));
        dropped.push(range);
    }
}

/// The offset at which one pair of braces gets too many keys.
fn too_many_keys(text: &str) -> Option<usize> {
    let mut open: Vec<Option<usize>> = Vec::new();
    for (offset, byte) in text.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(Some(0)),
            (b'[', _) => open.push(None),
            (b'}' | b']', _) => open.truncate(open.len().saturating_sub(1)),
            (b'=' | b':', Some(Some(MAX_KEYS))) => return Some(offset),
            (b'=' | b':', Some(Some(keys))) => *keys += 1,
            _ => {}
        }
    }
    None
}
