//! Divides the one huge `List` that `kubectl get -A -o yaml` prints into lists of a few items each.
//!
//! The parser holds all the events of a document at once, which takes several times the memory of its tree.

use crate::input::Excerpt;
use crate::input::lines::lines_of;

const BATCH_BYTES: usize = 256 << 10;

/// What stands above and below the items is repeated in each list, so it must be short.
const MAX_FRAME_BYTES: usize = 1 << 10;

struct Cut {
    start: usize,
    items_before: usize,
}

/// Each list comes with the number of items above it.
/// `None` unless the document is such a list, and its items stand alone.
pub fn of_long_list(document: &Excerpt) -> Option<impl Iterator<Item = (usize, Excerpt)>> {
    let all = document.text();
    if all.len() < 2 * BATCH_BYTES {
        return None;
    }
    let mut lines = lines_of(all);
    lines.find(|line| *line == "items:")?;
    let mut cuts: Vec<Cut> = Vec::new();
    let (mut items_before, mut end) = (0, all.len());
    for line in lines {
        let start = document.range_of(line).start;
        match line.as_bytes() {
            [b'-'] | [b'-', b' ', ..] => {
                if cuts.last().is_none_or(|last| start - last.start >= BATCH_BYTES) {
                    cuts.push(Cut { start, items_before });
                }
                items_before += 1;
            }
            [] | [b' ' | b'#', ..] => {}
            _ => {
                end = start;
                break;
            }
        }
        if has_anchor(line) {
            return None;
        }
    }
    let first = cuts.first()?.start;
    if first + (all.len() - end) > MAX_FRAME_BYTES {
        return None;
    }
    cuts.push(Cut { start: end, items_before });
    Some((1..cuts.len()).map(move |next| {
        let mut batch = document.slice(0..first);
        batch.push_slice(document, cuts[next - 1].start..cuts[next].start);
        batch.push_slice(document, end..all.len());
        (cuts[next - 1].items_before, batch)
    }))
}

/// An item in another batch could refer to it.
fn has_anchor(line: &str) -> bool {
    let mut rest = line.as_bytes();
    while let [_, more @ ..] = rest {
        if matches!(rest, [b':' | b'-', b' ', b'&', b'0'..=b'z', ..]) {
            return true;
        }
        rest = more;
    }
    false
}
