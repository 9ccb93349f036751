//! A KubeletConfiguration: whole, cut off, served by `/configz`, or a few lines that `grep` found.

use super::{EXPANDED_DNS_CONFIG, Layer, Mentions, SeenKubelet};
use crate::base::wording::quote;
use crate::base::{Findings, Sourced};
use crate::cluster::{Kubelet, ResolvSource};
use crate::fields::{Decoder, Schema, UNKNOWN_KEY};
use crate::input::yaml::{Kind, Node};
use crate::input::{Document, Piece};
use crate::observed::Context;

static SCHEMA: Schema = Schema::new(include_str!("fields.txt"));

const KEYS: [&str; 3] = ["clusterDNS", "clusterDomain", "resolvConf"];

pub fn read(piece: &Piece, context: &Context, findings: &mut Findings) -> Option<SeenKubelet> {
    let document = piece.document()?;
    let config = find(document)?;
    let is_whole = !document.tree.is_fragment && document.kind() == "KubeletConfiguration";
    let reading = findings.identify(piece.id, "KubeletConfiguration");
    if !is_whole {
        reading.partial("A fragment: what it leaves out is unknown.");
    }
    let program = context.loader_of(piece, "kubelet");
    let shape = if document.kind().is_empty() { "Fragment" } else { "Kubelet" };
    Decoder::new(&SCHEMA, program, context.kubernetes.value, "").check(config, shape, findings);
    misnamed_keys(config, findings);

    let [cluster_dns, cluster_domain, resolv_conf] = KEYS.map(|key| config.get(key).is_filled());
    Some(SeenKubelet {
        settings: settings(config),
        is_whole,
        layer: layer(piece, document, context),
        mentions: Mentions { cluster_dns, cluster_domain, resolv_conf },
        ..SeenKubelet::default()
    })
}

fn layer(piece: &Piece, document: &Document, context: &Context) -> Layer {
    let path = piece.from.path.as_ref().unwrap_or(&context.sources.files[piece.from.file].name);
    if document.root().key() == "kubeletconfig" {
        Layer::Served
    } else if piece.from.config_map_key.is_some() || context.installer_of(piece).is_some() {
        Layer::Cluster
    } else if path.contains(".d/") && path.ends_with(".conf") {
        Layer::DropIn
    } else {
        Layer::Config
    }
}

fn find(document: &Document) -> Option<Node<'_>> {
    let root = document.root();
    let has_own_keys =
        || root.fields().any(|field| KEYS.iter().any(|key| key.eq_ignore_ascii_case(field.key())));
    match (document.kind(), document.group_and_version().0) {
        ("KubeletConfiguration", _) | ("", "kubelet.config.k8s.io") => Some(root),
        ("", "") if has_own_keys() => Some(root),
        _ => None,
    }
}

/// Empty strings and lists stay out, so that an installer fills them in. Only `resolvConf` differs.
pub fn settings(config: Node) -> Kubelet {
    let servers = config.get("clusterDNS").items().filter(|item| item.kind() != Kind::Blank);
    let servers: Vec<_> = servers.map(string).collect();
    let [domain, path] = ["clusterDomain", "resolvConf"].map(|key| config.get(key));
    Kubelet {
        place: Some(config.key_place()),
        cluster_dns: (!servers.is_empty()).then_some(servers),
        cluster_domain: (domain.kind() == Kind::String && domain.is_set()).then(|| string(domain)),
        resolv_conf: (path.kind() == Kind::String).then(|| ResolvSource::Path(string(path))),
        expanded_dns_config: config.get("featureGates").get(EXPANDED_DNS_CONFIG).bool(),
        ..Kubelet::default()
    }
}

fn string(node: Node) -> Sourced<String> {
    node.token().map_or_else(|| Sourced::set(String::new(), node.place()), Sourced::from)
}

/// Other programs' names for these settings, which are too far off for a near miss.
fn misnamed_keys(config: Node, findings: &mut Findings) {
    const ALIASES: [(&str, &str); 4] = [
        ("resolverConfig", "resolvConf"),
        ("resolvConfPath", "resolvConf"),
        ("dnsDomain", "clusterDomain"),
        ("clusterDNSDomain", "clusterDomain"),
    ];
    for field in config.fields() {
        let Some((_, meant)) = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(field.key()))
        else {
            continue;
        };
        let message =
            format!("The kubelet does not know the key {}, so its value has no effect.", quote(field.key()));
        let rename = if config.get(meant).is_present() { None } else { field.rename_key(meant) };
        findings
            .add(&UNKNOWN_KEY, field.key_place(), message)
            .help(format!("In a KubeletConfiguration it is called `{meant}`."))
            .fix(format!("Rename it to `{meant}`"), &[rename]);
    }
}
