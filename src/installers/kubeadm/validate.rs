//! kubeadm's refusals of the fields that the model does not depend on.

use super::config::string_token;
use super::rules::{DEPRECATED_VALUE, UNKNOWN_KIND};
use super::section::Dialect;
use super::{certificate, forms, versions};
use crate::base::url::scheme_of;
use crate::base::wording::quote;
use crate::base::{Findings, Token, names};
use crate::fields::{INVALID, Validator, subject};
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

pub fn cluster(root: Node, dialect: Dialect, validator: &mut Validator) {
    for (path, fault) in CLUSTER_FORMS {
        string(root.at(path), fault, validator);
    }
    for component in ["apiServer", "controllerManager", "scheduler", "etcd.local"] {
        arguments(root.at(component).get("extraArgs"), dialect, validator);
    }
    for gate in root.get("featureGates").fields() {
        versions::check_gate(
            &Token::new(gate.key(), gate.key_place()),
            Some(gate),
            dialect.release,
            validator,
        );
    }
    if dialect.is_v1beta4 {
        choice(root.get("encryptionAlgorithm"), versions::key_algorithms(dialect.release), validator);
    }
    etcd(root.get("etcd"), validator);
}

pub fn init(root: Node, dialect: Dialect, validator: &mut Validator) {
    node_registration(root.get("nodeRegistration"), dialect, validator);
    control_plane_node(root, validator);
    root.get("bootstrapTokens").items().for_each(|token| bootstrap_token(token, validator));
}

pub fn join(root: Node, dialect: Dialect, validator: &mut Validator) {
    node_registration(root.get("nodeRegistration"), dialect, validator);
    string(root.at("nodeRegistration.name"), forms::node_name_fault, validator);
    control_plane_node(root.get("controlPlane"), validator);
    if let Some(address) = string_token(root.at("controlPlane.localAPIEndpoint.advertiseAddress")) {
        certificate::advertise_address(&address, validator);
    }
    let certificate_fault: Fault = |path| {
        forms::absolute_path_fault(path).or((!path.ends_with(".crt")).then_some("it must end in `.crt`"))
    };
    string(root.get("caCertPath"), certificate_fault, validator);
    discovery(root.get("discovery"), validator);
}

