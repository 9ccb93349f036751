//! Builds the tree in one pass. serde_yaml is archived, so this is the only file that imports it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, IgnoredAny, VariantAccess, Visitor};

use super::cursor::Cursor;
use super::scalar;
use super::tree::{Entry, Kind, Spelling, Step, Tree};
use crate::base::{Index, sorted_by};
use crate::input::templates::{Placeholder, placeholder};
use crate::input::{Excerpt, first_line, is_blank};

/// Real specs nest about a dozen deep.
const MAX_DEPTH: usize = 100;

/// Aliases may add this many values for each byte of a document, which keeps the cost linear.
const ALIASED_VALUES_PER_BYTE: usize = 2;

/// Why a text is not one YAML document.
#[derive(Debug)]
pub struct Fault {
    pub cause: Cause,
    /// Where the parser gave up, in the text that it was given.
    pub offset: usize,
}

#[derive(Debug, PartialEq)]
pub enum Cause {
    /// The parser's own account: a clue for the diagnosis, not words to show.
    Syntax(String),
    TooDeep,
    TooManyAliases,
}

pub fn parse(text: &Excerpt) -> Result<Tree, Fault> {
    let source = text.text();
    let mut builder = Builder {
        cursor: Cursor { text: source, offset: 0 },
        tree: Tree::default(),
        anchors: Index::new(),
        alias_budget: source.len() * ALIASED_VALUES_PER_BYTE,
        limit: None,
    };
    builder.cursor.skip_header();
    let root =
        Slot { builder: &mut builder, parent: None, step: Step::Root, depth: 0, position: Position::Value };
    match root.deserialize(serde_yaml::Deserializer::from_str(&without_surrogates(source))) {
        Ok(_) => {
            // Every tree is kept to the end of the run.
            builder.tree.entries.shrink_to_fit();
            Ok(Tree { text: text.clone(), ..builder.tree })
        }
        Err(error) => {
            let offset = error.location().map_or(builder.cursor.offset, |location| location.index());
            let offset = (0..=offset.min(source.len())).rfind(|&at| source.is_char_boundary(at)).unwrap_or(0);
            Err(builder.limit.unwrap_or_else(|| Fault { cause: Cause::Syntax(error.to_string()), offset }))
        }
    }
}

/// JSON spells an emoji as two escapes, which YAML's parser refuses. Their stand-ins are as long.
fn without_surrogates(source: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(source);
    if !source.trim_start().starts_with(['{', '[']) {
        return text;
    }
    for (at, _) in source.match_indices("\\u") {
        let code = source.get(at + 2..at + 6).and_then(|digits| u16::from_str_radix(digits, 16).ok());
        if matches!(code, Some(0xd800..=0xdfff)) {
            text.to_mut().replace_range(at + 2..at + 6, "fffd");
        }
    }
    text
}

struct Builder<'t> {
    cursor: Cursor<'t>,
    tree: Tree,
    anchors: Index,
    alias_budget: usize,
    /// Set when a limit of ours ends the parse.
    limit: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Key,
    Value,
}

/// The place of the next value. Deserialising into it adds an entry and gives its id.
struct Slot<'b, 't> {
    builder: &'b mut Builder<'t>,
    parent: Option<usize>,
    step: Step,
    depth: usize,
    position: Position,
}

impl<'de> DeserializeSeed<'de> for Slot<'_, '_> {
    type Value = usize;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        let Slot { builder, parent, step, depth, position } = self;
        if depth > MAX_DEPTH {
            return Err(builder.stop(Cause::TooDeep));
        }
        let in_flow = parent.is_some_and(|parent| builder.is_flow(parent));
        let start = builder.cursor.offset;
        let properties = builder.cursor.properties(position == Position::Key, in_flow);
        let id = builder.tree.entries.len();
        let spelling = Spelling { range: start..start, value: 0..0 };
        let entry = Entry {
            kind: Kind::Absent,
            parent,
            step,
            spelling,
            children: Vec::new(),
            in_flow,
            aliased: false,
        };
        builder.tree.entries.push(entry);

