//! Services, from manifests and from kubectl's table.

use std::net::IpAddr;

use super::Reader;
use crate::base::{Place, Sourced};

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct Service {
    pub name: String,
    pub namespace: String,
    pub place: Place,
    /// Empty where the API server is left to choose, or the Service is headless.
    pub cluster_ips: Vec<Sourced<IpAddr>>,
    pub is_headless: bool,
    pub external_name: Option<String>,
}
