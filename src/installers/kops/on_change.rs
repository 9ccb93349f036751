//! What kOps makes of a changed spec. It guards only its etcd clusters, and AWS its networks.

use super::NAME;
use super::cloud::Cloud;
use super::spec::Spec;
use crate::base::wording::quote;
use crate::base::{Set, Sourced};
use crate::cluster::Cluster;
use crate::cluster::change_policy::{Outcome, Reissue, Response, as_text};
use crate::installers::shared::changes::{know_by_name, stated};
use crate::installers::shared::{Setting, Value};

static FIXED_BY_AWS: Response = Response {
    outcome: Outcome::Impossible,
    what: "kOps stores the spec, and then `kops update cluster` fails, because AWS cannot change it.",
    way: "For more addresses, add a new subnet, if need be in `additionalNetworkCIDRs`, and move the instance groups to it.",
};

static ETCD_IS_FIXED: Response = Response {
    outcome: Outcome::Refused(NAME),
    what: "kOps does not let you remove an etcd cluster, or a member change its instance group or encryption.",
    way: "A member can be replaced by one of another name.",
};

pub fn fill(spec: &Spec, cluster: &mut Cluster) {
    cluster.on_change.reissue = Reissue::WithNewMachines;
    know_by_name(&Setting::of(spec.cluster.name()), cluster);
    let issuer = Setting::of(spec.at("kubeAPIServer.serviceAccountIssuer"));
    if issuer.is_given() {
        let further = Setting::of(spec.at("kubeAPIServer.additionalServiceAccountIssuers"));
        cluster.on_change.token_issuers = [issuer.values(), further.values()].concat();
    }
    if spec.is_on(Cloud::Aws) {
        guard_networks(spec, cluster);
    }
    guard_etcd(spec, cluster);
}

/// The CIDR of a network that kOps did not make only describes it.
fn guard_networks(spec: &Spec, cluster: &mut Cluster) {
    let policy = &mut cluster.on_change;
    if spec.at("networkID").is_unset() {
        policy.guard("the VPC's CIDR", None, as_text(spec.ranges.network.as_slice()), &FIXED_BY_AWS);
    }
    for subnet in spec.ranges.subnets.iter().filter(|subnet| subnet.node.get("id").is_unset()) {
        let label = format!("the CIDR of the subnet {}", quote(subnet.node.get("name").str()));
        // kOps stores the blocks that it picks, so they do not shift as subnets are added.
        policy.guard(label, None, as_text(subnet.range.as_slice()), &FIXED_BY_AWS).allows =
            |old, new| !old[0].is_set() && !new[0].is_set();
    }
}

fn guard_etcd(spec: &Spec, cluster: &mut Cluster) {
    let policy = &mut cluster.on_change;
    let all = spec.at("etcdClusters");
    let names = Setting::of_each(all.items().map(|etcd| Setting::of(etcd.get("name"))).collect());
    let at_list = |name: &Value| Sourced::set(name.value.clone(), all.place());
    policy
        .guard(
            "the list of etcd clusters",
            None,
            names.values().iter().map(at_list).collect(),
            &ETCD_IS_FIXED,
        )
        .allows = keeps_all;
    for etcd in all.items() {
        for member in etcd.get("etcdMembers").items() {
            let [name, etcd] = [member, etcd].map(|node| quote(node.get("name").str()));
            let label = |key| format!("`{key}` of the member {name} of the etcd cluster {etcd}");
            let group = stated(&Setting::of(member.get("instanceGroup")));
            policy.guard(label("instanceGroup"), None, group, &ETCD_IS_FIXED);
            let encrypted = Setting::of(member.get("encryptedVolume"));
            // kOps fills in a missing one differently from release to release.
            policy.guard(label("encryptedVolume"), None, encrypted.values().to_vec(), &ETCD_IS_FIXED);
        }
    }
}

fn keeps_all(old: &[Value], new: &[Value]) -> bool {
    let mut kept = Set::default();
    for name in new {
        kept.insert(name.value.clone());
    }
    old.iter().all(|name| kept.contains(&name.value))
}
