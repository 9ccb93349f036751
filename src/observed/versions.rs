//! What a tool prints for `--version`. It stands in for a version that the request does not give.

use super::{Context, Observed, Reader};
use crate::base::{Findings, Origin, Sourced, Version};
use crate::input::{Form, Next, Piece, Provenance, Recogniser, first_line, starts_with_any};
use crate::settings::KUBERNETES;

pub static READER: Reader = Reader { read, rules: &[] };

const FORM: Form = Form::Other("version");

pub static RECOGNISER: Recogniser = Recogniser {
    form: FORM,
    starts: |rest| own_version(first_line(rest)).is_some(),
    continues,
    is_promised: |line, from| asked_tool(from).is_some() && (version_in(line).is_some() || line == "Client:"),
    #[cfg(test)]
    own: &[
        "k3s version v1.30.5+k3s1 (9b586704)\ngo version go1.22.6",
        "Client Version: v1.31.0\nKustomize Version: v5.4.2\nServer Version: v1.30.4",
        "kubeadm version: &version.Info{Major:\"1\", Minor:\"28\", GitVersion:\"v1.28.2\"}",
    ],
    #[cfg(test)]
    not_own: &[
        "Server Version: 24.0.7",
        "k3s version v1.30.5+k3s1 cannot resolve any name",
        "kind version: see below",
    ],
    ..Recogniser::BARE
};

/// How a line starts, and whose version follows. kubectl's own says nothing of the cluster.
const OPENINGS: [(&str, &str); 11] = [
    ("k3s version ", "k3s"),
    ("rke2 version ", "rke2"),
    ("k3d version ", "k3d"),
    ("kubeadm version: ", "kubeadm"),
    ("kind version ", "kind"),
    ("kind ", "kind"),
    ("minikube version: ", "minikube"),
    ("Client version: ", "kops"),
    ("Client Version: ", ""),
    ("Server Version: ", KUBERNETES),
    ("Kubernetes ", KUBERNETES),
];

/// These print a version with no name of theirs beside it.
const ASKED_TOOLS: [(&str, &str); 5] =
    [("kops", "kops"), ("kubeadm", "kubeadm"), ("eksctl", "eksctl"), ("talosctl", "talos"), ("k0s", "k0s")];

const DETAILS: &[&str] =
    &["go version ", "Kustomize Version:", "commit: ", "Server:", "WARNING: version difference"];

fn continues(next: &Next) -> bool {
    let is_talos = next.so_far.starts_with("Client:") && next.is_indented && !next.follows_blank;
    is_talos || next.starts(FORM) || (starts_with_any(next.line.content, DETAILS) && !next.starts_any_form())
}

/// The tool, and the word that is its version.
fn own_version(line: &str) -> Option<(&'static str, &str)> {
    let (opening, tool) = OPENINGS.iter().find(|(opening, _)| line.starts_with(opening))?;
    let rest = line[opening.len()..].trim();
    if let Some((_, quoted)) = rest.split_once("GitVersion:\"") {
        return Some((tool, version_in(quoted.split('"').next()?)?));
    }
    let mut words = rest.split_whitespace();
    let version = words.next().and_then(version_in)?;
    let is_alone = words.all(|word| word.starts_with(['(', 'g']) || word.contains('/'));
    // Docker prints `Server Version` too.
    let is_plausible = version.starts_with("v1.") || !matches!(*tool, "" | KUBERNETES);
    if is_alone && is_plausible { Some((tool, version)) } else { None }
}

fn version_in(line: &str) -> Option<&str> {
    let word =
        line.trim().trim_start_matches("Version ").trim_start_matches("Tag:").split_whitespace().next()?;
    Version::parse(word).map(|_| word)
}

fn asked_tool(from: &Provenance) -> Option<&'static str> {
    let command = from.command.as_deref()?;
    command.words.get(1).filter(|word| word.text == "version" || word.text == "--version")?;
    ASKED_TOOLS.iter().find(|(program, _)| *program == command.program()).map(|(_, tool)| *tool)
}

/// Each version that the pieces show, under its tool's name. The last word on a tool stands.
pub fn shown(pieces: &[&Piece]) -> Vec<(&'static str, Sourced<Version>)> {
    let mut shown: Vec<(&'static str, Sourced<Version>)> = Vec::new();
    for piece in pieces {
        let Some(text) = piece.text_of(FORM) else { continue };
        for line in text.text().lines().map(str::trim) {
            let by_command = || asked_tool(&piece.from).zip(version_in(line));
            let Some((tool, word)) = own_version(line).or_else(by_command) else { continue };
            let Some(version) = Version::parse(word) else { continue };
            shown.retain(|(known, _)| *known != tool);
            let version = Sourced::new(version, Origin::Set, "Shown by a version command.");
            shown.push((tool, version.at(text.token(word).place)));
        }
    }
    shown
}

/// A version alone leaves nothing to check, so it must not make a result clean.
fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    if piece.text_of(FORM).is_none() {
        return;
    }
    let is_used = context.cluster.is_some()
        || observed.kubelets.len() + observed.workloads.len() + observed.resolv_files.len() > 0
        || observed.api_servers.len() + observed.services.len() + observed.corefiles.len() > 0;
    let reading = findings.identify(piece.id, "version");
    if is_used {
        reading.note("It counts where neither the request nor a file states a version.");
    } else {
        reading.skipped("Nothing in the input depends on it.");
    }
}
