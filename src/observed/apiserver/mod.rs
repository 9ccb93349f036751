//! The API server's flags, from its static Pod, its systemd unit or `ps`.

pub mod objects;
pub mod service_range;

use std::net::IpAddr;

use super::{Context, Observed, Reader};
use crate::base::net::{IpNet, LeadingZeros};
use crate::base::{Findings, Place, Sourced, Token, Version, names};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::input::{CommandLine, Piece};

pub const PROGRAM: &str = "kube-apiserver";

pub static READER: Reader = Reader { read, rules: &[&service_range::ADVERTISE_FAMILY] };

pub struct ApiServer {
    pub place: Place,
    pub version: Sourced<Version>,
    /// Masked, primary family first. Empty where the flag is not shown, or is refused.
    pub service_ranges: Vec<Sourced<IpNet>>,
    pub advertise_address: Option<Sourced<IpAddr>>,
    /// It runs the admission plugin that refuses to delete system namespaces.
    pub protects_namespaces: bool,
    pub allows_wide_ranges: bool,
}

/// The release that an API server's image tag names.
pub fn version(pieces: &[&Piece]) -> Option<Sourced<Version>> {
    pieces.iter().find_map(|piece| image_version(container(piece)?))
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some((flags, place)) = flags(piece) else { return };
    let kind = if piece.command().is_some() { "API server's flags" } else { "API server's manifest" };
    findings
        .identify(piece.id, kind)
        .partial("Only the flags that affect addresses and namespaces are checked.");

    let version = container(piece).and_then(image_version).unwrap_or_else(|| context.kubernetes.clone());
    let mut validator = Validator::new(PROGRAM, LeadingZeros::Refused, findings);
    let mut server = ApiServer {
        place,
        allows_wide_ranges: service_range::allows_wide(version.value, &flags),
        version,
        service_ranges: Vec::new(),
        advertise_address: advertise_address(&flags, &mut validator),
        protects_namespaces: !flags
            .items("--disable-admission-plugins")
            .iter()
            .any(|plugin| plugin.text == "NamespaceLifecycle"),
    };
    let is_unparted =
        |word: &&Token| word.text.split_once(' ').is_some_and(|(name, _)| name == service_range::FLAG);
    match flags.words.iter().find(is_unparted) {
        Some(word) => {
            validator.invalid(word, "a flag and its value are joined by `=`, or are two items");
        }
        None => server.service_ranges = service_range::read(&flags, &server, &mut validator),
    }
    observed.api_servers.push(server);
}

/// With the place of the program's name.
fn flags(piece: &Piece) -> Option<(CommandLine, Place)> {
    let (flags, place) = match (piece.command(), container(piece)) {
        (Some(command), _) if is_server(command) => {
            (command_flags(command), command.words.first()?.place.clone())
        }
        (_, Some(container)) => (container_flags(container), container.get("command").place()),
        _ => return None,
    };
    Some((normalised(flags), place))
}

fn is_server(command: &CommandLine) -> bool {
    let has = |flag| command.flag(flag).is_some();
    match command.program() {
        // The controller manager has the range flag too, and only it has the pod CIDR's.
        "" => (has(service_range::FLAG) || has("--etcd-servers")) && !has("--cluster-cidr"),
        PROGRAM => {
            command.words.get(1).is_some_and(|word| word.text.starts_with(['-', '{']))
                && !has("--version")
                && !has("--help")
                && !has("-h")
        }
        _ => false,
    }
}

/// No server starts without etcd, so a flag or two without that one are only being talked about.
fn command_flags(command: &CommandLine) -> CommandLine {
    let flag_count = command.words.iter().filter(|word| word.text.starts_with("--")).count();
    let is_mention = flag_count <= 2 && command.flag("--etcd-servers").is_none();
    CommandLine { is_partial: command.is_partial || is_mention, ..command.clone() }
}

fn container(piece: &Piece) -> Option<Node<'_>> {
    let root = piece.document()?.root();
    let lists = ["spec.containers", "spec.template.spec.containers", "containers"];
    let mut containers = lists.into_iter().flat_map(|path| root.at(path).items());
    containers.find(|container| {
        let mut words = container.get("command").items().chain(container.get("args").items()).map(Node::str);
        // A wrapper such as `go-runner` is given the server's whole path.
        let is_path = |word: &str| word.starts_with('/') && word.rsplit('/').next() == Some(PROGRAM);
        names::image_name(container.get("image").str()) == PROGRAM
            || words.clone().next() == Some(PROGRAM)
            || words.any(is_path)
    })
}

/// Where a shell starts the server, all of its flags stand in one word.
fn container_flags(container: Node) -> CommandLine {
    let mut flags = CommandLine::of_container(container);
    let script = flags.words.iter().find(|word| !word.text.starts_with('-') && word.text.contains(" --"));
    if let Some(script) = script.cloned() {
        flags.words = script.split('\n').iter().flat_map(|line| line.split(' ')).collect();
        flags.words.retain(|word| !word.text.is_empty() && word.text != "\\");
        flags.words.iter_mut().for_each(|word| word.text.retain(|character| !"\"'".contains(character)));
        flags.is_partial = true;
    }
    flags
}

/// The server takes underscores in a flag's name for hyphens. An item of a bare list is better
/// known by its flag than by its index.
fn normalised(mut flags: CommandLine) -> CommandLine {
    for word in &mut flags.words {
        word.place.path.take_if(|path| path.starts_with('['));
        if word.text.starts_with("--") {
            let (name, value) = word.text.split_at(word.text.find('=').unwrap_or(word.text.len()));
            word.text = name.replace('_', "-") + value;
        }
    }
    flags
}

fn image_version(container: Node) -> Option<Sourced<Version>> {
    let image = container.get("image").token()?;
    let tag = names::image_tag(&image.text)?;
    let version = Version::parse(tag.split('_').next()?).filter(|version| version.major == 1)?;
    Some(Sourced::set(version, image.place).because("The tag of the API server's image."))
}

/// Failing the flag of that name, the address that the server listens on, if that is a single one.
fn advertise_address(flags: &CommandLine, validator: &mut Validator) -> Option<Sourced<IpAddr>> {
    let mut address = |flag| {
        let value = flags.value(flag).filter(|value| !value.text.is_empty() && !is_variable(value, flags))?;
        validator.address(&value).filter(|address| !address.value.is_unspecified())
    };
    let (advertised, bound) = (address("--advertise-address"), address("--bind-address"));
    let falls_back = flags.flag("--advertise-address").is_none() && !flags.is_partial;
    advertised.or(bound.filter(|address| falls_back && !address.value.is_loopback()))
}

/// The kubelet or a shell replaces it before the server sees it.
fn is_variable(value: &Token, flags: &CommandLine) -> bool {
    value.text.contains(if flags.is_partial { "$" } else { "$(" })
}
