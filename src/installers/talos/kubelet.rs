//! What the kubelet hands to pods. None of these settings moves the DNS Service or its zone.

use super::config::{self, Config};
use crate::base::{Sourced, among};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::observed::kubelet;

const PROTECTED_FIELDS: &str = "apiVersion authentication authorization cgroupRoot kind kubeletCgroups port \
    protectKernelDefaults resolvConf rotateCertificates seccompDefault staticPodPath systemCgroups";

/// Set the domain and the DNS Service's addresses first.
pub fn read(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    cluster.point_kubelet_at_dns_service();
    let servers = config.items(config::CLUSTER_DNS);
    if !servers.is_empty() {
        cluster.kubelet.cluster_dns =
            servers.into_iter().map(|server| server.token().map(Sourced::from)).collect();
    }
    for extra in config.all(config::KUBELET_CONFIG) {
        for field in extra.fields().filter(|field| among(PROTECTED_FIELDS, field.key())) {
            let help = match field.key() {
                "resolvConf" => {
                    "Talos writes that file itself. Set the machine's nameservers and search domains instead."
                }
                _ => "Remove it.",
            };
            let finding = validator.forbidden(field, "Talos keeps this setting of the kubelet to itself");
            finding.help(help).fix("Remove it", &[field.remove()]);
        }
        cluster.kubelet.overlay(&kubelet::from_config(extra));
    }

    let is_switched_off = config.get(config::CORE_DNS_ENABLED).bool() == Some(false);
    if is_switched_off || config.get(config::CORE_DNS_DISABLED).is_true() {
        cluster.drop_dns_service("Talos's own CoreDNS is disabled, so its Service is not made.");
    }
}