        if let Some(name) = builder.cursor.alias(position == Position::Key) {
            // Skipping keeps serde_yaml from expanding the alias, which it does with no useful bound.
            deserializer.deserialize_ignored_any(IgnoredAny)?;
            let copied = builder.anchors.get(name).copied().map(|anchor| builder.copy(anchor, id, depth));
            return copied.unwrap_or(Ok(())).map(|()| id).map_err(|cause| builder.stop(cause));
        }
        let is_tagged_string = properties.tag == Some("!!str");
        // Asking for a string spares serde_yaml its attempts at numbers, which we make ourselves.
        let is_plain = match position {
            Position::Key => builder.cursor.peek().is_some_and(|first| first.is_ascii_alphabetic()),
            Position::Value => builder.cursor.is_at_plain_value(),
        };
        let filler = Filler { builder, id, depth, position, is_tagged_string };
        if is_plain { deserializer.deserialize_str(filler) } else { deserializer.deserialize_any(filler) }?;
        if let Some(anchor) = properties.anchor {
            builder.anchors.insert(anchor.to_owned(), id);
        }
        Ok(id)
    }
}

/// Fills in the entry `id` from what the parser finds there.
struct Filler<'b, 't> {
    builder: &'b mut Builder<'t>,
    id: usize,
    depth: usize,
    position: Position,
    is_tagged_string: bool,
}

impl<'t> Filler<'_, 't> {
    fn child(&mut self, step: Step, position: Position) -> Slot<'_, 't> {
        Slot { builder: self.builder, parent: Some(self.id), step, depth: self.depth + 1, position }
    }

    fn word<E>(self) -> Result<(), E> {
        let range = self.builder.cursor.word();
        let spelt = self.builder.cursor.text.get(range.clone()).unwrap_or("").trim_matches(['"', '\'']);
        self.builder.set_scalar(self.id, scalar::kind_of_plain(spelt), spelt, range);
        Ok(())
    }

    /// Starts a collection, and tells whether it opens with `bracket`.
    fn open(&mut self, kind: Kind, bracket: u8) -> bool {
        let start = self.builder.cursor.offset;
        let entry = &mut self.builder.tree.entries[self.id];
        entry.kind = kind;
        entry.spelling.range = start..start;
        self.builder.cursor.take(bracket)
    }

    fn close(self, children: Vec<usize>, bracket: Option<u8>) {
        let Builder { cursor, tree, .. } = self.builder;
        if let Some(bracket) = bracket {
            cursor.take(b',');
            cursor.take(bracket);
        }
        let entry = &mut tree.entries[self.id];
        entry.children = children;
        entry.spelling.range.end = cursor.offset.max(entry.spelling.range.start);
    }
}

impl<'de> Visitor<'de> for Filler<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        let is_plain =
            !self.is_tagged_string && !matches!(self.builder.cursor.peek(), Some(b'"' | b'\'' | b'|' | b'>'));
        let is_written = |start: &&str| self.builder.cursor.rest().starts_with(start);
        if value.is_empty() && !["''", "\"\"", "\"\\", "|", ">"].iter().any(is_written) {
            return self.visit_none_written();
        }
        let range = self.builder.cursor.string(value);
        let placeholder = if self.position == Position::Value { placeholder(value) } else { None };
        let kind = match is_plain {
            _ if self.position == Position::Value
                && first_line(value).len() == value.len()
                && is_blank(value) =>
            {
                Kind::Blank
            }
            _ if placeholder.is_some() => {
                if placeholder == Some(Placeholder::Variable) {
                    self.builder.tree.variables.push(self.id);
                }
                Kind::Blank
            }
            true => scalar::kind_of_plain(value),
            false => Kind::String,
        };
        self.builder.set_scalar(self.id, kind, value, range);
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        self.word()
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        self.word()
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        self.word()
    }

    fn visit_i128<E>(self, _: i128) -> Result<(), E> {
        self.word()
    }

    fn visit_u128<E>(self, _: u128) -> Result<(), E> {
        self.word()
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        self.word()
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        let in_flow = self.builder.tree.entries[self.id].in_flow;
        if self.builder.cursor.is_at_null(self.position == Position::Key, in_flow) {
            self.word()
        } else {
            self.visit_none_written()
        }
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.visit_none_written()
    }

    /// A value under a tag of the user's own, such as `!vault`. The tag is skipped.
    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant::<IgnoredAny>()?.1.newtype_variant_seed(self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let is_flow = self.open(Kind::List, b'[');
        let mut children = Vec::new();
        loop {
            let before = self.builder.cursor.offset;
            self.builder.cursor.take(if is_flow { b',' } else { b'-' });
            match items.next_element_seed(self.child(Step::Item(children.len()), Position::Value))? {
                Some(child) => children.push(child),
                None => {
                    self.builder.cursor.offset = before;
                    self.close(children, is_flow.then_some(b']'));
                    return Ok(());
                }
            }
        }
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        let is_flow = self.open(Kind::Map, b'{');
        let mut children = Vec::new();
        loop {
            let before = self.builder.cursor.offset;
            if is_flow {
                self.builder.cursor.take(b',');
            }
            self.builder.cursor.take(b'?');
            let Some(key) = entries.next_key_seed(self.child(Step::Root, Position::Key))? else {
                self.builder.cursor.offset = before;
                break;
            };
            let key = self.builder.tree.entries[key].spelling.clone();
            let merges = self.builder.cursor.text.get(key.range.clone()) == Some("<<");
            self.builder.cursor.take(b':');
            let child = entries.next_value_seed(self.child(Step::Key(key), Position::Value))?;
            if merges {
                self.builder.merge(child, self.id, &mut children);
            } else {
                children.push(child);
            }
        }
        let children = self.builder.last_of_each_key(children);
        self.close(children, is_flow.then_some(b'}'));
        Ok(())
    }
}

