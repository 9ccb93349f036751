//! Whether text that no reader took could change the answer: it names a setting of addresses or DNS,
//! or it tells of a failure.

use std::sync::OnceLock;

use super::lines::{indent, lines_of, starts_with_any};
use super::word_search::WordSearch;
use super::{Content, Form, Piece, Source, terraform};
use crate::base::wording::quote;
use crate::base::{Findings, Place, Span, among};

/// Parts of the names of such settings, in lower case and without `-` or `_`.
const SETTINGS: &[&str] = &[
    "cidr",
    "subnet",
    "iprange",
    "podnetwork",
    "servicenetwork",
    "clusternetwork",
    "clusterdns",
    "clusterdomain",
    "dnsdomain",
    "dnsserviceip",
    "dnspolicy",
    "dnsconfig",
    "nameserver",
    "resolvconf",
    "stubdomain",
    "corefile",
    "certsans",
    "tlssan",
    "kubernetesversion",
];

const SHORTEST_SETTING: usize = "cidr".len();

/// Whole names, spelt in the same way, that only a cluster's own description has.
const CLUSTER_CIDRS: &str = "servicecidr servicecidrs servicesubnet servicesubnets serviceclusteriprange";

/// Such a setting lists who may connect, and gives nobody an address.
const FILTERS: &[&str] = &["allow", "whitelist", "trusted", "source", "ingress", "egress", "realip"];

/// They describe, permit or hide settings, and set none.
const INERT_KINDS: &[&str] = &["CustomResourceDefinition", "Secret", "Role", "Policy", "PrometheusRule"];

const FAILURES: &[&str] = &[
    "error",
    "errors",
    "err",
    "fatal",
    "panic",
    "fail",
    "fails",
    "failed",
    "failing",
    "failure",
    "cannot",
    "can't",
    "couldn't",
    "doesn't",
    "unable",
    "refused",
    "timeout",
    "timed",
    "unreachable",
    "broken",
    "crash",
    "crashes",
    "crashing",
    "crashloopbackoff",
    "notready",
    "nxdomain",
    "servfail",
    "stuck",
    "crashed",
    "failures",
    "timeouts",
    "exception",
    "invalid",
    "wrong",
    "problem",
    "bug",
    "cant",
    "won't",
    "didn't",
    "isn't",
    "emerg",
];

/// They tell of a failure behind "not".
const SUCCESSES: &[&str] =
    &["work", "resolv", "reach", "able", "start", "ready", "found", "access", "connect"];

/// Leaves the verdict open if an unread piece may matter.
pub fn note_if_relevant(piece: &Piece, source: &Source, findings: &mut Findings) {
    let Some(text) = text_of(piece, source) else { return };
    let (may_set, may_fail) = match &piece.content {
        _ if piece.from.is_broken => (false, false),
        Content::Document(document) => {
            (!INERT_KINDS.iter().any(|kind| document.kind().ends_with(kind)), false)
        }
        // Its columns and paths name settings, and set none.
        Content::Command(command)
            if command.program() == "kubectl" && command.words.iter().any(|word| word.text == "get") =>
        {
            (false, false)
        }
        Content::Command(_) => (true, false),
        Content::Terraform(_) => (false, false),
        Content::Text(terraform::HCL, _) => (terraform::names_cluster_setting(piece), false),
        Content::Text(form, _) => {
            (!matches!(form, Form::Prose | Form::LogLine), piece.from.config_map_key.is_none())
        }
    };
    if may_fail && let Some(word) = failure_in(text) {
        findings.leave_complaint_open(
            "This shows a failure, and nothing that was read explains it.",
            "Add the whole error, and the output of `kubeplumb collect -n NAMESPACE POD` for the pod that fails.",
            Some(place_of(word, text, piece)),
        );
    } else if may_set && let Some(name) = setting_in(text, is_setting) {
        leave_setting_open(name, place_of(name, text, piece), findings);
    }
}

