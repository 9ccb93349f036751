//! How kOps cuts a file into documents: at lines that are exactly `---`, and not as YAML does.

use std::collections::BTreeSet;

use indoc::indoc;

use super::NAME;
use super::example::example;
use super::object::CLUSTER_LABEL;
use crate::base::net::LeadingZeros;
use crate::base::{Example, Findings, Replacement, Rule, Severity};
use crate::fields::{FORBIDDEN, REQUIRED, Validator};
use crate::input::{Document, Excerpt, Piece, Sources};
use crate::installers::Input;

pub static EMPTY_DOCUMENT: Rule = Rule {
    id: "kops/empty-document",
    title: "Empty document",
    severity: Severity::Error,
    summary: "A `---` line leaves a document with nothing in it, and kOps refuses the file.",
    explanation: indoc! {"
        kOps cuts a file at each `---` line and wants an object in every part. A closing `---`, or a
        comment above the first one, makes a part that has none. As the very first line, `---` is fine.
    "},
    faulty: Example::of(example!("---\n")),
    sound: Example::of(example!("")),
    upstream: "kOps: `SplitContentToSections` in `util/pkg/text`",
    has_fix: true,
    ..Rule::usual()
};

pub static UNREAD_DOCUMENT: Rule = Rule {
    id: "kops/unread-document",
    title: "Document is never read",
    severity: Severity::Warning,
    summary: "kOps never reads a document, because the line above it is not a bare `---`.",
    explanation: indoc! {"
        YAML allows a comment or a space after `---`. kOps cuts a file only where the line holds nothing
        else, and reads just the first document of each part. The rest is dropped without a word, so an
        instance group in it is neither created nor changed.
    "},
    faulty: Example::of(example!("--- # workers\napiVersion: kops.k8s.io/v1alpha2\nkind: InstanceGroup\n")),
    sound: Example::of(example!("")),
    upstream: "kOps: `SplitContentToSections` in `util/pkg/text`",
    has_fix: true,
    ..Rule::usual()
};

/// Checks the lines around a document, and tells whether kOps gets to see it.
pub fn is_read(piece: &Piece, document: &Document, sources: &Sources, findings: &mut Findings) -> bool {
    let source = &sources.files[piece.from.file];
    let extent = document.root().extent().span;
    if !piece.from.in_whole_file || document.root != 0 || !source.span.contains(extent) {
        return true;
    }
    let (file, text) = (&source.text, source.text.text());
    let (Some(before), Some(after)) =
        (text.get(..extent.start - source.span.start), text.get(extent.end - source.span.start..))
    else {
        return true;
    };
    let mut above: Vec<&str> =
        before.split_inclusive('\n').rev().take_while(|line| holds_no_value(line)).collect();
    above.reverse();
    let is_first = above.iter().map(|line| line.len()).sum::<usize>() == before.len();
    let cuts = cuts_among(&above, !is_first);
    // Between two documents, one cut is the one that belongs there.
    cuts.iter().skip(usize::from(!is_first)).for_each(|cut| refuse_cut(file, cut, findings));

    let below = || after.split_inclusive('\n').skip(1);
    if below().all(holds_no_value) {
        cuts_among(&below().collect::<Vec<_>>(), true).iter().for_each(|cut| refuse_cut(file, cut, findings));
    }

    if is_first || !cuts.is_empty() {
        return true;
    }
    let Some(marker) = above.iter().find(|line| line.starts_with("---")) else { return true };
    let marker = marker.trim_end_matches(['\r', '\n']);
    let comment = marker[3..].trim();
    let bare = if comment.is_empty() { "---".to_owned() } else { format!("---\n{comment}") };
    let message = "kOps never reads the document below this line, since it cuts a file only at a bare `---`.";
    findings
        .add(&UNREAD_DOCUMENT, file.token(marker).place, message)
        .help("Leave nothing after the three dashes, not even a space.")
        .fix("Make it a bare `---`", &[file.replace(file.range_of(marker), &bare)]);
    findings.identify(piece.id, "kOps document").skipped("kOps never reads it.");
    false
}

fn holds_no_value(line: &str) -> bool {
    let rest = line.strip_prefix("---").unwrap_or(line).trim_start();
    rest.is_empty() || rest.starts_with('#')
}

/// The lines that kOps cuts at. Each needs a line break before it that no earlier cut has used.
fn cuts_among<'l>(lines: &[&'l str], mut follows_a_break: bool) -> Vec<&'l str> {
    let mut cuts = Vec::new();
    for &line in lines {
        let is_cut = follows_a_break && matches!(line, "---\n" | "---\r\n");
        cuts.extend(is_cut.then_some(line));
        follows_a_break = !is_cut;
    }
    cuts
}

fn refuse_cut(file: &Excerpt, line: &str, findings: &mut Findings) {
    let range = file.range_of(line);
    let removal = Replacement { span: file.span(range), text: String::new() };
    findings
        .add(
            &EMPTY_DOCUMENT,
            file.token(&line[..3]).place,
            "This `---` makes an empty document, which kOps refuses.",
        )
        .rejected_by(NAME)
        .help("Keep `---` only between two objects, or as the very first line.")
        .safe_fix("Remove the line", &[Some(removal)]);
}

/// `kops create -f` stores a file's objects one by one, from the top.
pub fn check_order_and_kinds(input: &Input, findings: &mut Findings) {
    let mut files = BTreeSet::new();
    for piece in input.own.iter().filter(|piece| piece.from.in_whole_file) {
        if piece.document().is_some_and(|document| document.root().get("apiVersion").is_present()) {
            files.insert(piece.from.file);
        }
    }
    let in_files = || {
        let pieces = input.all.iter().filter(|piece| files.contains(&piece.from.file));
        pieces.filter_map(|piece| Some((piece, piece.document()?)))
    };
    let cluster = in_files().find(|(_, document)| document.kind() == "Cluster");
    let validator = &mut Validator::new(NAME, LeadingZeros::Refused, findings);
    for (piece, document) in
        in_files().filter(|(piece, _)| piece.from.config_map_key.is_none() && !piece.from.is_broken)
    {
        let root = document.root();
        if let Some(missing) = ["apiVersion", "kind"].into_iter().find(|key| !root.get(key).is_set()) {
            let message = format!("`{missing}` is missing: kOps needs it in every document of a file.");
            validator.refuse(&REQUIRED, root.get(missing).place(), message);
        }
        let Some((below, cluster)) = cluster.filter(|(cluster, _)| cluster.from.file == piece.from.file)
        else {
            continue;
        };
        let owner = root.at("metadata.labels").get(CLUSTER_LABEL).text();
        let is_member = matches!(document.kind(), "InstanceGroup" | "SSHCredential");
        if is_member && piece.span < below.span && owner == cluster.root().at("metadata.name").text() {
            let message =
                "This object comes before its Cluster, so `kops create -f` finds no cluster to add it to.";
            validator
                .refuse(&FORBIDDEN, root.get("kind").place(), message)
                .related(Some(&cluster.root().get("kind").place()), "The Cluster")
                .help("Move the Cluster to the top of the file.");
        }
    }
}
