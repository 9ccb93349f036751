//! Which pieces belong to which cluster. The rules are stated for users in docs/folders.md.
//!
//! Each file is divided into `parts`, the parts of different files are `merge`d into clusters, and the
//! `finder` gives every other file to the cluster that its `address` points to. The order of the files
//! decides nothing.

mod address;
mod finder;
mod merge;
mod parts;
mod unplaced;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use address::Address;
use finder::{Finder, Found, are_of_two_clusters};
use merge::Draft;

use crate::base::wording::{count, quote};
use crate::base::{Findings, map_of, sorted_by};
use crate::config::{Config, StatedCluster};
use crate::input::{Piece, Sources};

/// The pieces that are judged together, in the request's order. At most one installer has claims in them.
pub struct Group<'p, 'c> {
    pub pieces: Vec<&'p Piece>,
    /// Its entry in `kubeplumb.yaml`.
    pub stated: Option<&'c StatedCluster>,
}

/// There is always a group. A piece is in one, or in each that `kubeplumb.yaml` gives its file to.
pub fn group<'p, 'c>(
    pieces: &'p [Piece],
    sources: &Sources,
    config: &'c Config,
    findings: &mut Findings,
) -> Vec<Group<'p, 'c>> {
    let mut by_statement: Vec<Vec<&[Piece]>> = vec![Vec::new(); config.clusters.len()];
    let mut others = Vec::new();
    for file in pieces.chunk_by(|a, b| a.from.file == b.from.file) {
        let stated = config.clusters_of(&sources.files[file[0].from.file].name);
        if stated.is_empty() {
            others.push(file);
        }
        for index in stated {
            by_statement[index].push(file);
        }
    }
    let (mut groups, mut unsettled) = (Vec::new(), Vec::new());
    for (cluster, own) in config.clusters.iter().zip(by_statement) {
        if own.is_empty() && !config.is_partial {
            cluster.note_no_files(findings);
        }
        let found = divide(&own, &Files::stated(&own, sources), &mut unsettled);
        groups.extend(found.into_iter().map(|pieces| Group { pieces, stated: Some(cluster) }));
    }
    let found = divide(&others, &Files::in_tree(&others, sources), &mut unsettled);
    groups.extend(found.into_iter().map(|pieces| Group { pieces, stated: None }));
    note_unsettled(&unsettled, sources, findings);
    if groups.is_empty() {
        groups.push(Group { pieces: Vec::new(), stated: None });
    }
    groups
}

/// The installers' clusters come first. Adds the files that fit several, or another, to `unsettled`.
fn divide<'p>(all: &[&'p [Piece]], files: &Files, unsettled: &mut Vec<usize>) -> Vec<Vec<&'p Piece>> {
    let (mut parts, mut unclaimed) = (Vec::new(), Vec::new());
    for &file in all {
        let own = parts::parts_of(file);
        if own.is_empty() {
            unclaimed.push(file);
        }
        parts.extend(own);
    }
    let drafts = merge::clusters(parts, files);
    let owners = owners_of(&unclaimed, &drafts, files);

    let pieces_of = |draft: Draft<'p>| draft.parts.into_iter().flat_map(|part| part.pieces).collect();
    let mut clusters: Vec<Vec<&Piece>> = drafts.into_iter().map(pieces_of).collect();
    let (mut alone, mut unplaced) = (Vec::new(), Vec::new());
    for (file, owner) in unclaimed.into_iter().zip(owners) {
        match owner {
            Found::Surely(cluster) | Found::Nearby(cluster) => clusters[cluster].extend(file),
            Found::Nothing => unplaced.push(file),
            Found::Unsettled => {
                unsettled.push(file[0].from.file);
                alone.push(file.iter().collect());
            }
        }
    }
    // A cluster's first piece is still one of its own file here.
    let clusters = sorted_by(clusters, |a, b| a[0].id.cmp(&b[0].id));
    let mut groups: Vec<_> =
        clusters.into_iter().map(|pieces| sorted_by(pieces, |a, b| a.id.cmp(&b.id))).collect();
    groups.extend(unplaced::groups(unplaced, files));
    groups.extend(alone);
    groups
}

