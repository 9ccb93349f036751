//! Reading a tree. Asking for a field never fails: a missing one is a node that is absent, and
//! that still has its own path and a place to point at.

use std::ops::Range;

use super::scalar;
use super::tree::{Entry, Gap, Kind, Spelling, Step, Tree};
use crate::base::{Place, Token};
use crate::input::templates::has_variable;

#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub(super) tree: &'t Tree,
    /// An entry or, counting on from the last of them, a gap.
    pub(super) id: usize,
}

impl<'t> Node<'t> {
    /// The field at dotted keys: `at("networking.podSubnet")`.
    pub fn at(self, path: &str) -> Node<'t> {
        let (bytes, mut node) = (path.as_bytes(), self);
        let (mut start, mut end) = (0, 0);
        while start <= bytes.len() {
            while end < bytes.len() && bytes[end] != b'.' {
                end += 1;
            }
            let Some(child) = node.child(&bytes[start..end]) else { return node.gap(&path[start..]) };
            node = child;
            start = end + 1;
            end += 1;
        }
        node
    }

    /// The field with exactly this key, which may hold dots.
    pub fn get(self, key: &str) -> Node<'t> {
        self.child(key.as_bytes()).unwrap_or_else(|| self.gap(key))
    }

    /// A list's items; none for anything else.
    pub fn items(self) -> Children<'t> {
        self.children(Kind::List)
    }

    /// A mapping's values, each with its `key()`; none for anything else.
    pub fn fields(self) -> Children<'t> {
        self.children(Kind::Map)
    }

    pub fn key(self) -> &'t str {
        self.entry().and_then(|_| self.tree.key_of(self.id)).unwrap_or("")
    }

    /// Its key is filled in later, so nothing is known of what the field is.
    pub fn has_computed_key(self) -> bool {
        self.key().contains("{{") || has_variable(self.key())
    }

    pub fn kind(self) -> Kind {
        self.entry().map_or(Kind::Absent, |entry| entry.kind)
    }

    /// A scalar as it is spelt, so `1.30` stays `1.30`. A blank has none.
    pub fn text(self) -> Option<&'t str> {
        if self.kind() == Kind::Blank { None } else { self.raw_text() }
    }

    /// The text, or `""` as Go has it for a string that is not set.
    pub fn str(self) -> &'t str {
        self.text().unwrap_or("")
    }

    /// Like `text`, but also that of a blank or a template.
    pub fn raw_text(self) -> Option<&'t str> {
        let entry =
            self.entry().filter(|entry| !matches!(entry.kind, Kind::Absent | Kind::List | Kind::Map))?;
        Some(&self.tree.strings[entry.spelling.value.clone()])
    }

    /// A scalar that is set, placed inside its quotes.
    pub fn token(self) -> Option<Token> {
        if self.kind() == Kind::Blank { None } else { self.raw_token() }
    }

    /// Like `token`, but also that of a blank or a template.
    pub fn raw_token(self) -> Option<Token> {
        let text = self.raw_text().filter(|text| !text.is_empty())?;
        let mut range = self.range();
        if self.is_quoted() {
            range = range.start + 1..range.end - 1;
        }
        Some(Token::new(text, self.place_of(range)))
    }

    /// The tokens of a list's items.
    pub fn tokens(self) -> Vec<Token> {
        self.items().filter_map(Node::token).collect()
    }

    pub fn bool(self) -> Option<bool> {
        if self.kind() == Kind::Bool { scalar::boolean(self.str()) } else { None }
    }

    pub fn is_true(self) -> bool {
        self.bool() == Some(true)
    }

    /// A whole number, also one written `0x6e` or `110.0`.
    pub fn int(self) -> Option<i64> {
        match self.kind() {
            Kind::Int => scalar::integer(self.str()),
            _ => {
                self.number().filter(|number| (*number as i64) as f64 == *number).map(|number| number as i64)
            }
        }
    }

    pub fn number(self) -> Option<f64> {
        match self.kind() {
            Kind::Int => scalar::integer(self.str()).map(|number| number as f64),
            Kind::Float => scalar::float(self.str()),
            _ => None,
        }
    }

    /// Where to point: at a scalar itself, at the key of anything else, and for a missing field
    /// at the key of its nearest parent.
    pub fn place(self) -> Place {
        if self.raw_text().is_some() { self.place_of(self.range()) } else { self.key_place() }
    }

    pub fn key_place(self) -> Place {
        let entry = &self.tree.entries[self.nearest()];
        let first_key = entry.children.first().map(|&child| &self.tree.entries[child].step);
        self.place_of(match (&entry.step, first_key) {
            (Step::Key(key), _) | (_, Some(Step::Key(key))) => key.range.clone(),
            _ => entry.spelling.range.clone(),
        })
    }

    /// The whole value, over all its lines.
    pub fn extent(self) -> Place {
        self.place_of(self.range())
    }

    /// As the document spells it: `spec.subnets[0].cidr`.
    pub fn path(self) -> String {
        let mut path = String::new();
        self.tree.node(self.nearest()).write_path(&mut path);
        if let Some(missing) = self.missing_keys() {
            push_key(&mut path, &missing);
        }
        path
    }

    pub fn parent(self) -> Option<Node<'t>> {
        Some(self.tree.node(self.entry()?.parent?))
    }

    pub fn id(self) -> usize {
        self.id
    }

    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    /// The spelling's range in the tree's own text, quotes included.
    pub fn range(self) -> Range<usize> {
        self.tree.entries[self.nearest()].spelling.range.clone()
    }

    pub fn is_quoted(self) -> bool {
        let spelt = self.tree.text.text().get(self.range()).unwrap_or("");
        self.raw_text().is_some()
            && spelt.len() >= 2
            && spelt.starts_with(['"', '\''])
            && spelt.ends_with(['"', '\''])
    }

    pub(super) fn entry(self) -> Option<&'t Entry> {
        self.tree.entries.get(self.id)
    }

    /// This entry, or for a gap the nearest one that is there.
    pub(super) fn nearest(self) -> usize {
        match self.id.checked_sub(self.tree.entries.len()) {
            Some(gap) => self.tree.gaps.borrow().list[gap].parent,
            None => self.id,
        }
    }

    /// For a gap, the dotted keys that lead to it from `nearest`.
    pub(super) fn missing_keys(self) -> Option<String> {
        let gaps = self.tree.gaps.borrow();
        let gap = &gaps.list[self.id.checked_sub(self.tree.entries.len())?];
        Some(gaps.paths[gap.path.clone()].to_owned())
    }

    /// The hottest function of a check, so it rules keys out cheaply before it compares them.
    fn child(self, key: &[u8]) -> Option<Node<'t>> {
        for &id in &self.entry()?.children {
            if let Step::Key(Spelling { value, .. }) = &self.tree.entries[id].step
                && value.end - value.start == key.len()
                && let spelt = &self.tree.strings.as_bytes()[value.start..value.end]
                && spelt.last() == key.last()
                && spelt == key
            {
                return Some(self.tree.node(id));
            }
        }
        None
    }

    fn children(self, kind: Kind) -> Children<'t> {
        let ids = self.entry().filter(|entry| entry.kind == kind).map_or(&[][..], |entry| &entry.children);
        Children { tree: self.tree, ids: ids.iter() }
    }

    fn gap(self, keys: &str) -> Node<'t> {
        let parent = self.nearest();
        let gaps = &mut *self.tree.gaps.borrow_mut();
        let start = gaps.paths.len();
        if let Some(outer) = self.id.checked_sub(self.tree.entries.len()) {
            gaps.paths.extend_from_within(gaps.list[outer].path.clone());
            gaps.paths.push('.');
        }
        gaps.paths.push_str(keys);
        gaps.list.push(Gap { parent, path: start..gaps.paths.len() });
        self.tree.node(self.tree.entries.len() + gaps.list.len() - 1)
    }

    fn place_of(self, range: Range<usize>) -> Place {
        Place::named(self.tree.text.span(range), &self.path())
    }

    fn write_path(self, path: &mut String) {
        if let Some(parent) = self.parent() {
            parent.write_path(path);
        }
        match self.tree.entries[self.id].step {
            Step::Root => {}
            Step::Key(_) => push_key(path, self.key()),
            Step::Item(index) => {
                let before = if path == "items" { self.tree.items_before } else { 0 };
                path.push_str(&format!("[{}]", before + index));
            }
        }
    }
}

fn push_key(path: &mut String, key: &str) {
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}

#[derive(Clone)]
pub struct Children<'t> {
    tree: &'t Tree,
    ids: std::slice::Iter<'t, usize>,
}

impl<'t> Iterator for Children<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        self.ids.next().map(|&id| self.tree.node(id))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }
}

impl ExactSizeIterator for Children<'_> {}
