//! kubeadm's refusals of the fields that the model does not depend on.

use super::config::string_token;
use super::document::Dialect;
use super::rules::{DEPRECATED_VALUE, IGNORED_DOCUMENT};
use super::{certificate, forms, versions};
use crate::base::wording::quote;
use crate::base::{Findings, Token, names};
use crate::fields::{INVALID, Judge, subject};
use crate::input::yaml::{Kind, Node};

pub type Fault = fn(&str) -> Option<&'static str>;

const CLUSTER_FORMS: [(&str, Fault); 8] = [
    ("certificatesDir", forms::absolute_path_fault),
    ("etcd.local.dataDir", forms::absolute_path_fault),
    ("etcd.external.caFile", forms::absolute_path_fault),
    ("etcd.external.certFile", forms::absolute_path_fault),
    ("etcd.external.keyFile", forms::absolute_path_fault),
    ("imageRepository", forms::image_repository_fault),
    ("dns.imageRepository", forms::image_repository_fault),
    ("etcd.local.imageRepository", forms::image_repository_fault),
];

pub fn cluster(root: Node, dialect: Dialect, judge: &mut Judge) {
    for (path, fault) in CLUSTER_FORMS {
        string(root.at(path), fault, judge);
    }
    for component in ["apiServer", "controllerManager", "scheduler", "etcd.local"] {
        arguments(root.at(component).get("extraArgs"), dialect, judge);
    }
    for gate in root.get("featureGates").fields() {
        versions::check_gate(&Token::new(gate.key(), gate.key_place()), Some(gate), dialect.release, judge);
    }
    if dialect.is_v1beta4 {
        choice(root.get("encryptionAlgorithm"), versions::key_algorithms(dialect.release), judge);
    }
    etcd(root.get("etcd"), judge);
}

pub fn init(root: Node, dialect: Dialect, judge: &mut Judge) {
    node_registration(root.get("nodeRegistration"), dialect, judge);
    control_plane_node(root, judge);
    root.get("bootstrapTokens").items().for_each(|token| bootstrap_token(token, judge));
}

pub fn join(root: Node, dialect: Dialect, judge: &mut Judge) {
    node_registration(root.get("nodeRegistration"), dialect, judge);
    string(root.at("nodeRegistration.name"), forms::node_name_fault, judge);
    control_plane_node(root.get("controlPlane"), judge);
    if let Some(address) = string_token(root.at("controlPlane.localAPIEndpoint.advertiseAddress")) {
        certificate::advertise_address(&address, judge);
    }
    let certificate_fault: Fault = |path| {
        forms::absolute_path_fault(path).or((!path.ends_with(".crt")).then_some("it must end in `.crt`"))
    };
    string(root.get("caCertPath"), certificate_fault, judge);
    discovery(root.get("discovery"), judge);
}

