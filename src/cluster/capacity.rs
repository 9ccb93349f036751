//! How many Services, nodes and pods the ranges have room for.

use super::Cluster;
use crate::base::Sourced;
use crate::base::net::{self, IpNet};

/// Until 1.34 the API server keeps a bitmap of an IPv6 range, and uses only this much of it.
const IPV6_BITMAP_BITS: u8 = 16;

/// What a platform knows of its nodes, where the controller manager's `node_masks` do not tell it all.
#[derive(Clone, Debug, Default)]
pub struct Room {
    /// How many nodes each range or subnet has room for.
    pub node_limits: Vec<Sourced<u128>>,
    pub pods_per_node: Option<Sourced<u128>>,
    /// The nodes that the input asks for, and those that autoscaling may make of them.
    pub requested_nodes: Option<Sourced<u128>>,
    pub most_nodes: Option<Sourced<u128>>,
}

impl Room {
    /// Each node takes a block with the prefix length `mask`.
    pub fn cut_into_blocks(&mut self, range: &Sourced<IpNet>, mask: u8) {
        let blocks = mask.checked_sub(range.value.prefix_len()).map_or(0, power);
        let because = format!("Each node gets a /{mask} of the pod CIDR `{}`.", range.value);
        self.node_limits.push(range.derive(blocks, because));
    }

    /// Counts a group of nodes that starts with `count` and may grow to `ceiling`, in each of its zones.
    pub fn request(&mut self, count: Option<Sourced<u32>>, ceiling: Option<Sourced<u32>>, zones: usize) {
        let ceiling = ceiling.or_else(|| count.clone());
        for (total, more) in [(&mut self.requested_nodes, count), (&mut self.most_nodes, ceiling)] {
            let Some(mut more) = more else { continue };
            more.because = match zones {
                1 => "The number of nodes".into(),
                _ => format!("The number of nodes in each of {zones} zones").into(),
            };
            let (before, added) =
                (total.as_ref().map_or(0, |sum| sum.value), u128::from(more.value) * zones as u128);
            // The sum is shown at the group that makes up most of it.
            let shown = total.get_or_insert_with(|| more.with(0));
            if added > before {
                *shown = more.with(0);
            }
            shown.value = before + added;
        }
    }
}

impl Cluster {
    /// In the first range, from which a Service gets its address unless it asks for another family.
    pub fn service_capacity(&self) -> Option<Sourced<u128>> {
        let range = self.service_ranges.first()?;
        let bits = net::host_bits(range.value);
        let (count, limit) = match range.value {
            IpNet::V4(_) => (power(bits).saturating_sub(2), "less its network and broadcast addresses"),
            _ if bits > IPV6_BITMAP_BITS && !self.kubernetes_version.value.since(1, 34) => {
                (power(IPV6_BITMAP_BITS) - 1, "of which this API server uses only the first 65,536")
            }
            _ => (power(bits) - 1, "less its network address"),
        };
        Some(range.derive(count, format!("The addresses of `{}`, {limit}.", range.value)))
    }

    /// Each node needs a block of every pod CIDR, so the tightest one counts.
    pub fn node_capacity(&self) -> Option<Sourced<u128>> {
        let of_masks = self.node_blocks().map(|(range, mask)| {
            let because = format!("Each node gets a /{mask} of the pod CIDR `{}`.", range.value);
            range.derive(power(mask - range.value.prefix_len()), because)
        });
        of_masks.chain(self.room.node_limits.iter().cloned()).min_by_key(|nodes| nodes.value)
    }

    pub fn pods_per_node(&self) -> Option<Sourced<u128>> {
        if self.room.pods_per_node.is_some() {
            return self.room.pods_per_node.clone();
        }
        let (range, mask) =
            self.node_blocks().min_by_key(|(range, mask)| range.value.max_prefix_len() - mask)?;
        let because = format!(
            "The addresses of a /{mask}, less two. The kubelet's `maxPods`, 110 by default, limits them too."
        );
        Some(range.derive(power(range.value.max_prefix_len() - mask).saturating_sub(2), because))
    }

    /// Each pod CIDR with a node mask that fits it.
    fn node_blocks(&self) -> impl Iterator<Item = (&Sourced<IpNet>, u8)> {
        let pairs = self.pod_ranges.iter().zip(self.node_masks.iter().map(|mask| mask.value));
        pairs.filter(|(range, mask)| (range.value.prefix_len()..=range.value.max_prefix_len()).contains(mask))
    }
}

fn power(bits: u8) -> u128 {
    2u128.saturating_pow(bits.into())
}
