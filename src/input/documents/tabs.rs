//! Tabs as indentation. YAML forbids them, but what was meant can usually be worked out.

use std::collections::BTreeMap;

use indoc::indoc;

use super::parse;
use crate::base::{Example, Findings, Nature, Rule, Severity};
use crate::input::lines::{Rewriter, indent, is_filler, line_around, lines_of};
use crate::input::yaml::{Node, Tree};
use crate::input::{Excerpt, Provenance};

pub static TAB: Rule = Rule {
    id: "yaml/tab",
    title: "Tab in the indentation",
    severity: Severity::Error,
    summary: "A line is indented with a tab.",
    explanation: indoc! {"
        YAML is indented with spaces only, so no program loads the document. Editors show both alike,
        and some put in a tab when a line is indented.

        The fix gives each tab the width at which the document's structure makes sense, and the rest of
        the report reads the document that way. A tab that is content in a block of text stays.
    "},
    faulty: Example::of("clusterDNS:\n\t- 10.96.0.10\nclusterDomain: cluster.local\n"),
    sound: Example::of("clusterDNS:\n  - 10.96.0.10\nclusterDomain: cluster.local\n"),
    nature: Nature::Unreadable,
    has_fix: true,
    upstream: "go-yaml: `yaml_parser_fetch_next_token` in `go.yaml.in/yaml/v2`",
    ..Rule::usual()
};

const WIDTHS: [usize; 4] = [2, 4, 8, 6];

/// If the fault at `offset` is a tab and spaces mend it, reports that and gives the mended document.
pub fn mend(text: &Excerpt, offset: usize, from: &Provenance, findings: &mut Findings) -> Option<Tree> {
    let all = text.text();
    let tabs = margin(&all[line_around(all, offset)])?;
    for width in WIDTHS.into_iter().filter(|&width| keeps_children(all, width)) {
        let Some(margins) = indentation(text, width) else { continue };
        let Ok(tree) = parse(&with_spaces(text, &margins, width)) else { continue };
        let edits: Vec<_> = margins
            .iter()
            .map(|margin| text.replace(text.range_of(margin), &spaces(margin, width)))
            .collect();
        let finding = findings.add(&TAB, text.token(tabs).place, MESSAGE).help(HELP);
        // To the ConfigMap that holds a document, its tabs are part of a value.
        if from.config_map_key.is_some() {
            finding.fix("Indent with spaces", &edits);
        } else {
            finding.safe_fix("Indent with spaces", &edits);
        }
        return Some(tree);
    }
    None
}

fn with_spaces(text: &Excerpt, margins: &[&str], width: usize) -> Excerpt {
    let mut spaced = Rewriter::new(text);
    for margin in margins {
        spaced.put(margin, &spaces(margin, width));
    }
    spaced.finish()
}

/// The margins that hold tabs, less what is content in a block of text. A first parse, with every
/// tab replaced, tells where those blocks are.
fn indentation(text: &Excerpt, width: usize) -> Option<Vec<&str>> {
    let all = text.text();
    let tree =
        parse(&with_spaces(text, &lines_of(all).filter_map(margin).collect::<Vec<_>>(), width)).ok()?;
    let mut blocks = BTreeMap::new();
    find_blocks(tree.root(), &mut blocks);
    let mut margins = Vec::new();
    // The indentation of the line that opened the present block, and that of its content.
    let mut open: Option<(usize, usize)> = None;
    for (line, spaced) in lines_of(all).zip(lines_of(tree.text.text())) {
        if let Some((parent, content)) = open
            && (spaced.trim().is_empty() || indent(spaced) >= content)
        {
            if line.len() - line.trim_start_matches(' ').len() <= parent {
                margins.extend(margin(leading_columns(line, content, width)));
            }
            continue;
        }
        margins.extend(margin(line));
        let block = blocks.range(tree.text.range_of(spaced)).next();
        open = block.map(|(_, &content)| (indent(spaced), content));
    }
    Some(margins)
}

/// Where each block of text starts, and how far its content is indented.
fn find_blocks(node: Node, blocks: &mut BTreeMap<usize, usize>) {
    for child in node.items().chain(node.fields()) {
        find_blocks(child, blocks);
    }
    let Some(value) = node.raw_text() else { return };
    let spelt = &node.tree().text.text()[node.range()];
    let is_filled = |line: &&str| !line.trim().is_empty();
    if spelt.starts_with(['|', '>'])
        && let Some((written, read)) =
            spelt.lines().skip(1).find(is_filled).zip(value.lines().find(is_filled))
    {
        blocks.insert(node.range().start, indent(written).saturating_sub(indent(read)));
    }
}

/// As much of a line's margin as fills `columns`.
fn leading_columns(line: &str, columns: usize, width: usize) -> &str {
    let (mut length, mut filled) = (0, 0);
    for byte in line[..indent(line)].bytes() {
        if filled >= columns {
            break;
        }
        filled += if byte == b'\t' { width } else { 1 };
        length += 1;
    }
    &line[..length]
}

pub const MESSAGE: &str =
    "This line is indented with a tab, which YAML forbids, so the document cannot be loaded.";
pub const HELP: &str = "Indent with spaces only.";

/// A line's indentation, if it holds a tab.
pub fn margin(line: &str) -> Option<&str> {
    Some(&line[..indent(line)]).filter(|margin| margin.contains('\t'))
}

fn spaces(margin: &str, width: usize) -> String {
    margin.replace('\t', &" ".repeat(width))
}

/// Too narrow a tab still parses, with a child turned into its parent's sibling.
fn keeps_children(text: &str, width: usize) -> bool {
    let depth = |line: &str| spaces(&line[..indent(line)], width).len();
    let lines = text.lines().filter(|line| !is_filler(line));
    let mut openings = lines
        .clone()
        .zip(lines.skip(1))
        .filter(|(line, next)| line.trim_end().ends_with(':') && next.contains('\t'));
    openings.all(|(line, next)| depth(next) + usize::from(next.trim_start().starts_with('-')) > depth(line))
}
