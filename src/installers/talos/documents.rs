//! What talosctl refuses as it loads the documents: their fields, their release, and a setting that
//! stands both in the machine config and in the document that took it over.

use super::config::{self, Config};
use super::{TALOSCTL, schema};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Version};
use crate::fields::{FORBIDDEN, Validator};
use crate::input::Piece;
use crate::input::yaml::Node;
use crate::installers::shared::{PARTLY_CHECKED, strict_decoder};

/// The documents that are read, with the minor release that brought each, and the fields of the
/// machine config that it cannot stand beside.
const DOCUMENTS: [(&str, u16, &str); 7] = [
    (config::HOST, 12, "machine.network.hostname"),
    (
        config::RESOLVER,
        12,
        "machine.network.nameservers machine.network.searchDomains machine.network.disableSearchDomain",
    ),
    (config::NETWORK, 14, "cluster.network"),
    (config::CLUSTER, 14, "cluster.clusterName cluster.controlPlane.endpoint"),
    (config::API_SERVER, 14, "cluster.apiServer cluster.controlPlane.localAPIServerPort"),
    (config::KUBELET, 14, "machine.kubelet"),
    (config::CORE_DNS, 14, "cluster.coreDNS"),
];

/// The first release that can load the documents, if they need more than a machine config.
pub fn oldest_release(config: &Config) -> Option<Version> {
    let minors =
        DOCUMENTS.iter().filter(|(kind, ..)| config.document(kind).is_some()).map(|(_, minor, _)| *minor);
    let has_protocol =
        config.items(config::NAMESERVERS).iter().any(|server| server.get("protocol").is_present());
    let has_host_dns = config.roots().iter().any(|(_, root)| root.get("hostDNS").is_present());
    let resolver = (has_protocol || has_host_dns).then_some(14);
    minors.chain(resolver).max().map(|minor| Version::series(1, minor))
}

pub fn check(pieces: &[&Piece], config: &Config, release: Version, validator: &mut Validator) {
    // `$patch: delete` may stand in any mapping, and may take away one side of a conflict.
    let mut deletes = false;
    for (piece, document) in pieces.iter().filter_map(|piece| Some((piece, piece.document()?))) {
        let has_directive = document.tree.text.text().contains("$patch");
        deletes |= has_directive;
        let name = describe(piece.id, document.kind(), document.root(), validator.findings);
        if !has_directive && let Some(name) = name {
            strict_decoder(&schema::SCHEMA, TALOSCTL, release).check(
                document.root(),
                name,
                validator.findings,
            );
        }
    }
    if !deletes {
        check_hostname(config, validator);
    }
    if config.is_whole() {
        validator.required(config.main().get("machine"), "every machine config has this section");
        for image in [config::API_SERVER_IMAGE, config::KUBELET_IMAGE] {
            if config.has_document_for(image) && release.since(1, 14) {
                validator.required(config.get(image), "this document has no default for it");
            }
        }
    }
    for (kind, minor, replaced) in DOCUMENTS {
        let Some(root) = config.document(kind) else { continue };
        check_repeats(pieces, kind, validator);
        if !release.since(1, minor) {
            let message =
                format!("Talos {release} does not know `{kind}` documents, which came with 1.{minor}.");
            let finding = validator.refuse(&FORBIDDEN, root.get("kind").place(), message);
            finding.help("Upgrade Talos first, or put these settings in the machine config.");
        } else if !deletes {
            let host_dns = root.get("hostDNS").is_present().then_some("machine.features.hostDNS");
            replaced
                .split(' ')
                .chain(host_dns)
                .for_each(|path| check_conflict(pieces, config, path, root, validator));
        }
    }
}

