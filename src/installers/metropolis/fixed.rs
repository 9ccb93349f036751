//! What is built into every Metropolis cluster.

use std::net::{IpAddr, Ipv4Addr};

use crate::base::{Place, Sourced, Version, net};
use crate::cluster::{Cluster, Kubelet, ResolvLists, ResolvSource};
use crate::installers::shared::versions;
use crate::settings::Settings;

const KUBERNETES: Version = Version::series(1, 32);
const NODE_DNS: IpAddr = IpAddr::V4(Ipv4Addr::new(169, 254, 77, 53));
const BUILT_IN: &str = "Built into Metropolis; no setting changes it.";

pub fn cluster(place: Place, settings: &Settings) -> Cluster {
    let version = Sourced::assumed(
        KUBERNETES,
        "Metropolis has no numbered releases. Its commit 8b9bf216 is described, which runs this Kubernetes.",
    );
    let kubernetes = versions::kubernetes(None, KUBERNETES.minor, settings);
    let mut cluster = Cluster::new(super::NODE, version, kubernetes, place);
    cluster.use_default_domain(
        "Kubernetes on Metropolis is always on this domain, whatever the cluster's own domain is.",
        None,
    );
    cluster.service_ranges.push(Sourced::default(net::literal("10.224.0.0/16"), BUILT_IN));
    cluster.pod_ranges.push(Sourced::default(net::literal("10.192.0.0/11"), BUILT_IN));
    cluster.node_masks.push(Sourced::default(24, BUILT_IN));
    add_dns(&mut cluster);
    add_sans(&mut cluster);
    cluster
}

fn add_dns(cluster: &mut Cluster) {
    let server = Sourced::default(NODE_DNS, "Every node runs Metropolis's own DNS server at this address.");
    let loopback = Sourced::default(
        "127.0.0.1".to_owned(),
        "The only server in the `/etc/resolv.conf` that is built into the node's image.",
    );
    cluster.kubelet = Kubelet::pointing_at(std::slice::from_ref(&server), &cluster.domain);
    cluster.kubelet.resolv_conf =
        Some(ResolvSource::Written(ResolvLists { nameservers: vec![loopback], ..ResolvLists::default() }));
    cluster.node_local_dns = Some(server);
    cluster.coredns.is_on_each_node = true;
    cluster.drop_dns_service("Metropolis has no DNS Service: each node answers its own pods.");
}

fn add_sans(cluster: &mut Cluster) {
    cluster.add_service_name_sans();
    cluster.add_service_address_san();
    cluster.add_loopback_sans(&["localhost", "127.0.0.1"]);
    let because = "The name under which each node's hosts file lists the API servers.";
    cluster.add_san(Sourced::default("metropolis-kube-apiserver".to_owned(), because));
    cluster.reissue_steps = "Metropolis puts a fixed list of names in this certificate. Connect through its \
        proxy on port 6444 instead, as the kubeconfig from `metroctl k8s configure` does.";
}
