//! Makes YAML of text that is not YAML yet: elisions and a template's control lines become
//! comments, its expressions and starred-out values become blanks, and cut JSON gets its brackets.

use indoc::indoc;

use super::scan::{brackets, is_json_members, values};
use crate::base::{Example, Findings, Nature, Rule, Severity, Span, among};
use crate::input::lines::{ELISION, Rewriter, indent, is_elision, is_filler, is_unmarked, next_content};
use crate::input::{Excerpt, Provenance, is_blank};

pub static TEMPLATE: Rule = Rule {
    id: "input/template",
    severity: Severity::Info,
    summary: "The document is a template, so only its literal parts were checked.",
    explanation: indoc! {"
        Go and Jinja expressions, and the variables of a here-document, are not evaluated. A value that
        holds one is unknown, and so is whatever would follow from it. Of a condition, the first branch
        is read.

        To have everything checked, render the template and paste the result.
    "},
    faulty: Example::of("clusterDNS:\n- {{ dns_address }}\nclusterDomain: cluster.local\n"),
    sound: Example::of("clusterDNS:\n- 10.96.0.10\nclusterDomain: cluster.local\n"),
    nature: Nature::NotChecked,
    ..Rule::USUAL
};

pub struct Finished {
    pub text: Excerpt,
    pub is_cut: bool,
    /// The first expression or control line.
    pub template: Option<Span>,
}

impl Finished {
    pub fn name_template(&self, findings: &mut Findings) {
        if let Some(span) = self.template {
            let message = "This document is a template. Its literal parts were checked; the values that \
                are filled in later are unknown.";
            findings
                .add(&TEMPLATE, span.into(), message)
                .help("Paste the rendered file to have all of it checked.");
        }
    }
}

pub fn finish(pasted: &Excerpt, from: &Provenance) -> Finished {
    let mut text = Rewriter::new(pasted);
    let (mut is_cut, mut template) = (false, None);
    let mut branches = Branches::default();
    let mut previous_indent = 0;
    let is_object = pasted.text().contains("apiVersion");
    for (line, value) in values(pasted.text()) {
        if is_unmarked(line) && !branches.is_in_else() {
            previous_indent = indent(line);
            continue;
        }
        let content = line.trim();
        let is_control = value.is_some() && is_control_line(content);
        let is_omitted = is_elision(line) && !(from.in_whole_file && content.starts_with('#'));
        if is_control {
            template.get_or_insert(pasted.token(content).place.span);
            branches.follow(content);
        }
        if branches.is_in_else() && !is_control {
            text.put(line, "");
            continue;
        }
        if is_omitted || is_control {
            // As deep as its neighbours, the comment neither ends a block of text nor escapes one.
            let next = next_content(&pasted.text()[pasted.range_of(line).start..]);
            text.put(line, &(" ".repeat(previous_indent.max(indent(next)).min(MAX_INDENT)) + ELISION));
            is_cut |= value.is_some();
            continue;
        }
        if !is_filler(line) {
            previous_indent = indent(line);
        }
        let Some(value) = value else { continue };
        let is_quoted = value.starts_with(['"', '\'']);
        if value.contains("{{") && (is_object || !is_quoted) && !is_flow_mapping(value) {
            template.get_or_insert(pasted.token(value).place.span);
        }
        if needs_quotes(value) {
            text.put(value, &format!("'{}'", as_blank(value).replace('\'', "''")));
        }
    }
    let mut text = text.finish();
    if is_cut || from.is_cut || is_json_members(first_content(text.text())) {
        text = closed(&text);
    }
    Finished { text, is_cut, template }
}

const MAX_INDENT: usize = 64;

fn first_content(text: &str) -> &str {
    text.lines().find(|line| !is_filler(line)).unwrap_or("").trim()
}

fn is_control_line(line: &str) -> bool {
    [("{{", "}}"), ("{%", "%}"), ("{#", "#}")]
        .iter()
        .any(|(open, close)| line.starts_with(open) && line.ends_with(close))
        && !line.contains("}}: ")
}

fn is_flow_mapping(value: &str) -> bool {
    value.starts_with('{') && !value.starts_with("{{")
}

/// Whether a blank or a template's value would be taken for an alias, a list or a mapping.
fn needs_quotes(value: &str) -> bool {
    let has_inner_quotes = value.starts_with("\"{{")
        && value.ends_with('"')
        && value.matches('"').count() > 2
        && !value.contains('\\');
    let is_expression = (value.contains("{{") || value.contains("{%"))
        && !value.starts_with(['"', '\''])
        && !is_flow_mapping(value);
    let is_quoted_list = value.starts_with("[\"") || value.starts_with("['");
    has_inner_quotes
        || (is_expression && !is_quoted_list)
        || (value.starts_with(['*', '[']) && is_blank(value) && !is_quoted_list)
        || (value.starts_with(['[', '{'])
            && value.len() > 2
            && value.trim_matches(['[', ']', '{', '}', ' ']) == "...")
}

fn as_blank(value: &str) -> &str {
    if is_blank(value) { value.trim_matches('"') } else { "..." }
}

/// Both branches of a condition would set the same keys, so only the first is kept.
#[derive(Default)]
struct Branches {
    depth: usize,
    else_depth: Option<usize>,
}

impl Branches {
    fn follow(&mut self, control_line: &str) {
        for tag in control_line.split('{').map(|tag| tag.trim_start_matches(['%', '-', '+', ' '])) {
            let keyword = tag.split([' ', '}', '%', '-']).next().unwrap_or("");
            if among("if for range with define", keyword) {
                self.depth += 1;
            } else if among("else elif", keyword) {
                self.else_depth.get_or_insert(self.depth);
            } else if among("end endif endfor", keyword) {
                self.else_depth = self.else_depth.filter(|&depth| depth != self.depth);
                self.depth = self.depth.saturating_sub(1);
            }
        }
    }

    fn is_in_else(&self) -> bool {
        self.else_depth.is_some()
    }
}

/// JSON with the brackets that cutting took from it. Anything else stays as it is.
pub fn closed(text: &Excerpt) -> Excerpt {
    let all = text.text();
    let first = first_content(all);
    let mut whole = Rewriter::new(text);
    let mut open = Vec::new();
    if is_json_members(first) {
        whole.put(&first[..0], "{");
        open.push('}');
    } else if !first.starts_with(['{', '[']) {
        return text.clone();
    }
    for bracket in all.lines().flat_map(brackets) {
        match bracket {
            b'{' => open.push('}'),
            b'[' => open.push(']'),
            _ => {
                open.pop();
            }
        }
    }
    whole.put(&all[all.len()..], &std::iter::once('\n').chain(open.into_iter().rev()).collect::<String>());
    whole.finish()
}
