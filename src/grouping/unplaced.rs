//! Files with no installer's cluster in reach. They still tell about each other, as a Service and a pod do.

use std::collections::BTreeMap;

use super::Files;
use super::address::Label;
use crate::base::set_of;
use crate::input::{Form, Piece};

/// What a cluster has one of, though it takes no installer to know it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Landmark {
    ApiServer,
    Corefile,
    DnsService,
    Kubelet,
}

/// They are read together, but for those under different labels or in a folder of tests or examples.
/// Where two folders each hold the same landmark, every folder is read by itself.
pub fn groups<'p>(unplaced: Vec<&'p [Piece]>, files: &Files) -> Vec<Vec<&'p Piece>> {
    type Pool<'a> = (&'a [Label], &'a [&'a str]);
    let mut pools: BTreeMap<Pool, Vec<&[Piece]>> = BTreeMap::new();
    let labels = unplaced.iter().map(|pieces| &files.address(pieces[0].from.file).folder.labels[..]);
    let labels = set_of(labels.filter(|labels| !labels.is_empty()));
    for pieces in unplaced {
        let file = pieces[0].from.file;
        let folder = &files.address(file).folder;
        let own_labels = if labels.len() > 1 { &folder.labels[..] } else { &[] };
        let trial = if folder.trial_depth > 0 && files.is_found(file) { &folder.home[..] } else { &[] };
        pools.entry((own_labels, trial)).or_default().push(pieces);
    }
    let mut groups = Vec::new();
    for pool in pools.into_values() {
        let is_divided = has_rival_folders(&pool, files);
        let mut by_home: BTreeMap<&[&str], Vec<&Piece>> = BTreeMap::new();
        for pieces in pool {
            let home = if is_divided { &files.address(pieces[0].from.file).folder.home[..] } else { &[] };
            by_home.entry(home).or_default().extend(pieces);
        }
        groups.extend(by_home.into_values());
    }
    groups
}

fn has_rival_folders(pool: &[&[Piece]], files: &Files) -> bool {
    let mut homes = BTreeMap::new();
    for piece in pool.iter().copied().flatten() {
        let Some(landmark) = landmark(piece) else { continue };
        let is_of_each_node = landmark == Landmark::Kubelet;
        // Files that were named one by one are one cluster's nodes, whatever their folders are called.
        if is_of_each_node && !files.is_found(piece.from.file) {
            continue;
        }
        let home = &files.address(piece.from.file).folder.home;
        if *homes.entry(landmark).or_insert(home) != home {
            return true;
        }
    }
    false
}

fn landmark(piece: &Piece) -> Option<Landmark> {
    if piece.text_of(Form::Corefile).is_some() {
        return Some(Landmark::Corefile);
    }
    let document = piece.document()?;
    match (document.kind(), document.root().get("metadata").get("name").str()) {
        ("KubeletConfiguration", _) => Some(Landmark::Kubelet),
        ("Service", "kube-dns" | "coredns") => Some(Landmark::DnsService),
        ("Pod", name) if name.starts_with("kube-apiserver") => Some(Landmark::ApiServer),
        _ => None,
    }
}
