//! One cluster at two moments: before and after an upgrade, or an edit.

use serde::Serialize;

use super::Model;
use crate::base::{Set, Sourced};
use crate::cluster::Cluster;

pub struct Transition<'m> {
    pub before: &'m Model<'m>,
    pub after: &'m Model<'m>,
}

/// A fact's value, without its reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum PlainValue {
    One(String),
    Many(Vec<String>),
}

/// A value is `None` where it is not known.
pub struct Difference {
    /// The report's name for it.
    pub fact: &'static str,
    pub before: Option<PlainValue>,
    pub after: Option<PlainValue>,
}

impl Transition<'_> {
    pub fn differences(&self) -> Vec<Difference> {
        let (Some(before), Some(after)) = (&self.before.cluster, &self.after.cluster) else {
            return Vec::new();
        };
        let mut differences = Vec::new();
        for ((fact, before), (_, after)) in facts(before).into_iter().zip(facts(after)) {
            if before != after {
                differences.push(Difference { fact, before, after });
            }
        }
        differences
    }
}

fn facts(cluster: &Cluster) -> [(&'static str, Option<PlainValue>); 6] {
    let mut seen = Set::default();
    let sans = cluster.sans.iter().map(|san| san.value.clone()).filter(|san| seen.insert(san.clone()));
    [
        ("clusterDomain", Some(PlainValue::One(cluster.domain.value.clone()))),
        ("serviceCidrs", many(&cluster.service_ranges)),
        ("podCidrs", many(&cluster.pod_ranges)),
        ("apiServiceIp", cluster.api_service_ip().map(|address| PlainValue::One(address.value.to_string()))),
        ("dnsServiceIps", many(&cluster.dns_service_ips)),
        ("apiServerSans", Some(PlainValue::Many(sans.collect()))),
    ]
}

fn many<T: ToString>(values: &[Sourced<T>]) -> Option<PlainValue> {
    if values.is_empty() {
        return None;
    }
    Some(PlainValue::Many(values.iter().map(|value| value.value.to_string()).collect()))
}
