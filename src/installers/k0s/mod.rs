//! k0s's ClusterConfig, on its own or inside k0sctl's file.

mod certificate;
mod network;

use super::shared::loose_keys::{at, warn_of_unknown};
use super::shared::{PARTLY_CHECKED, overrides, versions};
use super::{Claim, Input, Installer, Tool};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced, Token};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(K0S)],
    api_groups: &[K0S_GROUP, K0SCTL_GROUP],
    loader: |text| Some((text.find("apiVersion: k0s")?, K0S)),
    claim,
    read,
    extra_sans_field: "spec.api.sans",
    ..Installer::BARE
};

const K0S: &str = "k0s";
const K0S_GROUP: &str = "k0s.k0sproject.io";
const K0SCTL_GROUP: &str = "k0sctl.k0sproject.io";
const API_KEYS: &str = "address externalAddress sans port k0sApiPort onlyBindToAddress extraArgs rawArgs ca tunneledNetworkingMode";

fn claim(piece: &Piece) -> Option<Claim> {
    let document = piece.document()?;
    let singleton = match (document.group_and_version().0, document.kind()) {
        // Early releases called it a Cluster.
        (K0S_GROUP, "ClusterConfig" | "Cluster") => K0S_GROUP,
        (K0SCTL_GROUP, "Cluster" | "cluster") => K0SCTL_GROUP,
        ("", "") if is_excerpt(document.root()) => K0S_GROUP,
        _ => return None,
    };
    Some(Claim { singleton: Some(singleton), ..Claim::default() })
}

/// k0s's manual shows its settings without their header.
fn is_excerpt(root: Node) -> bool {
    let signs = ["podCIDR", "serviceCIDR", "dualStack"];
    root.at("spec.network").fields().any(|field| signs.contains(&field.key()))
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let (mut k0sctl, mut standalone) = (None, None);
    for piece in &input.own {
        let document = piece.document()?;
        let is_k0sctl = document.group_and_version().0 == K0SCTL_GROUP;
        let (root, kind) =
            if is_k0sctl { (&mut k0sctl, "k0sctl Cluster") } else { (&mut standalone, "k0s ClusterConfig") };
        *root = Some(document.root());
        findings.identify(piece.id, kind).partial(PARTLY_CHECKED);
    }
    let embedded = k0sctl.map(|root| root.at("spec.k0s.config"));
    let spec = embedded.filter(|config| config.is_present()).or(standalone).or(embedded)?.get("spec");
    let main = k0sctl.or(standalone)?;

    let release = versions::in_field(main.at("spec.k0s.version"))
        .or_else(|| input.settings.tool_version(K0S))
        .unwrap_or_else(|| input.settings.kubernetes_version());
    let mut cluster = Cluster::new(K0S, release.clone(), release, main.key_place());
    cluster.name = main.at("metadata.name").text().map(str::to_owned);
    let validator = &mut Validator::new(K0S, LeadingZeros::Refused, findings);
    warn_of_unknown(at(spec, "api"), API_KEYS, K0S, validator.findings);
    network::read(spec, &mut cluster, validator);
    let controllers = k0sctl.map(|root| read_hosts(root.at("spec.hosts"), &mut cluster)).unwrap_or_default();
    certificate::read(spec, controllers, &mut cluster, validator);

    cluster.point_kubelet_at_dns_service();
    let [api_server, controller_manager] =
        ["api.extraArgs", "controllerManager.extraArgs"].map(|path| overrides::of_mapping(at(spec, path)));
    overrides::apply([api_server, controller_manager, Default::default()], &mut cluster, findings);
    Some(cluster)
}

/// Adds the machines to the model, and gives the controllers' addresses.
fn read_hosts(hosts: Node, cluster: &mut Cluster) -> Vec<Token> {
    let mut controllers = Vec::new();
    for host in hosts.items() {
        let role = host.get("role");
        if role.str() != "controller" {
            cluster.room.request(Some(Sourced::set(1, hosts.place())), None, 1);
        }
        for path in ["ssh.address", "openSSH.address", "winRM.address", "privateAddress"] {
            let Some(token) = host.at(path).token() else { continue };
            if let Some(address) = net::parse_ip(&token.text, LeadingZeros::Refused) {
                cluster.add_address("a host's address", &Sourced::set(address, token.place.clone()));
            }
            if role.str().starts_with("controller") || role.str() == "single" {
                controllers.push(token);
            }
        }
    }
    controllers
}
