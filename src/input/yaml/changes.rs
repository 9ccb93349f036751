//! Several changes to one document. Edits that are worked out apart go wrong where they meet: two
//! add the same parent, or each leaves the comma or the last field that the other takes away.

use std::ops::Range;

use super::tree::Step;
use super::{Node, Tree, parse};
use crate::base::{Replacement, sorted_by};
use crate::input::Excerpt;

#[derive(Clone, Copy)]
pub enum Change<'a> {
    SetString(&'a str),
    SetYaml(&'a str),
    Remove,
}

/// The edits that make all these changes to the fields of one tree. None may lie in a list.
pub fn change_together(changes: &[(Node, Change)]) -> Vec<Option<Replacement>> {
    let apart: Vec<_> = changes.iter().map(|&(node, change)| change.edit(node)).collect();
    let spans =
        sorted_by(apart.iter().flatten().map(|edit| edit.span).collect(), |a, b| a.start.cmp(&b.start));
    if spans.windows(2).all(|pair| pair[0].end < pair[1].start) {
        return apart;
    }
    in_turn(changes).unwrap_or_else(|| vec![None])
}

impl Change<'_> {
    fn edit(self, node: Node) -> Option<Replacement> {
        match self {
            Change::SetString(value) => node.set_string(value),
            Change::SetYaml(yaml) => node.set_yaml(yaml),
            Change::Remove => node.remove(),
        }
    }
}

/// A range of the first text, and how long it has become.
struct Changed {
    range: Range<usize>,
    length: usize,
}

/// Makes each change in the document as the one before left it.
fn in_turn(changes: &[(Node, Change)]) -> Option<Vec<Option<Replacement>>> {
    let first = &changes.first()?.0.tree.text;
    let mut text = first.text().to_owned();
    let mut changed = Vec::new();
    for &(node, change) in changes {
        let tree = parse(&Excerpt::of_file(text.clone(), 0)).ok()?;
        let edit = change.edit(counterpart(node, &tree)?)?;
        text.replace_range(edit.span.start..edit.span.end, &edit.text);
        record(&mut changed, edit.span.start..edit.span.end, edit.text.len());
    }
    let (mut edits, mut old_end, mut new_end) = (Vec::new(), 0, 0);
    for Changed { range, length } in changed {
        let start = new_end + range.start - old_end;
        old_end = range.end;
        new_end = start + length;
        edits.push(first.replace(range, &text[start..new_end]));
    }
    Some(edits)
}

/// Notes that `range` of the present text became `length` long, and joins the earlier changes that it meets.
fn record(changed: &mut Vec<Changed>, range: Range<usize>, length: usize) {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    // Where the last earlier change ends, in the first text and in the present one.
    let (mut old_end, mut new_end) = (0, 0);
    let (mut joined, mut old_start) = (range.clone(), range.start);
    for earlier in changed.drain(..) {
        let start = new_end + earlier.range.start - old_end;
        if !after.is_empty() || start > range.end {
            after.push(earlier);
            continue;
        }
        old_end = earlier.range.end;
        new_end = start + earlier.length;
        if new_end < range.start {
            old_start = old_end + range.start - new_end;
            before.push(earlier);
            continue;
        }
        if start < joined.start {
            joined.start = start;
            old_start = earlier.range.start;
        }
        joined.end = joined.end.max(new_end);
    }
    changed.extend(before);
    let old_range = old_start..old_end + joined.end - new_end;
    changed.push(Changed { range: old_range, length: joined.len() - range.len() + length });
    changed.extend(after);
}

/// The node at the same path in another tree.
fn counterpart<'t>(node: Node, tree: &'t Tree) -> Option<Node<'t>> {
    if let Some(keys) = node.missing_keys() {
        return Some(counterpart(node.tree.node(node.nearest()), tree)?.at(&keys));
    }
    match node.entry()?.step {
        Step::Root => Some(tree.root()),
        Step::Key(_) => Some(counterpart(node.parent()?, tree)?.get(node.key())),
        Step::Item(_) => None,
    }
}
