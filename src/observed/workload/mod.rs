//! Pods, and the objects that hold a pod template.

mod containers;
mod refusals;

use super::{Context, Observed, Reader};
use crate::base::{Findings, Place, Replacement, Token};
use crate::input::yaml::{Kind, Node};
use crate::input::{Document, Piece};
use crate::request::DnsPolicy;

pub static READER: Reader = Reader { read, rules: &[&refusals::AMBIGUOUS_ADDRESS] };

pub struct Workload {
    pub kind: &'static str,
    pub name: String,
    pub namespace: String,
    pub place: Place,
    /// Where its namespace is stated.
    pub namespace_place: Option<Place>,
    pub node_name: Option<String>,
    /// The API server refuses it, or the pods that are made from it.
    pub is_refused: bool,
    /// `None` where a fragment does not tell, or it is not one of the four.
    pub policy: Option<DnsPolicy>,
    /// The field, or its nearest parent.
    pub policy_place: Place,
    /// Where `hostNetwork` is switched on.
    pub host_network: Option<Place>,
    /// The edit that gives it cluster DNS.
    pub policy_edit: Option<Replacement>,
    pub dns_config: Option<DnsConfig>,
    /// Each name of `hostAliases` with its address.
    pub host_aliases: Vec<(String, String)>,
    /// With `setHostnameAsFQDN`, the host name and the subdomain, placed at that field.
    pub qualified_hostname: Option<Token>,
    /// It runs a component that has to work before cluster DNS does.
    pub is_control_plane: bool,
    /// Its containers' `command` and `args` items and `env` values, where Service names stand.
    /// The control plane's flags and `NO_PROXY` name nothing that is looked up, and are left out.
    pub words: Vec<Token>,
}

/// A pod's `spec.dnsConfig`.
pub struct DnsConfig {
    pub nameservers: Vec<Token>,
    pub searches: Vec<Token>,
    /// Each name with its value, if that is not empty.
    pub options: Vec<(Token, Option<Token>)>,
}

pub const POLICIES: [(&str, DnsPolicy); 4] = [
    ("ClusterFirst", DnsPolicy::ClusterFirst),
    ("ClusterFirstWithHostNet", DnsPolicy::ClusterFirstWithHostNet),
    ("Default", DnsPolicy::Default),
    ("None", DnsPolicy::None),
];

const TEMPLATE: &str = "spec.template.spec";
const JOB_TEMPLATE: &str = "spec.jobTemplate.spec.template.spec";

/// Each kind with its API group and the path of its pod's spec.
const KINDS: [(&str, &str, &str); 9] = [
    ("Pod", "", "spec"),
    ("PodTemplate", "", "template.spec"),
    ("ReplicationController", "", TEMPLATE),
    ("Deployment", "apps", TEMPLATE),
    ("StatefulSet", "apps", TEMPLATE),
    ("DaemonSet", "apps", TEMPLATE),
    ("ReplicaSet", "apps", TEMPLATE),
    ("Job", "batch", TEMPLATE),
    ("CronJob", "batch", JOB_TEMPLATE),
];

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some(document) = piece.document() else { return };
    let Some((kind, spec)) = pod_spec(document) else { return };
    findings.identify(piece.id, kind).partial("Only its DNS settings and host names are checked.");
    let is_refused = refusals::check(document, spec, context, &observed.kubelets, findings);

    let metadata = document.root().get("metadata");
    let name = [metadata.get("name"), metadata.get("generateName")].into_iter().find(|name| name.is_set());
    let namespace = piece.namespace();
    let (policy, host_network) = (spec.get("dnsPolicy"), spec.get("hostNetwork"));
    let (words, is_control_plane) = containers::words(spec, kind == "Pod");
    observed.workloads.push(Workload {
        kind,
        name: name.and_then(Node::raw_text).unwrap_or("unnamed").to_owned(),
        namespace: namespace.as_ref().map_or(context.settings.namespace, |name| &name.text).to_owned(),
        place: name.map_or_else(|| spec.key_place(), Node::place),
        namespace_place: namespace.map(|name| name.place),
        node_name: spec.get("nodeName").token().map(|name| name.text),
        is_refused,
        policy: policy_of(policy),
        policy_place: policy.place(),
        host_network: host_network.is_true().then(|| host_network.place()),
        policy_edit: policy.set_string(if host_network.is_true() {
            "ClusterFirstWithHostNet"
        } else {
            "ClusterFirst"
        }),
        dns_config: dns_config(spec.get("dnsConfig")),
        host_aliases: host_aliases(spec),
        qualified_hostname: qualified_hostname(document, spec),
        is_control_plane,
        words,
    });
}

