//! What the network operator lets change. An install-config is held to the same, as the record of the cluster.

use super::OPENSHIFT;
use crate::base::net;
use crate::cluster::Cluster;
use crate::cluster::change_policy::{Outcome, Response, Topic, Upkeep, cidrs};
use crate::input::yaml::Node;
use crate::installers::shared::loose_keys::at;
use crate::installers::shared::{Setting, Value};

const WAY: &str = "The second family can be added or removed. With OVN-Kubernetes, a pod CIDR can also grow from the \
    same address, with the same `hostPrefix`.";

static REFUSED_BY_OPERATOR: Response =
    Response { outcome: Outcome::Refused(OPENSHIFT), what: "The network operator refuses that.", way: WAY };

static READ_ONCE: Response = Response {
    outcome: Outcome::Impossible,
    what: "The installer reads this file only once, and the network operator refuses such a change.",
    way: WAY,
};

/// `networking` holds `clusterNetwork`. Set the CIDRs first.
pub fn fill(networking: Node, is_object: bool, cluster: &mut Cluster) {
    let response = if is_object { &REFUSED_BY_OPERATOR } else { &READ_ONCE };
    cluster.on_change.upkeep = Upkeep::ByPlatform;
    cluster.guard(Topic::ServiceCidr, response).allows = only_second_family_differs;
    let is_ovn = matches!(at(networking, "networkType").str(), "" | "OVNKubernetes");
    cluster.guard(Topic::PodCidr, response).allows = if is_ovn {
        |old, new| only_second_family_differs(old, new) || only_grows(old, new)
    } else {
        only_second_family_differs
    };
    let entries = at(networking, "clusterNetwork");
    let prefixes = match entries.items().len() {
        0 => Setting::of(entries).or_default("23", "The installer's default."),
        _ => Setting::of_each(entries.items().map(|entry| Setting::of(at(entry, "hostPrefix"))).collect()),
    };
    cluster
        .on_change
        .guard("`hostPrefix`", Some(Topic::PodCidr), prefixes.values().to_vec(), response)
        .allows = |old, new| old.iter().zip(new).all(|(old, new)| old.value == new.value);
}

fn only_second_family_differs(old: &[Value], new: &[Value]) -> bool {
    let (old, new) = (cidrs(old), cidrs(new));
    let (fewer, more) = if old.len() < new.len() { (old, new) } else { (new, old) };
    more.strip_prefix(&fewer[..])
        .is_some_and(|rest| rest.iter().all(|&cidr| !net::same_family(cidr, more[0])))
}

fn only_grows(old: &[Value], new: &[Value]) -> bool {
    let (old, new) = (cidrs(old), cidrs(new));
    old.len() == new.len()
        && old.iter().zip(&new).all(|(old, new)| new.network() == old.network() && new.contains(old))
}
