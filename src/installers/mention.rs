//! Which installer a paste is about, also where it holds none of that installer's input.

use super::{INSTALLERS, Installer, Tool};
use crate::cluster::{Cluster, Platform};
use crate::input::{Piece, Sources};

/// An installer's name that is also a word of every manifest.
const COMMON_WORD: &str = "kind";

/// That of the cluster, or else the first that the text names, as in `rke2.yaml` or `v1.30.5+k3s1`.
pub fn platform(cluster: Option<&Cluster>, pieces: &[&Piece], sources: &Sources) -> Option<Platform> {
    if let Some(cluster) = cluster {
        return Some(Platform {
            title: super::title_of(cluster.tool),
            extra_sans_field: cluster.extra_sans_field,
        });
    }
    let mut words = pieces.iter().filter(|piece| piece.document().is_none()).flat_map(|piece| {
        let source = &sources.files[piece.from.file];
        let range = piece.span.start - source.span.start..piece.span.end - source.span.start;
        source
            .text
            .text()
            .get(range)
            .unwrap_or("")
            .split(|character: char| !character.is_ascii_alphanumeric())
    });
    let (installer, tool) = words.find_map(named_by)?;
    Some(Platform { title: tool.title, extra_sans_field: installer.extra_sans_field })
}

fn named_by(word: &str) -> Option<(&'static Installer, &'static Tool)> {
    if word.len() < 3 || word.eq_ignore_ascii_case(COMMON_WORD) {
        return None;
    }
    let is_name = |tool: &&Tool| {
        let (name, release) = word.split_at_checked(tool.id.len()).unwrap_or_default();
        name.eq_ignore_ascii_case(tool.id)
            && release.trim_start_matches('r').bytes().all(|byte| byte.is_ascii_digit())
    };
    INSTALLERS.iter().find_map(|installer| Some((*installer, installer.tools.iter().find(is_name)?)))
}
