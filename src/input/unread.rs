//! Accounts for the pieces that no reader took, so that what was not understood never looks fine.

use indoc::indoc;

use super::command::starts_with_flag;
use super::lines::is_filler;
use super::{CommandLine, Content, Form, Piece, Role, Source, Sources, found, invisible, relevance};
use crate::base::wording::quote;
use crate::base::{Coverage, Example, Findings, Nature, Rule, Severity, Span, Text};

pub static EMPTY: Rule = Rule {
    id: "input/empty",
    title: "Empty input",
    severity: Severity::Error,
    summary: "There is nothing to check.",
    explanation: indoc! {"
        The input is empty, or holds only comments. In a pipeline this usually means that the command
        which should have written it failed. One empty file among others is only a note.
    "},
    faulty: Example::of("# to do\n"),
    sound: Example::of("nameserver 192.0.2.1\n"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

pub static UNRECOGNISED: Rule = Rule {
    id: "input/unrecognised",
    title: "Text not recognised",
    severity: Severity::Error,
    summary: "Some or all of the input was not recognised, and so not checked.",
    explanation: indoc! {"
        A report with no findings says nothing about text that was not understood. This is an error if
        nothing at all was recognised, and a warning for a file or an installer's document that was
        skipped. Prose, commands and manifests of other kinds get a note at most. If they name a setting
        of addresses or DNS, or tell of a failure, the verdict is `inconclusive`.

        If a document was cut, paste it with its `apiVersion` and `kind`.
    "},
    faulty: Example::of("hello\n"),
    sound: Example::of("nameserver 192.0.2.1\n"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

const EXPECTED: &str = "Expected a cluster spec (such as a kOps `Cluster` or a kubeadm \
    `ClusterConfiguration`), an install command, a kubelet configuration, a workload, a resolv.conf, a \
    Corefile or a certificate. If pods cannot resolve names, `kubeplumb collect` gathers what is needed.";

pub fn account_for_unread(pieces: &[Piece], sources: &Sources, findings: &mut Findings) {
    let coverage: Vec<_> = findings
        .readings(pieces.len())
        .iter()
        .map(|reading| reading.map(|reading| reading.coverage))
        .collect();
    let is_unrelated = found::unrelated_files(pieces, &coverage, sources, findings);
    findings.drop_those_in(&|span| is_unrelated.get(sources.file_of(span)) == Some(&true));
    let mut is_explained = vec![false; sources.files.len().max(1)];
    for finding in findings.iter().filter(|finding| finding.severity != Severity::Info) {
        is_explained[sources.file_of(finding.place.span)] = true;
    }
    for piece in
        pieces.iter().filter(|piece| coverage[piece.id].is_some_and(|read| read != Coverage::Skipped))
    {
        is_explained[piece.from.file] = true;
    }
    let is_checked = |piece: &Piece| coverage[piece.id].is_some_and(|read| read != Coverage::Skipped);
    let unchecked = pieces.iter().filter(|piece| !is_checked(piece));
    findings.keep_safe_fixes_out_of(unchecked.map(|piece| piece.span).collect());
    let has_result = is_explained.contains(&true);
    if sources.files.is_empty() {
        findings.add(&EMPTY, Span::default().into(), "The request has no files.").help(EXPECTED);
    }
    let mut rest = pieces;
    for (index, source) in sources.files.iter().enumerate() {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|piece| piece.from.file == index));
        if !is_unrelated[index] {
            invisible::check(source, own, &is_checked, findings);
        }
        if source.is_found {
            let unread = own.iter().filter(|piece| coverage[piece.id].is_none());
            unread.for_each(|piece| pass_over_found(piece, source, is_unrelated[index], findings));
            continue;
        }
        for piece in own.iter().filter(|piece| !is_checked(piece)) {
            relevance::note_if_relevant(piece, source, findings);
            if coverage[piece.id].is_none() {
                pass_over(piece, is_explained[index], findings);
            }
        }
        if !is_explained[index] && !source.is_config {
            account_for_file(source, own, has_result, findings);
        }
    }
}

/// A repository is full of what is not read. Of that, only what names one of our settings is listed.
fn pass_over_found(piece: &Piece, source: &Source, is_unrelated: bool, findings: &mut Findings) {
    if !is_unrelated && (piece.from.is_broken || piece.is_meant_for_cluster()) {
        pass_over(piece, true, findings);
    } else if relevance::names_setting(piece, source) {
        findings
            .identify(piece.id, describe(piece).0)
            .skipped("It names a setting of addresses or DNS, in a form that is not read.");
        relevance::note_if_it_sets_a_cidr(piece, source, findings);
    }
}

/// Speaks for a file of which nothing was checked. `has_result` tells whether another one was.
fn account_for_file(source: &Source, pieces: &[Piece], has_result: bool, findings: &mut Findings) {
    if !source.is_text {
        let start = Span { start: source.span.start, end: source.span.start };
        findings
            .add(&UNRECOGNISED, start.into(), "This file is not text, so it was not checked.")
            .severity(if has_result { Severity::Info } else { Severity::Error })
            .help(EXPECTED);
        return;
    }
    let first_line = source.text.text().trim_start().lines().next().unwrap_or("");
    let Some(first) = pieces.first() else {
        // Past the limit on pieces, a file with content has none.
        if !has_result || source.text.text().lines().all(is_filler) {
            let message = if first_line.is_empty() {
                "The input is empty, so nothing was checked."
            } else {
                "The input holds only comments and markup, so nothing was checked."
            };
            let severity = if has_result { Severity::Info } else { Severity::Error };
            findings
                .add(&EMPTY, Span { start: source.span.start, end: source.span.start }.into(), message)
                .severity(severity)
                .help(EXPECTED);
        }
        return;
    };
    let (severity, message) =
        if pieces.iter().any(is_ordinary) && !pieces.iter().any(Piece::is_meant_for_cluster) {
            if has_result {
                return;
            }
            (Severity::Info, "None of these kinds of object or command is read, so nothing was checked.")
        } else if has_result {
            let is_prose = pieces.iter().all(|piece| piece.document().is_none());
            (
                if is_prose { Severity::Info } else { Severity::Warning },
                "Nothing in this file was recognised, so it was not checked.",
            )
        } else {
            (Severity::Error, "Nothing in the input was recognised, so nothing was checked.")
        };
    let line = source.text.span(source.text.range_of(first_line.trim_end()));
    let span = if first_line.is_empty() { first.span } else { line };
    findings.add(&UNRECOGNISED, span.into(), message).severity(severity).help(EXPECTED);
}

/// Labels a piece, and speaks up if it looks like settings and stands among pieces that were checked.
fn pass_over(piece: &Piece, among_checked: bool, findings: &mut Findings) {
    if among_checked && is_framing(piece) {
        return;
    }
    let (kind, note) = describe(piece);
    findings.identify(piece.id, kind).skipped(note);
    if !among_checked || piece.from.is_broken {
        return;
    }
    let Some(document) = piece.document() else { return };
    let root = document.root();
    if piece.is_meant_for_cluster() && !document.kind().is_empty() {
        let message = format!(
            "{} is not a kind that is known in {}, so this document was not checked.",
            quote(document.kind()),
            quote(root.get("apiVersion").str())
        );
        findings
            .add(&UNRECOGNISED, root.get("kind").place(), message)
            .severity(Severity::Warning)
            .help("Check the spelling of `kind` and `apiVersion`.");
    } else if document.kind().is_empty() && piece.from.config_map_key.is_none() {
        findings
            .add(
                &UNRECOGNISED,
                root.key_place(),
                "Nothing shows what these settings belong to, so they were not checked.",
            )
            .severity(Severity::Info)
            .help("Paste them with their parent keys, or with the document's `apiVersion` and `kind`.");
    }
}

/// Prose, and commands that only show something or do other work. The report does not list them.
fn is_framing(piece: &Piece) -> bool {
    let sets_nothing = |command: &CommandLine| {
        let has_flags = command.words.iter().any(|word| starts_with_flag(&word.text));
        !has_flags || !(command.program().is_empty() || command.is_cluster_program)
    };
    piece.text_of(Form::Prose).is_some() || piece.command().is_some_and(sets_nothing)
}

/// Recognised for what it is, though there is nothing in it to check.
fn is_ordinary(piece: &Piece) -> bool {
    match &piece.content {
        _ if piece.from.is_template || piece.from.role != Role::Plain => true,
        Content::Document(document) => {
            !document.kind().is_empty() && document.root().get("apiVersion").is_present()
        }
        Content::Command(command) => command.program() == "kubectl",
        Content::Terraform(_) => true,
        Content::Text(form, _) => !matches!(form, Form::Prose | Form::Unknown),
    }
}

fn describe(piece: &Piece) -> (Text, &'static str) {
    const OTHER_KIND: &str = "Objects of this kind are not read.";
    const UNKNOWN: &str = "kubeplumb does not read this format.";
    match &piece.content {
        Content::Document(_) if piece.from.role.is_values() => (
            "a chart's values".into(),
            "What this chart makes of them is not known. Render it to have that checked.",
        ),
        Content::Document(document) if document.kind().is_empty() => ("YAML fragment".into(), UNKNOWN),
        Content::Document(document)
            if is_ordinary(piece) && !piece.is_meant_for_cluster() && document.kind().len() < 64 =>
        {
            (document.kind().to_owned().into(), OTHER_KIND)
        }
        Content::Document(_) => ("YAML document".into(), UNKNOWN),
        Content::Terraform(_) => ("cluster in Terraform".into(), UNKNOWN),
        Content::Command(_) => ("command".into(), "This command is not read."),
        Content::Text(Form::Unknown, _) if piece.from.is_template => {
            ("template".into(), "It can be read once it is rendered.")
        }
        Content::Text(..) if piece.from.is_broken => {
            ("unreadable YAML".into(), "It is checked once the error is fixed.")
        }
        Content::Text(Form::Prose, _) => ("prose".into(), "Only commands and error lines are read in it."),
        Content::Text(Form::LogLine, _) => ("log lines".into(), "None of them is a known error."),
        Content::Text(Form::Other(name), _) => ((*name).into(), "Nothing in it is checked."),
        Content::Text(..) if piece.from.command.is_some() => ("command output".into(), UNKNOWN),
        Content::Text(..) => ("unrecognised text".into(), UNKNOWN),
    }
}
