//! Changes that came to several release series at once.

use crate::base::Version;

/// The first patch of three series that has a change. Every later series has it from the start.
pub struct Backport([Version; 3]);

/// The fallback resolv.conf gains an IPv6 server, and GCP's link-local resolver is tolerated.
pub const DUAL_STACK_FALLBACK: Backport =
    Backport([Version::new(1, 31, 12), Version::new(1, 32, 8), Version::new(1, 33, 4)]);

/// With version 2 of urfave/cli, flags end at any other word, and the values of lists are trimmed.
pub const NEW_FLAG_PARSER: Backport =
    Backport([Version::new(1, 31, 8), Version::new(1, 32, 4), Version::new(1, 33, 0)]);

/// Every `node-external-ip` is a SAN, rather than only the one that is advertised.
pub const ALL_EXTERNAL_SANS: Backport =
    Backport([Version::new(1, 33, 11), Version::new(1, 34, 7), Version::new(1, 35, 4)]);

impl Backport {
    pub fn is_in(&self, release: Version) -> bool {
        let first = self.0.iter().find(|first| first.minor == release.minor).unwrap_or(&self.0[2]);
        release >= *first
    }
}
