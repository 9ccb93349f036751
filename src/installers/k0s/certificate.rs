//! The names in the API server's certificate.

use super::network::{host_of, name_fault};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Sourced, Token, Version};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::installers::shared::Setting;
use crate::installers::shared::loose_keys::at;

/// The first patch of each series that spells the API Service's full name right.
const MENDED: [Version; 4] =
    [Version::new(1, 33, 13), Version::new(1, 34, 9), Version::new(1, 35, 6), Version::new(1, 36, 2)];

/// Set the domain and the CIDRs first. `controllers` are the addresses that k0sctl adds.
pub fn read(spec: Node, controllers: Vec<Token>, cluster: &mut Cluster, validator: &mut Validator) {
    add_service_names(cluster);
    cluster.add_first_address_sans();
    cluster.add_loopback_sans(&["localhost", "127.0.0.1"]);

    let (api, mut hosts) = (at(spec, "api"), controllers);
    let [address, external, sans] = ["address", "externalAddress", "sans"].map(|key| at(api, key));
    for san in sans.items() {
        if validator.check(san, san_fault) {
            hosts.extend(san.token());
        }
    }
    if let Some(address) = address.token().and_then(|token| validator.address(&token)) {
        cluster.add_address_san(&address, "The address that the API server advertises.");
        cluster.add_address("the API's address", &address);
    }
    if validator.check(external, |address| san_fault(host_of(address))) {
        hosts.extend(external.token().map(|token| Token::new(host_of(&token.text), token.place)));
    }
    let balancer = at(spec, "network.controlPlaneLoadBalancing");
    if at(balancer, "enabled").is_true() {
        for instance in at(balancer, "keepalived.vrrpInstances").items() {
            let addresses = at(instance, "virtualIPs").tokens();
            hosts.extend(addresses.iter().map(|address| address.split('/').swap_remove(0)));
        }
    }
    for host in hosts {
        cluster.add_host_san(host.into(), LeadingZeros::Refused);
    }
    if [external, sans].into_iter().any(|field| Setting::of(field).is_unknown()) {
        cluster.leave_out("apiServerSans", "The input does not show all of `spec.api`.");
    }
    cluster.runtime_sans.push("each controller's host name and addresses".into());
    cluster.extra_sans_field = "spec.api.sans";
    cluster.reissue_steps =
        "Change the configuration on every controller, and restart k0s on one after the other.";
}

fn san_fault(san: &str) -> Option<&'static str> {
    let is_host = net::parse_ip(san, LeadingZeros::Refused).is_some() || name_fault(san).is_none();
    if is_host { None } else { Some("it must be a bare host name or address") }
}

fn add_service_names(cluster: &mut Cluster) {
    cluster.add_service_name_sans();
    let Some(full_name) = cluster.sans.pop() else { return };
    let release = cluster.tool_version.value;
    let mended = MENDED.iter().find(|first| first.minor == release.minor).unwrap_or(&MENDED[3]);
    if release >= *mended {
        let rooted = full_name.derive(format!("{}.", full_name.value), "The full name with a final dot.");
        cluster.sans.extend([full_name, rooted]);
        return;
    }
    let because =
        "This release of k0s has this in place of the API Service's full name, which its certificate lacks.";
    cluster.add_san(Sourced::default("kubernetes.default.svc.cluster".to_owned(), because));
    cluster.add_san(full_name.derive(format!("kubernetes.svc.{}", cluster.domain.value), because));
}
