//! The nearest private CIDR of a given size that nothing uses.

use crate::base::net::{self, IpNet};
use crate::base::sorted_by;

const PRIVATE: [&str; 4] = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fd00::/8"];
/// Carriers and Tailscale use it, so only a CIDR that is in it already may stay.
const SHARED: &str = "100.64.0.0/10";
const DOCKER_BRIDGE: &str = "172.17.0.0/16";

/// `within` is the network that it has to stay in, if any.
pub fn nearest(wanted: IpNet, within: Option<IpNet>, taken: &[IpNet]) -> Option<IpNet> {
    let mut pools: Vec<IpNet> = PRIVATE.map(net::literal).into();
    pools.extend(Some(net::literal(SHARED)).filter(|shared| shared.contains(&wanted)));
    if let Some(network) = within {
        pools = vec![network];
    }
    let bridge = net::literal(DOCKER_BRIDGE);
    let obstacles = taken.iter().chain([&bridge]).filter(|range| net::same_family(**range, wanted));
    let obstacles = sorted_by(obstacles.map(|range| bounds(*range)).collect(), Ord::cmp);
    let size = 1u128.checked_shl(net::host_bits(wanted).into())?;
    let start = bounds(wanted).0;
    let mut best: Option<(u128, IpNet)> = None;
    for pool in pools.into_iter().filter(|pool| net::same_family(*pool, wanted)) {
        for gap in gaps(bounds(pool), &obstacles) {
            let Some(found) = nearest_in(gap, start, size) else { continue };
            // Of two that are as near, the higher reads as "the next one".
            if best.is_none_or(|(distance, _)| found.abs_diff(start) <= distance) {
                let address = net::nth(pool, found - bounds(pool).0)?;
                best = Some((found.abs_diff(start), IpNet::new(address, wanted.prefix_len()).ok()?));
            }
        }
    }
    Some(best?.1)
}

/// The first and the last address.
type Bounds = (u128, u128);

fn bounds(range: IpNet) -> Bounds {
    (net::number_of(range.network()), net::number_of(range.broadcast()))
}

/// The stretches of a pool that the obstacles, which are in order, leave free.
fn gaps((mut next, last): Bounds, obstacles: &[Bounds]) -> Vec<Bounds> {
    let mut gaps = Vec::new();
    for &(start, end) in obstacles.iter().take_while(|(start, _)| *start <= last) {
        if start > next {
            gaps.push((next, start - 1));
        }
        if end >= last {
            return gaps;
        }
        next = next.max(end + 1);
    }
    gaps.push((next, last));
    gaps
}

fn nearest_in((first, last): Bounds, wanted: u128, size: u128) -> Option<u128> {
    let lowest = first.checked_next_multiple_of(size)?;
    let highest = last.checked_sub(size - 1)? / size * size;
    (lowest <= highest).then(|| wanted.clamp(lowest, highest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free(wanted: &'static str, taken: &[&'static str]) -> Option<String> {
        let taken: Vec<_> = taken.iter().map(|range| net::literal(range)).collect();
        nearest(net::literal(wanted), None, &taken).map(|range| range.to_string())
    }

    #[test]
    fn the_nearest_may_be_below_or_in_another_private_block() {
        assert_eq!(free("10.97.0.0/16", &["10.96.0.0/12"]).unwrap(), "10.95.0.0/16");
        assert_eq!(free("10.110.0.0/16", &["10.96.0.0/12"]).unwrap(), "10.112.0.0/16");
        assert_eq!(free("192.168.0.0/16", &["192.168.1.0/24"]).unwrap(), "172.31.0.0/16");
        assert_eq!(free("10.0.0.0/15", &["10.0.0.0/8"]).unwrap(), "172.18.0.0/15");
        assert_eq!(free("fd00::/108", &["fd00::/64"]).unwrap(), "fd00:0:0:1::/108");
    }

    #[test]
    fn none_is_free_where_none_fits() {
        assert_eq!(free("10.0.0.0/8", &["10.1.0.0/16"]), None);
        assert_eq!(free("::/0", &["fd00::/64"]), None);
    }
}
