//! The `kubernetesConfig` of an AKS Engine or ACS Engine cluster definition. Only what it states is
//! used, since the defaults vary with the network plugin and the release.

use super::{Claim, Input, Installer, Tool};
use crate::base::Findings;
use crate::base::net::LeadingZeros;
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;

pub static INSTALLER: Installer =
    Installer { tools: &[Tool { id: NAME, title: "AKS Engine" }], claim, read, ..Installer::BARE };

const NAME: &str = "aks-engine";

const PATHS: [&str; 3] = [
    "properties.orchestratorProfile.kubernetesConfig",
    "orchestratorProfile.kubernetesConfig",
    "kubernetesConfig",
];

fn config(piece: &Piece) -> Option<Node<'_>> {
    let root = piece.document()?.root();
    let has_setting = |config: &Node| {
        ["clusterSubnet", "serviceCidr", "dnsServiceIP"].iter().any(|key| config.get(key).is_present())
    };
    PATHS.into_iter().map(|path| root.at(path)).find(has_setting)
}

fn claim(piece: &Piece) -> Option<Claim> {
    config(piece).map(|_| Claim { singleton: Some(NAME), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let config = config(input.own[0])?;
    findings
        .identify(input.own[0].id, "AKS Engine cluster definition")
        .partial("Its pod CIDR, service CIDR and DNS address are read; the other settings are not.");
    let version = input.settings.kubernetes_version();
    let mut cluster = Cluster::new(NAME, version.clone(), version, config.key_place());
    let mut validator = Validator::new(NAME, LeadingZeros::Decimal, findings);
    let mut validator = validator.speaking_for(None);
    for (key, cidrs) in
        [("clusterSubnet", &mut cluster.pod_ranges), ("serviceCidr", &mut cluster.service_ranges)]
    {
        for written in config.get(key).token().iter().flat_map(|list| list.split(',')) {
            cidrs.extend(validator.cidr(&written).map(|cidr| cidr.with(cidr.value.trunc())));
        }
    }
    cluster.leave_out_missing_ranges("It is not stated, and AKS Engine's default is not known.");
    match config.get("dnsServiceIP").token().and_then(|address| validator.address(&address)) {
        Some(address) => {
            cluster.dns_service_ips.push(address);
            cluster.point_kubelet_at_dns_service();
        }
        None => {
            cluster.leave_out("dnsServiceIps", "It is not stated, and AKS Engine's default is not known.")
        }
    }
    cluster.leave_out("apiServerSans", "The names that AKS Engine adds are not known.");
    Some(cluster)
}