pub fn unknown_kind(kind: Node, known: &[&'static str], findings: &mut Findings) {
    let message = format!("kubeadm has no kind {}, so it ignores this document.", quote(kind.str()));
    let finding = findings.add(&UNKNOWN_KIND, kind.place(), message);
    finding.help("A cluster's settings belong in a `ClusterConfiguration`.");
    if let Some(meant) = names::closest(kind.str(), &mut known.iter().copied()) {
        finding.suggest(meant, kind.set_string(meant));
    }
}

fn etcd(etcd: Node, validator: &mut Validator) {
    let (local, external) = (etcd.get("local"), etcd.get("external"));
    if local.is_present() && external.is_present() {
        validator.forbidden(external, "etcd is either `local` or `external`").help("Remove one of the two.");
    }
    for san in local.get("serverCertSANs").items().chain(local.get("peerCertSANs").items()) {
        item(san, forms::san_fault, validator);
    }
    let [ca, certificate, key] = ["caFile", "certFile", "keyFile"].map(|name| external.get(name));
    if certificate.is_set() || key.is_set() {
        let why = "a client certificate needs `certFile`, `keyFile` and `caFile`";
        _ = validator.required(certificate, why)
            && validator.required(key, why)
            && validator.required(ca, why);
    }
    let tls_fault: Fault = |url| {
        let is_https = scheme_of(url).is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"));
        forms::url_fault(url).or((!is_https).then_some("with a TLS file set, it must start with `https://`"))
    };
    let uses_tls = ca.is_set() || certificate.is_set() || key.is_set();
    for endpoint in external.get("endpoints").items() {
        item(endpoint, if uses_tls { tls_fault } else { forms::url_fault }, validator);
    }
}

fn node_registration(node: Node, dialect: Dialect, validator: &mut Validator) {
    arguments(node.get("kubeletExtraArgs"), dialect, validator);
    choice(node.get("imagePullPolicy"), &["Always", "IfNotPresent", "Never"], validator);
    ignored_checks(&node.get("ignorePreflightErrors").tokens(), validator);
    let socket = node.get("criSocket");
    let Some(path) = string_token(socket) else { return };
    if path.text.starts_with("unix") {
        string(
            socket,
            |url| (!url.starts_with("unix:")).then_some("its scheme must be `unix://`"),
            validator,
        );
    } else if !path.text.starts_with("npipe:") {
        let url = format!("unix://{}", path.text);
        let message = format!(
            "{} has no `unix://` scheme, which is deprecated. For now kubeadm reads it as {}.",
            subject(&path.place),
            quote(&url)
        );
        let finding = validator.findings.add(&DEPRECATED_VALUE, path.place, message);
        finding.help("Write `unix://` and the socket's path.");
        if path.text.starts_with('/') {
            finding.safe_fix("Add `unix://`", &[socket.set_string(&url)]);
        }
    }
}

pub fn ignored_checks(checks: &[Token], validator: &mut Validator) {
    let is_all = |check: &&Token| check.text.eq_ignore_ascii_case("all");
    if !checks.iter().all(|check| is_all(&check))
        && let Some(all) = checks.iter().find(is_all)
    {
        validator.invalid(all, "it must be the only entry, with no single check beside it");
    }
}

fn control_plane_node(node: Node, validator: &mut Validator) {
    let port = node.at("localAPIEndpoint.bindPort");
    // Zero means the default, and what does not fit 32 bits is a fault of type.
    if port.int().is_some_and(|number| number != 0 && i32::try_from(number).is_ok()) {
        validator.within(port, 1, 65535);
    }
    secret(node.get("certificateKey"), forms::certificate_key_fault, validator);
}

fn bootstrap_token(entry: Node, validator: &mut Validator) {
    let token = entry.get("token");
    if token.text() == Some("") {
        validator
            .invalid_at(token.place(), "it is empty")
            .help("Leave the key out, and kubeadm makes a token.");
    }
    secret(token, forms::token_fault, validator);
    if entry.get("expires").is_present() {
        validator
            .forbidden(entry.get("expires"), "it excludes `ttl`, which kubeadm fills in if it is left out")
            .help("Give the token's lifetime as `ttl`.");
    }
    entry.get("groups").items().for_each(|group| item(group, forms::token_group_fault, validator));
    let usages = entry.get("usages");
    for usage in usages.items() {
        item(usage, |_| None, validator);
        choice(usage, &["signing", "authentication"], validator);
    }
    if usages.items().len() > 0 && usages.items().all(|usage| usage.str() == "signing") {
        validator
            .invalid_at(usages.place(), "a token always has a group, if only the default one")
            .help("Add `authentication`, which groups need.");
    }
}

fn discovery(discovery: Node, validator: &mut Validator) {
    let (token, file) = (discovery.get("bootstrapToken"), discovery.get("file"));
    secret(discovery.get("tlsBootstrapToken"), forms::token_fault, validator);
    string(file.get("kubeConfigPath"), forms::discovery_file_fault, validator);
    if file.is_present() {
        validator.required(file.get("kubeConfigPath"), "it names the file to discover the cluster from");
    } else if file.is_unset() {
        validator.required(token, "a node finds its cluster by a token or by a `file`");
    }
    if token.kind() != Kind::Map {
        return;
    }
    if file.is_present() {
        validator
            .forbidden(file, "discovery is by `bootstrapToken` or by `file`")
            .help("Remove one of the two.");
    }
    validator.required(token.get("token"), "the node authenticates with it");
    secret(token.get("token"), forms::token_fault, validator);
    validator.required(token.get("apiServerEndpoint"), "the node has no other way to find the API server");
    string(token.get("apiServerEndpoint"), forms::join_endpoint_fault, validator);
    let (hashes, skip) = (token.get("caCertHashes"), token.get("unsafeSkipCAVerification"));

    if hashes.is_lacking() && (skip.is_unset() || skip.bool() == Some(false)) {
        validator
            .refuse(
                &INVALID,
                hashes.place(),
                "With no `caCertHashes`, the node cannot verify the cluster's CA.",
            )
            .help("`kubeadm token create --print-join-command` shows the hash.");
    }
}

fn arguments(list: Node, dialect: Dialect, validator: &mut Validator) {
    for argument in list.items().filter(|item| matches!(item.kind(), Kind::Map | Kind::Absent)) {
        if dialect.is_v1beta4 {
            validator.required(argument.get("name"), "every argument needs one");
        }
    }
}

fn string(node: Node, fault: Fault, validator: &mut Validator) {
    if node.kind() == Kind::String {
        validator.check(node, fault);
    }
}

fn choice(node: Node, allowed: &[&str], validator: &mut Validator) {
    if node.kind() == Kind::String {
        validator.one_of(node, allowed);
    }
}

/// In a list, an empty string is a value like any other.
fn item(node: Node, fault: Fault, validator: &mut Validator) {
    if !node.is_set() {
        validator.invalid_at(node.place(), "it is empty");
    }
    string(node, fault, validator);
}

fn secret(node: Node, fault: Fault, validator: &mut Validator) {
    if let Some(why) = string_token(node).and_then(|token| fault(&token.text)) {
        validator.invalid_at(node.place(), why);
    }
}
