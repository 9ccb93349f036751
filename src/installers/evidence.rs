//! How sure it is that YAML with no `apiVersion` is an installer's. It is told from the text, and so also
//! for a file that does not load.

use std::collections::BTreeSet;

use super::{INSTALLERS, Installer, claim};
use crate::base::{Doubt, Findings, among};
use crate::input::{Piece, path_has_word};

/// What shows a file to be one installer's. Each list is of words with spaces between them.
pub struct Signs {
    /// Its own keys, at any depth.
    pub keys: &'static [&'static str],
    /// Keys that other formats have too, and that count only beside other evidence.
    pub common_keys: &'static str,
    /// If stated, most keys at the top level are among these.
    pub roots: &'static str,
    /// Words in the names of its files, or of the folders that people keep them in.
    pub paths: &'static str,
    /// The program that refuses a file with this text and path if it is broken.
    pub loader: fn(&str, &str) -> Option<&'static str>,
}

impl Signs {
    pub const NONE: Signs = Signs { keys: &[], common_keys: "", roots: "", paths: "", loader: |_, _| None };

    /// Several of its keys, or one of its own that bears its name or stands in a file at its own path.
    fn suffice_in(&self, text: &str, path: &str) -> bool {
        let (mut own, mut common) = (BTreeSet::new(), BTreeSet::new());
        let (mut own_roots, mut other_roots) = (0, 0);
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            for key in keys_in(line) {
                if line.starts_with(key) {
                    *(if among(self.roots, key) { &mut own_roots } else { &mut other_roots }) += 1;
                }
                if self.keys.iter().any(|keys| among(keys, key)) {
                    own.insert(key);
                } else if among(self.common_keys, key) {
                    common.insert(key);
                }
            }
        }
        let count = own.len() + common.len();
        if path_has_word(path, self.paths) || own.iter().any(|key| path_has_word(key, self.paths)) {
            return !own.is_empty() || count > 1;
        }
        !own.is_empty() && count > 1 && (self.roots.is_empty() || own_roots >= other_roots)
    }
}

/// The word before each colon.
fn keys_in(line: &str) -> impl Iterator<Item = &str> {
    let keys = line.split_inclusive(':').filter_map(|part| part.strip_suffix(':'));
    let keys =
        keys.filter_map(|key| key.trim_end_matches(['"', '+']).rsplit([' ', '\t', '"', '{', ',']).next());
    keys.filter(|key| !key.is_empty())
}

/// Takes the weak guesses in a folder from their installers, and doubts the other guesses.
pub fn weigh(pieces: &mut [Piece], findings: &mut Findings) {
    let mut sure_homes = BTreeSet::new();
    let mut guesses = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let Some((installer, _)) = claim(piece) else { continue };
        if installer.signs.keys.is_empty() {
            continue;
        }
        let is_sure = !piece.is_guessed() || is_evident(piece, installer);
        if is_sure {
            sure_homes.insert(home(piece, installer));
        }
        if piece.is_guessed() {
            guesses.push((index, home(piece, installer)));
        }
    }
    for (index, home) in guesses {
        let (piece, is_sure) = (&mut pieces[index], sure_homes.contains(&home));
        if piece.from.role.is_values() && (piece.from.is_found || !is_sure) {
            piece.from.is_foreign = true;
        } else if piece.from.is_found {
            piece.from.is_foreign = !is_sure;
            findings.doubt(piece.span, Doubt::Guessed);
        } else if !is_sure {
            findings.doubt(piece.span, Doubt::OneKey);
        }
    }
}

fn is_evident(piece: &Piece, installer: &Installer) -> bool {
    let Some(document) = piece.document() else { return true };
    // The items of a list share its text, which would be searched for each.
    document.root().parent().is_none()
        && installer.signs.suffice_in(document.tree.text.text(), &piece.from.file_name)
}

/// One file vouches for the others of its folder, of its Ansible inventory, and for its drop-ins.
fn home(piece: &Piece, installer: &Installer) -> (&'static str, String) {
    let path = &*piece.from.file_name;
    let start = ["group_vars", "host_vars", ".yaml.d"].iter().find_map(|part| path.find(part));
    let folder =
        path[..start.unwrap_or(path.len())].rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder);
    (installer.name(), folder.to_owned())
}

/// The installer of a file that may not load, if its keys and its path tell.
pub fn owner_of(text: &str, path: &str) -> Option<&'static Installer> {
    if path_has_word(path.rsplit('/').next()?, "values") {
        return None;
    }
    let is_object = |document: &&str| document.lines().any(|line| line.starts_with("apiVersion:"));
    let documents = text.split("\n---").filter(|document| !is_object(document));
    let is_owner = |installer: &&Installer| {
        !installer.signs.keys.is_empty()
            && documents.clone().any(|text| installer.signs.suffice_in(text, path))
    };
    INSTALLERS.iter().copied().find(is_owner)
}
