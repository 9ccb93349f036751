//! How many Services, nodes and pods the ranges have room for.

use super::Cluster;
use crate::base::Sourced;
use crate::base::net::{self, IpNet};

/// Until 1.34 the API server keeps a bitmap of an IPv6 range, and uses only this much of it.
const IPV6_BITMAP_BITS: u8 = 16;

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

    /// Each node needs a block of every pod range, so the tightest one counts.
    pub fn node_capacity(&self) -> Option<Sourced<u128>> {
        let (range, mask) = self.node_blocks().min_by_key(|(range, mask)| mask - range.value.prefix_len())?;
        let because = format!("Each node gets a /{mask} of the pod range `{}`.", range.value);
        Some(range.derive(power(mask - range.value.prefix_len()), because))
    }

    pub fn pods_per_node(&self) -> Option<Sourced<u128>> {
        let (range, mask) =
            self.node_blocks().min_by_key(|(range, mask)| range.value.max_prefix_len() - mask)?;
        let because = format!(
            "The addresses of a /{mask}, less two. The kubelet's `maxPods`, 110 by default, limits them too."
        );
        Some(range.derive(power(range.value.max_prefix_len() - mask).saturating_sub(2), because))
    }

    /// Each pod range with a node mask that fits it.
    fn node_blocks(&self) -> impl Iterator<Item = (&Sourced<IpNet>, u8)> {
        let pairs = self.pod_ranges.iter().zip(self.node_masks.iter().map(|mask| mask.value));
        pairs.filter(|(range, mask)| (range.value.prefix_len()..=range.value.max_prefix_len()).contains(mask))
    }
}

fn power(bits: u8) -> u128 {
    2u128.saturating_pow(bits.into())
}
