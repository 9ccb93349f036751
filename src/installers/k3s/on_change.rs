//! What k3s and RKE2 make of changed settings. A lone server checks nothing.

use crate::cluster::Cluster;
use crate::cluster::change_policy::{NEW_CLUSTER, Outcome, Reissue, Response, Topic};

static STAYS_SINGLE_STACK: Response = Response {
    outcome: Outcome::Unsupported,
    what: "By its manual, a cluster that was made with one family cannot be given a second. No existing Node gets a block of it.",
    way: NEW_CLUSTER,
};

const SERVERS_MUST_AGREE: &str =
    "A server is also refused where it differs in this from the one that it joins.";

/// Set the domain and the CIDRs first.
pub fn fill(cluster: &mut Cluster) {
    cluster.derive_token_issuer_from_domain();
    cluster.on_change.reissue = Reissue::WhenNameIsMissing;
    cluster.on_change.notes = &[
        (Topic::ServiceCidr, SERVERS_MUST_AGREE),
        (Topic::PodCidr, "The server is one process with it, and exits too."),
        (Topic::Domain, SERVERS_MUST_AGREE),
        (Topic::DnsAddress, SERVERS_MUST_AGREE),
    ];
    for topic in [Topic::PodCidr, Topic::ServiceCidr] {
        cluster.guard(topic, &STAYS_SINGLE_STACK).allows = |old, new| new.len() <= old.len();
    }
}
