//! The names in the API server's certificate.

use super::addresses::NodeAddresses;
use super::flags::{Flag, Flags, NodeRole};
use super::{RKE2, backports};
use crate::base::Sourced;
use crate::base::net::LeadingZeros;
use crate::cluster::Cluster;
use crate::input::is_blank;

/// Set the domain and the ranges first.
pub fn read(flags: &Flags, node: &NodeAddresses, cluster: &mut Cluster) {
    cluster.add_service_name_sans();
    cluster.add_service_address_san();
    cluster.add_loopback_sans(&["localhost", "127.0.0.1", "::1"]);
    cluster.extra_sans_field = "tls-san";
    cluster.reissue_steps = if cluster.tool == RKE2 {
        "Change `config.yaml` on every server, then run `systemctl restart rke2-server` on one after the other."
    } else {
        "Change `config.yaml` on every server, then run `systemctl restart k3s` on one after the other."
    };

    let extra = flags.list(Flag::TlsSan);
    let is_agent = flags.role() == NodeRole::Agent;
    if is_agent || flags.is_partial || extra.iter().any(|san| is_blank(&san.text)) {
        cluster.leave_out("apiServerSans", "The input does not show all of the server's `tls-san`.");
    }
    for san in extra.into_iter().filter(|san| !san.text.is_empty() && !is_blank(&san.text)) {
        cluster.add_host_san(san.into(), LeadingZeros::Refused);
    }
    if !is_agent {
        cluster.add_machine_sans(&|cluster| add_node(flags, node, cluster));
    }
}

fn add_node(flags: &Flags, node: &NodeAddresses, cluster: &mut Cluster) {
    match flags.last(Flag::NodeName) {
        Some(name) => cluster.add_san(Sourced::set(name.text.to_ascii_lowercase(), name.place)),
        None => cluster.runtime_sans.push("the server's host name".into()),
    }
    if node.internal.is_empty() {
        cluster.runtime_sans.push("the server's own addresses".into());
    }
    let has_all_external = backports::ALL_EXTERNAL_SANS.is_in(cluster.tool_version.value);
    let external = if has_all_external { &node.external[..] } else { &[] };
    for address in node.internal.iter().chain(external) {
        cluster.add_address_san(address, "An address of the server.");
    }
    if let Some(address) = &node.advertised {
        cluster.add_address_san(address, "The address that the API server advertises.");
    }
}
