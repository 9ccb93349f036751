//! One folder for each installer. Each recognises its own input, refuses what the real program
//! refuses, applies its defaults and produces the one cluster model.

mod aks;
mod aks_engine;
mod cluster_api;
mod eks;
mod eks_anywhere;
mod eksctl;
mod evidence;
mod gke;
mod included;
mod k0s;
mod k3d;
mod k3s;
mod kind;
mod kops;
mod kubeadm;
mod kubespray;
mod mention;
mod metropolis;
mod minikube;
mod openshift;
mod shared;
pub mod stated;
mod talhelper;
mod talos;
pub mod upgrade;

use std::collections::BTreeMap;

use evidence::Signs;
pub use evidence::weigh as weigh_evidence;
pub use included::mark_included;
pub use mention::platform;

use crate::base::wording::{list, quote};
use crate::base::{Finding, Findings, Nature, Rule, Severity, names};
use crate::cluster::Cluster;
use crate::cluster::change_policy::Upkeep;
use crate::input::yaml::Node;
use crate::input::{Piece, Source, Sources};
use crate::settings::Settings;

/// The first that claims a piece has it.
static INSTALLERS: &[&Installer] = &[
    &kops::INSTALLER,
    &kubeadm::INSTALLER,
    &kind::INSTALLER,
    &cluster_api::INSTALLER,
    &eksctl::INSTALLER,
    &eks::INSTALLER,
    &aks::INSTALLER,
    &aks_engine::INSTALLER,
    &gke::INSTALLER,
    &eks_anywhere::INSTALLER,
    &openshift::INSTALLER,
    &k0s::INSTALLER,
    &minikube::INSTALLER,
    &k3d::INSTALLER,
    &talhelper::INSTALLER,
    &talos::INSTALLER,
    &metropolis::INSTALLER,
    &kubespray::INSTALLER,
    &k3s::INSTALLER,
];

/// All that the rest of the crate knows of an installer. End one with `..Installer::BARE`.
pub struct Installer {
    /// Every name that it gives as `tool` or `rejectedBy`, or takes in `toolVersion`. Its own is first.
    pub tools: &'static [Tool],
    /// The commands by which a user runs it.
    pub programs: &'static [&'static str],
    /// The API groups of its documents.
    pub api_groups: &'static [&'static str],
    /// The Terraform resources, nested blocks and module sources that stand for one of its clusters.
    pub resources: &'static [&'static str],
    /// Whether a document with no `kind` is one of its own in full, so that what it omits is unset.
    pub is_whole: fn(Node) -> bool,
    /// The paths of the files that it reads as parts of a document with no `kind`, given that one's path.
    pub includes: fn(Node, &str) -> Vec<String>,
    /// The program that would load a whole file with this text, and so refuse it for broken YAML,
    /// with the offset at which the text shows that.
    pub loader: fn(&str) -> Option<(usize, &'static str)>,
    /// Where a user adds a SAN, for advice on an error line that comes without the installer's input.
    pub extra_sans_field: &'static str,
    /// For formats with no `apiVersion`: without this evidence, a claim in a folder does not count.
    pub signs: Signs,
    /// Whether `read` follows `upgradeTo`.
    pub checks_upgrades: bool,
    /// Its clusters run on a developer's machine, so a repository's manifests are not meant for them.
    pub is_local: bool,
    pub claim: fn(&Piece) -> Option<Claim>,
    /// Says with `Findings::identify` what each piece is. Gives no cluster for, say, a lone node group.
    pub read: fn(&Input, &mut Findings) -> Option<Cluster>,
    pub rules: &'static [&'static Rule],
}

impl Installer {
    const BARE: Installer = Installer {
        tools: &[],
        programs: &[],
        api_groups: &[],
        resources: &[],
        is_whole: |_| false,
        includes: |_, _| Vec::new(),
        loader: |_| None,
        extra_sans_field: "",
        signs: Signs::NONE,
        checks_upgrades: false,
        is_local: false,
        claim: |_| None,
        read: |_, _| None,
        rules: &[],
    };

    pub fn name(&self) -> &'static str {
        self.tools[0].id
    }
}

/// A program or service that builds clusters, or refuses to.
pub struct Tool {
    pub id: &'static str,
    /// As its makers spell it.
    pub title: &'static str,
}

impl Tool {
    const fn plain(id: &'static str) -> Tool {
        Tool { id, title: id }
    }
}

fn tools() -> impl Iterator<Item = &'static Tool> {
    INSTALLERS.iter().flat_map(|installer| installer.tools)
}

pub fn tool_ids() -> impl Iterator<Item = &'static str> {
    tools().map(|tool| tool.id)
}

/// How to spell a `tool` or a `rejectedBy` in a sentence.
pub fn title_of(id: &'static str) -> &'static str {
    tools().find(|tool| tool.id == id).map_or(id, |tool| tool.title)
}

pub fn programs() -> impl Iterator<Item = &'static str> {
    INSTALLERS.iter().flat_map(|installer| installer.programs).copied()
}

pub fn api_groups() -> impl Iterator<Item = &'static str> {
    INSTALLERS.iter().flat_map(|installer| installer.api_groups).copied()
}

pub fn cluster_resources() -> Vec<&'static str> {
    INSTALLERS.iter().flat_map(|installer| installer.resources).copied().collect()
}

