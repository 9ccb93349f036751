//! Which machine each pasted kubelet setting and resolv.conf is from.
//!
//! A prompt or a path names it. Failing that, two things of which a machine has only one are from two
//! machines, and what stands alone holds for all.

use std::collections::BTreeMap;

use crate::base::{Index, sorted_by};
use crate::cluster::{Kubelet, ResolvSource};
use crate::observed::Observed;
use crate::observed::kubelet::Layer;
use crate::observed::machine::Whereabouts;

pub struct Placement {
    /// In the order of their names.
    pub machines: Vec<Machine>,
    pub shared: Share,
}

pub struct Machine {
    pub name: Option<String>,
    /// The offset of its first input.
    pub start: usize,
    pub share: Share,
}

/// Positions in `Observed::kubelets` and `Observed::resolv_files`.
#[derive(Default)]
pub struct Share {
    pub kubelets: Vec<usize>,
    pub files: Vec<usize>,
}

struct Item<'o> {
    index: usize,
    from: &'o Whereabouts,
    sort: Sort<'o>,
}

#[derive(Clone, Copy)]
enum Sort<'o> {
    Kubelet { layer: Layer, is_whole: bool, settings: &'o Kubelet },
    File { path: &'o str, is_partial: bool },
}

/// What a machine has one of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Slot<'o> {
    Kubelet(Layer),
    File(&'o str),
}

/// From a machine's name, if it has one, and a slot to a position in some list.
type SlotIndex<'o> = BTreeMap<(Option<&'o str>, Slot<'o>), usize>;

pub fn place(observed: &Observed) -> Placement {
    let mut shared = Share::default();
    let (for_all, items): (Vec<_>, Vec<_>) = items(observed).into_iter().partition(Item::is_cluster_wide);
    for item in &for_all {
        shared.add(item);
    }

    let contested = contested_slots(&items);
    let mut names: Vec<Option<&str>> = Vec::new();
    for item in &items {
        let from = item.from;
        let by_file = from.hint.as_deref().unwrap_or(&from.file);
        let is_contested = contested.contains_key(&(None, item.slot()));
        names.push(from.host.as_deref().or(is_contested.then_some(by_file)));
    }
    let mut distinct: Vec<_> = names.iter().flatten().copied().collect();
    distinct = sorted_by(distinct, Ord::cmp);
    distinct.dedup();

    let mut machines = Machines::default();
    let mut unnamed = Vec::new();
    for (item, name) in items.iter().zip(names) {
        match (name, &distinct[..]) {
            (Some(_), _) => machines.add(name, item),
            (None, []) => machines.add(None, item),
            (None, _) => unnamed.push(item),
        }
    }
    let is_single = machines.list.len() == 1;
    for item in unnamed {
        match item.from.hint.as_deref() {
            Some(hint) if machines.has_exactly_one(hint) => machines.add(Some(hint), item),
            _ if is_single => machines.add(distinct.first().copied(), item),
            _ => shared.add(item),
        }
    }
    Placement { machines: sorted_by(machines.list, |a, b| a.name.cmp(&b.name)), shared }
}

fn items(observed: &Observed) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    for (index, seen) in observed.kubelets.iter().enumerate() {
        let sort = Sort::Kubelet { layer: seen.layer, is_whole: seen.is_whole, settings: &seen.settings };
        items.push(Item { index, from: &seen.from, sort });
    }
    for (index, file) in observed.resolv_files.iter().enumerate().filter(|(_, file)| !file.is_pods) {
        let path = file.path.as_deref().unwrap_or("");
        items.push(Item { index, from: &file.from, sort: Sort::File { path, is_partial: file.is_partial } });
    }
    items
}

/// The slots that the inputs with no host fill more than once.
fn contested_slots<'o>(items: &[Item<'o>]) -> SlotIndex<'o> {
    let (mut contested, mut last) = (SlotIndex::new(), SlotIndex::new());
    for (position, item) in items.iter().enumerate().filter(|(_, item)| item.from.host.is_none()) {
        if last
            .insert((None, item.slot()), position)
            .is_some_and(|earlier| item.clashes_with(&items[earlier]))
        {
            contested.insert((None, item.slot()), position);
        }
    }
    contested
}

