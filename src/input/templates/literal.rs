//! Makes YAML of a template's literal parts. A line of tags becomes an elision, and a key or a value
//! that holds one becomes a blank.

use std::cell::OnceCell;
use std::ops::Range;

use super::tags::{self, Flow, Tag};
use crate::base::Span;
use crate::input::lines::{ELISION, Rewriter, first_line, indent, is_unmarked, lines_of};
use crate::input::scan::{key_and_value, values};
use crate::input::{Excerpt, corefile};

/// Stands for a tag in a masked line, and is no mark of YAML's.
const MASK: &str = "x";

/// How far below a key its first child is looked for.
const LOOKAHEAD_LINES: usize = 12;

pub struct Literal {
    pub text: Excerpt,
    /// The first tag that makes the text a template.
    pub first_tag: Option<Span>,
    /// A tag stands where YAML could not have it, so the text's own form says nothing of the result's.
    pub has_tags_in_structure: bool,
    /// A key is computed, so any key may be there.
    pub has_unknown_keys: bool,
}

/// `None` for a text with no tags.
pub fn literal(template: &Excerpt) -> Option<Literal> {
    let all = template.text();
    if !all.contains('{') && !all.contains('%') && !all.contains('@') {
        return None;
    }
    let mut reader = Reader {
        template,
        rewriter: Rewriter::new(template),
        branches: Branches::default(),
        is_object: all.starts_with("apiVersion")
            || all.contains("\napiVersion")
            || all.contains("\"apiVersion\""),
        first_tag: None,
        has_tags_in_structure: false,
        has_unknown_keys: false,
        has_corefile: OnceCell::new(),
    };
    let mut read_up_to = 0;
    for (line, value) in values(all) {
        let start = template.range_of(line).start;
        if start >= read_up_to {
            read_up_to = start + reader.line(&all[start..], line, value.is_none());
        }
    }
    let Reader { rewriter, first_tag, has_tags_in_structure, has_unknown_keys, .. } = reader;
    Some(Literal { text: rewriter.finish(), first_tag, has_tags_in_structure, has_unknown_keys })
}

struct Reader<'t> {
    template: &'t Excerpt,
    rewriter: Rewriter<'t>,
    branches: Branches,
    is_object: bool,
    /// It holds CoreDNS's `template` plugin, whose tags stay in the rendered text.
    has_corefile: OnceCell<bool>,
    first_tag: Option<Span>,
    has_tags_in_structure: bool,
    has_unknown_keys: bool,
}

impl<'t> Reader<'t> {
    /// Gives the length of the line, with the further lines that its tags take.
    fn line(&mut self, rest: &'t str, first: &'t str, is_in_block: bool) -> usize {
        let mut tags = if is_in_block || is_unmarked(first) { Vec::new() } else { tags::of_line(rest) };
        let has_corefile =
            || *self.has_corefile.get_or_init(|| corefile::has_template_plugin(self.template.text()));
        tags.retain(|tag| !(corefile::is_template_field(tag.inside) && has_corefile()));
        let last_end = tags.last().map_or(0, |tag| tag.range.end);
        let line = &rest[..last_end + first_line(&rest[last_end..]).len()];
        let was_in_else = self.branches.is_in_else();
        let masked = if tags.is_empty() { String::new() } else { masked(line, &tags) };
        let is_comment = masked.trim_start().starts_with('#');
        if !is_comment {
            tags.iter().for_each(|tag| self.branches.follow(tag));
        }
        if was_in_else {
            self.rewriter.put(line, "");
        } else if !tags.is_empty() && !is_comment {
            self.line_with_tags(rest, &masked, &tags);
        }
        line.len()
    }

    fn line_with_tags(&mut self, rest: &'t str, masked: &str, tags: &[Tag]) {
        let code = masked.split(" #").next().unwrap_or(masked).trim_end();
        let mut item = code.trim_start();
        while let Some(inner) = item.strip_prefix("- ") {
            item = inner.trim_start();
        }
        let item_start = code.len() - item.len();
        let (key_end, value_start) = match entry_in(item) {
            Some((key, value)) => (item_start + key.len(), code.len() - value.len()),
            None if item_start > indent(code) => (item_start, item_start),
            None if tags[0].range.start < code.len() => {
                return self.replace(&rest[indent(code)..masked.len()], ELISION);
            }
            None => return,
        };
        if let Some(blank) = self.blank(rest, item_start..key_end, tags) {
            self.has_unknown_keys = true;
            self.rewriter.put(&rest[item_start..key_end], &blank);
        }
        let Some(blank) = self.blank(rest, value_start..code.len(), tags) else { return };
        // In `labels: {{ include ... }}` the lines below add to what the tag writes.
        let writes_lines =
            ["indent", "include", "template", "yaml", "Yaml"].iter().any(|word| blank.contains(word));
        if key_end > item_start && writes_lines && has_children(&rest[masked.len()..], item_start) {
            self.replace(&rest[value_start..masked.len()], &["\n", ELISION].concat());
        } else {
            self.rewriter.put(&rest[value_start..code.len()], &blank);
        }
    }

