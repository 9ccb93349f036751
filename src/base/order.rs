//! Sorting and look-up. Each instance of the standard sort or map adds kilobytes to the module,
//! so the whole crate shares these.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

/// From a name to a position in some list.
pub type Index = BTreeMap<String, usize>;

/// Names, each once.
#[derive(Debug, Default)]
pub struct Set(Index);

impl Set {
    /// Tells whether the name is new.
    pub fn insert(&mut self, name: String) -> bool {
        self.0.insert(name, 0).is_none()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// As `collect`, which would bring a sort of its own for each type of item.
pub fn set_of<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}

/// The same for a map. Of equal keys, the last stays.
pub fn map_of<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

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
