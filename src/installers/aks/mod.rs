//! AKS: `az aks create`, what `az aks show` prints, and Terraform's resource and the common module.

mod description;
mod nodes;
mod ranges;

use super::shared::changes::{fixed_by_cloud, leave_to_cloud};
use super::shared::cloud::{Source, TERRAFORM};
use super::shared::{Command, Value};
use super::{Claim, Input, Installer, Tool};
use crate::base::net::{self, IpNet};
use crate::base::{Findings, Sourced};
use crate::cluster::Cluster;
use crate::cluster::change_policy::{Topic, cidrs};
use crate::input::Piece;
use crate::input::yaml::Node;
use description::{Description, Mode};

pub static INSTALLER: Installer = Installer {
    tools: &[AKS, Tool::plain(AZ), Tool { id: TERRAFORM, title: "Terraform" }],
    programs: &[AZ],
    resources: &["azurerm_kubernetes_cluster", "network_profile", "Azure/aks/azurerm"],
    is_whole: |root| is_output(root) && root.get("provisioningState").is_present(),
    claim,
    read,
    ..Installer::BARE
};

const AKS: Tool = Tool { id: "aks", title: "AKS" };
const AZ: &str = "az";

fn is_profile(profile: Node) -> bool {
    let has = |key| profile.get(key).is_present();
    has("serviceCidr") && (has("networkPlugin") || has("dnsServiceIp") || has("dnsServiceIP"))
}

fn is_output(root: Node) -> bool {
    let has_profile = is_profile(root) || is_profile(root.get("networkProfile"));
    root.get("type").str().eq_ignore_ascii_case("Microsoft.ContainerService/ManagedClusters")
        || (has_profile && !root.get("apiVersion").is_present())
}

fn source(piece: &Piece) -> Option<Source<'_>> {
    match piece.document() {
        Some(document) => is_output(document.root()).then(|| Source::Output(document.root())),
        None => Command::of(piece, AZ, &["aks", "create"])
            .map(Source::Command)
            .or_else(|| Source::of_terraform(piece, INSTALLER.resources)),
    }
}

fn claim(piece: &Piece) -> Option<Claim> {
    source(piece).map(|_| Claim { singleton: Some(AKS.id), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let source = source(input.own[0])?;
    let cluster = source.identify(input.own[0], &AKS, findings).then(|| derive(&source, input, findings));
    source.finish(findings);
    cluster
}

fn derive(source: &Source, input: &Input, findings: &mut Findings) -> Cluster {
    let mut cluster = source.new_cluster(&AKS, description::NAME, description::VERSION, input.settings);
    let stated = Description::new(source);
    cluster.use_default_domain("AKS has no setting for the cluster domain.", None);
    let settings = [("the service CIDR", &stated.service_cidrs), ("the DNS address", &stated.dns_service_ip)];
    source.leave_open_if_unknown(&settings, findings);
    ranges::read(source, &stated, &mut cluster, findings);
    nodes::read(source, &stated, &mut cluster, findings);
    guard_changes(source, &stated, &mut cluster);

    cluster.point_kubelet_at_dns_service();
    cluster.coredns.imports_below_forward = true;
    cluster.coredns.cache_forwards_all = true;
    if stated.has_local_dns {
        let because = "With LocalDNS pods ask a cache on the node, at 169.254.10.10 or 169.254.10.11.";
        cluster.kubelet.cluster_dns = Some(vec![Sourced::assumed("169.254.10.11".to_owned(), because)]);
        cluster.node_local_dns = Some(Sourced::assumed([169, 254, 10, 11].into(), because));
    }

    cluster.add_service_name_sans();
    cluster.add_service_address_san();
    for name in ["localhost", "hcp-kubernetes"] {
        cluster.add_san(Sourced::default(name.to_owned(), "AKS has this in its certificates."));
    }
    match stated.api_name.value() {
        Some(name) => cluster.add_san(name.clone()),
        None => cluster.runtime_sans.push("the API's name under `azmk8s.io`".into()),
    }
    cluster.leave_out(
        "apiServerSans",
        "Azure issues the certificate and does not document its names, so there are more.",
    );
    cluster.reissue_steps = "Azure issues this certificate, and names cannot be added. Connect by the `fqdn` that `az aks show` prints.";
    cluster
}

fn guard_changes(source: &Source, stated: &Description, cluster: &mut Cluster) {
    let is_terraform = source.resource().is_some();
    leave_to_cloud(&source.get(description::NAME), is_terraform, cluster);
    cluster.on_change.notes =
        &[(Topic::ServiceCidr, "From Kubernetes 1.33, a further ServiceCIDR object adds addresses.")];
    cluster.guard(Topic::ServiceCidr, fixed_by_cloud(is_terraform, &stated.service_cidrs));
    cluster.guard(Topic::DnsAddress, fixed_by_cloud(is_terraform, &stated.dns_service_ip));
    let pods = cluster.guard(Topic::PodCidr, fixed_by_cloud(is_terraform, &stated.pod_cidrs));
    if stated.mode == Mode::Overlay {
        pods.allows = only_ipv4_grows;
    }
}

fn only_ipv4_grows(old: &[Value], new: &[Value]) -> bool {
    let (old, new) = (cidrs(old), cidrs(new));
    let grows = |(old, new): (&IpNet, &IpNet)| old == new || (!net::is_ipv6(*old) && new.contains(old));
    old.len() == new.len() && old.iter().zip(&new).all(grows)
}
