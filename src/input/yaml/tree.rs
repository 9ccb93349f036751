//! How a document is stored. `Node` is the way to read it.

use std::cell::RefCell;
use std::ops::Range;

use super::Node;
use crate::base::Place;
use crate::input::Excerpt;

/// The type of a value as Go's YAML 1.1 reader sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Missing, `null`, or a key with no value.
    Absent,
    /// Blanked out or templated: something is there, but it is not known.
    Blank,
    Bool,
    Int,
    Float,
    String,
    List,
    Map,
}

/// A key or scalar. `range` is its whole spelling, quotes included.
#[derive(Clone, Debug, Default)]
pub(super) struct Spelling {
    pub range: Range<usize>,
    /// Its value in `Tree::strings`.
    pub value: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub kind: Kind,
    pub parent: Option<usize>,
    pub step: Step,
    pub spelling: Spelling,
    pub children: Vec<usize>,
    /// In brackets or braces, where a line is not an entry.
    pub in_flow: bool,
    /// Reached through an alias, so its text belongs to another place as well.
    pub aliased: bool,
}

/// The way from a parent to its child.
#[derive(Clone, Debug)]
pub(super) enum Step {
    Root,
    Key(Spelling),
    Item(usize),
}

/// A field that was asked for and is not there.
#[derive(Debug)]
pub(super) struct Gap {
    /// The nearest entry that is there.
    pub parent: usize,
    /// The dotted keys from that entry, in `Gaps::paths`.
    pub path: Range<usize>,
}

/// Kept in the tree so that a `Node` stays two words, and yet a missing field knows its own path.
#[derive(Debug, Default)]
pub(super) struct Gaps {
    pub list: Vec<Gap>,
    pub paths: String,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub text: Excerpt,
    /// In a fragment a missing key is unknown, not unset.
    pub is_fragment: bool,
    /// Paths count its `items` from here, since a long `List` is parsed in batches.
    pub items_before: usize,
    pub(super) entries: Vec<Entry>,
    pub(super) strings: String,
    pub(super) gaps: RefCell<Gaps>,
    /// Each pair is an entry, and the later one with the same key that replaced it.
    pub(super) repeats: Vec<(usize, usize)>,
    /// The same where one of the two came through `<<` or an alias.
    pub(super) overrides: Vec<(usize, usize)>,
    /// The entries that are blank only for holding a variable.
    pub(super) variables: Vec<usize>,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// The node that has this `Node::id`.
    pub fn node(&self, id: usize) -> Node<'_> {
        Node { tree: self, id }
    }

    /// Keys that stand twice in one mapping: the lost one's place, and the one that counts.
    pub fn repeated_keys(&self) -> impl Iterator<Item = (Place, Node<'_>)> {
        self.repeats.iter().map(|&(lost, kept)| (self.node(lost).key_place(), self.node(kept)))
    }

    /// The same for keys that `<<` brings in and that stand there again. Most programs allow that.
    pub fn overridden_keys(&self) -> impl Iterator<Item = (Place, Node<'_>)> {
        self.overrides.iter().map(|&(lost, kept)| (self.node(lost).key_place(), self.node(kept)))
    }

    /// Conditions that exclude each other may each write the same key.
    pub fn forget_repeated_keys(&mut self) {
        self.repeats.clear();
    }

    /// For a file that a program is given with its `${NAME}`s still in it.
    pub fn take_variables_as_written(&mut self) {
        for id in std::mem::take(&mut self.variables) {
            self.entries[id].kind = Kind::String;
        }
    }

    /// Makes a scalar unknown, since something else takes its place. Anything else stays as it is.
    pub fn blank(&mut self, id: usize) {
        if self.node(id).raw_text().is_some() {
            self.entries[id].kind = Kind::Blank;
        }
    }

    /// Takes a field out of its mapping.
    pub fn remove(&mut self, id: usize) {
        if let Some(parent) = self.node(id).parent().map(Node::id) {
            self.entries[parent].children.retain(|&child| child != id);
        }
    }

    pub(super) fn key_of(&self, id: usize) -> Option<&str> {
        match &self.entries[id].step {
            Step::Key(key) => Some(&self.strings[key.value.clone()]),
            _ => None,
        }
    }
}
