//! Finds the cluster that a path points to, by going up the folders until some cluster is in reach.

use std::collections::BTreeMap;

use super::address::{Address, Key, Label};
use super::words::Name;
use crate::base::set_of;

/// A name that more clusters than this share settles nothing, and is not followed up.
const MAX_NAMESAKES: usize = 64;

/// A cluster, at the address of the file that describes it.
#[derive(Clone)]
pub struct Candidate<'a> {
    /// The caller's number for it.
    pub id: usize,
    pub address: &'a Address<'a>,
    /// As its spec has it.
    pub name: Option<&'a str>,
    /// It runs on a developer's machine, so it has only the files in its own folder.
    pub is_local: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    /// The file is in its folder, or bears its name.
    Surely(usize),
    /// It is the only cluster in reach.
    Nearby(usize),
    /// Clusters are in reach, but the path does not say which, or names another.
    Unsettled,
    Nothing,
}

impl Found {
    pub fn cluster(self) -> Option<usize> {
        match self {
            Found::Surely(cluster) | Found::Nearby(cluster) => Some(cluster),
            Found::Unsettled | Found::Nothing => None,
        }
    }
}

pub struct Finder<'a> {
    clusters: Vec<Known<'a>>,
    folders: BTreeMap<&'a [&'a str], InReach>,
}

struct Known<'a> {
    id: usize,
    home: &'a [&'a str],
    keys: Vec<Key>,
    labels: Vec<Label>,
    /// A developer's own, and not filed among the clusters. `dev/` does not make the whole repository its own.
    is_aside: bool,
}

/// The clusters that the files below one folder can belong to, as positions in `Finder::clusters`.
#[derive(Default)]
struct InReach {
    all: Vec<usize>,
    at_home: Vec<usize>,
    by_key: BTreeMap<String, Vec<usize>>,
}

impl<'a> Finder<'a> {
    pub fn new(candidates: &[Candidate<'a>]) -> Finder<'a> {
        let mut finder = Finder { clusters: Vec::new(), folders: BTreeMap::new() };
        let has_real_cluster = candidates.iter().any(|candidate| !candidate.is_local);
        for candidate in candidates {
            let known = Known::new(candidate);
            let is_for_tests = candidate.is_local && known.labels.is_empty();
            if is_for_tests && known.home.is_empty() && has_real_cluster {
                continue;
            }
            let outermost =
                if is_for_tests { known.home.len() } else { candidate.address.folder.trial_depth };
            for depth in outermost..=known.home.len() {
                finder.folders.entry(&known.home[..depth]).or_default().add(
                    finder.clusters.len(),
                    &known,
                    depth,
                );
            }
            finder.clusters.push(known);
        }
        finder
    }

    pub fn find(&self, address: &Address) -> Found {
        let (folder, keys) = (&address.folder, address.keys());
        for depth in (folder.trial_depth..=folder.home.len()).rev() {
            let Some(reach) = self.folders.get(&folder.home[..depth]) else { continue };
            let namesakes = self.namesakes(reach, &keys, depth);
            let nearest = [&namesakes, &reach.at_home, &reach.all].into_iter().find(|list| !list.is_empty());
            let Some(&[only]) = nearest.map(Vec::as_slice) else { return Found::Unsettled };
            let cluster = &self.clusters[only];
            if cluster.is_contradicted(&address.labels(), &keys) {
                return Found::Unsettled;
            }
            let is_in_its_folder = depth > 0 && cluster.home.len() == depth;
            let is_sure = !namesakes.is_empty() || is_in_its_folder;
            if cluster.is_aside && !is_sure && depth < cluster.home.len() {
                return Found::Unsettled;
            }
            return if is_sure { Found::Surely(cluster.id) } else { Found::Nearby(cluster.id) };
        }
        Found::Nothing
    }

    /// The clusters that share the most names with a path, below the folder at `depth`.
    fn namesakes(&self, reach: &InReach, keys: &[Key], depth: usize) -> Vec<usize> {
        let names = set_of(keys.iter().filter(|key| key.depth >= depth).map(|key| &*key.text));
        let mut scores = BTreeMap::new();
        for clusters in names.iter().filter_map(|name| reach.by_key.get(*name)) {
            if clusters.len() <= MAX_NAMESAKES {
                for &cluster in clusters {
                    *scores.entry(cluster).or_insert(0_usize) += 1;
                }
            }
        }
        let best = scores.values().max().copied();
        scores.into_iter().filter(|(_, score)| Some(*score) == best).map(|(cluster, _)| cluster).collect()
    }
}

impl InReach {
    fn add(&mut self, index: usize, cluster: &Known, depth: usize) {
        self.all.push(index);
        if cluster.home.len() == depth {
            self.at_home.push(index);
        }
        for key in cluster.keys.iter().filter(|key| key.depth >= depth) {
            let namesakes = self.by_key.entry(key.text.clone()).or_default();
            if namesakes.last() != Some(&index) {
                namesakes.push(index);
            }
        }
    }
}

impl<'a> Known<'a> {
    /// A cluster goes by its spec's name, its file's, its folder's, and the labels in its path.
    fn new(candidate: &Candidate<'a>) -> Known<'a> {
        let Address { folder, stem, .. } = candidate.address;
        let mut labels = candidate.address.labels();
        let is_label = |key: &Key| labels.iter().any(|label| label.text() == key.text);
        let (outer, innermost) = folder.keys.split_at(folder.keys.len().saturating_sub(1));
        let mut keys: Vec<Key> = outer.iter().filter(|key| is_label(key)).chain(innermost).cloned().collect();
        let depth = folder.home.len();
        // Terraform and Ansible call the first file of every folder `main`.
        if !stem.is_within_cluster && stem.key() != "main" {
            keys.push(Key { text: stem.key(), depth });
        }
        if let Some(name) = candidate.name {
            let name = Name::new(name.split('.').next().unwrap_or(name));
            keys.push(Key { text: name.key(), depth });
            if labels.is_empty() && !candidate.is_local {
                labels.extend(name.environment.map(Label::Environment));
            }
        }
        let is_aside = candidate.is_local && !labels.iter().any(|label| matches!(label, Label::Folder(_)));
        Known { id: candidate.id, home: &folder.home, keys, labels, is_aside }
    }

    fn is_contradicted(&self, labels: &[Label], keys: &[Key]) -> bool {
        are_of_two_clusters((&self.labels, &self.keys), (labels, keys))
    }
}

/// Each has a label of the same sort that is nowhere in the other.
pub fn are_of_two_clusters(one: (&[Label], &[Key]), other: (&[Label], &[Key])) -> bool {
    let lacks = |(labels, keys): (&[Label], &[Key]), label: &Label| {
        !labels.contains(label) && keys.iter().all(|key| key.text != label.text())
    };
    one.0
        .iter()
        .filter(|label| lacks(other, label))
        .any(|label| other.0.iter().any(|rival| label.is_of_one_sort_with(rival) && lacks(one, rival)))
}
