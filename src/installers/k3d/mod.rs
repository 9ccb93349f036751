//! k3d, which runs k3s in containers: its `Simple` file and `k3d cluster create`. Flags add to the file.

use super::shared::{Command, PARTLY_CHECKED, Setting, node, strict_decoder, token, versions};
use super::{Claim, Input, Installer, Tool, k3s};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Findings, Place, Token, Version, among, names};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::{REQUIRED, Schema, Validator};
use crate::input::Piece;
use crate::input::yaml::Node;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(K3D)],
    programs: &[K3D],
    api_groups: &[API_GROUP],
    is_local: true,
    loader: |text| Some((text.find("apiVersion: k3d.io/")?, K3D)),
    claim,
    read,
    extra_sans_field: "--tls-san",
    ..Installer::BARE
};

const K3D: &str = "k3d";
const API_GROUP: &str = "k3d.io";
const NEWEST: Version = Version::new(5, 9, 0);

static SCHEMA: Schema = Schema::new(indoc::indoc! {"
    Simple
      apiVersion kind image network subnet token
      metadata servers agents volumes files manifests ports env registries hostAliases: any
      kubeAPI: KubeApi
      options: Options
    KubeApi
      host hostIP hostPort
    Options
      k3d kubeconfig runtime: any
      k3s: K3s
    K3s
      extraArgs: []Argument
      nodeLabels: any
    Argument
      arg
      nodeFilters: []string
"});

/// One argument for k3s, and the nodes that get it.
struct Argument {
    word: Token,
    filters: Vec<String>,
}

fn create(piece: &Piece) -> Option<Command<'_>> {
    Command::of(piece, K3D, &["cluster", "create"])
}

fn claim(piece: &Piece) -> Option<Claim> {
    let singleton = match piece.document() {
        Some(document) if document.group_and_version().0 == API_GROUP && document.kind() == "Simple" => {
            "file"
        }
        _ => create(piece).map(|_| "command")?,
    };
    Some(Claim { singleton: Some(singleton), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let root = input.own.iter().find_map(|piece| Some(piece.document()?.root()));
    let command = input.own.iter().find_map(|piece| create(piece));
    let release = versions::tool(K3D, NEWEST, input.settings);
    if let Some(root) = root.filter(|root| root.get("apiVersion").str().ends_with("v1alpha5")) {
        strict_decoder(&SCHEMA, K3D, release.value).check(root, "Simple", findings);
    }
    let lacks_file = root.is_none()
        && command.as_ref()?.line.flag("--config").or(command.as_ref()?.line.flag("-c")).is_some();
    let in_file = |path| match root {
        Some(root) if root.at(path).str().contains('$') => Setting::Unknown,
        Some(root) => Setting::of(root.at(path)),
        None if lacks_file => Setting::Unknown,
        None => Setting::Unset(None),
    };
    let get = |flags: &str, path| {
        let given = command.iter().flat_map(|command| flags.split(' ').map(|flag| command.get(flag)));
        given.fold(Setting::Unset(None), Setting::or).or(in_file(path))
    };

    let image = get("--image -i", "image");
    let tagged =
        image.value().and_then(|image| Some(image.with(Version::parse(names::image_tag(&image.value)?)?)));
    let place: Place = root.map_or_else(|| input.own[0].span.into(), Node::key_place);
    let mut cluster =
        Cluster::new(K3D, release, tagged.unwrap_or_else(|| input.settings.kubernetes_version()), place);
    let name = command.as_ref().map_or(Setting::Unset(None), Command::operand);
    let name =
        name.or(in_file("metadata.name")).or(in_file("name")).or_default("k3s-default", "k3d's default.");
    cluster.name = name.value().map(|name| name.value.clone());

    let no_balancer = command.as_ref().map_or(Setting::Unset(None), |command| command.switch("--no-lb"));
    let no_balancer = no_balancer.or(in_file("options.k3d.disableLoadbalancer"));
    let [servers, agents] = [("--servers -s", "servers", "1"), ("--agents -a", "agents", "0")]
        .map(|(flags, path, default)| get(flags, path).or_default(default, "k3d's default.").number());
    let has_several = [(&servers, 1), (&agents, 0)]
        .iter()
        .any(|(count, alone)| count.as_ref().is_some_and(|count| count.value > *alone));
    cluster.room.request(servers, None, 1);
    cluster.room.request(agents, None, 1);

    let validator = &mut Validator::new(K3D, LeadingZeros::Refused, findings);
    let arguments = arguments(root, command.as_ref());
    let is_partial = lacks_file
        || root.is_some_and(|root| root.at("options.k3s.extraArgs").is_unknown())
        || command.as_ref().is_some_and(|command| command.is_partial);
    let needs_filters = has_several || no_balancer.is_unset() || no_balancer.is("false");
    let words = words_for_servers(arguments, needs_filters, validator);
    let mut cluster = k3s::derive_server(&words, is_partial, cluster, validator.findings);
    // The nodes have the container runtime's copy of the host's resolv.conf.
    cluster.kubelet.resolv_conf = None;
    cluster.kubelet.replaces_loopback = true;

    let port = command.as_ref().map_or(Setting::Unset(None), |command| command.get("--api-port"));
    let host = host_in(port).or(in_file("kubeAPI.host")).or(in_file("kubeAPI.hostIP"));
    add_sans(
        &host.or_default("0.0.0.0", "k3d's default host for the API."),
        &name,
        &no_balancer,
        &mut cluster,
    );
    let subnet = get("--subnet", "subnet");
    let written = if subnet.is("auto") { None } else { subnet.value().map(token) };
    if let Some(range) = written.and_then(|written| node::address_or_range(&written, validator)) {
        cluster.networks.push(Network::new(NetworkRole::Network, "the containers' network", range));
    }
    for piece in &input.own {
        let kind = if piece.document().is_some() { "k3d Simple" } else { "k3d cluster create" };
        findings.identify(piece.id, kind).partial(PARTLY_CHECKED);
    }
    Some(cluster)
}

fn arguments(root: Option<Node>, command: Option<&Command>) -> Vec<Argument> {
    let mut arguments = Vec::new();
    for item in root.iter().flat_map(|root| root.at("options.k3s.extraArgs").items()) {
        let filters = item.get("nodeFilters").items().map(|filter| filter.str().to_owned()).collect();
        arguments.extend(expanded(item.get("arg")).map(|word| Argument { word, filters }));
    }
    // Before version 5 the servers had a list and a flag of their own.
    let for_servers = |word| Argument { word, filters: vec!["server:*".to_owned()] };
    let older = root.iter().flat_map(|root| root.at("options.k3s.extraServerArgs").items());
    arguments.extend(older.filter_map(expanded).map(for_servers));
    let Some(line) = command.map(|command| command.line) else { return arguments };
    // The value starts with a dash, so `CommandLine::values` would take it for a flag.
    for (index, word) in line.words.iter().enumerate() {
        let name = word.name().text;
        if !among("--k3s-arg --k3s-server-arg", &name) {
            continue;
        }
        let Some(value) = line.value_in(word).or_else(|| line.words.get(index + 1).cloned()) else {
            continue;
        };
        if name == "--k3s-server-arg" {
            arguments.push(for_servers(value));
            continue;
        }
        let (flag, filters) = value.text.rsplit_once('@').unwrap_or((&value.text, ""));
        let filters = filters.split_terminator(';').map(str::to_owned).collect();
        arguments.push(Argument { word: value.part(0..flag.len()), filters });
    }
    arguments
}

/// k3d fills in the environment's variables before it reads the file, so such a value is unknown.
fn expanded(argument: Node) -> Option<Token> {
    let mut word = argument.raw_token()?;
    if let Some(variable) = word.text.find('$') {
        word.text.replace_range(variable.., "{{}}");
    }
    Some(word)
}

fn words_for_servers(arguments: Vec<Argument>, needs_filters: bool, validator: &mut Validator) -> Vec<Token> {
    let mut words = Vec::new();
    for Argument { word, filters } in arguments {
        // A variable at its end may hold the filter.
        if filters.is_empty() && needs_filters && !word.text.ends_with('}') {
            let name = word.name();
            let message = format!(
                "{} has no node filter, which k3d wants with more than one node. The load balancer counts as one.",
                quote(&name.text)
            );
            let help = "Add `@server:*` to the flag's value, or `nodeFilters: [\"server:*\"]` in the file.";
            validator.refuse(&REQUIRED, name.place, message).help(help);
        }
        if filters.is_empty()
            || filters.iter().any(|filter| !filter.starts_with("agent") && filter != "loadbalancer")
        {
            words.push(word);
        }
    }
    words
}

/// Of `[HOST:]PORT`.
fn host_in(port: Setting) -> Setting {
    let Some(value) = port.value() else { return port };
    match net::split_port(&value.value) {
        Some((host, _)) => Setting::one(token(value).part(0..host.len()).into()),
        None => Setting::Unset(None),
    }
}

fn add_sans(host: &Setting, name: &Setting, no_balancer: &Setting, cluster: &mut Cluster) {
    if let Some(host) = host.value() {
        cluster.add_host_san(host.clone(), LeadingZeros::Refused);
    }
    if !no_balancer.is("true")
        && let Some(name) = name.value()
    {
        cluster.add_san(
            name.derive(format!("k3d-{}-serverlb", name.value), "The name of the load balancer's container."),
        );
    }
    if host.is_unknown() || name.is_unknown() {
        cluster.runtime_sans.push("the API's host and the load balancer's name".into());
    }
    cluster.extra_sans_field = "--tls-san";
    cluster.reissue_steps = "Run `k3d cluster delete`, and create the cluster again.";
}
