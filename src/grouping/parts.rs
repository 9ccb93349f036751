//! Divides one file among the clusters that it describes. Inside a file, order does tell.

use std::collections::{BTreeMap, BTreeSet};

use crate::input::Piece;
use crate::installers::{self, Claim, Installer};

/// What one file says of one cluster.
pub struct Part<'p> {
    pub installer: &'static Installer,
    pub name: Option<String>,
    pub singletons: BTreeSet<&'static str>,
    pub pieces: Vec<&'p Piece>,
}

impl Part<'_> {
    pub fn file(&self) -> usize {
        self.pieces[0].from.file
    }

    fn repeats(&self, claim: &Claim) -> bool {
        claim.singleton.is_some_and(|singleton| self.singletons.contains(singleton))
    }
}

/// None if no installer claims a piece. Each other piece goes with the nearest claimed one above it.
pub fn parts_of(file: &[Piece]) -> Vec<Part<'_>> {
    let mut parts = Parts::default();
    let mut owners = Vec::new();
    let mut previous = None;
    for piece in file {
        let Some((installer, claim)) = installers::claim(piece) else {
            owners.push(None);
            continue;
        };
        // An installer reads a whole file as one, and has its own word on a repeat in it.
        let follows_own = previous.replace(installer.name()) == Some(installer.name());
        let may_repeat = follows_own && piece.from.in_whole_file && claim.cluster_name.is_none();
        owners.push(Some(parts.add(installer, claim, may_repeat)));
    }
    if parts.list.is_empty() {
        return Vec::new();
    }
    let mut owner = 0;
    for (piece, claimed) in file.iter().zip(owners) {
        owner = claimed.unwrap_or(owner);
        parts.list[owner].pieces.push(piece);
    }
    parts.list
}

#[derive(Default)]
struct Parts<'p> {
    list: Vec<Part<'p>>,
    /// The latest part of each installer, and of each installer and cluster name.
    latest: BTreeMap<(&'static str, Option<String>), usize>,
}

impl Parts<'_> {
    fn add(&mut self, installer: &'static Installer, claim: Claim, may_repeat: bool) -> usize {
        let keys = [(installer.name(), claim.cluster_name.clone()), (installer.name(), None)];
        let fits = |part: &Part| {
            let is_other =
                claim.cluster_name.is_some() && part.name.is_some() && part.name != claim.cluster_name;
            !is_other && (may_repeat || !part.repeats(&claim))
        };
        let mut known = keys.iter().filter_map(|key| self.latest.get(key)).copied();
        let index = known.find(|&index| fits(&self.list[index])).unwrap_or(self.list.len());
        if index == self.list.len() {
            self.list.push(Part { installer, name: None, singletons: BTreeSet::new(), pieces: Vec::new() });
        }
        let part = &mut self.list[index];
        part.singletons.extend(claim.singleton);
        if part.name.is_none() {
            part.name = claim.cluster_name;
        }
        for key in keys {
            self.latest.insert(key, index);
        }
        index
    }
}
