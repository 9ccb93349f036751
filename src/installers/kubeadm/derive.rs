//! From a `Config` to the model, refusing on the way what `kubeadm init` does.

use super::config::{Argument, Config, Setting};
use super::{certificate, node_masks, ranges, validator};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Version, names};
use crate::cluster::{Cluster, Kubelet, ResolvSource, address_in};
use crate::fields::Validator;
use crate::installers::shared::{Value, token, values};

const DNS_OFFSET: u8 = 10;

/// Fills in a new cluster. An installer that runs kubeadm then changes what it does differently.
pub fn derive(config: &Config, cluster: &mut Cluster, findings: &mut Findings) {
    let validator = &mut validator(findings);
    cluster.name = config.cluster_name.value().map(|name| name.value.clone());
    domain(&config.dns_domain, cluster, validator);
    ranges::derive(config, cluster, validator);
    node_masks::derive(config, cluster, validator);
    // These two come first, since an argument can move the service CIDR from under them.
    cluster_dns(config, cluster);
    let advertised = certificate::derive(config, cluster, validator);
    ranges::start_api_server(config, advertised, cluster, validator.findings);
    config.kubelet_args.iter().for_each(|(label, arguments)| node_kubelet(label, arguments, cluster));
    explain_gaps(config, cluster, validator.findings);
    super::on_change::fill(config, cluster);
}

fn domain(setting: &Setting, cluster: &mut Cluster, validator: &mut Validator) {
    if let Setting::Unset(place) = setting {
        cluster.use_default_domain("kubeadm's default cluster domain.", place.clone());
    }
    let Some(domain) = setting.value() else { return };
    cluster.domain = domain.clone();
    if let Some(why) = names::subdomain_fault(&domain.value) {
        let finding = validator.invalid(&token(domain), why);
        let meant = names::canonical(domain.value.trim().trim_start_matches('.'));
        if names::subdomain_fault(&meant).is_none() {
            finding.suggest(&meant, domain.rewrite(&meant));
        }
    }
}

fn cluster_dns(config: &Config, cluster: &mut Cluster) {
    cluster
        .dns_service_ips
        .extend(cluster.service_ranges.first().and_then(|range| address_in(range, DNS_OFFSET)));
    cluster.point_kubelet_at_dns_service();
    if cluster.domain.is_assumed() {
        cluster.kubelet.cluster_domain = None;
    }
    cluster.coredns.follows_kubeadm = true;
    if let [tag] = config.dns_image_tag.values() {
        cluster.coredns.image_tag = Version::parse(&tag.value).map(|version| tag.with(version));
    }
    if config.skips_dns {
        cluster.drop_dns_service("kubeadm is told not to install CoreDNS, and makes no DNS Service.");
    }
}

/// A node's `kubeletExtraArgs`, where they bear on DNS or name its address.
fn node_kubelet(label: &'static str, arguments: &[Argument], cluster: &mut Cluster) {
    let value = |name| Argument::value_of(arguments, name);
    let parts = |value: &Value| values(token(value).split(','));
    for address in value("node-ip").map(parts).unwrap_or_default() {
        let parsed = net::parse_ip(address.value.trim(), LeadingZeros::Decimal);
        if let Some(parsed) = parsed.filter(|parsed| !parsed.is_unspecified()) {
            cluster.add_address("the node's address", &address.with(parsed));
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
    if matches!(config.pod_subnet, Setting::Unset(_)) && cluster.pod_ranges.is_empty() {
        cluster.leave_out(
            "podCidrs",
            "kubeadm has no default pod CIDR, so the network plugin's own settings decide.",
        );
    }
    cluster.leave_out_missing_ranges("The input does not show this CIDR, or it is refused.");
    if cluster.domain.is_assumed() {
        findings.assume(
            "The input does not show all of kubeadm's settings, so the cluster domain is taken to be the usual one.",
            Some("kubectl --namespace kube-system get configmap kubeadm-config --output yaml"),
        );
    }
}