fn owners_of(unclaimed: &[&[Piece]], drafts: &[Draft], files: &Files) -> Vec<Found> {
    let candidates = merge::candidates(drafts, files);
    let finder = Finder::new(&candidates);
    let find = |pieces: &&[Piece]| {
        let file = pieces[0].from.file;
        if let [only] = &candidates[..]
            && was_given_with(pieces, &drafts[only.id], files)
        {
            return (file, Found::Surely(only.id));
        }
        (file, finder.find(files.address(file)))
    };
    settle(&unclaimed.iter().map(find).collect::<Vec<_>>(), files, false)
}

/// Whoever names a file and only one cluster means them to be read together, unless their folders say
/// otherwise, or the cluster is one for tests that lies apart from the manifests.
fn was_given_with(pieces: &[Piece], cluster: &Draft, files: &Files) -> bool {
    let file = pieces[0].from.file;
    let (own, clusters) = (&files.address(file).folder, &files.address(cluster.file()).folder);
    let is_manifest = |piece: &Piece| piece.document().is_some_and(|document| !document.kind().is_empty());
    let is_for_tests = cluster.parts[0].installer.is_local
        && clusters.trial_depth > 0
        && !files.is_found(file)
        && pieces.iter().all(is_manifest);
    let are_both_found = files.is_found(file) && files.is_found(cluster.file());
    !are_both_found
        && !is_for_tests
        && !are_of_two_clusters((&own.labels, &own.keys), (&clusters.labels, &clusters.keys))
}

/// A cluster that is merely nearby cannot be that of both `overlays/a` and `overlays/b`, so it gets neither.
fn settle(found: &[(usize, Found)], files: &Files, counts_file_names: bool) -> Vec<Found> {
    let labels_of = |file| {
        let address = files.address(file);
        if counts_file_names { address.labels() } else { address.folder.labels.clone() }
    };
    let mut labels: BTreeMap<usize, BTreeSet<_>> = BTreeMap::new();
    for &(file, owner) in found {
        if let (Found::Nearby(cluster), Some(label)) = (owner, labels_of(file).into_iter().next()) {
            labels.entry(cluster).or_default().insert(label);
        }
    }
    let settled = |&(file, owner): &(usize, Found)| match owner {
        Found::Nearby(cluster) if !labels_of(file).is_empty() && labels[&cluster].len() > 1 => {
            Found::Unsettled
        }
        _ => owner,
    };
    found.iter().map(settled).collect()
}

fn note_unsettled(unsettled: &[usize], sources: &Sources, findings: &mut Findings) {
    let Some(first) = unsettled.iter().map(|&file| &sources.files[file].name).min() else { return };
    let subject = match unsettled.len() - 1 {
        0 => format!("The path of {} does not tell its cluster, so it was", quote(first)),
        more => format!(
            "The paths of {} and {} do not tell their cluster, so each was",
            quote(first),
            count(more, "other file")
        ),
    };
    let advice = "Check a file with one cluster at a time, or state the clusters in `kubeplumb.yaml`.";
    findings.assume_of_paths(format!("{subject} checked alone. {advice}"));
}

/// The files that are being divided, by their positions in `Sources::files`.
struct Files<'s> {
    sources: &'s Sources,
    addresses: BTreeMap<usize, Address<'s>>,
    are_stated: bool,
}

impl<'s> Files<'s> {
    fn in_tree(files: &[&[Piece]], sources: &'s Sources) -> Files<'s> {
        let positions = files.iter().map(|pieces| pieces[0].from.file);
        let names: Vec<&str> = positions.clone().map(|file| &*sources.files[file].name).collect();
        Files { sources, addresses: map_of(positions.zip(Address::of_each(&names))), are_stated: false }
    }

    /// The files of one cluster in `kubeplumb.yaml` are as good as named together, in one folder.
    fn stated(files: &[&[Piece]], sources: &'s Sources) -> Files<'s> {
        let positions = files.iter().map(|pieces| pieces[0].from.file);
        let addresses = positions.map(|file| (file, Address::without_folder(&sources.files[file].name)));
        Files { sources, addresses: map_of(addresses), are_stated: true }
    }

    fn address(&self, file: usize) -> &Address<'s> {
        &self.addresses[&file]
    }

    fn name(&self, file: usize) -> &'s str {
        &self.sources.files[file].name
    }

    fn is_found(&self, file: usize) -> bool {
        !self.are_stated && self.sources.files[file].is_found
    }
}