pub fn unknown_kind(kind: Node, known: &[&'static str], findings: &mut Findings) {
    let message = format!("kubeadm has no kind {}, so it ignores this document.", quote(kind.str()));
    let finding = findings.add(&IGNORED_DOCUMENT, kind.place(), message);
    finding.help("A cluster's settings belong in a `ClusterConfiguration`.");
    if let Some(meant) = names::closest(kind.str(), &mut known.iter().copied()) {
        finding.suggest(meant, kind.set_string(meant));
    }
}

fn etcd(etcd: Node, judge: &mut Judge) {
    let (local, external) = (etcd.get("local"), etcd.get("external"));
    if local.is_present() && external.is_present() {
        judge.forbidden(external, "etcd is either `local` or `external`").help("Remove one of the two.");
    }
    for san in local.get("serverCertSANs").items().chain(local.get("peerCertSANs").items()) {
        item(san, forms::san_fault, judge);
    }
    let [ca, certificate, key] = ["caFile", "certFile", "keyFile"].map(|name| external.get(name));
    if certificate.is_set() || key.is_set() {
        let why = "a client certificate needs `certFile`, `keyFile` and `caFile`";
        _ = judge.required(certificate, why) && judge.required(key, why) && judge.required(ca, why);
    }
    let tls_fault: Fault = |url| {
        let is_https = forms::url_scheme(url).is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"));
        forms::url_fault(url).or((!is_https).then_some("with a TLS file set, it must start with `https://`"))
    };
    let uses_tls = ca.is_set() || certificate.is_set() || key.is_set();
    for endpoint in external.get("endpoints").items() {
        item(endpoint, if uses_tls { tls_fault } else { forms::url_fault }, judge);
    }
}

fn node_registration(node: Node, dialect: Dialect, judge: &mut Judge) {
    arguments(node.get("kubeletExtraArgs"), dialect, judge);
    choice(node.get("imagePullPolicy"), &["Always", "IfNotPresent", "Never"], judge);
    ignored_checks(&node.get("ignorePreflightErrors").tokens(), judge);
    let socket = node.get("criSocket");
    let Some(path) = string_token(socket) else { return };
    if path.text.starts_with("unix") {
        string(socket, |url| (!url.starts_with("unix:")).then_some("its scheme must be `unix://`"), judge);
    } else if !path.text.starts_with("npipe:") {
        let url = format!("unix://{}", path.text);
        let message = format!(
            "{} has no `unix://` scheme, which is deprecated. For now kubeadm reads it as {}.",
            subject(&path.place),
            quote(&url)
        );
        let finding = judge.findings.add(&DEPRECATED_VALUE, path.place, message);
        finding.help("Write `unix://` and the socket's path.");
        if path.text.starts_with('/') {
            finding.safe_fix("Add `unix://`", &[socket.set_string(&url)]);
        }
    }
}

pub fn ignored_checks(checks: &[Token], judge: &mut Judge) {
    let is_all = |check: &&Token| check.text.eq_ignore_ascii_case("all");
    if let Some(all) = checks.iter().find(is_all).filter(|_| !checks.iter().all(|check| is_all(&check))) {
        judge.invalid(all, "it must stand alone, with no single check beside it");
    }
}

fn control_plane_node(node: Node, judge: &mut Judge) {
    let port = node.at("localAPIEndpoint.bindPort");
    // Zero means the default, and what does not fit 32 bits is a fault of type.
    if port.int().is_some_and(|number| number != 0 && i32::try_from(number).is_ok()) {
        judge.within(port, 1, 65535);
    }
    secret(node.get("certificateKey"), forms::certificate_key_fault, judge);
}

fn bootstrap_token(entry: Node, judge: &mut Judge) {
    let token = entry.get("token");
    if token.text() == Some("") {
        judge.invalid_at(token.place(), "it is empty").help("Leave the key out, and kubeadm makes a token.");
    }
    secret(token, forms::token_fault, judge);
    if entry.get("expires").is_present() {
        judge
            .forbidden(entry.get("expires"), "it excludes `ttl`, which kubeadm fills in if it is left out")
            .help("Give the token's lifetime as `ttl`.");
    }
    entry.get("groups").items().for_each(|group| item(group, forms::token_group_fault, judge));
    let usages = entry.get("usages");
    for usage in usages.items() {
        item(usage, |_| None, judge);
        choice(usage, &["signing", "authentication"], judge);
    }
    if usages.items().len() > 0 && usages.items().all(|usage| usage.str() == "signing") {
        judge
            .invalid_at(usages.place(), "a token always has a group, if only the default one")
            .help("Add `authentication`, which groups need.");
    }
}

fn discovery(discovery: Node, judge: &mut Judge) {
    let (token, file) = (discovery.get("bootstrapToken"), discovery.get("file"));
    secret(discovery.get("tlsBootstrapToken"), forms::token_fault, judge);
    string(file.get("kubeConfigPath"), forms::discovery_file_fault, judge);
    if file.is_present() {
        judge.required(file.get("kubeConfigPath"), "it names the file to discover the cluster from");
    } else if file.is_unset() {
        judge.required(token, "a node finds its cluster by a token or by a `file`");
    }
    if token.kind() != Kind::Map {
        return;
    }
    if file.is_present() {
        judge.forbidden(file, "discovery is by `bootstrapToken` or by `file`").help("Remove one of the two.");
    }
    judge.required(token.get("token"), "the node authenticates with it");
    secret(token.get("token"), forms::token_fault, judge);
    judge.required(token.get("apiServerEndpoint"), "the node has no other way to find the API server");
    string(token.get("apiServerEndpoint"), forms::join_endpoint_fault, judge);
    let (hashes, skip) = (token.get("caCertHashes"), token.get("unsafeSkipCAVerification"));

    if hashes.is_lacking() && (skip.is_unset() || skip.bool() == Some(false)) {
        judge
            .refuse(
                &INVALID,
                hashes.place(),
                "With no `caCertHashes`, the node cannot verify the cluster's CA.",
            )
            .help("`kubeadm token create --print-join-command` shows the hash.");
    }
}

fn arguments(list: Node, dialect: Dialect, judge: &mut Judge) {
    for argument in list.items().filter(|item| matches!(item.kind(), Kind::Map | Kind::Absent)) {
        if dialect.is_v1beta4 {
            judge.required(argument.get("name"), "every argument needs one");
        }
    }
}

fn string(node: Node, fault: Fault, judge: &mut Judge) {
    if node.kind() == Kind::String {
        judge.check(node, fault);
    }
}

fn choice(node: Node, allowed: &[&str], judge: &mut Judge) {
    if node.kind() == Kind::String {
        judge.one_of(node, allowed);
    }
}

/// In a list, an empty string is a value like any other.
fn item(node: Node, fault: Fault, judge: &mut Judge) {
    if !node.is_set() {
        judge.invalid_at(node.place(), "it is empty");
    }
    string(node, fault, judge);
}

fn secret(node: Node, fault: Fault, judge: &mut Judge) {
    if let Some(why) = string_token(node).and_then(|token| fault(&token.text)) {
        judge.invalid_at(node.place(), why);
    }
}