/// A found file's other settings are mostly a chart's or another program's, and leave the verdict as it is.
pub fn note_if_it_sets_a_cidr(piece: &Piece, source: &Source, findings: &mut Findings) {
    let Some(text) = text_of(piece, source) else { return };
    let is_cidr = |name: &str| among(CLUSTER_CIDRS, &name.replace(['-', '_'], "").to_ascii_lowercase());
    if let Some(name) = setting_in(text, is_cidr) {
        leave_setting_open(name, place_of(name, text, piece), findings);
    }
}

fn leave_setting_open(name: &str, place: Place, findings: &mut Findings) {
    findings.leave_open(
        format!("{} may set addresses, names or DNS, and is in a form that is not read.", quote(name)),
        "Add the settings that result from it, such as the API server's flags and a kubelet's configuration.",
        Some(place),
    );
}

/// For a file that was only found, whose errors and failures are any program's.
pub fn names_setting(piece: &Piece, source: &Source) -> bool {
    if piece.text_of(terraform::HCL).is_some() {
        return terraform::names_cluster_setting(piece);
    }
    let is_inert = piece
        .document()
        .is_some_and(|document| INERT_KINDS.iter().any(|kind| document.kind().ends_with(kind)));
    !is_inert && text_of(piece, source).is_some_and(|text| setting_in(text, is_setting).is_some())
}

/// As it was pasted, with its margins.
fn text_of<'s>(piece: &Piece, source: &'s Source) -> Option<&'s str> {
    let start = source.span.start;
    source.text.text().get(piece.span.start - start..piece.span.end - start)
}

/// `word` is a part of `text`, which is the piece's.
fn place_of(word: &str, text: &str, piece: &Piece) -> Place {
    let start = piece.span.start + (word.as_ptr().addr() - text.as_ptr().addr());
    Span { start, end: start + word.len() }.into()
}

/// The first word that tells of one.
pub fn failure_in(text: &str) -> Option<&str> {
    let is_failure = |word: &&str| {
        let is_klog_error = word.len() == 5
            && word.starts_with(['E', 'F'])
            && word.bytes().skip(1).all(|byte| byte.is_ascii_digit());
        is_klog_error || FAILURES.iter().any(|failure| word.eq_ignore_ascii_case(failure))
    };
    let mut follows_not = false;
    text.split(|character: char| !character.is_ascii_alphanumeric() && character != '\'').find(|word| {
        let is_denied =
            std::mem::replace(&mut follows_not, word.eq_ignore_ascii_case("not") || word.ends_with("n't"));
        is_failure(word) || (is_denied && starts_with_any(word, SUCCESSES))
    })
}

/// The first key or flag with such a name.
fn setting_in(text: &str, is_setting: fn(&str) -> bool) -> Option<&str> {
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    for line in lines_of(text) {
        let (bytes, mut start) = (line.as_bytes(), indent(line));
        if bytes.get(start) == Some(&b'#') {
            continue;
        }
        while start < bytes.len() {
            let mut end = start;
            while end < bytes.len() && is_name(bytes[end]) {
                end += 1;
            }
            if end - start >= SHORTEST_SETTING
                && is_key(&bytes[start..], end - start)
                && is_setting(&line[start..end])
            {
                return Some(&line[start..end]);
            }
            start = end + 1;
        }
    }
    None
}

/// Whether the name of this length that starts a text is a flag, or is given a value.
fn is_key(text: &[u8], length: usize) -> bool {
    let mut after = &text[length..];
    while let [b'"' | b'\'', rest @ ..] = after {
        after = rest;
    }
    matches!(text, [b'-', b'-', ..]) || matches!(after, [b':' | b'=', ..] | [b' ', b'=', b' ', ..])
}

pub fn is_setting(name: &str) -> bool {
    static SEARCH: OnceLock<WordSearch> = OnceLock::new();
    let mut plain = name.to_ascii_lowercase().into_bytes();
    plain.retain(|byte| !matches!(byte, b'-' | b'_'));
    let has = |part: &&str| plain.windows(part.len()).any(|window| window == part.as_bytes());
    SEARCH.get_or_init(|| WordSearch::new(SETTINGS)).is_in(&plain) && !FILTERS.iter().any(has)
}
