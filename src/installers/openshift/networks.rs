//! The machine, service and pod networks, as the installer and the network operator judge them.

use crate::base::{Sourced, net};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::Validator;
use crate::input::yaml::{Kind, Node};
use crate::installers::shared::loose_keys::{at, warn_of_unknown};
use crate::installers::shared::overlap::{self, Side};
use crate::installers::shared::ranges::{self, Limits, Range};
use crate::installers::shared::{ADDRESS_FAMILY, NODE_MASK, Setting, place_of};

/// The last four are older spellings, which the installer still converts.
const KEYS: &str = "networkType machineNetwork clusterNetwork serviceNetwork clusterNetworkMTU ovnKubernetesConfig \
    type machineCIDR serviceCIDR clusterNetworks";
const DEFAULT: &str = "The installer's default.";
const OVN: &str = "OVNKubernetes";
const JOIN_RANGE: &str = "100.64.0.0/16";
const OVN_RANGES: [&str; 6] =
    [JOIN_RANGE, "100.88.0.0/16", "169.254.0.0/17", "fd98::/64", "fd97::/64", "fd69::/112"];
const IPV6_FIRST_PLATFORMS: [&str; 3] = ["baremetal", "vsphere", "openstack"];

const PODS: &str = "the pod CIDR";
const SERVICES: &str = "the service CIDR";
const MACHINES: &str = "the machine network";
/// Each pair of ranges is compared, so a list past any real one is left to the rules.
const MOST_COMPARED: usize = 64;

pub fn read_install_config(root: Node, cluster: &mut Cluster, validator: &mut Validator) {
    let networking = at(root, "networking");
    warn_of_unknown(networking, KEYS, "The installer", validator.findings);
    let field = |key| at(networking, key);
    let plugin = Setting::of(field("networkType")).or(Setting::of(field("type"))).or_default(OVN, DEFAULT);
    let is_withdrawn = plugin.is("OpenShiftSDN") || plugin.is("Kuryr");
    if let Some(token) = field("networkType").token()
        && is_withdrawn
        && validator.program.is_some()
        && cluster.tool_version.value.since(4, 15)
    {
        validator
            .invalid(&token, "new clusters can no longer have this plugin")
            .help("Use `OVNKubernetes`. For an installer before 4.15, give its version as `toolVersion`.");
    }

    let entries = if field("clusterNetworks").is_present() {
        field("clusterNetworks")
    } else {
        field("clusterNetwork")
    };
    let limits = Limits { refuses_host_bits: true, ..Limits::NONE };
    let pods = cidrs_of(entries, validator).or_default("10.128.0.0/14", DEFAULT);
    cluster.pod_ranges = ranges::read(pods.values(), limits, validator);
    let services = list(field("serviceNetwork"), validator).or(Setting::of(field("serviceCIDR")));
    let service_limits = Limits { most_bits: 20, one_per_family: true, ..limits };
    cluster.service_ranges =
        ranges::read(services.or_default("172.30.0.0/16", DEFAULT).values(), service_limits, validator);
    let machines = cidrs_of(field("machineNetwork"), validator).or(Setting::of(field("machineCIDR")));
    let machines = ranges::read(machines.or_default("10.0.0.0/16", DEFAULT).values(), limits, validator);

    let needs_prefix = plugin.is(OVN) || is_withdrawn;
    read_host_prefixes(entries, needs_prefix, true, cluster, validator);
    check_families(&[(PODS, &cluster.pod_ranges), (MACHINES, &machines)], &cluster.service_ranges, validator);
    check_primary_family(root, &cluster.service_ranges, validator);
    let sides = sides(cluster, &machines);
    check_overlaps(&sides, validator);
    let moved_join = at(networking, "ovnKubernetesConfig.ipv4.internalJoinSubnet");
    check_reserved(&sides, plugin.is(OVN), moved_join, validator);
    cluster
        .networks
        .extend(machines.into_iter().map(|range| Network::new(NetworkRole::Network, MACHINES, range)));
}

pub fn read_object(root: Node, cluster: &mut Cluster, validator: &mut Validator) {
    let has_spec = root.at("spec.clusterNetwork").is_present() || root.at("spec.serviceNetwork").is_present();
    let spec = root.get(if has_spec { "spec" } else { "status" });
    let entries = spec.get("clusterNetwork");
    cluster.pod_ranges = ranges::read(cidrs_of(entries, validator).values(), Limits::NONE, validator);
    let services = list(spec.get("serviceNetwork"), validator);
    cluster.service_ranges =
        ranges::read(services.values(), Limits { one_per_family: true, ..Limits::NONE }, validator);
    read_host_prefixes(entries, spec.get("networkType").str() == OVN, false, cluster, validator);
    check_families(&[(PODS, &cluster.pod_ranges)], &cluster.service_ranges, validator);
    check_overlaps(&sides(cluster, &[]), validator);
}

fn list(field: Node, validator: &mut Validator) -> Setting {
    if field.kind() == Kind::Map || field.token().is_some() {
        validator.invalid_at(field.place(), "it must be a list, even with one entry");
        return Setting::Unknown;
    }
    Setting::of(field)
}

/// The `cidr` of each entry of a list.
fn cidrs_of(entries: Node, validator: &mut Validator) -> Setting {
    if entries.items().len() == 0 {
        return list(entries, validator);
    }
    for entry in entries.items() {
        validator.required(at(entry, "cidr"), "each entry is a mapping with this key");
    }
    Setting::of_each(entries.items().map(|entry| Setting::of(at(entry, "cidr"))).collect())
}

