//! Which cluster of the baseline is which of the new files: by name, and then by path.

use std::collections::BTreeMap;

use super::{Parsed, Survey};

/// What a cluster can be known by. A group of files that describes no cluster has only its `files`.
pub(super) struct Identity<'s> {
    stated_name: Option<&'s str>,
    name: Option<&'s str>,
    tool: Option<&'s str>,
    has_installer: bool,
    /// That of its spec.
    file: Option<&'s str>,
    files: Vec<&'s str>,
}

type Key<'s> = [&'s str; 3];

/// For each new one, the position of the old.
pub(super) fn pair<'s>(old: &[Identity<'s>], new: &[Identity<'s>]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { old, new, of_new: vec![None; new.len()], is_taken: vec![false; old.len()] };
    pairs.by(true, |it| Some(vec![[it.stated_name?, it.tool?, ""]]));
    pairs.by(true, |it| Some(vec![[it.tool?, it.name?, it.file?]]));
    pairs.by(false, |it| Some(vec![[it.tool?, it.name?, ""]]));
    pairs.by(true, |it| it.name.is_none().then_some(vec![[it.tool?, it.file?, ""]]));
    pairs.by(false, |it| Some(vec![[it.tool?, it.file?, ""]]));
    // A setting may have moved to another of the cluster's files, or the whole folder elsewhere.
    pairs.by(false, |it| Some(it.files.iter().map(|file| [it.tool.unwrap_or(""), file, ""]).collect()));
    pairs.by(false, |it| it.name.is_none().then_some(vec![[it.tool?, folder_and_name(it.file?), ""]]));
    pairs.only_ones();
    pairs.of_new
}

fn folder_and_name(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}

struct Pairs<'p, 's> {
    old: &'p [Identity<'s>],
    new: &'p [Identity<'s>],
    of_new: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'s> Pairs<'_, 's> {
    /// Pairs those that share a key. Where several do, they are paired `in_order`, or not at all.
    fn by(&mut self, in_order: bool, keys: fn(&Identity<'s>) -> Option<Vec<Key<'s>>>) {
        let mut holders: BTreeMap<Key, [Vec<usize>; 2]> = BTreeMap::new();
        for (side, identities) in [self.old, self.new].into_iter().enumerate() {
            for (position, identity) in identities.iter().enumerate() {
                let is_free =
                    if side == 0 { !self.is_taken[position] } else { self.of_new[position].is_none() };
                if is_free {
                    for key in keys(identity).unwrap_or_default() {
                        holders.entry(key).or_default()[side].push(position);
                    }
                }
            }
        }
        for [old, new] in holders.into_values() {
            if in_order || (old.len() == 1 && new.len() == 1) {
                old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
            }
        }
    }

    /// Two files that are given as the old and the new one need share no name.
    fn only_ones(&mut self) {
        let only = |identities: &[Identity]| {
            let clusters: Vec<_> =
                (0..identities.len()).filter(|&at| identities[at].tool.is_some()).collect();
            match (&clusters[..], identities.len()) {
                (&[position], _) => Some(position),
                ([], 1) => Some(0),
                _ => None,
            }
        };
        let Some((old, new)) = only(self.old).zip(only(self.new)) else { return };
        let (was, is) = (&self.old[old], &self.new[new]);
        let are_one = match (was.name, is.name) {
            (Some(old_name), Some(new_name)) => old_name == new_name,
            _ => was.tool == is.tool || !was.has_installer || !is.has_installer,
        };
        if are_one {
            self.join(old, new);
        }
    }

    fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.of_new[new].is_none() {
            self.is_taken[old] = true;
            self.of_new[new] = Some(old);
        }
    }
}

impl<'s> Identity<'s> {
    pub fn new(survey: &'s Survey, parsed: &'s Parsed) -> Self {
        let cluster = survey.model.cluster.as_ref();
        let mut files: Vec<_> =
            survey.group.pieces.iter().map(|piece| parsed.file_name(piece.span)).collect();
        files.dedup();
        Identity {
            stated_name: survey.group.stated.map(|stated| stated.name.as_str()),
            name: cluster.and_then(|cluster| cluster.name.as_deref()),
            tool: cluster.map(|cluster| cluster.tool),
            has_installer: cluster.is_some_and(|cluster| cluster.has_installer),
            file: cluster.map(|cluster| parsed.file_name(cluster.place.span)),
            files,
        }
    }
}
