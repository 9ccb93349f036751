//! Sorting and look-up. Each instance of the standard sort or map adds kilobytes to the module,
//! so the whole crate shares these two.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// From a name to a position in some list.
pub type Index = BTreeMap<String, usize>;

/// A stable sort.
pub fn sorted_by<T>(items: Vec<T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let order = order_of(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut slots: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|index| slots[index].take()).collect()
}

fn order_of(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}
