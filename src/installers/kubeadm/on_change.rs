//! What kubeadm makes of a changed configuration. It compares nothing, and keeps what it has made.

use super::config::Config;
use crate::cluster::Cluster;
use crate::cluster::change_policy::Topic;

/// Set the domain first.
pub fn fill(config: &Config, cluster: &mut Cluster) {
    cluster.on_change.notes = &[
        (Topic::ServiceCidr, "kubeadm's CoreDNS phase fails, too."),
        (Topic::Domain, "kubeadm leaves the old Corefile and the old certificate in place."),
        (Topic::Endpoint, "kubeadm does not rewrite its own kubeconfigs either."),
    ];
    let stated = config.api_server_args.iter().filter(|argument| argument.name == "service-account-issuer");
    match stated.map(|argument| argument.value.clone()).collect::<Option<Vec<_>>>() {
        Some(issuers) if !issuers.is_empty() => cluster.on_change.token_issuers = issuers,
        Some(_) if !config.may_hide_arguments => cluster.derive_token_issuer_from_domain(),
        _ => {}
    }
}
