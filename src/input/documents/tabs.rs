//! Tabs as indentation. YAML forbids them, but what was meant can usually be worked out.

use indoc::indoc;

use super::parse;
use super::scan::values;
use crate::base::{Example, Findings, Nature, Rule, Severity};
use crate::input::Excerpt;
use crate::input::lines::{Rewriter, indent, is_filler, line_around};
use crate::input::yaml::Tree;

pub static TAB: Rule = Rule {
    id: "yaml/tab",
    severity: Severity::Error,
    summary: "A line is indented with a tab.",
    explanation: indoc! {"
        YAML is indented with spaces only, so no program loads the document. Editors show both alike,
        and some put in a tab when a line is indented.

        The fix gives each tab the width at which the document's structure makes sense, and the rest of
        the report reads the document that way.
    "},
    faulty: Example::of("clusterDNS:\n\t- 10.96.0.10\nclusterDomain: cluster.local\n"),
    sound: Example::of("clusterDNS:\n  - 10.96.0.10\nclusterDomain: cluster.local\n"),
    nature: Nature::Unreadable,
    ..Rule::USUAL
};

const WIDTHS: [usize; 4] = [2, 4, 8, 6];

/// If the fault at `offset` is a tab and spaces mend it, reports that and gives the mended document.
pub fn mend(text: &Excerpt, offset: usize, findings: &mut Findings) -> Option<Tree> {
    let all = text.text();
    let tabs = margin(&all[line_around(all, offset)])?;
    let margins: Vec<&str> = values(all)
        .filter_map(|(line, value)| margin(line).filter(|_| value.is_some() || line.starts_with('\t')))
        .collect();
    let (width, tree) = WIDTHS.into_iter().find_map(|width| {
        let mut spaced = Rewriter::new(text);
        margins.iter().for_each(|margin| spaced.put(margin, &spaces(margin, width)));
        keeps_children(all, width).then(|| Some((width, parse(&spaced.finish()).ok()?)))?
    })?;
    let edits: Vec<_> =
        margins.iter().map(|margin| text.replace(text.range_of(margin), &spaces(margin, width))).collect();
    findings.add(&TAB, text.token(tabs).place, MESSAGE).help(HELP).safe_fix("Indent with spaces", &edits);
    Some(tree)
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
