//! A kubeconfig: the name under which its client expects the API server.

use super::certificate::{canonical_host, host_of};
use super::{Context, Observed, Reader};
use crate::base::{Findings, Token};
use crate::input::yaml::Node;
use crate::input::{Piece, is_blank};

pub static READER: Reader = Reader { read, rules: &[] };

pub struct Kubeconfig {
    /// What the client looks for in the certificate, in canonical form.
    pub host: Token,
    /// It comes from `tls-server-name`, and not from `server`.
    pub is_overridden: bool,
}

fn read(piece: &Piece, _: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some(document) = piece.document().filter(|document| matches!(document.kind(), "Config" | "")) else {
        return;
    };
    let root = document.root();
    let clusters = if root.items().len() > 0 { root } else { root.get("clusters") };
    let is_shown_alone = root.get("server").is_set() && is_kubeconfig(piece);
    if !is_shown_alone && !clusters.items().any(|item| item.at("cluster.server").is_present()) {
        return;
    }
    let reading = findings.identify(piece.id, "kubeconfig");
    let Some(cluster) = (if is_shown_alone { Some(root) } else { current_cluster(root, clusters) }) else {
        reading.skipped("It has several clusters and no current context, so none of them is checked.");
        return;
    };
    reading.partial("Only the current context's server is checked, against the certificate's names.");
    let Some(server) = cluster.get("server").token().filter(|server| server.text.starts_with("https://"))
    else {
        return;
    };
    let name = cluster.get("tls-server-name");
    let written = if name.is_set() { name.token() } else { Some(server) };
    if cluster.get("insecure-skip-tls-verify").is_true() {
        return;
    }
    let Some(written) = written else { return };
    let host = host_of(&written.text);
    if !is_blank(host) && !host.contains(['$', '<', '{']) {
        let host = Token::new(&canonical_host(host), written.place.clone());
        observed.kubeconfigs.push(Kubeconfig { host, is_overridden: name.is_set() });
    }
}

/// For `grep server`, whose one line could be any program's.
fn is_kubeconfig(piece: &Piece) -> bool {
    let names = [".kube/config", "kubeconfig", "admin.conf", "kubelet.conf", "k3s.yaml", "rke2.yaml"];
    let is_named = piece.from.path.as_ref().is_some_and(|path| names.iter().any(|name| path.ends_with(name)));
    is_named || (piece.from.is_output_of("kubectl") && piece.from.is_output_of("view"))
}

fn current_cluster<'t>(root: Node<'t>, clusters: Node<'t>) -> Option<Node<'t>> {
    let named = |list: Node<'t>, name: &str| list.items().find(|item| item.get("name").text() == Some(name));
    if clusters.items().len() == 1 {
        return Some(clusters.items().next()?.get("cluster"));
    }
    let context = named(root.get("contexts"), root.get("current-context").text()?)?;
    Some(named(clusters, context.at("context.cluster").text()?)?.get("cluster"))
}
