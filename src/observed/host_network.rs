//! A node's routes and addresses, and the range that its CNI was given.

use super::Reader;
use crate::base::Sourced;
use crate::base::net::IpNet;
use crate::cluster::Network;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

#[derive(Default)]
pub struct HostNetwork {
    /// Without the CNI's own devices.
    pub networks: Vec<Network>,
    pub cni_ranges: Vec<Sourced<IpNet>>,
}
