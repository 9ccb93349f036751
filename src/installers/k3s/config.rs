//! `config.yaml` and its drop-ins: a flat mapping whose keys are flags.

use super::flags::{Flag, Flags};
use super::{K3S, RKE2};
use crate::base::wording::quote;
use crate::base::{Findings, Token, among};
use crate::fields::{DUPLICATE_KEY, UNKNOWN_KEY, WRONG_TYPE, subject};
use crate::input::yaml::{Kind, Node};
use crate::input::{Piece, Sources};
use crate::installers::shared::PARTLY_CHECKED;
use crate::request::ReadAs;

/// Keys that tell this format from other YAML, with the program that alone has them, if one does.
/// All of them but the first group exist only on a server.
const SIGNS: [(Option<&str>, &str); 4] = [
    (None, "node-ip node-external-ip node-name node-label node-taint kubelet-arg kube-proxy-arg resolv-conf"),
    (
        None,
        "cluster-cidr service-cidr cluster-dns cluster-domain tls-san advertise-address write-kubeconfig-mode \
         kube-apiserver-arg kube-controller-manager-arg disable-kube-proxy etcd-expose-metrics agent-token",
    ),
    (Some(K3S), "cluster-init flannel-backend flannel-ipv6-masq disable-network-policy https-listen-port"),
    (Some(RKE2), "ingress-controller enable-servicelb"),
];

const CNI_PLUGINS: &[&str] = &["calico", "canal", "cilium", "flannel", "multus", "none"];

pub fn is_config(piece: &Piece) -> bool {
    let Some(root) = piece.document().map(|document| document.root()) else { return false };
    let is_object = root.get("kind").is_present() || root.get("apiVersion").is_present();
    if is_object || root.kind() != Kind::Map || piece.from.config_map_key.is_some() {
        return false;
    }
    let joins = root.get("server").is_present() && root.get("token").is_present();
    let is_in_place = piece
        .from
        .path
        .as_deref()
        .is_some_and(|path| path.starts_with("/etc/rancher/") && path.contains("/config.yaml"));
    let is_packaged =
        |name: Token| matches!(name.text.as_str(), "traefik" | "servicelb") || name.text.starts_with("rke2-");
    let disables = root.get("disable").tokens().into_iter().any(is_packaged);
    joins
        || disables
        || is_in_place
        || program(root).is_some()
        || root.fields().any(|field| sign(field).is_some())
}

/// The program that alone has one of these keys.
pub fn program(root: Node) -> Option<&'static str> {
    let cni = root.get("cni");
    let first_plugin = cni.items().next().unwrap_or(cni).str().split(',').next().unwrap_or("");
    if CNI_PLUGINS.contains(&first_plugin) || root.get("profile").str().starts_with("cis") {
        return Some(RKE2);
    }
    root.fields().find_map(|field| SIGNS[sign(field)?].0)
}

fn sign(field: Node) -> Option<usize> {
    SIGNS.iter().position(|(_, keys)| among(keys, name_of(field)))
}

/// `key+` adds to the same flag as `key`.
fn name_of(field: Node<'_>) -> &str {
    field.key().trim_end_matches('+')
}

/// The file's path, as the command that printed it or the request gives it.
pub fn path<'a>(piece: &'a Piece, sources: &'a Sources) -> &'a str {
    piece.from.path.as_deref().unwrap_or(&sources.files[piece.from.file].name)
}

pub fn drop_in_name<'a>(piece: &'a Piece, sources: &'a Sources) -> Option<&'a str> {
    path(piece, sources).rsplit_once(".d/").map(|(_, name)| name)
}

pub fn read(piece: &Piece, program: &'static str, findings: &mut Findings) -> Flags {
    let mut flags = Flags::default();
    let Some(root) = piece.document().map(|document| document.root()) else { return flags };
    findings.identify(piece.id, format!("{program} config.yaml")).partial(PARTLY_CHECKED);
    flags.anchor = Some((root.key_place(), ""));
    flags.is_partial = match piece.from.read_as {
        Some(read_as) => read_as == ReadAs::Fragment,
        None => piece.from.is_cut,
    };
    if root.get("cni").is_present() || root.fields().any(|field| sign(field).is_some_and(|group| group > 0)) {
        flags.is_agent = Some(false);
    }
    for field in root.fields() {
        if let Some(flag) = Flag::named(name_of(field)) {
            read_field(field, flag, &mut flags, program, findings);
        }
    }
    for field in root.fields().filter(|field| Flag::named(name_of(*field)).is_none()) {
        warn_of_near_miss(field, &flags, program, findings);
    }
    for (lost, kept) in root.tree().repeated_keys().filter(|(_, kept)| Flag::named(kept.key()).is_some()) {
        let message = format!("{} is written twice, and only the last counts.", quote(kept.key()));
        let finding = findings.add(&DUPLICATE_KEY, kept.key_place(), message);
        finding.related(Some(&lost), "The earlier one").help("Join the two in one list.");
    }
    flags
}

fn read_field(field: Node, flag: Flag, flags: &mut Flags, program: &str, findings: &mut Findings) {
    if !field.key().ends_with('+') {
        flags.start_afresh(flag);
    }
    for value in field.items().chain(Some(field).filter(|field| field.kind() != Kind::List)) {
        if matches!(value.kind(), Kind::Map | Kind::List) {
            let place = value.place();
            let message =
                format!("{} must be a string: {program} turns this into a value of no use.", subject(&place));
            flags.push(flag, Token::new("<unreadable>", place.clone()));
            findings
                .add(&WRONG_TYPE, place, message)
                .help("Write each item as one string, such as `max-pods=200`.");
        } else if value.kind() == Kind::Blank {
            flags.push(flag, Token::new("<blank>", value.place()));
        } else if let Some(token) = value.token() {
            flags.push(flag, token);
        }
    }
}

fn warn_of_near_miss(field: Node, flags: &Flags, program: &str, findings: &mut Findings) {
    let name = name_of(field);
    let Some(flag) = Flag::meant_by(name) else { return };
    let meant = flag.name();
    let message =
        format!("{program} does not know the key {} and skips it, so its value has no effect.", quote(name));
    let key = [meant, &field.key()[name.len()..]].concat();
    let rename = field.rename_key(&key).filter(|_| flags.values(flag).is_empty());
    findings.add(&UNKNOWN_KEY, field.key_place(), message).suggest(meant, rename);
}
