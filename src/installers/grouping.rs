//! Which pieces belong to which cluster. The rule is stated for users in docs/inputs.md.

use super::{Claim, claim};
use crate::base::Index;
use crate::input::{Piece, Sources};

/// The pieces of each cluster, in order. Every piece is in exactly one group, and there is always one.
pub fn group<'p>(pieces: &'p [Piece], sources: &Sources) -> Vec<Vec<&'p Piece>> {
    let mut clusters = Clusters::default();
    let files: Vec<&[Piece]> = pieces.chunk_by(|a, b| a.from.file == b.from.file).collect();
    let claimed: Vec<Vec<Option<usize>>> = files.iter().map(|file| clusters.add_file(file)).collect();

    let directory = |file: &[Piece]| {
        sources.files[file[0].from.file].name.rsplit_once(['/', '\\']).map_or("", |(path, _)| path)
    };
    let mut by_directory = Index::new();
    for (file, owners) in files.iter().zip(&claimed).rev() {
        if let Some(&first) = owners.iter().flatten().next() {
            by_directory.insert(directory(file).to_owned(), first);
        }
    }

    let mut groups = vec![Vec::new(); clusters.list.len().max(1)];
    let mut current = 0;
    for (file, owners) in files.iter().zip(&claimed) {
        let first = owners.iter().flatten().next();
        let mut owner = first.or(by_directory.get(directory(file))).copied().unwrap_or(current);
        for (piece, claimed) in file.iter().zip(owners) {
            owner = claimed.unwrap_or(owner);
            groups[owner].push(piece);
        }
        if first.is_some() {
            current = owner;
            by_directory.insert(directory(file).to_owned(), owner);
        }
    }
    groups
}

#[derive(Default)]
struct Clusters {
    list: Vec<Members>,
    /// By installer and cluster name, and by installer alone for its latest cluster.
    known: Index,
}

#[derive(Default)]
struct Members {
    is_named: bool,
    singletons: Vec<&'static str>,
}

impl Clusters {
    /// The cluster of each piece that an installer claims.
    fn add_file(&mut self, pieces: &[Piece]) -> Vec<Option<usize>> {
        let claims: Vec<_> = pieces.iter().map(claim).collect();
        // A file that repeats a piece of the latest cluster describes another, from its first piece on.
        for (installer, claim) in claims.iter().flatten() {
            if self.known.get(installer.name()).is_some_and(|&latest| self.repeats(latest, claim)) {
                self.known.insert(installer.name().to_owned(), usize::MAX);
            }
        }
        let mut previous = None;
        let owners = pieces.iter().zip(claims).map(|(piece, claimed)| {
            let (installer, mut claim) = claimed?;
            // An installer reads a whole file as one, and has its own word on a repeat in it.
            let follows_own = previous.replace(installer.name()) == Some(installer.name());
            if follows_own && piece.from.in_whole_file && claim.cluster_name.is_none() {
                claim.singleton =
                    claim.singleton.filter(|_| !self.repeats(self.known[installer.name()], &claim));
            }
            Some(self.add(installer.name(), &claim))
        });
        owners.collect()
    }

    fn repeats(&self, cluster: usize, claim: &Claim) -> bool {
        self.list
            .get(cluster)
            .zip(claim.singleton)
            .is_some_and(|(members, singleton)| members.singletons.contains(&singleton))
    }

    fn add(&mut self, installer: &str, claim: &Claim) -> usize {
        let name = claim.cluster_name.as_ref().map(|name| format!("{installer} {name}"));
        let takes_it = |cluster: &&usize| {
            self.list.get(**cluster).is_some_and(|members| name.is_none() || !members.is_named)
        };
        let latest = self.known.get(installer).filter(takes_it);
        let named = name.as_ref().and_then(|name| self.known.get(name));
        let fitting = named.into_iter().chain(latest).copied().find(|&cluster| !self.repeats(cluster, claim));
        let cluster = fitting.unwrap_or(self.list.len());
        if fitting.is_none() {
            self.list.push(Members::default());
        }
        let members = &mut self.list[cluster];
        members.singletons.extend(claim.singleton);
        members.is_named |= name.is_some();
        for key in name.into_iter().chain([installer.to_owned()]) {
            self.known.insert(key, cluster);
        }
        cluster
    }
}
