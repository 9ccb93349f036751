//! nodeadm's NodeConfigs, which it merges into one. Nothing on the node compares them with the cluster.

use super::{EKS, Input, complete};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Findings, Sourced};
use crate::cluster::{Cluster, Kubelet, ResolvSource};
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;
use crate::installers::shared::{PARTLY_CHECKED, Setting, overrides};
use crate::observed::kubelet;

pub const PROGRAM: &str = "nodeadm";
pub const API_GROUP: &str = "node.eks.aws";

pub fn root_of(piece: &Piece) -> Option<Node<'_>> {
    let document = piece.document()?;
    (document.group_and_version().0 == API_GROUP && document.kind() == "NodeConfig").then(|| document.root())
}

/// Lays the NodeConfigs over the cluster that the input shows, or makes one of them.
pub fn read(input: &Input, shown: Option<Cluster>, findings: &mut Findings) -> Option<Cluster> {
    let mut specs = Vec::new();
    for piece in &input.own {
        if let Some(root) = root_of(piece) {
            findings.identify(piece.id, "nodeadm NodeConfig").partial(PARTLY_CHECKED);
            specs.push(root.get("spec"));
        }
    }
    let Some(first) = specs.first() else { return shown };
    let main = specs.iter().find(|spec| spec.get("cluster").is_present());
    let field = |key| {
        let mut all = specs.iter().map(|spec| spec.get("cluster").get(key));
        all.rfind(|field| field.is_set()).unwrap_or(main.unwrap_or(first).get("cluster").get(key))
    };
    let validator = &mut Validator::new(PROGRAM, LeadingZeros::Refused, findings);
    // One with no `cluster` is merged with the NodeConfig that EKS adds, and a hybrid node asks EKS for the rest.
    if main.is_some() && !specs.iter().any(|spec| spec.get("hybrid").is_present()) {
        for key in ["name", "apiServerEndpoint", "certificateAuthority", "cidr"] {
            validator.required(field(key), "nodeadm does not ask EKS for it");
        }
    }
    let cidr = field("cidr").token().and_then(|token| validator.cidr(&token));

    let mut cluster = shown.unwrap_or_else(|| {
        let version = input.settings.kubernetes_version();
        let mut cluster = Cluster::new(EKS.id, version.clone(), version, first.key_place());
        cluster.name = field("name").text().map(str::to_owned);
        cluster.service_ranges.extend(cidr.as_ref().map(|cidr| cidr.with(cidr.value.trunc())));
        if cidr.is_none() {
            cluster.leave_out("serviceCidrs", "The input shows no usable `spec.cluster.cidr`.");
        }
        complete(Setting::of(field("apiServerEndpoint")).value(), &mut cluster);
        cluster
    });
    let server = cidr.as_ref().and_then(nameserver).map(|server| vec![server]);
    let path = Sourced::default(
        "/etc/resolv.conf".to_owned(),
        "nodeadm leaves `resolvConf` at the kubelet's default.",
    );
    let resolv_conf = Some(ResolvSource::Path(path));
    cluster.kubelet.overlay(&Kubelet { cluster_dns: server, resolv_conf, ..Kubelet::default() });
    for spec in &specs {
        cluster.kubelet.overlay(&kubelet::from_config(spec.at("kubelet.config")));
    }
    for spec in specs.iter().filter(|spec| spec.at("kubelet.flags").is_present()) {
        cluster
            .kubelet
            .overlay(&kubelet::from_flags(&overrides::of_list(&spec.at("kubelet.flags").tokens())));
    }
    Some(cluster)
}

/// nodeadm works on the text of the address, and does not mask it first.
fn nameserver(cidr: &Sourced<IpNet>) -> Option<Sourced<String>> {
    let address = match cidr.value {
        IpNet::V4(range) => net::nth(IpNet::new(range.addr().into(), 24).ok()?, 10)?,
        IpNet::V6(_) => net::nth(cidr.value, 10)?,
    };
    Some(
        cidr.with(address.to_string())
            .because("nodeadm makes it from `spec.cluster.cidr`, with 10 for the last byte."),
    )
}
