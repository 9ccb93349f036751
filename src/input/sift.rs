//! Tells, without parsing them, which documents of a file that was found in a folder can matter.
//!
//! Most of a repository's bytes are CRDs, dashboards and other applications' settings. A test runs every
//! conformance case and rule example through this, so a reader whose input it would drop is noticed.

use std::sync::OnceLock;

use super::outline::{Outline, documents};
use super::word_search::WordSearch;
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
const UNRELATED_KINDS: &str = "CustomResourceDefinition Secret SealedSecret ExternalSecret PrometheusRule \
    ServiceMonitor PodMonitor GrafanaDashboard Role RoleBinding ServiceAccount \
    MutatingWebhookConfiguration ValidatingWebhookConfiguration HTTPRoute";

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
    "podnetwork",
    "iprange",
    "ip-range",
    "ip_range",
    "stubdomain",
    "tls_san",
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

/// Grafana's dashboards have one of these, also when they are quoted.
const DASHBOARD_SIGNS: &[&str] = &["gridpos", "graphtooltip", "sharedcrosshair"];

/// A list that has none of these is Ansible's tasks or data, and no patch, playbook or list of objects.
const LIST_SIGNS: &[&str] = &["op:", "op\"", "vars:", "kind:", "- --"];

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
        documents(text).iter().any(|document| is_kept(document, text, vocabulary))
    } else {
        !is_code(name) || has_sign(text) || runs_installer(text, vocabulary)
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
    documents.retain(|document| is_kept(document, text.text(), vocabulary));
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

fn is_kept(document: &Outline, file: &str, vocabulary: &Vocabulary) -> bool {
    static DASHBOARD: OnceLock<WordSearch> = OnceLock::new();
    static LIST: OnceLock<WordSearch> = OnceLock::new();
    let text = &file[document.range.clone()];
    // Talos's documents have a version and no group.
    if document.api_version == "v1alpha1" || vocabulary.is_installer_api(document.api_version) {
        return true;
    }
    match document.kind {
        "" if document.is_data || text.len() > LONG => false,
        "" if document.is_list && !has_any(&LIST, LIST_SIGNS, text) => false,
        "" => text.len() <= SHORT || has_sign(text),
        "ConfigMap" if has_any(&DASHBOARD, DASHBOARD_SIGNS, text) => false,
        kind => {
            let item_kind = if kind == "List" { kind } else { kind.trim_end_matches("List") };
            among(READ_KINDS, item_kind) || (!among(UNRELATED_KINDS, item_kind) && has_sign(text))
        }
    }
}

/// Whether a document is an ordinary manifest that sets nothing for its cluster.
pub fn is_plain_manifest(document: &Outline, file: &str) -> bool {
    among(READ_KINDS, document.kind) && !has_sign(&file[document.range.clone()])
}

fn has_sign(text: &str) -> bool {
    static SEARCH: OnceLock<WordSearch> = OnceLock::new();
    has_any(&SEARCH, SIGNS, text)
}

fn has_any(search: &OnceLock<WordSearch>, words: &[&str], text: &str) -> bool {
    search.get_or_init(|| WordSearch::new(words)).is_in(text.as_bytes())
}

/// `kind` alone is a common word, but a program is followed by its arguments.
fn runs_installer(script: &str, vocabulary: &Vocabulary) -> bool {
    vocabulary.programs().any(|program| script.contains(&format!("{program} ")))
}
