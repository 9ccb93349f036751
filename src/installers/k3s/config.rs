//! `config.yaml` and its drop-ins: a flat mapping whose keys are flags.

use super::flags::{Flag, Flags};
use super::{IGNORED_SETTING, K3S, RKE2, vocabulary};
use crate::base::wording::quote;
use crate::base::{Findings, Token, among};
use crate::fields::{DUPLICATE_KEY, FORBIDDEN, UNKNOWN_KEY, Validator, WRONG_TYPE, subject};
use crate::input::yaml::{Kind, Node};
use crate::input::{Piece, Sources};
use crate::installers::shared::PARTLY_CHECKED;
use crate::request::ReadAs;

/// Keys that tell this format from other YAML, with the program that alone has them, if one does.
/// All of them but the first group exist only on a server.
pub const SIGNS: [(Option<&str>, &str); 4] = [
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
    let is_in_place = piece.from.path.as_deref().is_some_and(|path| {
        path.starts_with("/etc/rancher/") && (path.contains("/config.yaml") || path.ends_with("/config.yml"))
    });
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
    let disables_chart = root.get("disable").items().any(|name| name.str().starts_with("rke2-"))
        || root.get("disable").str().starts_with("rke2-");
    if CNI_PLUGINS.contains(&first_plugin) || root.get("profile").str().starts_with("cis") || disables_chart {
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

/// The folder of the `config.yaml` that this file is, or adds to. `""` where the input does not show it.
pub fn folder<'a>(piece: &'a Piece, sources: &'a Sources) -> &'a str {
    let path = path(piece, sources);
    let main_file = path.rsplit_once(".d/").map_or(path, |(main_file, _)| main_file);
    main_file.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
}

/// Whether the program passes over this drop-in for the ending of its name. A main file with the wrong
/// name is still read, since `--config` may name it.
pub fn skip_if_misnamed(piece: &Piece, sources: &Sources, program: &str, findings: &mut Findings) -> bool {
    if path(piece, sources).ends_with(&format!("etc/rancher/{program}/config.yml"))
        && let Some(document) = piece.document()
        && !sources.files[piece.from.file].text.text().contains("--config")
    {
        let message = format!("{program} reads `config.yaml`, so nothing in `config.yml` takes effect.");
        findings.add(&IGNORED_SETTING, document.root().key_place(), message).help("Rename the file.");
    }
    let Some((_, name)) = path(piece, sources).rsplit_once(".yaml.d/") else { return false };
    let name = name.to_ascii_lowercase();
    let ending = name.rsplit('.').next().unwrap_or("");
    // A template gets its real name later, and a pattern does not show it.
    if among("yaml yml j2 tpl tmpl tftpl erb", ending) || name.contains(['*', '?', '{']) {
        return false;
    }
    let message = format!("{program} reads only the drop-ins whose names end in `.yaml` or `.yml`.");
    findings.identify(piece.id, format!("{program} drop-in")).note(message.clone());
    let is_put_aside = name.contains(".yaml") || name.contains(".yml");
    if let (Some(document), false) = (piece.document(), is_put_aside) {
        findings.add(&IGNORED_SETTING, document.root().key_place(), message).help("Rename the file.");
    }
    true
}

pub fn read(piece: &Piece, program: &'static str, findings: &mut Findings) -> Flags {
    let Some(document) = piece.document() else { return Flags::default() };
    findings.identify(piece.id, format!("{program} config.yaml")).partial(PARTLY_CHECKED);
    let is_partial = match piece.from.read_as {
        Some(read_as) => read_as == ReadAs::Fragment,
        None => piece.from.is_cut || piece.from.is_broken,
    };
    read_mapping(document.root(), is_partial, program, findings)
}

pub fn read_mapping(root: Node, is_partial: bool, program: &'static str, findings: &mut Findings) -> Flags {
    let mut flags = Flags::default();
    flags.anchor = Some((root.key_place(), ""));
    flags.is_partial = is_partial;
    let is_for_servers = |field| {
        sign(field).is_some_and(|group| group > 0) || vocabulary::is_for_servers(name_of(field), program)
    };
    if root.get("cni").is_present() || root.fields().any(is_for_servers) {
        flags.is_agent = Some(false);
    }
    for field in root.fields() {
        if let Some(flag) = Flag::named(name_of(field), program) {
            read_field(field, flag, &mut flags, program, findings);
        }
    }
    let is_own_flag = |kept: &Node| {
        Flag::named(kept.key(), program).is_some()
            && kept.parent().is_some_and(|parent| parent.id() == root.id())
    };
    for (lost, kept) in root.tree().repeated_keys().filter(|(_, kept)| is_own_flag(kept)) {
        let message = format!("{} is written twice, and only the last counts.", quote(kept.key()));
        let finding = findings.add(&DUPLICATE_KEY, kept.key_place(), message);
        finding.related(Some(&lost), "The earlier one").help("Join the two in one list.");
    }
    flags
}

fn read_field(field: Node, flag: Flag, flags: &mut Flags, program: &str, findings: &mut Findings) {
    // `key+` adds to the earlier values, and so does another name of the flag.
    if field.key() == flag.name() {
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
        } else if flag.lists_addresses() && !flags.is_partial {
            flags.push(flag, Token::new("", value.place()));
        }
    }
}

/// Servers, and RKE2's agents, skip a key that they have no flag for. A k3s agent exits.
pub fn check_keys(root: Node, node: &Flags, program: &str, validator: &mut Validator) {
    let is_strict = program == K3S && node.is_agent == Some(true);
    for field in root.fields() {
        let name = name_of(field);
        if is_strict && vocabulary::is_for_servers(name, program) {
            let message = format!("{} is a server's key, and an agent does not start with it.", quote(name));
            validator
                .refuse(&FORBIDDEN, field.key_place(), message)
                .help("Set it on the servers. Agents take it from them.")
                .fix("Remove it", &[field.remove()]);
        } else if let (None, Some(flag)) = (Flag::named(name, program), Flag::meant_by(name)) {
            let outcome = if is_strict {
                "an agent does not start with it"
            } else {
                "skips it, so its value has no effect"
            };
            let message = format!("{program} does not know the key {} and {outcome}.", quote(name));
            let finding = validator.findings.add(&UNKNOWN_KEY, field.key_place(), message);
            if is_strict {
                finding.rejected_by(K3S);
            }
            let key = [flag.name(), &field.key()[name.len()..]].concat();
            let is_free = node.values(flag).is_empty();
            finding.suggest(flag.name(), if is_free { field.rename_key(&key) } else { None });
        }
    }
}
