//! What Kubespray makes of changed variables. Only its role for Calico compares them with the cluster.

use super::NAME;
use super::variables::Variables;
use crate::base::net::{self, LeadingZeros};
use crate::cluster::Cluster;
use crate::cluster::change_policy::{Outcome, Reissue, Response, Topic};

static DIFFERS_FROM_POOL: Response = Response {
    outcome: Outcome::Refused(NAME),
    what: "The play stops where that differs from Calico's live pool, even if the CIDR only grows.",
    way: "For more addresses, pin `calico_pool_cidr` to the old CIDR, widen `kube_pods_subnet`, and add a second IPPool.",
};

pub fn fill(variables: &Variables, cluster: &mut Cluster) {
    let policy = &mut cluster.on_change;
    policy.reissue = Reissue::WhenNameIsMissing;
    policy.notes = &[(Topic::ServiceCidr, "Kubespray reissues the certificate in the same run.")];
    if !variables.is("kube_network_plugin", "calico") {
        return;
    }
    for (switch, suffix, family) in [("ipv4_stack", "", ""), ("ipv6_stack", "_ipv6", "IPv6 ")] {
        if variables.flag(switch) != Some(true) {
            continue;
        }
        let own = format!("calico_pool_cidr{suffix}");
        let name = if variables.field(&own).is_present() { own } else { format!("kube_pods_subnet{suffix}") };
        let pool = variables
            .value(&name)
            .filter(|cidr| net::parse_cidr(&cidr.value, LeadingZeros::Refused).is_some());
        let label = format!("the CIDR of Calico's {family}pool");
        policy.guard(label, Some(Topic::PodCidr), pool.into_iter().collect(), &DIFFERS_FROM_POOL);
        let size = variables.value(&format!("calico_pool_blocksize{suffix}"));
        policy.guard(
            format!("Calico's {family}block size"),
            None,
            size.into_iter().collect(),
            &DIFFERS_FROM_POOL,
        );
    }
}