/// Nodes draw on all ranges of a family, so those add up.
fn read_host_prefixes(
    entries: Node,
    is_needed: bool,
    is_installer: bool,
    cluster: &mut Cluster,
    validator: &mut Validator,
) {
    let mut prefixes: Vec<Option<Sourced<u32>>> = Vec::new();
    for entry in entries.items() {
        let field = at(entry, "hostPrefix");
        if is_needed && entry.kind() == Kind::Map && !at(entry, "hostSubnetLength").is_present() {
            validator.required(field, "it sets the size of each node's block, and has no default");
        }
        prefixes.push(Setting::of(field).number().filter(|prefix| is_needed || prefix.value != 0));
    }
    if prefixes.is_empty() {
        prefixes.push(Some(Sourced::default(23, DEFAULT)));
    }
    let mut first_ipv4 = None;
    let mut nodes: Option<Sourced<u128>> = None;
    let mut is_all_known = true;
    for (range, prefix) in cluster.pod_ranges.iter().zip(prefixes) {
        let Some(prefix) = prefix else {
            is_all_known = false;
            continue;
        };
        let is_ipv6 = net::is_ipv6(range.value);
        let longest = u32::from(range.value.max_prefix_len()) - 2;
        let fault = if prefix.value < range.value.prefix_len().into() {
            format!("makes a node's block wider than the whole pod CIDR, `{}`", range.value)
        } else if prefix.value > longest {
            format!("leaves a node no addresses: the longest is {longest}")
        } else if is_installer && is_ipv6 && prefix.value != 64 {
            "is not 64, as it must be for IPv6".to_owned()
        } else if is_installer && !is_ipv6 && *first_ipv4.get_or_insert(prefix.value) != prefix.value {
            "differs from that of the first IPv4 entry".to_owned()
        } else {
            if !is_ipv6 {
                let blocks = 1 << (prefix.value - u32::from(range.value.prefix_len()));
                let because = format!("Each node gets a /{} of `clusterNetwork`.", prefix.value);
                nodes.get_or_insert_with(|| range.derive(0, because)).value += blocks;
                let because = format!(
                    "The addresses of a /{}, less two. The kubelet's `maxPods` limits them too.",
                    prefix.value
                );
                cluster.room.pods_per_node = Some(prefix.derive((1 << (32 - prefix.value)) - 2, because));
            }
            continue;
        };
        is_all_known = false;
        validator
            .refuse(&NODE_MASK, place_of(&prefix), format!("A `hostPrefix` of {} {fault}.", prefix.value))
            .related(range.place.as_ref(), "The pod CIDR")
            .help("Use one `hostPrefix` for all IPv4 entries, such as 23, and 64 for IPv6.");
    }
    if is_all_known {
        cluster.room.node_limits.extend(nodes);
    }
}

/// Each list needs every family that Services have.
fn check_families(lists: &[(&str, &Vec<Range>)], services: &[Range], validator: &mut Validator) {
    for (label, ranges) in lists {
        let is_lacking =
            |wanted: &&Range| !ranges.iter().any(|range| net::same_family(range.value, wanted.value));
        // A single-stack cluster may have machines of either family.
        let is_checked = services.len() == 2 || *label == PODS;
        if let (Some(first), Some(wanted), true) =
            (ranges.first(), services.iter().find(is_lacking), is_checked)
        {
            let family = ranges::family(wanted);
            let message = format!(
                "The service CIDR `{}` is {family}, but {label} has no {family} entry.",
                wanted.value
            );
            let (stated, other) = ranges::stated_first(first, wanted);
            validator
                .refuse(&ADDRESS_FAMILY, place_of(stated), message)
                .related(other.place.as_ref(), "The other list")
                .help("Give all networks the same families.");
        }
    }
}

fn check_primary_family(root: Node, services: &[Range], validator: &mut Validator) {
    let Some(platform) = root.get("platform").fields().next() else { return };
    if let [first, _] = services
        && net::is_ipv6(first.value)
        && !IPV6_FIRST_PLATFORMS.contains(&platform.key())
    {
        let message =
            "IPv6 can come first in a dual-stack cluster only on bare metal, vSphere and OpenStack.";
        validator.refuse(&ADDRESS_FAMILY, place_of(first), message).help("List the IPv4 entries first.");
    }
}

fn sides<'a>(cluster: &'a Cluster, machines: &'a [Range]) -> Vec<Side<'a>> {
    let mut sides = Vec::new();
    for (label, ranges) in
        [(SERVICES, &cluster.service_ranges[..]), (PODS, &cluster.pod_ranges), (MACHINES, machines)]
    {
        sides.extend(ranges.iter().take(MOST_COMPARED).map(|range| (label, range)));
    }
    sides
}

fn check_overlaps(sides: &[Side], validator: &mut Validator) {
    for (index, &side) in sides.iter().enumerate() {
        for &earlier in &sides[..index] {
            if overlap::refuse(earlier, side, validator) {
                break;
            }
        }
    }
}

fn check_reserved(sides: &[Side], has_ovn: bool, moved_join: Node, validator: &mut Validator) {
    let join = moved_join.token().and_then(|token| validator.cidr(&token));
    for &side in sides {
        let docker = ("172.17.0.0/16", "Docker's default bridge network, which the installer warns of");
        overlap::check_reserved(side, docker, &mut validator.speaking_for(None));
        if !has_ovn {
            continue;
        }
        for block in OVN_RANGES.into_iter().filter(|&block| block != JOIN_RANGE || moved_join.is_unset()) {
            let finding =
                overlap::check_reserved(side, (block, "which OVN-Kubernetes uses itself"), validator);
            if let (Some(finding), JOIN_RANGE) = (finding, block) {
                finding.help("Choose other addresses, or move OVN's with `ovnKubernetesConfig.ipv4.internalJoinSubnet`.");
            }
        }
        if let Some(join) = &join {
            overlap::refuse(side, ("OVN's join subnet", join), validator);
        }
    }
}
