//! How many nodes fit, and how many are asked for.

use super::description::Description;
use crate::base::{Sourced, net};
use crate::cluster::Cluster;
use crate::input::terraform::Resource;
use crate::installers::shared::Setting;
use crate::installers::shared::cloud::{Source, setting};
use crate::installers::shared::ranges::Range;

const ADDRESSES_THAT_GOOGLE_KEEPS: u128 = 4;
const ZONES_OF_A_REGION: usize = 3;

pub fn read(source: &Source, stated: &Description, node_subnet: Option<Range>, cluster: &mut Cluster) {
    // Autopilot chooses each node's pod limit, and the number of nodes.
    if stated.is_autopilot {
        return;
    }
    if let Some(pods) = stated.max_pods.or_default("110", "GKE's default limit of pods on a node.").number() {
        let addresses = (2 * u128::from(pods.value)).next_power_of_two();
        let mask = 32u8.saturating_sub(addresses.ilog2() as u8);
        if let Some(range) = cluster.pod_ranges.first() {
            cluster.room.cut_into_blocks(range, mask);
        } else {
            cluster.room.node_limits.extend(room_in_size(&stated.pod_cidr, mask));
        }
        cluster.room.pods_per_node = Some(pods.with(pods.value.into()));
    }
    if let Some(subnet) = node_subnet.filter(|subnet| !net::is_ipv6(subnet.value)) {
        let addresses = (1u128 << net::host_bits(subnet.value)).saturating_sub(ADDRESSES_THAT_GOOGLE_KEEPS);
        let because = format!("Each node takes an address of the node subnet `{}`.", subnet.value);
        cluster.room.node_limits.push(subnet.derive(addresses, because));
    }
    match source {
        Source::Command(command) => {
            let count = command.get("--num-nodes").or_default("3", "gcloud's default.");
            cluster.room.request(count.number(), command.get("--max-nodes").number(), zones(source));
        }
        Source::Terraform(resource) if !resource.exists() => request_pools(*resource, zones(source), cluster),
        _ => {}
    }
}

/// A size alone leaves open where the pod CIDR lies, but not how many blocks it has.
fn room_in_size(pod_cidr: &Setting, mask: u8) -> Option<Sourced<u128>> {
    let size = pod_cidr.value()?;
    let length: u8 = size.value.strip_prefix('/')?.parse().ok()?;
    let because = format!("Each node gets a /{mask} of the /{length} that GKE picks for pods.");
    Some(size.derive(1 << mask.checked_sub(length)?, because))
}

/// Counts are for each zone. Where the zones are not known, there is at least one.
fn zones(source: &Source) -> usize {
    let listed = source.get(["--node-locations", "", "node_locations", ""]).split_at_commas();
    let location = source.get(["--location --region --zone -z", "", "location", ""]);
    match listed {
        Setting::Given(zones) => zones.len(),
        Setting::Unset(_) if location.text().split('-').count() == 2 => ZONES_OF_A_REGION,
        _ => 1,
    }
}

fn request_pools(resource: Resource, zones: usize, cluster: &mut Cluster) {
    if !setting(&resource.at("remove_default_node_pool")).is("true") {
        cluster.room.request(setting(&resource.at("initial_node_count")).number(), None, zones);
    }
    let mut pools = resource.at("node_pool").items();
    let separate = resource.referrers("google_container_node_pool", "cluster");
    pools.extend(separate.into_iter().filter(|pool| pool.is_single()).map(Resource::body));
    for pool in pools {
        // A pool may have blocks of another size, or from another range.
        if !pool.at("max_pods_per_node").is_unset() || !pool.at("network_config.pod_range").is_unset() {
            continue;
        }
        let get = |path| setting(&pool.at(path));
        let zones = match get("node_locations") {
            Setting::Unset(_) => zones,
            listed => listed.values().len().max(1),
        };
        let count = get("node_count").or(get("initial_node_count"));
        cluster.room.request(count.number(), get("autoscaling.max_node_count").number(), zones);
    }
}
