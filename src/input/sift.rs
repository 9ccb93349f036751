//! Tells, without parsing them, which documents of a file that was found in a folder can matter.
//!
//! Most of a repository's bytes are CRDs, dashboards and other applications' settings. A test runs every
//! conformance case and rule example through this, so a reader whose input it would drop is noticed.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Excerpt, Vocabulary, decode};
use crate::base::among;
use crate::request::File;

/// A script is read whole, or not at all.
const CODE_EXTENSIONS: &str = "sh";
const OTHER_EXTENSIONS: &str = "sh tf tfvars conf env crt textproto txtpb pbtxt prototxt";

/// These are read whatever they hold. So are the installers' own kinds.
const READ_KINDS: &str = "Pod PodTemplate ReplicationController Deployment StatefulSet DaemonSet ReplicaSet Job \
    CronJob Service Namespace Node Endpoints EndpointSlice NetworkPolicy Kustomization Component List";

/// These are never read, though they often hold one of the `SIGNS`.
const UNRELATED_KINDS: &str = "CustomResourceDefinition Secret SealedSecret PrometheusRule GrafanaDashboard";

/// Any other document is read if it holds one of these, in any case. Each has three letters or more.
const SIGNS: &[&str] = &[
    "dns",
    "cidr",
    "subnet",
    "resolv",
    "nameserver",
    "corefile",
    "hostnetwork",
    "hostalias",
    "clusterip",
    "cluster-ip",
    "clusterdomain",
    "cluster-domain",
    "cluster_domain",
    "cluster-init",
    "cluster-pool",
    "clusternetwork",
    "servicenetwork",
    "basedomain",
    "controlplane",
    "control-plane",
    "tls-san",
    "certsans",
    "kubelet",
    "kubeadm",
    "kubeproxy",
    "kube-apiserver",
    "kube_",
    "kubectl",
    "kops",
    "k3s",
    "rke2",
    "extra_server_args",
    "server_config_yaml",
    "talos",
    "machine:",
    "calico",
    "cilium",
    "flannel",
    "-----begin certificate",
];

/// With no `kind`, a text up to this length is always read, since it may leave all to the defaults.
const SHORT: usize = 512;

/// With no `kind`, a longer text than this is data. A chart's longest values are about half of it.
const LONG: usize = 512 << 10;

/// Whether anything in a file would be read, if it was found in a folder.
pub fn can_matter(file: &File, vocabulary: &Vocabulary) -> bool {
    let (name, bytes) = (file.name.as_deref().unwrap_or(""), file.text.bytes());
    if is_read_by_name(name) {
        return true;
    }
    let decoded;
    // Zeros near the start are UTF-16. All else that is not UTF-8 is rare enough to be copied.
    let text = match str::from_utf8(bytes) {
        Ok(text) if !bytes.iter().take(2).any(|&byte| byte == 0) => text.trim_start_matches('\u{feff}'),
        _ => {
            decoded = decode(bytes);
            if decoded.is_text { &decoded.text } else { "" }
        }
    };
    if has_documents(name) {
        documents(text).iter().any(|document| document.can_matter(text, vocabulary))
    } else {
        !is_code(name) || has_sign(text.as_bytes(), vocabulary)
    }
}

/// That these exist tells about the files beside them, whatever they hold.
fn is_read_by_name(name: &str) -> bool {
    name.ends_with(".tfvars.json") || name.rsplit('/').next() == Some("Chart.yaml")
}

/// Whether a file's name promises YAML or JSON, or a template of either.
pub fn has_documents(name: &str) -> bool {
    let mut extensions = extensions(name).peekable();
    extensions.peek().is_some()
        && !is_read_by_name(name)
        && extensions.all(|extension| !among(OTHER_EXTENSIONS, extension))
        && !name.contains("Corefile")
}

fn is_code(name: &str) -> bool {
    extensions(name).any(|extension| among(CODE_EXTENSIONS, extension))
}

fn extensions(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit('/').next().unwrap_or(name).split('.').skip(1)
}

/// The text without its unrelated documents, if it has any.
pub fn without_unrelated(text: &Excerpt, vocabulary: &Vocabulary) -> Option<Excerpt> {
    let mut documents = documents(text.text());
    if documents.iter().any(|document| is_loaded_whole(document.api_version)) {
        return None;
    }
    let count = documents.len();
    documents.retain(|document| document.can_matter(text.text(), vocabulary));
    if documents.len() == count {
        return None;
    }
    let mut kept = text.empty_like();
    for document in documents {
        kept.push_slice(text, document.range);
    }
    Some(kept)
}

/// kubeadm and kOps have a word on every document of their files, even an empty or a foreign one.
fn is_loaded_whole(api_version: &str) -> bool {
    api_version.starts_with("kubeadm") || api_version.starts_with("kops")
}

/// A document with the `---` above it, and the values of its two top-level keys. `""` where not known.
#[derive(Default)]
struct Outline<'t> {
    range: Range<usize>,
    api_version: &'t str,
    kind: &'t str,
}

