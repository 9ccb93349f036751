//! `minikube start`, which runs kubeadm but issues the API server's certificate itself.

use super::kubeadm::{self, Config};
use super::shared::{Command, PARTLY_CHECKED, Setting, node, overrides, token, versions};
use super::{Claim, Input, Installer, Tool};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Findings, Sourced, Token, Version};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::Validator;
use crate::input::{Piece, is_blank};
use crate::installers::shared::ranges;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(MINIKUBE)],
    programs: &[MINIKUBE],
    is_local: true,
    claim,
    read,
    extra_sans_field: "--apiserver-names",
    ..Installer::BARE
};

const MINIKUBE: &str = "minikube";
const NEWEST: Version = Version::new(1, 38, 1);
const DEFAULT_KUBERNETES_MINOR: u16 = 35;
const DEFAULT: &str = "minikube's default.";

fn start(piece: &Piece) -> Option<Command<'_>> {
    Command::of(piece, MINIKUBE, &["start"]).filter(|start| !start.switch("--no-kubernetes").is("true"))
}

fn claim(piece: &Piece) -> Option<Claim> {
    start(piece).map(|_| Claim { singleton: Some(MINIKUBE), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let command = start(input.own[0])?;
    findings.identify(input.own[0].id, "minikube start").partial(PARTLY_CHECKED);
    findings.assume("The profile is new, so no earlier start has left settings in it.", None);
    let release = versions::tool(MINIKUBE, NEWEST, input.settings);
    let stated = versions::in_setting(&command.get("--kubernetes-version"));
    let kubernetes = versions::kubernetes(stated, DEFAULT_KUBERNETES_MINOR, input.settings);
    let mut cluster = Cluster::new(MINIKUBE, release, kubernetes, command.head.into());

    let validator = &mut Validator::new(MINIKUBE, LeadingZeros::Refused, findings);
    let mut services = command.get("--service-cluster-ip-range").or_default("10.96.0.0/12", DEFAULT);
    if services.is_given() && ranges::parse(services.values(), validator).is_empty() {
        services = Setting::REFUSED;
    }
    let profile = command.get("--profile").or(command.get("-p")).or_default(MINIKUBE, DEFAULT);
    let config = Config {
        cluster_name: profile.clone(),
        service_subnet: services,
        pod_subnet: pod_cidr(&command).or_default("10.244.0.0/16", DEFAULT),
        dns_domain: command.get("--dns-domain").or_default("cluster.local", DEFAULT),
        ..Config::unset()
    };
    kubeadm::derive(&config, &mut cluster, validator.findings);
    add_sans(&command, &profile, &mut cluster, validator);
    add_node_network(&command, &mut cluster, validator);
    cluster.room.request(command.get("--nodes").or(command.get("-n")).number(), None, 1);
    let components = ["apiserver.", "controller-manager.", "kubelet."];
    overrides::apply(
        components.map(|name| overrides::of_list(&extra_config(&command, name))),
        &mut cluster,
        findings,
    );
    Some(cluster)
}

/// What follows `prefix` in each `--extra-config` that has it.
fn extra_config(command: &Command, prefix: &str) -> Vec<Token> {
    let all = command.line.values("--extra-config");
    let own = all.iter().filter(|item| item.text.starts_with(prefix));
    own.map(|item| item.part(prefix.len()..item.text.len())).collect()
}

fn pod_cidr(command: &Command) -> Setting {
    let is_hidden = command.line.values("--extra-config").iter().any(|item| item.text.starts_with("{{"));
    match extra_config(command, "kubeadm.pod-network-cidr=").pop() {
        Some(value) if !is_blank(&value.text) => Setting::split(&value),
        None if !command.is_partial && !is_hidden => Setting::Unset(Some(command.head.into())),
        _ => Setting::Unknown,
    }
}

fn add_sans(command: &Command, profile: &Setting, cluster: &mut Cluster, validator: &mut Validator) {
    cluster.add_loopback_sans(&["localhost", "127.0.0.1"]);
    for fixed in ["10.0.0.1", "control-plane.minikube.internal"] {
        cluster.add_san(Sourced::default(fixed.to_owned(), "minikube always adds this."));
    }
    let name = command.get("--apiserver-name").or_default("minikubeCA", DEFAULT);
    let (names, addresses) = (command.list("--apiserver-names"), command.list("--apiserver-ips"));
    for name in [profile, &name, &names].into_iter().flat_map(Setting::values) {
        if !is_blank(&name.value) {
            cluster.add_san(name.clone());
        }
    }
    for value in addresses.values() {
        if let Some(address) = validator.address(&token(value)) {
            cluster.add_address_san(&address, "Set by `--apiserver-ips`.");
        }
    }
    let is_hidden =
        |setting: &&Setting| setting.is_unknown() || setting.values().iter().any(|san| is_blank(&san.value));
    if [profile, &name, &names, &addresses].iter().any(is_hidden) {
        cluster
            .leave_out("apiServerSans", "The input does not show all of the names that minikube is given.");
    }
    cluster.runtime_sans = vec!["the node's address".into()];
    cluster.extra_sans_field = "--apiserver-names";
    cluster.reissue_steps = "Run `minikube delete`, and start the cluster again with the changed flags.";
}

fn add_node_network(command: &Command, cluster: &mut Cluster, validator: &mut Validator) {
    let Some(written) = command.get("--subnet").value().map(token) else { return };
    let Some(mut subnet) = node::address_or_range(&written, validator) else { return };
    if !written.text.contains('/') {
        subnet.value = IpNet::new(subnet.value.addr(), 24).unwrap_or(subnet.value);
    }
    if !net::is_private(subnet.value.addr().into()) {
        validator.invalid(&written, "minikube takes only a private network");
    }
    cluster.networks.push(Network::new(NetworkRole::Network, "the node's network", subnet));
}
