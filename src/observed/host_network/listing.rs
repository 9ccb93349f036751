//! The output of `ip route`, `ip addr`, `route -n` and `ifconfig`, and flannel's `subnet.env`.

use std::net::Ipv4Addr;

use super::{HostNetwork, range_of};
use crate::base::Sourced;
use crate::base::net::{self, IpNet};
use crate::base::wording::quote;
use crate::cluster::{Network, NetworkRole, NetworkSource};
use crate::input::Excerpt;

/// How the names start of devices that a CNI, kube-proxy or the node's DNS cache makes.
const CLUSTER_DEVICES: &str = "cni flannel cali tunl vxlan wireguard.cali cilium lxc weave kube- nodelocaldns \
    veth antrea ovn cbr eni azv gke tun-";

/// A route, or an address with its prefix length.
struct Entry<'t> {
    range: Sourced<IpNet>,
    device: &'t str,
    is_route: bool,
    has_gateway: bool,
}

/// Tells what the text was.
pub fn read(text: &Excerpt, host: &mut HostNetwork) -> &'static str {
    let mut kind = "node's routes and addresses";
    let (mut entries, mut gateway, mut interface) = (Vec::new(), None, "");
    for line in text.text().lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [setting] if setting.starts_with("FLANNEL_") => {
                kind = "flannel's subnet.env";
                let ranges = setting.split_once("_NETWORK=").map_or("", |(_, ranges)| ranges);
                ranges
                    .split(',')
                    .for_each(|range| host.add_cni_range(&text.token(range.trim_matches('"')), "flannel"));
            }
            ["default", "via", address, ..] => gateway = range_of(&text.token(address)),
            [first, second, ..] => {
                interface = interface_named(first, second).unwrap_or(interface);
                add_entries(text, &words, interface, &mut entries);
            }
            _ => {}
        }
    }
    let known = host.networks.len();
    let own_block =
        entries.iter().find(|entry| is_cluster_device(entry.device) && net::host_bits(entry.range.value) > 0);
    let outside = entries
        .iter()
        .filter(|entry| !is_cluster_device(entry.device) && !is_other_nodes_block(entry, own_block));
    host.networks.extend(outside.filter_map(Entry::network));
    if host.networks.len() == known {
        host.networks
            .extend(gateway.map(|address| Network::new(NetworkRole::Address, "the node's gateway", address)));
    }
    kind
}

/// The device that a line of `ip addr` or `ifconfig` starts to describe.
fn interface_named<'t>(first: &'t str, second: &'t str) -> Option<&'t str> {
    let is_numbered = first.strip_suffix(':').is_some_and(|number| number.parse::<u32>().is_ok());
    let is_named = second.starts_with("flags=") || ["Link", "UP", "DOWN", "UNKNOWN"].contains(&second);
    if !is_numbered && !is_named {
        return None;
    }
    let name = if is_numbered { second } else { first };
    // `eth0@if7` is one end of a veth pair, as seen inside a pod.
    if name.contains("@if") { Some("veth") } else { name.split(['@', ':']).next() }
}

fn add_entries<'t>(text: &Excerpt, words: &[&'t str], interface: &'t str, entries: &mut Vec<Entry<'t>>) {
    let after = |keyword: &str| words.iter().skip_while(|&&word| word != keyword).nth(1).copied();
    let last = words[words.len() - 1];
    let mut add = |word: &str, mask: Option<&str>, device, is_route, has_gateway| {
        let range = range_of(&text.token(word.trim_start_matches("addr:")));
        entries.extend(range.map(|range| Entry {
            range: masked(range, mask),
            device,
            is_route,
            has_gateway,
        }));
    };
    if let Some(address) = after("inet").or(after("inet6")) {
        // A line that grep picked has no heading above it, but ends with the device.
        let device = if interface.is_empty() && after("scope").is_some() { last } else { interface };
        add(address, after("netmask").or(last.strip_prefix("Mask:")), device, false, false);
    } else if let Some(device) = after("dev").or(after("via").map(|_| "")) {
        // Calico's BGP daemon routes each node's block.
        if after("proto") != Some("bird") {
            add(words[0], None, device, true, after("via").is_some());
        }
    } else if let [destination, gateway, mask, _, ..] = *words
        && mask.starts_with("255.")
    {
        add(destination, Some(mask), last, true, !["0.0.0.0", "*"].contains(&gateway));
    } else if !interface.is_empty() && words[0].starts_with(interface) {
        words
            .iter()
            .filter(|word| word.contains('/'))
            .for_each(|address| add(address, None, interface, false, false));
    }
}

fn masked(range: Sourced<IpNet>, mask: Option<&str>) -> Sourced<IpNet> {
    let length =
        mask.and_then(|mask| mask.parse::<Ipv4Addr>().ok()).map(|mask| mask.to_bits().leading_ones() as u8);
    range.with(length.and_then(|length| IpNet::new(range.value.addr(), length).ok()).unwrap_or(range.value))
}

fn is_cluster_device(device: &str) -> bool {
    CLUSTER_DEVICES.split(' ').any(|prefix| device.starts_with(prefix))
}

/// A CNI with no tunnel routes the other nodes' blocks, which lie next to this node's, over the real network.
fn is_other_nodes_block(entry: &Entry, own_block: Option<&Entry>) -> bool {
    own_block.map(|own| own.range.value).is_some_and(|own| {
        let neighbours = IpNet::new(own.addr(), own.prefix_len().saturating_sub(8)).unwrap_or(own);
        entry.has_gateway
            && entry.range.value.prefix_len() == own.prefix_len()
            && neighbours.contains(&entry.range.value)
    })
}

impl Entry<'_> {
    fn network(&self) -> Option<Network> {
        let range = self.range.value;
        // A VPN takes over the default route with two halves of the address space.
        if range.prefix_len() <= 1 || range.addr().is_loopback() || net::is_link_local(range.addr()) {
            return None;
        }
        let (role, what) = match (net::host_bits(range), self.is_route) {
            (0, false) => (NetworkRole::Address, "address"),
            (0, true) => (NetworkRole::Address, "route"),
            (_, false) => (NetworkRole::Network, "network"),
            (_, true) => (NetworkRole::Network, "route"),
        };
        let on = if self.device.is_empty() { String::new() } else { format!(" on {}", quote(self.device)) };
        let source = if self.has_gateway { NetworkSource::Other } else { NetworkSource::Link };
        Some(Network { source, ..Network::new(role, format!("the node's {what}{on}"), self.range.clone()) })
    }
}
