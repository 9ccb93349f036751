//! Text that some tool fills in before a program is given it. Nothing is evaluated: what is literal
//! is read, and the rest is unknown.

mod literal;
mod placeholders;
mod tags;

use indoc::indoc;

pub use literal::literal;
pub use placeholders::{Placeholder, has_variable, is_in_capitals, placeholder};

use super::lines::{Rewriter, first_line};
use super::{Excerpt, Provenance};
use crate::base::{Example, Findings, Nature, Rule, Severity, Span, among};

pub static TEMPLATE: Rule = Rule {
    id: "input/template",
    title: "Template is not rendered",
    severity: Severity::Info,
    summary: "The document is a template, so only its literal parts were checked.",
    explanation: indoc! {"
        Go, Jinja and Terraform expressions, and the variables of a here-document, are not evaluated. A
        value that holds one is unknown, and so is whatever would follow from it. Of a condition, the
        first branch is read.

        No program is given the template itself, so it is never called broken YAML, and no refusal is
        claimed for it. To have everything checked, render it: `helm template . | kubeplumb check -`.
    "},
    faulty: Example::of("clusterDNS:\n- {{ dns_address }}\nclusterDomain: cluster.local\n"),
    sound: Example::of("clusterDNS:\n- 10.96.0.10\nclusterDomain: cluster.local\n"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

const ENDINGS: &str = "j2 jinja jinja2 tpl tmpl gotmpl tftpl template erb";

const HELP: &str = "Check the rendered file to have all of it checked.";

/// The name of the file that is made from a template of this name, if it is one's.
pub fn rendered_name(name: &str) -> Option<&str> {
    let (stem, ending) = name.rsplit_once('.')?;
    among(ENDINGS, ending).then_some(stem)
}

pub fn report(first_tag: Span, findings: &mut Findings) {
    let message = "This document is a template. Its literal parts were checked; the values that are \
        filled in later are unknown.";
    findings.add(&TEMPLATE, first_tag.into(), message).help(HELP);
}

pub fn report_unreadable(from: &Provenance, from_here: Span, findings: &mut Findings) {
    let message = "From here on this template is not YAML until it is rendered, so the rest of the \
        document was not checked.";
    findings.add(&TEMPLATE, from_here.into(), message).help(HELP);
    // In a folder most templates are some chart's, and say nothing of a cluster.
    if !from.is_found {
        findings.leave_open(
            "The rest of this template cannot be read as it is.",
            HELP,
            Some(from_here.into()),
        );
    }
}

/// The text with each Go or Jinja comment of several lines made empty, if it has any. One may hold
/// whole documents.
pub fn without_long_comments(text: &Excerpt) -> Option<Excerpt> {
    let all = text.text();
    let mut rewriter = None;
    let mut rest = all;
    while let Some(brace) = rest.find('{') {
        let (before, comment) = rest.split_at(brace);
        let line = first_line(comment);
        rest = &comment[line.len()..];
        let margin = before.trim_end_matches([' ', '\t']);
        let starts_line = margin.is_empty() || margin.ends_with('\n');
        let Some(closer) = tags::comment_closer(line) else { continue };
        if !starts_line || line.contains(closer) {
            continue;
        }
        let Some(end) = comment.find(closer) else { break };
        let length = end + first_line(&comment[end..]).len();
        rewriter.get_or_insert_with(|| Rewriter::new(text)).put(&comment[..length], "#");
        rest = &comment[length..];
    }
    rewriter.map(Rewriter::finish)
}