/// The keys and types of a merge patch that is no piece of the input.
pub fn check_patch(root: Node, release: Version, findings: &mut Findings) {
    let kind = root.get("kind").str();
    let known = DOCUMENTS.iter().map(|(known, ..)| *known).find(|known| *known == kind);
    if let Some(name) = known.or(kind.is_empty().then_some("Config"))
        && !root.tree().text.text().contains("$patch")
    {
        strict_decoder(&schema::SCHEMA, TALOSCTL, release).check(root, name, findings);
    }
}

/// Says what the piece is, and gives its type in the schema if it has one.
fn describe(piece: usize, kind: &str, root: Node, findings: &mut Findings) -> Option<&'static str> {
    let known = DOCUMENTS.iter().map(|(known, ..)| *known).find(|known| *known == kind);
    let name = match kind {
        "" if root.get("version").is_present() => "machine config",
        "" => "patch",
        _ => known.unwrap_or("document"),
    };
    let reading = findings.identify(piece, ["Talos ", name].concat());
    if kind.is_empty() || known.is_some() || root.get("addresses").is_present() {
        reading.partial(PARTLY_CHECKED);
    } else {
        reading.skipped("This kind of document is not checked.");
    }
    known.or(kind.is_empty().then_some("Config"))
}

/// Generated configs have `auto: stable`, which a host name does not replace.
fn check_hostname(config: &Config, validator: &mut Validator) {
    let auto = config.get(config::AUTOMATIC_HOSTNAME);
    let is_named =
        config.roots().iter().any(|(kind, root)| *kind == config::HOST && root.get("hostname").is_set());
    if is_named && auto.str() == "stable" {
        validator
            .forbidden(auto, "the document also sets `hostname`")
            .help("Turn it off to give the node a fixed name.")
            .fix("Turn it off", &[auto.set_string("off")]);
    }
}

/// In another file, or in a paste, the second one may be a patch of the first.
fn check_repeats(pieces: &[&Piece], kind: &str, validator: &mut Validator) {
    let mut earlier: Option<(usize, Node)> = None;
    for piece in pieces.iter().filter(|piece| piece.from.in_whole_file) {
        let Some(document) = piece.document().filter(|document| document.kind() == kind) else { continue };
        let field = document.root().get("kind");
        if let Some((_, first)) = earlier.filter(|(file, _)| *file == piece.from.file) {
            validator
                .refuse(&FORBIDDEN, field.place(), format!("A file may hold only one `{kind}` document."))
                .related(Some(&first.place()), "The earlier one")
                .help("Join the two.");
        }
        earlier = Some((piece.from.file, field));
    }
}

/// The file of a node, if that is a patch that was found in a folder.
fn patch_file(pieces: &[&Piece], config: &Config, node: Node) -> Option<usize> {
    let piece_of = |node: Node| pieces.iter().find(|piece| piece.span.contains(node.place().span));
    let from = &piece_of(node)?.from;
    let is_beside_config = config.is_whole() && piece_of(config.main())?.from.file == from.file;
    (from.is_found && !is_beside_config).then_some(from.file)
}

fn check_conflict(pieces: &[&Piece], config: &Config, path: &str, document: Node, validator: &mut Validator) {
    let is_address =
        |item: Node| item.text().is_none_or(|text| net::parse_ip(text, LeadingZeros::Refused).is_some());
    let counts = |field: &Node| match field.key() {
        "nameservers" => field.items().any(is_address),
        _ => field.is_set() && field.bool() != Some(false),
    };
    let mut olds = config.roots().iter().filter(|(kind, _)| kind.is_empty()).map(|(_, root)| root.at(path));
    if let Some(field) = olds.rfind(counts) {
        let kind = document.get("kind");
        // Two patches of a folder may be for different nodes.
        if let (Some(one), Some(other)) =
            (patch_file(pieces, config, field), patch_file(pieces, config, kind))
            && one != other
        {
            return;
        }
        validator
            .forbidden(field, &format!("the `{}` document has taken its place", kind.str()))
            .related(Some(&kind.place()), "The document")
            .help("Move the setting into the document, or remove the document.");
    }
}
