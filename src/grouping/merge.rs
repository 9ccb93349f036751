//! Puts the parts that different files have of one cluster together.

use std::collections::{BTreeMap, BTreeSet};

use super::address::{Address, Label};
use super::finder::{Candidate, Finder, Found};
use super::parts::Part;
use super::{Files, settle};
use crate::base::{map_of, set_of, sorted_by};

/// One cluster's parts. The first is the one whose address counts.
pub struct Draft<'p> {
    pub parts: Vec<Part<'p>>,
}

/// The clusters of all installers, in an order that does not depend on that of the files.
pub fn clusters<'p>(parts: Vec<Part<'p>>, files: &Files) -> Vec<Draft<'p>> {
    let rank = |part: &Part| (part.singletons.is_empty(), files.name(part.file()));
    let mut by_installer: BTreeMap<&str, Vec<Part>> = BTreeMap::new();
    for part in sorted_by(parts, |a, b| rank(a).cmp(&rank(b))) {
        by_installer.entry(part.installer.name()).or_default().push(part);
    }
    by_installer.into_values().flat_map(|parts| of_one_installer(parts, files)).collect()
}

fn of_one_installer<'p>(parts: Vec<Part<'p>>, files: &Files) -> Vec<Draft<'p>> {
    let mut by_folder: BTreeMap<(&[&str], Vec<Label>), Vec<Part>> = BTreeMap::new();
    for part in parts {
        let address = files.address(part.file());
        by_folder.entry((&address.folder.home, address.labels())).or_default().push(part);
    }
    let drafts = by_folder.into_values().flat_map(of_one_folder);
    let (specs, additions): (Vec<Draft>, Vec<Draft>) = drafts.partition(Draft::has_spec);
    let mut specs = joined_if_complementary(specs, files);
    let strays = add_to_specs(additions, &mut specs, files);
    specs.extend(nested(strays, files));
    specs
}

/// A folder is one cluster, unless it names several or holds twice what a cluster has once.
fn of_one_folder(parts: Vec<Part>) -> Vec<Draft> {
    if can_be_one(&mut parts.iter()) {
        return vec![Draft { parts }];
    }
    let mut by_name: BTreeMap<Option<String>, Vec<Part>> = BTreeMap::new();
    for part in parts {
        by_name.entry(part.name.clone()).or_default().push(part);
    }
    let mut drafts = Vec::new();
    for (name, parts) in by_name {
        if name.is_some() && can_be_one(&mut parts.iter()) {
            drafts.push(Draft { parts });
        } else {
            drafts.extend(parts.into_iter().map(|part| Draft { parts: vec![part] }));
        }
    }
    drafts
}

fn can_be_one(parts: &mut dyn Iterator<Item = &Part>) -> bool {
    let (mut singletons, mut name) = (BTreeSet::new(), None);
    for part in parts {
        let is_other = part.name.as_ref().is_some_and(|own| *name.get_or_insert(own) != own);
        if is_other || !part.singletons.iter().all(|singleton| singletons.insert(*singleton)) {
            return false;
        }
    }
    true
}

/// A script that runs the installer and the file that it is given often lie in two folders.
fn joined_if_complementary<'p>(specs: Vec<Draft<'p>>, files: &Files) -> Vec<Draft<'p>> {
    let setting = |spec: &Draft| {
        let address = spec.address(files);
        (&address.folder.home[..address.folder.trial_depth], address.labels())
    };
    let is_one = specs.len() > 1
        && specs.iter().all(|spec| setting(spec) == setting(&specs[0]))
        && can_be_one(&mut specs.iter().flat_map(|spec| &spec.parts));
    if is_one {
        vec![Draft { parts: specs.into_iter().flat_map(|spec| spec.parts).collect() }]
    } else {
        specs
    }
}