#[derive(Default)]
struct Machines<'i, 'o> {
    list: Vec<Machine>,
    by_name: Index,
    /// Positions in `fillings`.
    by_slot: SlotIndex<'o>,
    /// The last item in a slot, and which machine of that name has it.
    fillings: Vec<(&'i Item<'o>, usize)>,
}

impl<'i, 'o> Machines<'i, 'o> {
    /// A name that comes again with a clashing item is another machine, or the same one at another time.
    fn add(&mut self, name: Option<&'o str>, item: &'i Item<'o>) {
        let filling = *self.by_slot.entry((name, item.slot())).or_insert(self.fillings.len());
        if filling == self.fillings.len() {
            self.fillings.push((item, 1));
        } else {
            let (earlier, number) = self.fillings[filling];
            self.fillings[filling] = (item, number + usize::from(item.clashes_with(earlier)));
        }
        let name = name.map(|name| numbered(name, self.fillings[filling].1));
        let position = *self.by_name.entry(name.clone().unwrap_or_default()).or_insert(self.list.len());
        if position == self.list.len() {
            self.list.push(Machine { name, start: item.from.start, share: Share::default() });
        }
        let machine = &mut self.list[position];
        machine.start = machine.start.min(item.from.start);
        machine.share.add(item);
    }

    fn has_exactly_one(&self, name: &str) -> bool {
        self.by_name.contains_key(name) && !self.by_name.contains_key(&numbered(name, 2))
    }
}

fn numbered(name: &str, number: usize) -> String {
    if number == 1 { name.to_owned() } else { format!("{name} ({number})") }
}

impl Share {
    fn add(&mut self, item: &Item) {
        match item.sort {
            Sort::Kubelet { .. } => self.kubelets.push(item.index),
            Sort::File { .. } => self.files.push(item.index),
        }
    }
}

impl<'o> Item<'o> {
    fn is_cluster_wide(&self) -> bool {
        matches!(self.sort, Sort::Kubelet { layer: Layer::Cluster, .. })
    }

    fn slot(&self) -> Slot<'o> {
        match self.sort {
            Sort::Kubelet { layer, .. } => Slot::Kubelet(layer),
            Sort::File { path, .. } => Slot::File(path),
        }
    }

    /// Whether it cannot be from the same machine as an earlier item of its slot.
    fn clashes_with(&self, earlier: &Item) -> bool {
        match (self.sort, earlier.sort) {
            (Sort::Kubelet { layer: Layer::DropIn, .. }, _) => {
                self.from.file != earlier.from.file && self.from.hint != earlier.from.hint
            }
            // One machine's flags come from several files, of which a later one wins.
            (Sort::Kubelet { layer: Layer::Flags, is_whole: false, .. }, _) if self.from.host.is_some() => {
                false
            }
            (
                Sort::Kubelet { is_whole, settings, .. },
                Sort::Kubelet { is_whole: also, settings: other, .. },
            ) => (is_whole && also) || disagree(settings, other),
            (Sort::File { is_partial, .. }, Sort::File { is_partial: also, .. }) => !is_partial && !also,
            _ => false,
        }
    }
}

fn disagree(one: &Kubelet, other: &Kubelet) -> bool {
    let mut pairs = stated_values(one).into_iter().zip(stated_values(other));
    pairs.any(|(one, other)| one.is_some() && other.is_some() && one != other)
}

fn stated_values(kubelet: &Kubelet) -> [Option<String>; 3] {
    let servers = kubelet.cluster_dns.as_ref();
    let path = match &kubelet.resolv_conf {
        Some(ResolvSource::Path(path)) => Some(path.value.clone()),
        _ => None,
    };
    [
        servers.map(|servers| servers.iter().flat_map(|server| [&server.value, ","]).collect()),
        kubelet.cluster_domain.as_ref().map(|domain| domain.value.clone()),
        path,
    ]
}
