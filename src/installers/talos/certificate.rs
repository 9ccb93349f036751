//! The names in the API server's certificate. `machine.certSANs` is for Talos's own API, not this one.

use std::net::IpAddr;

use super::config::{self, Config};
use crate::base::Sourced;
use crate::base::net::LeadingZeros;
use crate::cluster::Cluster;
use crate::cluster::change_policy::{ChangePolicy, Reissue, Topic};
use crate::installers::shared::{Value, values};

/// Set the domain and the ranges first.
pub fn read(config: &Config, endpoint: Option<Value>, addresses: &[Sourced<IpAddr>], cluster: &mut Cluster) {
    cluster.add_service_name_sans();
    cluster.add_first_address_sans();
    cluster.add_loopback_sans(&["localhost", "127.0.0.1"]);
    let extra = config.tokens(config::EXTRA_SANS);
    let is_all_known = endpoint.is_some() && extra.len() == config.items(config::EXTRA_SANS).len();
    if !is_all_known || !config.is_whole() || config.is_worker() {
        cluster.leave_out(
            "apiServerSans",
            "Only a control plane node's whole config, unblanked, shows all names.",
        );
    }
    cluster.on_change = ChangePolicy {
        reissue: Reissue::AtOnce,
        endpoint: endpoint.clone(),
        token_issuers: config.get(config::ENDPOINT).token().map(Value::from).into_iter().collect(),
        notes: &[
            (Topic::ServiceCidr, "Talos reissues the certificate as soon as the config is applied."),
            (Topic::Domain, "Talos does not update the CoreDNS manifests that it has applied."),
        ],
        ..ChangePolicy::default()
    };
    for host in endpoint.into_iter().chain(values(extra)) {
        cluster.add_host_san(host, LeadingZeros::Refused);
    }
    if !config.is_worker() {
        cluster.add_machine_sans(&|cluster| add_node(config, addresses, cluster));
    }
    for san in &mut cluster.sans {
        san.value.truncate(san.value.trim_end_matches('.').len());
    }
    cluster.sans.retain(|san| !san.value.is_empty());

    cluster.runtime_sans.push("each control plane node's host name and addresses".into());
    let has_documents = config.has_document_for(config::EXTRA_SANS);
    cluster.extra_sans_field = if has_documents { config::EXTRA_SANS.key } else { config::EXTRA_SANS.path };
    cluster.reissue_steps = "Apply the changed config to every control plane node with `talosctl apply-config`. \
        Talos then issues the certificate again by itself.";
}

fn add_node(config: &Config, addresses: &[Sourced<IpAddr>], cluster: &mut Cluster) {
    if let Some(name) = config.get(config::HOSTNAME).token().map(Value::from) {
        let short = name.value.split('.').next().unwrap_or("").to_owned();
        let short = name.derive(short, "The node's host name without its domain.");
        cluster.sans.extend([name, short]);
    }
    // Talos takes an address inside the cluster's own ranges for a pod's or a Service's.
    for address in addresses {
        let mut own = cluster.pod_ranges.iter().take(2).chain(cluster.service_ranges.iter().take(2));
        if !own.any(|range| range.value.contains(&address.value)) {
            cluster.add_address_san(address, "An address of the control plane node.");
        }
    }
}
