//! EKS: `aws eks create-cluster`, what `describe-cluster` prints, Terraform's resource and the common
//! module, and the NodeConfig that nodeadm reads on a node.

mod description;
mod nodeadm;
pub mod services;
mod vpc;

use super::shared::changes::{fixed_by_cloud, leave_to_cloud};
use super::shared::cloud::Source;
use super::shared::{Command, Setting};
use super::{Claim, Input, Installer, Tool};
use crate::base::Findings;
use crate::base::net::LeadingZeros;
use crate::cluster::change_policy::Topic;
use crate::cluster::{Cluster, address_in};
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;
use description::Description;

pub static INSTALLER: Installer = Installer {
    tools: &[EKS, Tool { id: AWS, title: "The AWS CLI" }, Tool::plain(nodeadm::PROGRAM)],
    programs: &[AWS],
    api_groups: &[nodeadm::API_GROUP],
    resources: &["aws_eks_cluster", "kubernetes_network_config", "terraform-aws-modules/eks/aws"],
    claim,
    read,
    ..Installer::BARE
};

pub const EKS: Tool = Tool { id: "eks", title: "EKS" };
const AWS: &str = "aws";

/// eksctl has `kubernetesNetworkConfig` too, and spells the key in it differently.
fn is_output(root: Node) -> bool {
    let has_cidr =
        |config: Node| ["serviceIpv4Cidr", "serviceIpv6Cidr"].iter().any(|key| config.get(key).is_present());
    !root.get("kind").is_present()
        && [root.at("cluster.kubernetesNetworkConfig"), root.get("kubernetesNetworkConfig"), root]
            .into_iter()
            .any(has_cidr)
}

fn source(piece: &Piece) -> Option<Source<'_>> {
    match piece.document() {
        Some(document) => is_output(document.root()).then(|| Source::Output(document.root())),
        None => Command::of(piece, AWS, &["eks", "create-cluster"])
            .map(Source::Command)
            .or_else(|| Source::of_terraform(piece, INSTALLER.resources)),
    }
}

fn claim(piece: &Piece) -> Option<Claim> {
    match nodeadm::root_of(piece) {
        Some(root) => Some(Claim {
            cluster_name: root.at("spec.cluster.name").text().map(str::to_owned),
            ..Claim::default()
        }),
        None => source(piece).map(|_| Claim { singleton: Some(EKS.id), ..Claim::default() }),
    }
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let mut cluster = None;
    if let Some((piece, source)) = input.own.iter().find_map(|piece| Some((piece, source(piece)?))) {
        cluster = source.identify(piece, &EKS, findings).then(|| derive(&source, input, findings));
        source.finish(findings);
    }
    nodeadm::read(input, cluster, findings)
}

fn derive(source: &Source, input: &Input, findings: &mut Findings) -> Cluster {
    let mut cluster = source.new_cluster(&EKS, description::NAME, description::VERSION, input.settings);
    let stated = Description::new(source, findings);
    source.leave_open_if_unknown(&[("the service CIDR", &stated.service_ipv4_cidr)], findings);
    let vpc = vpc::read(source, &mut cluster);
    let eks = &mut Validator { findings, program: source.refuser(EKS.id), zeros: LeadingZeros::Refused };
    match services::range(source, &stated, &vpc, eks) {
        Ok(range) => cluster.service_ranges.push(range),
        Err(because) => cluster.leave_out("serviceCidrs", because),
    }
    complete(stated.endpoint.value(), &mut cluster);
    let settings = [&source.get(description::NAME), &stated.service_ipv4_cidr, &stated.ip_family];
    guard_changes(settings, source.resource().is_some(), &mut cluster);
    cluster
}

/// EKS fixes the family and the service CIDR when it makes the cluster. Set the CIDR first.
pub fn guard_changes([name, cidr, family]: [&Setting; 3], is_terraform: bool, cluster: &mut Cluster) {
    leave_to_cloud(name, is_terraform, cluster);
    let mut families = family.or_default("ipv4", "EKS's default.").values().to_vec();
    families.iter_mut().for_each(|family| family.value.make_ascii_lowercase());
    cluster.on_change.guard(
        "the IP family",
        Some(Topic::ServiceCidr),
        families,
        fixed_by_cloud(is_terraform, family),
    );
    cluster.guard(Topic::ServiceCidr, fixed_by_cloud(is_terraform, cidr));
}

/// All that follows from the service CIDR and the endpoint's URL.
pub fn complete(endpoint: Option<&super::shared::Value>, cluster: &mut Cluster) {
    cluster.use_default_domain("EKS has no setting for the cluster domain.", None);
    cluster.leave_out("podCidrs", "On EKS, pods get their addresses from the VPC's subnets.");
    cluster.dns_service_ips.extend(cluster.service_ranges.first().and_then(|range| address_in(range, 10)));
    cluster.point_kubelet_at_dns_service();

    cluster.add_service_name_sans();
    cluster.add_service_address_san();
    let host = endpoint.and_then(|url| {
        Some(url.with(url.value.strip_prefix("https://")?.trim_end_matches('/').to_ascii_lowercase()))
    });
    match host.filter(|host| crate::base::names::subdomain_fault(&host.value).is_none()) {
        Some(host) => cluster.add_san(host.because("The host of the cluster's endpoint.")),
        None => cluster.runtime_sans.push("the cluster's endpoint under `eks.amazonaws.com`".into()),
    }
    cluster.leave_out("apiServerSans", "AWS issues the certificate, and does not document its other names.");
    cluster.reissue_steps = "AWS issues this certificate, and names cannot be added. Connect by the endpoint that \
        `aws eks describe-cluster` shows.";
}