/// Gives patches, node groups and the like to the spec that their path points to, and returns the rest.
fn add_to_specs<'p>(additions: Vec<Draft<'p>>, specs: &mut [Draft<'p>], files: &Files) -> Vec<Draft<'p>> {
    let mut by_name: BTreeMap<Option<&str>, Vec<Candidate>> = BTreeMap::new();
    for candidate in candidates(specs, files) {
        if candidate.name.is_some() {
            by_name.entry(candidate.name).or_default().push(candidate.clone());
        }
        by_name.entry(None).or_default().push(candidate);
    }
    let finders = map_of(by_name.iter().map(|(name, list)| (*name, Finder::new(list))));
    let find = |addition: &Draft| {
        let address = addition.address(files);
        let found = match (finders.get(&addition.name()), addition.name()) {
            (Some(finder), Some(name)) => match &by_name[&Some(name)][..] {
                [only] if finder.find(address) == Found::Nothing && !files.is_found(addition.file()) => {
                    Found::Surely(only.id)
                }
                _ => finder.find(address),
            },
            (Some(finder), None) => finder.find(address),
            (None, _) => Found::Nothing,
        };
        (addition.file(), found)
    };
    let owners = settle(&additions.iter().map(find).collect::<Vec<_>>(), files, true);
    let mut strays = Vec::new();
    for (addition, owner) in additions.into_iter().zip(owners) {
        match owner.cluster() {
            Some(owner) => specs[owner].parts.extend(addition.parts),
            None => strays.push(addition),
        }
    }
    strays
}

/// With no spec to go by, settings in a subfolder refine those above, unless they are a file's twin.
fn nested<'p>(strays: Vec<Draft<'p>>, files: &Files) -> Vec<Draft<'p>> {
    let mut drafts: Vec<Draft> = Vec::new();
    let mut by_home: BTreeMap<&[&str], Option<usize>> = BTreeMap::new();
    let mut file_names = BTreeSet::new();
    // They come in the order of their folders, so the outer ones are known by now.
    for stray in strays {
        let address = stray.address(files);
        let (home, trial_depth) = (&address.folder.home, address.folder.trial_depth);
        let above = (trial_depth..home.len()).rev().find_map(|depth| by_home.get(&home[..depth]));
        let names: Vec<&str> = stray.parts.iter().map(|part| files.address(part.file()).file_name).collect();
        let takes_it = |&outer: &usize| {
            drafts[outer].address(files).labels() == address.labels()
                && stray.name().is_none()
                && names.iter().all(|name| !file_names.contains(&(outer, *name)))
        };
        let index = above.copied().flatten().filter(takes_it).unwrap_or(drafts.len());
        file_names.extend(names.into_iter().map(|name| (index, name)));
        by_home.entry(home).and_modify(|only| *only = None).or_insert(Some(index));
        match drafts.get_mut(index) {
            Some(outer) => outer.parts.extend(stray.parts),
            None => drafts.push(stray),
        }
    }
    drafts
}

/// The clusters that other files can belong to. Of one folder's specs for several machines, such as
/// `controlplane.yaml` and `worker.yaml`, the first stands for all. Loose settings beside a spec stand for none.
pub fn candidates<'a>(drafts: &'a [Draft], files: &'a Files) -> Vec<Candidate<'a>> {
    let homes_of_specs =
        set_of(drafts.iter().filter(|draft| draft.has_spec()).map(|draft| &draft.address(files).folder.home));
    let mut machines = BTreeSet::new();
    let mut candidates = Vec::new();
    for (id, draft) in drafts.iter().enumerate() {
        let (address, installer) = (draft.address(files), draft.parts[0].installer);
        let home = &address.folder.home;
        let is_further_machine =
            address.is_of_machines() && !machines.insert((installer.name(), home, draft.name()));
        let is_loose = !draft.has_spec() && homes_of_specs.contains(home) && address.labels().is_empty();
        if !is_further_machine && !is_loose {
            candidates.push(Candidate { id, address, name: draft.name(), is_local: installer.is_local });
        }
    }
    candidates
}

impl Draft<'_> {
    pub fn file(&self) -> usize {
        self.parts[0].file()
    }

    fn address<'f>(&self, files: &'f Files) -> &'f Address<'f> {
        files.address(self.file())
    }

    fn name(&self) -> Option<&str> {
        self.parts.iter().find_map(|part| part.name.as_deref())
    }

    /// Parts with a singleton come first.
    fn has_spec(&self) -> bool {
        !self.parts[0].singletons.is_empty()
    }
}
