//! The DNS Service, the cache on each node, and what the kubelets are told.

use std::net::IpAddr;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Origin, Sourced, Text, Token, Version, names};
use crate::cluster::{
    self, Cluster, CoreDns, DEFAULT_DOMAIN, Kubelet, ResolvSource, StubDomain, UPLINK_PATH,
};
use crate::input::embedded;
use crate::input::yaml::Node;
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::spec::{GroupRole, Spec};

pub fn fill(spec: &Spec, cluster: &mut Cluster) {
    if let Some(domain) = domain(spec) {
        cluster.domain = domain;
    }
    cluster.dns_service_ips.extend(server(spec));
    cluster.node_local_dns = cache(spec);
    cluster.forwards_to_node_dns = spec.at("kubeDNS.upstreamNameservers").items().len() == 0
        && !spec.at("kubeDNS.externalCoreFile").is_set()
        && spec.at("kubeDNS.provider").str() != "KubeDNS"
        && !(spec.is_ipv6() && spec.is_on(Cloud::Aws));

    cluster.coredns = coredns(spec);

    let mut defaults = Kubelet::pointing_at(kubelet_default(spec).as_slice(), &cluster.domain);
    defaults.resolv_conf = Some(ResolvSource::Path(Sourced::assumed(
        UPLINK_PATH.to_owned(),
        "kOps points the kubelet at this file on Ubuntu, its default image, and wherever else systemd-resolved runs.",
    )));
    cluster.kubelet = overlaid(&defaults, spec.at("kubelet"));
    let control_plane =
        variant(&cluster.kubelet, spec.at("masterKubelet"), "the control plane's kubelet".into());
    cluster.other_kubelets.extend(control_plane.clone());
    for group in &spec.groups {
        let base = match &control_plane {
            Some(inherited) if GroupRole::of(group) == Some(GroupRole::ControlPlane) => inherited,
            _ => &cluster.kubelet,
        };
        let label = format!("the kubelet of the group {}", quote(group.name().str()));
        cluster.other_kubelets.extend(variant(base, group.at("kubelet"), label.into()));
    }
}

fn coredns(spec: &Spec) -> CoreDns {
    let upstreams = spec.at("kubeDNS.upstreamNameservers").tokens();
    let image = spec.at("kubeDNS.coreDNSImage").token();
    let tag = |image: Token| Some(Sourced::set(Version::parse(names::image_tag(&image.text)?)?, image.place));
    let mut stub_domains = Vec::new();
    // kOps passes these to kube-dns, and to no CoreDNS.
    if spec.at("kubeDNS.provider").str() == "KubeDNS" {
        for stub in spec.at("kubeDNS.stubDomains").fields() {
            let domain = Token::new(stub.key(), stub.key_place());
            stub_domains.push(StubDomain { domain, servers: stub.tokens() });
        }
    }
    CoreDns {
        image_tag: image.and_then(tag),
        corefile: embedded(spec.at("kubeDNS.externalCoreFile")).filter(|text| text.text().contains('{')),
        cache_forwards_all: spec.at("kubeDNS.nodeLocalDNS.forwardToKubeDNS").is_true(),
        cache_upstreams: upstreams.clone(),
        upstreams,
        stub_domains,
        ..CoreDns::default()
    }
}

pub fn domain(spec: &Spec) -> Option<Sourced<String>> {
    let node = spec.at("clusterDNSDomain");
    let default = || Sourced::default(DEFAULT_DOMAIN.to_owned(), "kOps's default.").at(node.place());
    node.token().map(Sourced::from).or_else(|| node.is_unset().then(default))
}

/// The DNS Service's address.
pub fn server(spec: &Spec) -> Option<Sourced<IpAddr>> {
    let node = spec.at("kubeDNS.serverIP");
    if node.is_present() && !node.is_unset() { written(node) } else { tenth_address(spec) }
}

/// The cache's address, if it is turned on.
pub fn cache(spec: &Spec) -> Option<Sourced<IpAddr>> {
    let node = spec.at("kubeDNS.nodeLocalDNS.localIP");
    if !spec.at("kubeDNS.nodeLocalDNS.enabled").is_true() {
        return None;
    }
    if !node.is_unset() {
        return written(node);
    }
    let default = if spec.is_ipv6() { "fd00:90de:d95::1" } else { "169.254.20.10" };
    let address = net::parse_ip(default, LeadingZeros::Refused)?;
    Some(Sourced::default(address, "kOps's default address for NodeLocal DNS.").at(node.place()))
}

/// What a kubelet with no `clusterDNS` gets. It does not follow `serverIP`.
pub fn kubelet_default(spec: &Spec) -> Option<Sourced<IpAddr>> {
    if spec.at("kubeDNS.nodeLocalDNS.enabled").is_true() { cache(spec) } else { tenth_address(spec) }
}

fn tenth_address(spec: &Spec) -> Option<Sourced<IpAddr>> {
    let mut address = cluster::address_in(spec.ranges.services.as_ref()?, 10)?;
    if spec.cluster.root.tree().is_fragment {
        address.origin = Origin::Assumed;
    }
    Some(address)
}

fn written(node: Node) -> Option<Sourced<IpAddr>> {
    Some(Sourced::set(net::parse_ip(node.text()?, LeadingZeros::Refused)?, node.token()?.place))
}

/// A kubelet that differs from `base` in what matters to DNS.
fn variant(base: &Kubelet, block: Node, label: Text) -> Option<Kubelet> {
    let differs = ["clusterDNS", "clusterDomain", "resolvConf"].iter().any(|key| block.get(key).is_present());
    differs.then(|| Kubelet { label: Some(label), ..overlaid(base, block) })
}

fn overlaid(base: &Kubelet, block: Node) -> Kubelet {
    let mut kubelet = base.clone();
    let (servers, path) = (block.get("clusterDNS"), block.get("resolvConf"));
    if servers.is_set() {
        kubelet.cluster_dns =
            servers.token().map(|list| list.split(',').into_iter().map(Sourced::from).collect());
    }
    if block.get("clusterDomain").is_set() {
        kubelet.cluster_domain = block.get("clusterDomain").token().map(Sourced::from);
    }
    if path.is_present() {
        kubelet.resolv_conf =
            path.text().map(|text| ResolvSource::Path(Sourced::set(text.to_owned(), path.place())));
    }
    let gate = block.at("featureGates.ExpandedDNSConfig").text().map(|value| value == "true");
    kubelet.expanded_dns_config = gate.or(kubelet.expanded_dns_config);
    kubelet.place = Some(block.place());
    kubelet
}