pub fn is_whole(root: Node) -> bool {
    INSTALLERS.iter().any(|installer| (installer.is_whole)(root))
}

/// An installer's word that a piece is its own, with what is needed to keep clusters apart.
#[derive(Default)]
pub struct Claim {
    /// The cluster that the piece names, if it does.
    pub cluster_name: Option<String>,
    /// Set where a cluster has only one piece of this sort, so that a second one starts another.
    pub singleton: Option<&'static str>,
}

/// What an installer is given to read one cluster.
pub struct Input<'a> {
    /// The pieces that it claimed, in order. Never empty.
    pub own: Vec<&'a Piece>,
    /// Those, and all others that belong to this cluster.
    pub all: &'a [&'a Piece],
    pub sources: &'a Sources,
    pub settings: &'a Settings<'a>,
}

pub fn claim(piece: &Piece) -> Option<(&'static Installer, Claim)> {
    if piece.from.is_foreign {
        return None;
    }
    INSTALLERS.iter().find_map(|installer| Some((*installer, (installer.claim)(piece)?)))
}

/// Reads one group of pieces, which at most one installer has claims in.
pub fn read(
    pieces: &[&Piece],
    sources: &Sources,
    settings: &Settings,
    findings: &mut Findings,
) -> Option<Cluster> {
    let (installer, _) = pieces.iter().find_map(|piece| claim(piece))?;
    let is_own = |piece: &&Piece| !piece.from.is_foreign && (installer.claim)(piece).is_some();
    let own = pieces.iter().copied().filter(is_own).collect();
    let mut cluster = (installer.read)(&Input { own, all: pieces, sources, settings }, findings)?;
    if installer.is_local {
        cluster.on_change.upkeep = Upkeep::Disposable;
    }
    Some(cluster)
}

/// A version under a name that no installer has must not be dropped in silence.
pub fn note_unknown_tools(settings: &Settings, findings: &mut Findings) {
    let mut ids: Vec<&str> = Vec::new();
    for id in tool_ids().chain(["coredns"]) {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    let known = || ids.iter().copied();
    for (field, name) in
        settings.named_tools().filter(|(_, name)| !known().any(|known| known.eq_ignore_ascii_case(name)))
    {
        let advice = match names::closest(name, &mut known()) {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => format!("The names are {}.", list(known(), "and")),
        };
        let text = format!(
            "`{field}` names {}, which is no installer, so that version is not used. {advice}",
            quote(name)
        );
        findings.assume(text, None);
    }
}

/// Passes on what was found in reading the input. Broken YAML is a refusal where it stands in a whole
/// file that is meant for an installer.
pub fn attribute_syntax_errors(
    found: Findings,
    pieces: &[Piece],
    sources: &Sources,
    findings: &mut Findings,
) {
    let is_syntax_error =
        |finding: &Finding| finding.rule.nature == Nature::Unreadable && finding.severity == Severity::Error;
    let mut loaders = BTreeMap::new();
    for finding in found.iter().filter(|finding| is_syntax_error(finding)) {
        let file = sources.file_of(finding.place.span);
        loaders.entry(file).or_insert_with(|| loader_of(&sources.files[file]));
    }
    for piece in pieces.iter().filter(|piece| piece.from.is_broken && piece.document().is_none()) {
        if loaders.get(&piece.from.file).is_some_and(|loader| loader.is_installers) {
            findings.identify(piece.id, "unreadable YAML").skipped("It is checked once the error is fixed.");
        }
    }
    for piece in pieces.iter().filter(|piece| !piece.from.in_whole_file) {
        loaders.remove(&piece.from.file);
    }
    findings.append_with(found, |finding| {
        if is_syntax_error(finding) {
            finding.rejected_by =
                loaders.get(&sources.file_of(finding.place.span)).and_then(|loader| loader.program);
        }
    });
}

struct Loader {
    is_installers: bool,
    program: Option<&'static str>,
}

/// A file may quote another program's documents, as kind's patches do. Its own sign comes first.
fn loader_of(source: &Source) -> Loader {
    let (text, path) = (source.text.text(), &source.name);
    if let Some((_, program)) = INSTALLERS.iter().filter_map(|installer| (installer.loader)(text)).min() {
        return Loader { is_installers: true, program: Some(program) };
    }
    let owner = evidence::owner_of(text, path);
    if owner.is_none() && is_manifest(text, path) {
        return Loader { is_installers: false, program: Some("kubectl") };
    }
    Loader {
        is_installers: owner.is_some(),
        program: owner.and_then(|owner| (owner.signs.loader)(text, path)),
    }
}

/// A file of Kubernetes's own objects, with nothing left for a program to fill in.
fn is_manifest(text: &str, path: &str) -> bool {
    let has_object =
        text.lines().any(|line| matches!(line.trim_end(), "apiVersion: v1" | "apiVersion: apps/v1"));
    let is_template = ["{{", "{%", "${", "<%"].iter().any(|mark| text.contains(mark));
    (path.ends_with(".yaml") || path.ends_with(".yml")) && has_object && !is_template
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    INSTALLERS
        .iter()
        .flat_map(|installer| installer.rules)
        .chain(shared::RULES)
        .chain(upgrade::RULES)
        .copied()
}
