//! Whether text that no reader took could change the answer: it names a setting of addresses or DNS,
//! or it tells of a failure.

use super::lines::starts_with_any;
use super::{Content, Form, Piece, Source, terraform};
use crate::base::wording::quote;
use crate::base::{Findings, Span};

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
    let start = source.span.start;
    let Some(text) = source.text.text().get(piece.span.start - start..piece.span.end - start) else { return };
    let place = |word: &str| {
        let start = piece.span.start + (word.as_ptr().addr() - text.as_ptr().addr());
        Some(Span { start, end: start + word.len() }.into())
    };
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
        findings.leave_open(
            "This tells of a failure, and nothing that was read explains it.",
            "Add the whole error, and the output of `kubeplumb collect -n NAMESPACE POD` for the pod that fails.",
            place(word),
        );
    } else if may_set && let Some(name) = setting_in(text) {
        findings.leave_open(
            format!("{} may set addresses, names or DNS, and is in a form that is not read.", quote(name)),
            "Add the settings that result from it, such as the API server's flags and a kubelet's configuration.",
            place(name),
        );
    }
}

/// For a file that was only found, whose errors and failures are any program's.
pub fn names_setting(piece: &Piece, source: &Source) -> bool {
    if piece.text_of(terraform::HCL).is_some() {
        return terraform::names_cluster_setting(piece);
    }
    let start = source.span.start;
    let is_inert = piece
        .document()
        .is_some_and(|document| INERT_KINDS.iter().any(|kind| document.kind().ends_with(kind)));
    !is_inert
        && source
            .text
            .text()
            .get(piece.span.start - start..piece.span.end - start)
            .and_then(setting_in)
            .is_some()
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
fn setting_in(text: &str) -> Option<&str> {
    let is_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let mut end = 0;
        for part in line.split_inclusive(|character| !is_name(character)) {
            let name = part.trim_end_matches(|character| !is_name(character));
            let after = line[end + name.len()..].trim_start_matches(['"', '\'']);
            end += part.len();
            let is_key = name.starts_with("--") || after.starts_with([':', '=']) || after.starts_with(" = ");
            if is_key && is_setting(name) {
                return Some(name);
            }
        }
    }
    None
}

pub fn is_setting(name: &str) -> bool {
    let plain = name.replace(['-', '_'], "").to_ascii_lowercase();
    SETTINGS.iter().any(|part| plain.contains(part)) && !FILTERS.iter().any(|part| plain.contains(part))
}
