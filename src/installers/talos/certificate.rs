//! The names in the API server's certificate. `machine.certSANs` is for Talos's own API, not this one.

use std::net::IpAddr;

use super::config::{self, Config};
use crate::base::Sourced;
use crate::base::net::{self, LeadingZeros};
use crate::cluster::{Cluster, address_in};

/// Set the domain and the ranges first.
pub fn read(
    config: &Config,
    endpoint: Option<Sourced<String>>,
    addresses: &[Sourced<IpAddr>],
    cluster: &mut Cluster,
) {
    cluster.add_service_name_sans();
    for address in cluster.service_ranges.iter().filter_map(|range| address_in(range, 1)).collect::<Vec<_>>()
    {
        cluster.add_address_san(&address, "Talos adds the first address of every service range.");
    }
    for name in ["localhost", "127.0.0.1"] {
        cluster.add_san(Sourced::default(name.to_owned(), "For clients on the control plane node itself."));
    }
    let extra = config.tokens(config::EXTRA_SANS);
    let is_all_known = endpoint.is_some() && extra.len() == config.items(config::EXTRA_SANS).len();
    if !is_all_known || !config.is_whole() || config.is_worker() {
        cluster.leave_out(
            "apiServerSans",
            "Only a control plane node's whole config, unblanked, shows all names.",
        );
    }
    cluster.sans.extend(endpoint.into_iter().chain(extra.into_iter().map(Sourced::from)));
    if !config.is_worker() {
        add_node(config, addresses, cluster);
    }
    for san in &mut cluster.sans {
        san.value = match net::parse_ip(&san.value, LeadingZeros::Refused) {
            Some(address) => address.to_string(),
            None => san.value.trim_end_matches('.').to_owned(),
        };
    }
    cluster.sans.retain(|san| !san.value.is_empty());

    cluster.runtime_sans.push("each control plane node's host name and addresses".into());
    let has_documents = config.has_document_for(config::EXTRA_SANS);
    cluster.extra_sans_field = if has_documents { config::EXTRA_SANS.key } else { config::EXTRA_SANS.path };
    cluster.reissue_steps = "Apply the changed config to every control plane node with `talosctl apply-config`. \
        Talos then issues the certificate anew by itself.";
}

fn add_node(config: &Config, addresses: &[Sourced<IpAddr>], cluster: &mut Cluster) {
    if let Some(name) = config.get(config::HOSTNAME).token().map(Sourced::<String>::from) {
        let short = name.value.split('.').next().unwrap_or("").to_owned();
        let short = name.derive(short, "The node's host name without its domain.");
        cluster.sans.extend([name, short]);
    }
    // Talos takes an address inside the cluster's own ranges for a pod's or a Service's.
    let own: Vec<_> = cluster
        .pod_ranges
        .iter()
        .take(2)
        .chain(cluster.service_ranges.iter().take(2))
        .map(|range| range.value)
        .collect();
    for address in addresses.iter().filter(|address| !own.iter().any(|range| range.contains(&address.value)))
    {
        cluster.add_address_san(address, "An address of the control plane node.");
    }
}
