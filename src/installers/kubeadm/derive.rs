//! From a `Config` to the model, refusing on the way what `kubeadm init` does.

use super::config::{Argument, Config, Setting, Value, rewrite, token};
use super::{certificate, judge, node_masks, ranges};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Findings, Sourced, names};
use crate::cluster::{Cluster, DEFAULT_DOMAIN, Kubelet, Network, ResolvSource, address_in};
use crate::fields::Judge;

const DNS_OFFSET: u8 = 10;

/// Fills in a new cluster. An installer that runs kubeadm then changes what it does differently.
pub fn derive(config: &Config, cluster: &mut Cluster, findings: &mut Findings) {
    let judge = &mut judge(findings);
    cluster.name = config.cluster_name.value().map(|name| name.value.clone());
    domain(&config.dns_domain, cluster, judge);
    cluster.service_ranges = ranges::services(&config.service_subnet, judge);
    cluster.pod_ranges = ranges::pods(config, judge);
    node_masks::derive(config, cluster, judge);
    // These two come first, since an argument can move the service range from under them.
    cluster_dns(config, cluster);
    let advertised = certificate::derive(config, cluster, judge);
    if let Some(argument) = Argument::value_of(&config.api_server_args, "service-cluster-ip-range") {
        cluster.service_ranges =
            ranges::of_api_server(argument, cluster.kubernetes_version.value, judge.findings);
    }
    ranges::check_families(config, advertised, cluster, judge.findings);
    config.kubelet_args.iter().for_each(|(label, arguments)| node_kubelet(label, arguments, cluster));
    explain_gaps(config, cluster, judge.findings);
}

fn domain(setting: &Setting, cluster: &mut Cluster, judge: &mut Judge) {
    if let Setting::Unset(place) = setting {
        let default = Sourced::default(DEFAULT_DOMAIN.to_owned(), "kubeadm's default cluster domain.");
        cluster.domain = Sourced { place: place.clone(), ..default };
    }
    let Some(domain) = setting.value() else { return };
    cluster.domain = domain.clone();
    if let Some(why) = names::subdomain_fault(&domain.value) {
        let finding = judge.invalid(&token(domain), why);
        let meant = names::canonical(domain.value.trim().trim_start_matches('.'));
        if names::subdomain_fault(&meant).is_none() {
            finding.fix(format!("Write `{meant}`"), &[rewrite(domain, &meant)]);
        }
    }
}

fn cluster_dns(config: &Config, cluster: &mut Cluster) {
    let address = cluster.service_ranges.first().and_then(|range| address_in(range, DNS_OFFSET));
    cluster.kubelet = Kubelet::pointing_at(address.as_slice(), &cluster.domain);
    if cluster.domain.is_assumed() {
        cluster.kubelet.cluster_domain = None;
    }
    if config.skips_dns {
        cluster.forwards_to_node_dns = false;
        cluster
            .leave_out("dnsServiceIps", "kubeadm is told not to install CoreDNS, and makes no DNS Service.");
    } else {
        cluster.dns_service_ips.extend(address);
    }
}

/// A node's `kubeletExtraArgs`, where they bear on DNS or name its address.
fn node_kubelet(label: &'static str, arguments: &[Argument], cluster: &mut Cluster) {
    let value = |name| Argument::value_of(arguments, name);
    let parts = |value: &Value| token(value).split(',').into_iter().map(Value::from).collect::<Vec<_>>();
    for address in value("node-ip").map(parts).unwrap_or_default() {
        let parsed = net::parse_ip(address.value.trim(), LeadingZeros::Decimal);
        let is_new = |range: &IpNet| cluster.networks.last().is_none_or(|known| known.range.value != *range);
        if let Some(parsed) = parsed.filter(|parsed| !parsed.is_unspecified() && is_new(&(*parsed).into())) {
            cluster.networks.push(Network::address("the node's address", &address.with(parsed)));
        }
    }
    let [dns, domain, file] = ["cluster-dns", "cluster-domain", "resolv-conf"].map(value);
    let Some(first) = dns.or(domain).or(file) else { return };
    let mut kubelet = Kubelet { label: Some(label.into()), ..cluster.kubelet.clone() };
    kubelet.overlay(&Kubelet {
        place: first.place.clone(),
        cluster_dns: dns.map(parts),
        cluster_domain: domain.cloned(),
        resolv_conf: file.cloned().map(ResolvSource::Path),
        ..Kubelet::default()
    });
    cluster.other_kubelets.push(kubelet);
}

fn explain_gaps(config: &Config, cluster: &mut Cluster, findings: &mut Findings) {
    let reason = |setting: &Setting| match setting {
        Setting::Unknown => "The input does not show this range.",
        Setting::Unset(_) => "kubeadm has no default pod range, so the network plugin's own settings decide.",
        Setting::Given(_) => "The range is blanked out or refused.",
    };
    if cluster.service_ranges.is_empty() {
        cluster.leave_out("serviceCidrs", reason(&config.service_subnet));
    }
    if cluster.pod_ranges.is_empty() {
        cluster.leave_out("podCidrs", reason(&config.pod_subnet));
    }
    if cluster.domain.is_assumed() {
        findings.assume(
            "The input does not show all of kubeadm's settings, so the cluster domain is taken to be the usual one.",
            Some("kubectl --namespace kube-system get configmap kubeadm-config --output yaml"),
        );
    }
}
