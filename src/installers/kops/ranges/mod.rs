//! The ranges of a cluster once kOps has filled in its defaults. Nothing is judged here.

mod subnets;

use subnets::Subnet;

use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Sourced, sorted_by};
use crate::input::yaml::Node;
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::object::Object;

pub const FIXED_SERVICE_RANGE: &str = "100.64.0.0/13";
/// The release that stops cutting the service CIDR from `nonMasqueradeCIDR`.
pub const FIXED_SINCE: u16 = 28;

/// A range is masked. One that is malformed, blanked out or left to the cloud is `None`.
pub struct Ranges<'t> {
    pub is_ipv6: Option<bool>,
    pub network: Option<Sourced<IpNet>>,
    pub additional: Vec<Sourced<IpNet>>,
    pub non_masquerade: Option<Sourced<IpNet>>,
    pub pods: Option<Sourced<IpNet>>,
    pub services: Option<Sourced<IpNet>>,
    pub subnets: Vec<Subnet<'t>>,
    /// On GCE with alias ranges, kOps replaces all ranges by free blocks unless all are set.
    pub is_left_to_gce: bool,
    /// `network` and `additional` in order, or none if one of them cannot be read.
    all_networks: Vec<IpNet>,
}

impl<'t> Ranges<'t> {
    pub fn new(cluster: &Object<'t>, cloud: Option<Cloud>, release: u16) -> Ranges<'t> {
        let is_left_to_gce =
            cloud == Some(Cloud::Gce) && has_alias_ranges(cluster) && !pins_every_range(cluster);
        let network = network(cluster, cloud, release);
        let non_masquerade = if is_left_to_gce { None } else { non_masquerade(cluster, cloud, &network) };
        let listed = cluster.at("additionalNetworkCIDRs");
        let additional: Vec<_> = listed.items().filter_map(written).collect();
        let is_complete =
            network.is_some() && !listed.is_unknown() && additional.len() == listed.items().len();
        let all_networks = if is_complete {
            network.iter().chain(&additional).map(|range| range.value).collect()
        } else {
            Vec::new()
        };
        let unless_set = |path, default: Option<Sourced<IpNet>>| match cluster.at(path) {
            _ if is_left_to_gce => None,
            node if node.is_unset() => default,
            node => written(node),
        };
        let outer = non_masquerade.as_ref();
        Ranges {
            is_ipv6: outer.map(|range| net::is_ipv6(range.value)).or(is_left_to_gce.then_some(false)),
            pods: unless_set("podCIDR", outer.and_then(upper_half)),
            services: unless_set(
                "serviceClusterIPRange",
                outer.and_then(|outer| services(cluster, outer, release)),
            ),
            subnets: subnets::read(cluster, cloud, network.as_ref(), release),
            all_networks: sorted_by(all_networks, IpNet::cmp),
            network,
            additional,
            non_masquerade,
            is_left_to_gce,
        }
    }

    /// None where kOps replaces their CIDRs.
    pub fn own_subnets(&self) -> &[Subnet<'t>] {
        if self.is_left_to_gce { &[] } else { &self.subnets }
    }

    /// Whether the network or an additional range holds all of `range`, if they are all known.
    pub fn networks_hold(&self, range: IpNet) -> Option<bool> {
        let mut enclosing = std::iter::successors(Some(range), IpNet::supernet);
        (!self.all_networks.is_empty()).then(|| enclosing.any(|outer| self.is_a_network(outer)))
    }

    pub fn is_a_network(&self, range: IpNet) -> bool {
        self.all_networks.binary_search(&range).is_ok()
    }
}

pub fn written(node: Node) -> Option<Sourced<IpNet>> {
    let range = net::parse_cidr(node.text()?, LeadingZeros::Refused)?;
    Some(Sourced::set(range.trunc(), node.token()?.place))
}

pub fn has_alias_ranges(cluster: &Object) -> bool {
    cluster.at("networking.gce").is_present() || cluster.at("networking.kindnet").is_present()
}

fn pins_every_range(cluster: &Object) -> bool {
    let mut subnets = cluster.at("subnets").items().map(|subnet| subnet.get("cidr"));
    !cluster.at("podCIDR").is_unset()
        && !cluster.at("serviceClusterIPRange").is_unset()
        && !subnets.any(Node::is_unset)
}

fn network(cluster: &Object, cloud: Option<Cloud>, release: u16) -> Option<Sourced<IpNet>> {
    let node = cluster.at("networkCIDR");
    if !node.is_unset() {
        return if cloud == Some(Cloud::Gce) { None } else { written(node) };
    }
    let default = match cloud? {
        _ if !cluster.at("networkID").is_unset() => return None,
        Cloud::Aws => "172.20.0.0/16",
        Cloud::Azure if release >= 34 => "10.0.0.0/16",
        _ => return None,
    };
    Some(Sourced::default(net::literal(default), "kOps's default network on this cloud.").at(node.place()))
}

fn non_masquerade(
    cluster: &Object,
    cloud: Option<Cloud>,
    network: &Option<Sourced<IpNet>>,
) -> Option<Sourced<IpNet>> {
    let node = cluster.at("nonMasqueradeCIDR");
    let follows_network = cloud == Some(Cloud::Aws)
        && cluster.at("networking.amazonvpc").is_present()
        && cluster.at("networkCIDR").is_unset()
        && node.str() != "::/0";
    if follows_network {
        let because = "With `amazonvpc` and no `networkCIDR`, kOps uses the network's CIDR.";
        return network.as_ref().map(|network| network.derive(network.value, because));
    }
    if node.is_unset() {
        return Some(Sourced::default(net::literal("100.64.0.0/10"), "kOps's default.").at(node.place()));
    }
    written(node)
}

fn upper_half(outer: &Sourced<IpNet>) -> Option<Sourced<IpNet>> {
    if net::is_ipv6(outer.value) {
        return None;
    }
    let bits = net::host_bits(outer.value).checked_sub(1)?;
    let half = IpNet::new(net::nth(outer.value, 1 << bits)?, outer.value.prefix_len() + 1).ok()?;
    Some(outer.derive(half, format!("The upper half of `nonMasqueradeCIDR`, `{}`.", outer.value)))
}

fn services(cluster: &Object, outer: &Sourced<IpNet>, release: u16) -> Option<Sourced<IpNet>> {
    let (range, because) = if net::is_ipv6(outer.value) {
        ("fd00:5e4f:ce::/108", "kOps's default for an IPv6 cluster.")
    } else if release >= FIXED_SINCE {
        (FIXED_SERVICE_RANGE, "The default since kOps 1.28, whatever `nonMasqueradeCIDR` is.")
    } else {
        let start = IpNet::new(outer.value.network(), (outer.value.prefix_len() + 3).max(12)).ok()?;
        let because = format!(
            "Up to kOps 1.27, the first eighth of `nonMasqueradeCIDR`, `{}`, and at most a /12.",
            outer.value
        );
        return Some(outer.derive(start, because));
    };
    Some(Sourced::default(net::literal(range), because).at(cluster.at("serviceClusterIPRange").place()))
}
