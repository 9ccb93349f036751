//! Files that a walk of folders came upon. Nobody vouches that they are about a cluster.

use super::{Excerpt, Piece, Source, Sources, outline, sift};
use crate::base::wording::quote;
use crate::base::{Coverage, Findings, Severity};
use crate::request::UnreadableFile;

/// Which files were found in a folder and are in none of our forms, so that their faults are not ours to
/// name. A manifest that is too broken to be recognised still is ours. A tsconfig.json with comments is not.
pub fn unrelated_files(
    pieces: &[Piece],
    coverage: &[Option<Coverage>],
    sources: &Sources,
    findings: &Findings,
) -> Vec<bool> {
    let mut is_unrelated: Vec<bool> =
        sources.files.iter().map(|file| file.is_found && file.over_limit.is_none()).collect();
    for piece in pieces.iter().filter(|piece| coverage[piece.id].is_some() || piece.is_meant_for_cluster()) {
        is_unrelated[piece.from.file] = false;
    }
    let mut is_searched = vec![false; sources.files.len()];
    for finding in findings.iter().filter(|finding| finding.severity == Severity::Error) {
        let file = sources.file_of(finding.place.span);
        if finding.rejected_by.is_some() {
            is_unrelated[file] = false;
        } else if is_unrelated[file] && !std::mem::replace(&mut is_searched[file], true) {
            let is_header = |line: &str| {
                line.starts_with("apiVersion:") || line.trim_start().starts_with("\"apiVersion\"")
            };
            is_unrelated[file] = !sources.files[file].text.text().lines().any(is_header);
        }
    }
    is_unrelated
}

/// A line of a file that a report speaks of.
#[derive(Clone, Copy)]
pub struct Mention {
    pub line: u32,
    /// Otherwise the report only says that what starts there belongs to a cluster.
    pub is_quoted: bool,
}

/// The documents of a found file whose values can be in a report with these mentions, in order of line.
/// `None` stands for all of the file.
pub fn documents_with(source: &Source, mut mentions: &[Mention]) -> Option<Vec<Excerpt>> {
    if !source.is_found || !sift::has_documents(&source.name) {
        return None;
    }
    let text = source.text.text();
    let (mut kept, mut next_line) = (Vec::new(), 1);
    for document in outline::documents(text) {
        next_line += text[document.range.clone()].bytes().filter(|&byte| byte == b'\n').count() as u32;
        let is_last = document.range.end == text.len();
        let own;
        (own, mentions) = mentions.split_at(mentions.partition_point(|at| is_last || at.line < next_line));
        let is_quoted = own.iter().any(|mention| mention.is_quoted);
        if is_quoted || (!own.is_empty() && !sift::is_plain_manifest(&document, text)) {
            kept.push(source.text.slice(document.range));
        }
    }
    Some(kept)
}

pub fn note_unreadable(files: &[UnreadableFile], findings: &mut Findings) {
    for UnreadableFile { name, reason } in files {
        findings.leave_open(
            format!("{} could not be read: {reason}.", quote(name)),
            "If it has nothing to do with a cluster, leave it out with `--exclude` or in `kubeplumb.yaml`.",
            None,
        );
    }
}