fn pod_spec(document: &Document) -> Option<(&'static str, Node<'_>)> {
    let root = document.root();
    if document.kind().is_empty() {
        let places = [JOB_TEMPLATE, TEMPLATE, "template.spec", "spec"].into_iter().map(|path| root.at(path));
        let is_pods = |spec: &Node| {
            let keys = ["dnsPolicy", "dnsConfig", "hostNetwork", "hostAliases", "containers"];
            spec.fields().any(|field| keys.contains(&field.key())) || containers::is_container(*spec)
        };
        let spec = places.chain([root]).find(is_pods)?;
        return if is_chart_values(root) { None } else { Some(("part of a pod's spec", spec)) };
    }
    let (group, _) = document.group_and_version();
    let (kind, own_group, path) = KINDS.into_iter().find(|(kind, ..)| *kind == document.kind())?;
    [own_group, "", "extensions"].contains(&group).then(|| (kind, root.at(path)))
}

fn policy_of(node: Node) -> Option<DnsPolicy> {
    let named = POLICIES.iter().find(|(name, _)| *name == node.str()).map(|(_, policy)| *policy);
    named.or(node.is_unset().then_some(DnsPolicy::ClusterFirst))
}

fn dns_config(config: Node) -> Option<DnsConfig> {
    let value = |value: Node| (value.kind() == Kind::Blank).then(|| as_written(value)).or(value.token());
    let option = |option: Node| Some((option.get("name").token()?, value(option.get("value"))));
    (config.kind() == Kind::Map).then(|| DnsConfig {
        nameservers: config.get("nameservers").items().map(as_written).collect(),
        searches: config.get("searches").items().map(as_written).collect(),
        options: config.get("options").items().filter_map(option).collect(),
    })
}

/// A list's item even if it is empty or blanked out, since it still takes a place in the list.
fn as_written(item: Node) -> Token {
    item.token().unwrap_or_else(|| Token::new(item.raw_text().unwrap_or(""), item.place()))
}

fn host_aliases(spec: Node) -> Vec<(String, String)> {
    let mut aliases = Vec::new();
    for alias in spec.get("hostAliases").items() {
        let Some(address) = alias.get("ip").text().filter(|address| address.len() < 64) else { continue };
        aliases
            .extend(alias.get("hostnames").items().map(|name| (name.str().to_owned(), address.to_owned())));
    }
    aliases
}

/// What a pod's host name and subdomain are made from. A StatefulSet overwrites its template's.
fn host_name_fields<'d>(document: &'d Document, spec: Node<'d>) -> [Node<'d>; 2] {
    match document.kind() {
        "StatefulSet" => ["metadata.name", "spec.serviceName"].map(|path| document.root().at(path)),
        _ => [spec.get("hostname"), spec.get("subdomain")],
    }
}

fn qualified_hostname(document: &Document, spec: Node) -> Option<Token> {
    let switch = Some(spec.get("setHostnameAsFQDN")).filter(|switch| switch.is_true())?;
    let [hostname, subdomain] = host_name_fields(document, spec).map(Node::token);
    let pod_name =
        || if document.kind() == "Pod" { document.root().at("metadata.name").token() } else { None };
    let ordinal = if document.kind() == "StatefulSet" { "-0" } else { "" };
    let name = format!("{}{ordinal}.{}", hostname.or_else(pod_name)?.text, subdomain?.text);
    Some(Token::new(&name, switch.place()))
}

/// A chart's values borrow the names of a pod's fields, with meanings of their own.
fn is_chart_values(root: Node) -> bool {
    let keys = ["replicaCount", "nameOverride", "fullnameOverride", "image", "ingress", "global"];
    root.get("hostNetwork").kind() == Kind::Map || root.fields().any(|field| keys.contains(&field.key()))
}