impl Filler<'_, '_> {
    /// Nothing is written, so the cursor goes back from whatever comes next.
    fn visit_none_written<E>(self) -> Result<(), E> {
        let entry = &self.builder.tree.entries[self.id];
        self.builder.cursor.offset = entry.spelling.range.start;
        self.builder.cursor.skip_properties_on_line(entry.in_flow);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Filler<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Builder<'_> {
    fn stop<E: de::Error>(&mut self, cause: Cause) -> E {
        self.limit = Some(Fault { cause, offset: self.cursor.offset });
        E::custom("limit")
    }

    fn is_flow(&self, id: usize) -> bool {
        let entry = &self.tree.entries[id];
        entry.in_flow
            || matches!(self.cursor.text.as_bytes().get(entry.spelling.range.start), Some(b'[' | b'{'))
    }

    fn set_scalar(&mut self, id: usize, kind: Kind, value: &str, range: Range<usize>) {
        let start = self.tree.strings.len();
        self.tree.strings.push_str(value);
        let entry = &mut self.tree.entries[id];
        entry.kind = kind;
        entry.spelling = Spelling { range, value: start..start + value.len() };
    }

    /// Gives the entry `to` the value of `from`. The copy has its own path and the original's text.
    fn copy(&mut self, from: usize, to: usize, depth: usize) -> Result<(), Cause> {
        let original = self.tree.entries[from].clone();
        let cost = 1 + original.spelling.value.len() / 64;
        self.alias_budget = self.alias_budget.checked_sub(cost).ok_or(Cause::TooManyAliases)?;
        if depth > MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        let mut children = Vec::new();
        for child in original.children {
            let id = self.tree.entries.len();
            self.tree.entries.push(Entry { parent: Some(to), ..self.tree.entries[child].clone() });
            self.copy(child, id, depth + 1)?;
            children.push(id);
        }
        let entry = &mut self.tree.entries[to];
        entry.kind = original.kind;
        entry.spelling = original.spelling;
        entry.children = children;
        entry.aliased = true;
        Ok(())
    }

    /// Go's reader applies `<<` where it stands, and among several mappings the first wins.
    fn merge(&mut self, source: usize, into: usize, children: &mut Vec<usize>) {
        let Entry { kind, children: parts, .. } = self.tree.entries[source].clone();
        if kind == Kind::List {
            return parts.into_iter().rev().for_each(|part| self.merge(part, into, children));
        }
        for part in parts {
            self.tree.entries[part].parent = Some(into);
            self.tree.entries[part].aliased = true;
            children.push(part);
        }
    }

    fn last_of_each_key(&mut self, mut children: Vec<usize>) -> Vec<usize> {
        let tree = &mut self.tree;
        // What kubectl and kOps print is in order already.
        if children.windows(2).all(|pair| tree.key_of(pair[0]) < tree.key_of(pair[1])) {
            return children;
        }
        let by_key = sorted_by((0..children.len()).collect(), |&a, &b| {
            tree.key_of(children[a]).cmp(&tree.key_of(children[b]))
        });
        for pair in by_key.windows(2) {
            let (lost, kept) = (children[pair[0]], children[pair[1]]);
            if tree.key_of(lost) == tree.key_of(kept) {
                if !tree.entries[lost].aliased && !tree.entries[kept].aliased {
                    tree.repeats.push((lost, kept));
                } else {
                    tree.overrides.push((lost, kept));
                }
                // The root is nobody's child, so its id is free to mark what goes.
                children[pair[0]] = 0;
            }
        }
        children.retain(|&child| child != 0);
        children
    }
}
