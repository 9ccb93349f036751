//! GKE: `gcloud container clusters create`, what `describe` prints, and Terraform's resource and the common module.

mod clients;
mod description;
mod nodes;
mod ranges;
mod subnetwork;

use std::net::IpAddr;

use super::shared::changes::{fixed_by_cloud, leave_to_cloud};
use super::shared::cloud::Source;
use super::shared::{Command, Value};
use super::{Claim, Input, Installer, Tool};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Sourced};
use crate::cluster::change_policy::Topic;
use crate::cluster::{Cluster, Kubelet, address_in};
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;
use description::Description;

pub static INSTALLER: Installer = Installer {
    tools: &[GKE, Tool::plain(GCLOUD)],
    programs: &[GCLOUD],
    resources: &[
        "google_container_cluster",
        "ip_allocation_policy",
        "terraform-google-modules/kubernetes-engine/google",
        "terraform-google-modules/kubernetes-engine/google//modules/private-cluster",
        "terraform-google-modules/kubernetes-engine/google//modules/private-cluster-update-variant",
        "terraform-google-modules/kubernetes-engine/google//modules/beta-public-cluster",
        "terraform-google-modules/kubernetes-engine/google//modules/beta-private-cluster",
        "terraform-google-modules/kubernetes-engine/google//modules/beta-private-cluster-update-variant",
        "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-public-cluster",
        "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-private-cluster",
    ],
    is_whole: |root| root.get("currentMasterVersion").is_present() && root.get("status").is_present(),
    claim,
    read,
    ..Installer::BARE
};

const GKE: Tool = Tool { id: "gke", title: "GKE" };
const GCLOUD: &str = "gcloud";

fn is_output(root: Node) -> bool {
    let signs =
        ["servicesIpv4Cidr", "clusterIpv4Cidr", "currentMasterVersion", "ipAllocationPolicy.clusterIpv4Cidr"];
    !root.get("kind").is_present() && signs.iter().any(|path| root.at(path).is_present())
}

fn source(piece: &Piece) -> Option<Source<'_>> {
    let command = |verb| Command::of(piece, GCLOUD, &["container", "clusters", verb]);
    match piece.document() {
        Some(document) => is_output(document.root()).then(|| Source::Output(document.root())),
        None => command("create")
            .or_else(|| command("create-auto"))
            .map(Source::Command)
            .or_else(|| Source::of_terraform(piece, INSTALLER.resources)),
    }
}

