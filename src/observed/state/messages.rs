//! The lines that kubectl and `collect` print in place of objects.

use super::Lists;
use crate::base::wording::quote;
use crate::base::{Findings, Place};
use crate::input::{Excerpt, Form, Piece, Recogniser, first_line};
use crate::observed::kubectl::Query;

pub const FORM: Form = Form::Other("message from kubectl");

/// The first line of a transcript.
pub const HEADING: &str = "kubeplumb: transcript of read-only commands, format 1";
/// Stands below a command that failed. The reason may follow it.
pub const FAILED: &str = "kubeplumb: this command failed";
pub const SKIPPED_NODES: &str = "kubeplumb: the kubelets of further nodes were not asked";

pub static RECOGNISER: Recogniser = Recogniser {
    form: FORM,
    starts: |rest| Message::of(first_line(rest).trim_end()).is_some(),
    continues: |next| next.starts(FORM),
    #[cfg(test)]
    own: &[
        "No resources found in shop namespace.",
        "Error from server (Forbidden): nodes is forbidden: User \"a\" cannot list resource \"nodes\"",
        "Error from server (NotFound): pods \"web\" not found\nkubeplumb: this command failed",
    ],
    #[cfg(test)]
    not_own: &[
        "Error from server (Forbidden): namespaces \"default\" is forbidden: this namespace may not be deleted",
        "kubeplumb: ^1.0.0",
    ],
    ..Recogniser::BARE
};

#[derive(Clone, Copy, PartialEq)]
enum Message {
    Heading,
    Empty,
    Deprecation,
    SkippedNodes,
    /// The cluster is older than the kind `ServiceCIDR`.
    NoServiceCidrs,
    Refused,
    NotFound,
    Failed,
}

impl Message {
    fn of(line: &str) -> Option<Message> {
        if let Some(error) = line.strip_prefix("Error from server (") {
            let is_on_reading = error.contains("cannot list") || error.contains("cannot get");
            return match error.split(')').next()? {
                "Forbidden" if is_on_reading => Some(Message::Refused),
                "NotFound" if error.ends_with("\" not found") => Some(Message::NotFound),
                _ => None,
            };
        }
        let openings = [
            ("No resources found", Message::Empty),
            ("Warning: v1 Endpoints is deprecated", Message::Deprecation),
            ("kubeplumb: transcript", Message::Heading),
            (FAILED, Message::Failed),
            (SKIPPED_NODES, Message::SkippedNodes),
            ("error: the server doesn't have a resource type \"servicecidrs", Message::NoServiceCidrs),
        ];
        openings.into_iter().find(|(opening, _)| line.starts_with(opening)).map(|(_, message)| message)
    }
}

pub fn read(piece: &Piece, text: &Excerpt, query: &Query, lists: &mut Lists, findings: &mut Findings) {
    let mut is_explained = false;
    let mut is_evidence = false;
    for line in text.text().lines().map(str::trim) {
        let Some(message) = Message::of(line) else { continue };
        match message {
            Message::Heading => lists.is_collected = true,
            Message::Deprecation => {}
            Message::NoServiceCidrs => is_explained = true,
            Message::SkippedNodes => {
                findings
                    .assume("The kubelets that were not asked are assumed to be set like the others.", None);
            }
            Message::Empty => {
                lists.note_empty(query);
                is_evidence = query.only_kind().is_some();
            }
            Message::Refused | Message::NotFound | Message::Failed => {
                lists.note_failure(query);
                if !std::mem::replace(&mut is_explained, true) {
                    leave_open(message, line, text.token(line).place, findings);
                }
            }
        }
    }
    let reading = findings.identify(piece.id, "message from kubectl");
    if !is_evidence && !is_explained {
        reading.skipped("It shows no object.");
    }
}

fn leave_open(message: Message, line: &str, place: Place, findings: &mut Findings) {
    let quoted_after = |words: &str| Some(quote(line.split_once(words)?.1.split('"').next()?));
    let (what, to_add) = match message {
        Message::Refused => (
            format!(
                "kubectl may not read {}, so what this command would show is unknown.",
                quoted_after("resource \"").unwrap_or_else(|| "these objects".to_owned())
            ),
            "Have someone who has that right run the command, and add the output.",
        ),
        Message::NotFound => (
            format!("kubectl found no object named {}.", quoted_after("\"").unwrap_or_default()),
            "Check its name and namespace, or list all objects of that kind with `--all-namespaces`.",
        ),
        _ => (
            "This command failed, so what it would show is unknown.".to_owned(),
            "Run it again once the cause is fixed, and add the output.",
        ),
    };
    findings.leave_open(what, to_add, Some(place));
}
