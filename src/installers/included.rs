//! Files that another file names and its installer reads as a part of that, such as talhelper's patches.

use std::collections::BTreeSet;

use super::INSTALLERS;
use super::shared::PARTLY_CHECKED;
use crate::base::Findings;
use crate::input::{Piece, Sources, joined_path};

/// Keeps every installer from taking their pieces for a cluster of their own.
pub fn mark_included(pieces: &mut [Piece], sources: &Sources, findings: &mut Findings) {
    let mut paths = BTreeSet::new();
    for piece in pieces.iter() {
        let Some(document) = piece.document().filter(|document| document.kind().is_empty()) else { continue };
        for installer in INSTALLERS {
            paths.extend((installer.includes)(document.root(), &sources.files[piece.from.file].name));
        }
    }
    if paths.is_empty() {
        return;
    }
    for piece in pieces {
        if piece.document().is_some()
            && paths.contains(&joined_path("", &sources.files[piece.from.file].name))
        {
            piece.from.is_foreign = true;
            findings.identify(piece.id, "patch").partial(PARTLY_CHECKED);
        }
    }
}