impl Outline<'_> {
    fn can_matter(&self, text: &str, vocabulary: &Vocabulary) -> bool {
        let text = &text.as_bytes()[self.range.clone()];
        let kind = self.kind.strip_suffix("List").filter(|kind| !kind.is_empty()).unwrap_or(self.kind);
        // Talos's documents have a version and no group.
        let is_installers = self.api_version == "v1alpha1" || vocabulary.is_installer_api(self.api_version);
        if kind.is_empty() && !is_installers {
            return text.len() <= SHORT || (text.len() <= LONG && has_sign(text, vocabulary));
        }
        is_installers
            || among(READ_KINDS, kind)
            || (!among(UNRELATED_KINDS, kind) && has_sign(text, vocabulary))
    }
}

fn documents(text: &str) -> Vec<Outline<'_>> {
    let start = text.trim_ascii_start();
    if start.starts_with('{') && start[1..].trim_ascii_start().starts_with('"') && !text.contains("\n---") {
        return vec![json_outline(text)];
    }
    let (mut documents, mut current) = (Vec::new(), Outline::default());
    let (bytes, mut start, mut has_content, mut kinds) = (text.as_bytes(), 0, false, 0);
    while start < bytes.len() {
        let mut end = start;
        while end < bytes.len() && bytes[end] != b'\n' {
            end += 1;
        }
        match bytes[start] {
            b' ' | b'\n' | b'\r' | b'#' => {}
            b'-' if text[start..end].trim_ascii_end() == "---" || text[start..end].starts_with("--- #") => {
                if std::mem::take(&mut has_content) {
                    current.range.end = start;
                    documents.push(std::mem::replace(
                        &mut current,
                        Outline { range: start..0, ..Outline::default() },
                    ));
                    kinds = 0;
                }
            }
            _ => {
                has_content = true;
                if let Some(value) = text[start..end].strip_prefix("kind:") {
                    kinds += 1;
                    // A template or a script may hold several objects with no `---` between them.
                    current.kind = if kinds == 1 { plain(value) } else { "List" };
                } else if let Some(value) = text[start..end].strip_prefix("apiVersion:") {
                    current.api_version = plain(value);
                }
            }
        }
        start = end + 1;
    }
    current.range.end = text.len();
    match documents.last_mut() {
        Some(last) if !has_content => last.range.end = text.len(),
        _ => documents.push(current),
    }
    documents
}

fn plain(value: &str) -> &str {
    value.split_ascii_whitespace().next().unwrap_or("").trim_matches(['"', '\''])
}

/// Of several values in a row, as `kubectl cluster-info dump` prints them, the first tells.
fn json_outline(text: &str) -> Outline<'_> {
    let mut outline = Outline { range: 0..text.len(), ..Outline::default() };
    let (bytes, mut at, mut depth, mut key) = (text.as_bytes(), 0, 0, "");
    while at < bytes.len() {
        match bytes[at] {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => break,
            b'}' | b']' => depth -= 1,
            b',' => key = "",
            b'"' => {
                let start = at + 1;
                at = string_end(bytes, start);
                match (depth, key) {
                    (1, "") => key = &text[start..at],
                    (1, "kind") => outline.kind = &text[start..at],
                    (1, "apiVersion") => outline.api_version = &text[start..at],
                    _ => {}
                }
            }
            _ => {}
        }
        at += 1;
    }
    outline
}

fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

/// One pass finds any sign or installer's program: a table says which of them could start at each byte.
fn has_sign(mut text: &[u8], vocabulary: &Vocabulary) -> bool {
    static SEARCH: OnceLock<Search> = OnceLock::new();
    let Search { words, by_letter } = SEARCH.get_or_init(|| Search::new(vocabulary));
    while let [first, second, third, ..] = text {
        let mut hopeful =
            by_letter[0][*first as usize] & by_letter[1][*second as usize] & by_letter[2][*third as usize];
        while hopeful != 0 {
            let is_here = |word: &String| {
                text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
            };
            if words[hopeful.trailing_zeros() as usize].iter().any(is_here) {
                return true;
            }
            hopeful &= hopeful - 1;
        }
        text = &text[1..];
    }
    false
}

struct Search {
    /// The words, spread over the bits of a mask.
    words: Vec<Vec<String>>,
    /// For each of a word's first three letters, and each byte, the words that have it there.
    by_letter: [[u64; 256]; 3],
}

impl Search {
    fn new(vocabulary: &Vocabulary) -> Search {
        let mut search = Search { words: vec![Vec::new(); u64::BITS as usize], by_letter: [[0; 256]; 3] };
        // `kind` alone would be in every manifest, but a program is followed by its arguments.
        let programs = vocabulary.programs().map(|program| format!("{program} "));
        for (index, word) in SIGNS.iter().map(|sign| sign.to_string()).chain(programs).enumerate() {
            let bit = index % search.words.len();
            for (masks, letter) in search.by_letter.iter_mut().zip(word.bytes()) {
                masks[usize::from(letter)] |= 1 << bit;
                masks[usize::from(letter.to_ascii_uppercase())] |= 1 << bit;
            }
            search.words[bit].push(word);
        }
        search
    }
}
