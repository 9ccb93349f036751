//! The namespaces that the API server makes for itself.

use crate::base::Version;

#[derive(Clone, Debug)]
pub struct SystemNamespace {
    pub name: &'static str,
    pub deletable: bool,
    pub because: &'static str,
}

/// Each with the first minor release that makes it, and whether it may be deleted.
const NAMESPACES: [(&str, u16, bool, &str); 4] = [
    ("default", 0, false, "Holds the API Service, and objects that name no namespace."),
    ("kube-system", 3, false, "Holds the cluster's own components."),
    ("kube-public", 6, false, "Holds what any client may read."),
    ("kube-node-lease", 14, true, "Holds the nodes' heartbeats."),
];

/// All of them are made at start, and made again within a minute if they are missing.
pub fn system_namespaces(kubernetes: Version) -> Vec<SystemNamespace> {
    NAMESPACES
        .into_iter()
        .filter(|&(_, minor, ..)| kubernetes.since(1, minor))
        .map(|(name, _, deletable, because)| SystemNamespace { name, deletable, because })
        .collect()
}