fn claim(piece: &Piece) -> Option<Claim> {
    source(piece).map(|_| Claim { singleton: Some(GKE.id), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let source = source(input.own[0])?;
    let cluster = source.identify(input.own[0], &GKE, findings).then(|| derive(&source, input, findings));
    source.finish(findings);
    cluster
}

fn derive(source: &Source, input: &Input, findings: &mut Findings) -> Cluster {
    let mut cluster = source.new_cluster(&GKE, description::NAME, description::VERSION, input.settings);
    let stated = Description::new(source);
    let settings = [("the pod CIDR", &stated.pod_cidr), ("the service CIDR", &stated.service_cidr)];
    source.leave_open_if_unknown(&settings, findings);
    match source {
        Source::Command(command) => {
            cluster.name = command.operand().value().map(|name| name.value.clone());
            clients::check_as_gcloud(command, &stated, findings);
        }
        Source::Terraform(resource) if !resource.exists() => clients::check_as_provider(*resource, findings),
        _ => {}
    }
    let gke = &mut Validator { findings, program: source.refuser(GKE.id), zeros: LeadingZeros::Refused };
    let node_subnet = ranges::read(source, &stated, &mut cluster, gke);
    nodes::read(source, &stated, node_subnet, &mut cluster);
    read_dns(&stated, &mut cluster);
    guard_changes(source, &stated, &mut cluster);
    cluster.leave_out("apiServerSans", "Google issues the certificate, and does not document its names.");
    cluster.reissue_steps = "Google issues this certificate, and names cannot be added. Connect by the endpoint that \
        `gcloud container clusters describe` shows.";
    cluster
}

/// Further pod CIDRs, the stack type and DNS are changed in place.
fn guard_changes(source: &Source, stated: &Description, cluster: &mut Cluster) {
    let is_terraform = source.resource().is_some();
    let name = match source {
        Source::Command(command) => command.operand(),
        _ => source.get(description::NAME),
    };
    leave_to_cloud(&name, is_terraform, cluster);
    cluster.on_change.notes =
        &[(Topic::PodCidr, "For more pod addresses, give the cluster an additional pod range.")];
    for (topic, cidr, name, label) in [
        (Topic::PodCidr, &stated.pod_cidr, &stated.pod_range_name, "the pod CIDR"),
        (Topic::ServiceCidr, &stated.service_cidr, &stated.service_range_name, "the service CIDR"),
    ] {
        cluster.guard(topic, fixed_by_cloud(is_terraform, cidr));
        // A range may be known only by its name, or by its size.
        let size = |value: &Value| Some(value.with(value.value[value.value.find('/')?..].to_owned()));
        for (aspect, setting, values) in [
            ("name", name, name.values().to_vec()),
            ("size", cidr, cidr.values().iter().filter_map(size).collect()),
        ] {
            let response = fixed_by_cloud(is_terraform, setting);
            cluster.on_change.guard(format!("the {aspect} of {label}"), Some(topic), values, response);
        }
    }
}

fn read_dns(stated: &Description, cluster: &mut Cluster) {
    let has_cloud_dns =
        stated.is_autopilot || stated.dns_provider.is("clouddns") || stated.dns_provider.is("CLOUD_DNS");
    let has_vpc_scope = stated.dns_scope.is("vpc") || stated.dns_scope.is("VPC_SCOPE");
    let may_change_domain = (has_cloud_dns || stated.dns_provider.is_unknown())
        && (has_vpc_scope || stated.dns_scope.is_unknown());
    match stated.dns_domain.value() {
        Some(domain) if has_cloud_dns && has_vpc_scope => cluster.domain = domain.clone(),
        _ if may_change_domain && !stated.dns_domain.is_unset() => {}
        _ => cluster
            .use_default_domain("On GKE only Cloud DNS with VPC scope can change the cluster domain.", None),
    }
    // GKE runs kube-dns or no DNS pods at all, so CoreDNS's ways with the node's file do not apply.
    cluster.forwards_to_node_dns = false;
    if has_cloud_dns {
        let server = cloud_dns_server(stated);
        cluster.kubelet = Kubelet::pointing_at(std::slice::from_ref(&server), &cluster.domain);
        cluster.node_local_dns = Some(server);
        cluster.coredns.is_on_each_node = true;
        cluster.leave_out("dnsServiceIps", "With Cloud DNS, pods do not ask a DNS Service.");
    } else {
        cluster
            .dns_service_ips
            .extend(cluster.service_ranges.first().and_then(|range| address_in(range, 10)));
        cluster.point_kubelet_at_dns_service();
    }
    if stated.dns_provider.is_unknown() && !has_cloud_dns {
        cluster.kubelet.cluster_dns = None;
    }
    if cluster.domain.is_assumed() {
        cluster.kubelet.cluster_domain = None;
    }
}

fn cloud_dns_server(stated: &Description) -> Sourced<IpAddr> {
    const CACHE: [u8; 4] = [169, 254, 20, 10];
    const RESOLVER: [u8; 4] = [169, 254, 169, 254];
    match stated.has_node_cache {
        Some(true) => Sourced::derived(
            CACHE.into(),
            "With Cloud DNS and NodeLocal DNSCache, pods ask the cache on their node.",
        ),
        Some(false) => Sourced::derived(
            RESOLVER.into(),
            "With Cloud DNS and no cache, pods ask the resolver of their node's VM.",
        ),
        None => Sourced::assumed(
            RESOLVER.into(),
            "With Cloud DNS pods ask this, or 169.254.20.10 if NodeLocal DNSCache is on.",
        ),
    }
}
