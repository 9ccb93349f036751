//! The plugins that CoreDNS's own builds have, and in which releases.

use crate::base::Version;

/// The releases that have something.
#[derive(Clone, Copy, PartialEq)]
pub enum Releases {
    All,
    /// From 1.x.y on.
    Since(u16, u16),
    /// Gone from 1.x.y on.
    Before(u16, u16),
}

impl Releases {
    pub fn include(self, release: Version) -> bool {
        match self {
            Releases::All => true,
            Releases::Since(minor, patch) => release >= Version::new(1, minor, patch),
            Releases::Before(minor, patch) => release < Version::new(1, minor, patch),
        }
    }
}

use Releases::{All, Before, Since};

const PLUGINS: &[(&str, Releases)] = &[
    (
        "forward kubernetes errors health cache hosts rewrite template log loop reload loadbalance prometheus \
         bind file autopath auto root metadata nsid debug trace pprof dnstap chaos dnssec tls route53 \
         k8s_external secondary etcd erratic whoami on",
        All,
    ),
    ("proxy", Before(5, 0)),
    ("federation", Before(7, 0)),
    ("ready cancel grpc", Since(5, 0)),
    ("any", Since(5, 1)),
    ("azure", Since(6, 2)),
    ("clouddns sign", Since(6, 3)),
    ("acl", Since(6, 4)),
    ("transfer", Since(6, 5)),
    ("bufsize", Since(6, 6)),
    ("dns64", Since(7, 0)),
    ("local", Since(8, 1)),
    ("minimal", Since(8, 4)),
    ("geoip header", Since(8, 5)),
    ("tsig", Since(9, 4)),
    ("view", Since(10, 0)),
    ("timeouts", Since(10, 1)),
    ("multisocket", Since(12, 0)),
    ("quic", Since(12, 2)),
    ("nomad", Since(13, 0)),
    ("grpc_server https https3", Since(14, 0)),
    ("proxyproto", Since(14, 3)),
    ("shed", Since(14, 7)),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    PLUGINS.iter().flat_map(|(names, _)| names.split(' '))
}

pub fn releases(name: &str) -> Option<Releases> {
    let (_, releases) = PLUGINS.iter().find(|(names, _)| crate::base::among(names, name))?;
    Some(*releases)
}

/// A plugin's name that nobody would take for a zone, as they would `local`.
pub fn is_plain_name(word: &str) -> bool {
    word != "local" && releases(word).is_some()
}