    fn replace(&mut self, part: &str, text: &str) {
        self.note(part);
        self.has_tags_in_structure = true;
        self.rewriter.put(part, text);
    }

    fn note(&mut self, part: &str) {
        self.first_tag.get_or_insert_with(|| self.template.token(first_line(part)).place.span);
    }

    /// How to write the key or value at `range`, unless YAML reads it rightly as it is.
    fn blank(&mut self, rest: &str, range: Range<usize>, tags: &[Tag]) -> Option<String> {
        let spelt = &rest[range.clone()];
        let mut is_readable = true;
        let mut quote = None;
        let mut scanned = range.start;
        for tag in tags.iter().filter(|tag| range.contains(&tag.range.start)) {
            if spelt.starts_with(['"', '\'', '[', '{']) {
                quote = quote_after(&rest[scanned..tag.range.start], quote);
            }
            scanned = tag.range.end;
            let is_in_flow = spelt.starts_with(['[', '{']);
            let breaks_yaml = match quote {
                Some(quote) => has_bare_quote(tag.inside, quote),
                None if tag.is_variable() => is_in_flow || tag.inside.contains(": "),
                None => is_in_flow || tag.range.start == range.start || spelt.starts_with(['|', '>']),
            };
            let is_go_or_jinja = rest[tag.range.start..].starts_with("{{");
            if breaks_yaml
                || (!tag.is_variable() && (quote.is_none() || (self.is_object && !tag.is_cloud_init())))
            {
                self.note(spelt);
            }
            self.has_tags_in_structure |= breaks_yaml;
            is_readable &= !breaks_yaml && (tag.is_variable() || (quote.is_some() && is_go_or_jinja));
        }
        if is_readable {
            return None;
        }
        // Every later step knows a blank by its `{{`.
        let text = if spelt.contains("{{") { spelt.trim_matches('"') } else { "{{ … }}" };
        Some(format!("'{}'", text.replace('\'', "''").replace('\n', " ")))
    }
}

/// The line with a letter for each byte of a tag, so that only its literal marks are seen.
fn masked(line: &str, tags: &[Tag]) -> String {
    let mut masked = String::with_capacity(line.len());
    for tag in tags {
        masked.push_str(&line[masked.len()..tag.range.start]);
        masked.push_str(&MASK.repeat(tag.range.len()));
    }
    masked.push_str(&line[masked.len()..]);
    masked
}

/// The key, and all that follows its colon.
fn entry_in(item: &str) -> Option<(&str, &str)> {
    let (key, _) = key_and_value(item)?;
    Some((key, item[key.len()..].trim_start().strip_prefix(':')?.trim_start()))
}

/// The quote that is open after `text`, given the one that was before it.
fn quote_after(text: &str, mut open: Option<char>) -> Option<char> {
    let mut is_escaped = false;
    for character in text.chars() {
        match open {
            None if matches!(character, '"' | '\'') => open = Some(character),
            Some(quote) if character == quote && !is_escaped => open = None,
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped && open == Some('"');
    }
    open
}

fn has_bare_quote(inside: &str, quote: char) -> bool {
    inside.replace(if quote == '"' { "\\\"" } else { "''" }, "").contains(quote)
}

/// Whether the next literal line is an entry or an item of the key in this column.
fn has_children(below: &str, column: usize) -> bool {
    let is_literal = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['{', '#', '%']);
    let Some(next) = lines_of(below).take(LOOKAHEAD_LINES).find(is_literal) else { return false };
    if next.trim_start().starts_with("- ") {
        return indent(next) >= column;
    }
    indent(next) > column && key_and_value(next.trim()).is_some()
}

/// Both branches of a condition would set the same keys, so only the first is kept.
#[derive(Default)]
struct Branches {
    depth: usize,
    else_depth: Option<usize>,
}

impl Branches {
    fn follow(&mut self, tag: &Tag) {
        match tag.flow() {
            Some(Flow::Opens) => self.depth += 1,
            Some(Flow::Alternates) if self.else_depth.is_none() => self.else_depth = Some(self.depth),
            Some(Flow::Closes) => {
                if self.else_depth == Some(self.depth) {
                    self.else_depth = None;
                }
                self.depth = self.depth.saturating_sub(1);
            }
            _ => {}
        }
    }

    fn is_in_else(&self) -> bool {
        self.else_depth.is_some()
    }
}
