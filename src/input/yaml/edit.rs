//! Edits for fixes. They keep comments, order, indentation and line ends, and give `None` where
//! that cannot be done, such as in text that an alias shares.

use std::ops::Range;

use super::tree::{Entry, Kind, Step};
use super::{Node, scalar};
use crate::base::{Replacement, sorted_by};

impl<'t> Node<'t> {
    /// Makes this field the string `value`, adding its key and its parents' where they are missing.
    pub fn set_string(self, value: &str) -> Option<Replacement> {
        let needs_quotes = self.is_quoted() || self.is_json() || !scalar::is_safe_plain(value);
        let quoted = format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""));
        match self.token() {
            Some(token) if self.is_quoted() && token.is_verbatim() && scalar::is_safe_plain(value) => {
                self.replace(self.range().start + 1..self.range().end - 1, value)
            }
            _ => self.set_yaml(if needs_quotes { &quoted } else { value }),
        }
    }

    /// Like `set_string`, for a value that is already written as one line of YAML.
    pub fn set_yaml(self, yaml: &str) -> Option<Replacement> {
        if let Some(keys) = self.missing_keys() {
            return self.tree.node(self.nearest()).add_field(&keys, &self.in_own_syntax(yaml));
        }
        if self.is_block_collection() {
            return None;
        }
        let yaml = &self.in_own_syntax(yaml);
        let space = if self.range().is_empty() { " " } else { "" };
        self.replace(self.range(), &format!("{space}{yaml}"))
    }

    pub fn rename_key(self, key: &str) -> Option<Replacement> {
        let range = self.key_range()?;
        let quotes = usize::from(self.source()[range.clone()].starts_with(['"', '\'']));
        self.replace(range.start + quotes..range.end - quotes, key)
    }

    /// Takes a field or an item out, with its lines. The comments among them stay.
    pub fn remove(self) -> Option<Replacement> {
        let (entry, parent) = (self.entry()?, self.parent()?);
        let siblings = &parent.entry()?.children;
        let next = siblings.iter().skip_while(|&&id| id != self.id).nth(1).map(|&id| self.tree.node(id));
        let (start, end) = (self.start(), entry.spelling.range.end);
        if entry.in_flow {
            let before = self.source()[..start].trim_end();
            return match next {
                Some(next) => self.cut(start..next.editable().map(|_| next.start())?),
                None => self.cut(before.strip_suffix(',').map_or(start, str::len)..end),
            };
        }
        let is_item = parent.kind() == Kind::List;
        let (line_start, line_end) = (self.line_start(start), self.line_end(end));
        let margin =
            " ".repeat(self.source()[line_start..start].bytes().take_while(|&byte| byte == b' ').count());
        let comment_lines = |range| -> Option<String> {
            Some(self.comments(range)?.iter().map(|comment| format!("\n{margin}{comment}")).collect())
        };
        if siblings.len() == 1 {
            // With nothing left below it, the parent would turn into null.
            let range = parent.key_range()?.end..line_end;
            let empty = if is_item { "[]" } else { "{}" };
            return self.replace(range.clone(), &format!(": {empty}{}", comment_lines(range)?));
        }
        if self.source()[line_start..start].trim() != if is_item { "-" } else { "" } {
            // The first field of a list item shares its line with the dash.
            return self.cut(start..next.filter(|next| !is_item && next.editable().is_some())?.start());
        }
        if line_start == 0 {
            let range = 0..self.line_start(next?.start());
            let lines = comment_lines(range.clone())? + "\n";
            return self.replace(range, &lines[1..]);
        }
        // The break in front goes rather than the one behind, which a last line may lack.
        let line_break = if self.source()[..line_start].ends_with("\r\n") { 2 } else { 1 };
        let range = line_start - line_break..line_end;
        self.replace(range.clone(), &comment_lines(range)?)
    }

    /// Removes text that has no lines of its own, where a comment could not stay.
    fn cut(self, range: Range<usize>) -> Option<Replacement> {
        if !self.comments(range.clone())?.is_empty() {
            return None;
        }
        self.replace(range, "")
    }

    /// The comments in a range around this node. `None` if it holds an anchor, which an alias may need.
    fn comments(self, range: Range<usize>) -> Option<Vec<&'t str>> {
        let mut words = Vec::new();
        self.find_words(&mut words);
        words.retain(|word| range.start <= word.start && word.end <= range.end);
        let mut words = sorted_by(words, |a, b| a.start.cmp(&b.start));
        words.push(range.end..range.end);
        let (mut comments, mut from) = (Vec::new(), range.start);
        for word in words {
            for line in self.source().get(from..word.start).unwrap_or("").lines() {
                let (marks, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
                if marks.contains('&') {
                    return None;
                }
                if !comment.is_empty() {
                    comments.push(comment.trim_end());
                }
            }
            from = from.max(word.end);
        }
        Some(comments)
    }

    /// The keys and scalars from here down, in which `#` and `&` are text.
    fn find_words(self, words: &mut Vec<Range<usize>>) {
        words.extend(self.key_range());
        let range = self.range();
        if self.is_block_scalar() {
            words.push(self.line_end(range.start).min(range.end)..range.end);
        } else if self.raw_text().is_some() {
            words.push(range);
        }
        for child in self.items().chain(self.fields()) {
            child.find_words(words);
        }
    }

    fn add_field(self, keys: &str, yaml: &str) -> Option<Replacement> {
        let entry = self.editable()?;
        let range = self.range();
        if entry.kind == Kind::Map && self.is_block_collection() {
            let indent = range.start - self.line_start(range.start);
            let fields = block_fields(keys, yaml, indent);
            if self.ends_in_block_scalar() {
                // The line ends behind a block of text are part of its value.
                let last = self.fields().last()?;
                let start = last.editable().map(|_| last.start())?;
                return self
                    .replace(start..start, &format!("{}\n{}", fields.trim_start(), " ".repeat(indent)));
            }
            let end = self.line_end(range.end);
            return self.replace(end..end, &fields);
        }
        let field = self.flow_fields(keys, yaml);
        match entry.kind {
            Kind::Map => {
                let comma = if entry.children.is_empty() { "" } else { ", " };
                self.replace(range.start + 1..range.start + 1, &format!("{field}{comma}"))
            }
            Kind::Absent if range.is_empty() && !entry.in_flow => {
                let key = self.key_range()?.start;
                let end = self.line_end(range.end);
                self.replace(end..end, &block_fields(keys, yaml, key - self.line_start(key) + 2))
            }
            Kind::Absent => self.set_yaml(&format!("{{{field}}}")),
            _ => None,
        }
    }

    /// JSON needs quotes around the words of a mapping such as `{type: Public}`.
    fn in_own_syntax(self, yaml: &str) -> String {
        match yaml.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(fields) if self.is_json() && !fields.is_empty() && !fields.contains(['"', '{', '[']) => {
                format!("{{\"{}\"}}", fields.replace(": ", "\": \"").replace(", ", "\", \""))
            }
            _ => yaml.to_owned(),
        }
    }

    fn flow_fields(self, keys: &str, yaml: &str) -> String {
        let quote = if self.is_json() { "\"" } else { "" };
        match keys.split_once('.') {
            Some((key, rest)) => format!("{quote}{key}{quote}: {{{}}}", self.flow_fields(rest, yaml)),
            None => format!("{quote}{keys}{quote}: {yaml}"),
        }
    }

    fn replace(self, range: Range<usize>, text: &str) -> Option<Replacement> {
        if self.editable().is_none() || range.start > range.end {
            return None;
        }
        self.tree.text.replace(range, text)
    }

    fn editable(self) -> Option<&'t Entry> {
        self.entry().filter(|entry| !entry.aliased)
    }

    fn source(self) -> &'t str {
        self.tree.text.text()
    }

    fn is_json(self) -> bool {
        self.source().trim_start().starts_with('{')
    }

    fn is_block_collection(self) -> bool {
        matches!(self.kind(), Kind::List | Kind::Map) && !self.source()[self.range()].starts_with(['[', '{'])
    }

    fn is_block_scalar(self) -> bool {
        self.raw_text().is_some() && self.source()[self.range()].starts_with(['|', '>'])
    }

    fn ends_in_block_scalar(self) -> bool {
        self.is_block_scalar()
            || self.items().chain(self.fields()).last().is_some_and(Node::ends_in_block_scalar)
    }

    fn key_range(self) -> Option<Range<usize>> {
        match &self.entry()?.step {
            Step::Key(key) => Some(key.range.clone()),
            _ => None,
        }
    }

    fn start(self) -> usize {
        self.key_range().unwrap_or_else(|| self.range()).start
    }

    fn line_start(self, offset: usize) -> usize {
        self.source()[..offset].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn line_end(self, offset: usize) -> usize {
        self.source()[offset..].find(['\r', '\n']).map_or(self.source().len(), |length| offset + length)
    }
}

/// `a.b` and `1` as the lines `a:` and `  b: 1`, each behind a line feed.
fn block_fields(keys: &str, yaml: &str, indent: usize) -> String {
    let mut lines = String::new();
    for (depth, key) in keys.split('.').enumerate() {
        lines += &format!("\n{}{key}:", " ".repeat(indent + 2 * depth));
    }
    format!("{lines} {yaml}")
}
