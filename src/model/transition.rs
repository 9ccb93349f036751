//! One cluster at two moments: before and after an upgrade, or an edit.

use serde::Serialize;

use super::Model;
use crate::base::{Set, Sourced, names, sorted_by};
use crate::cluster::{Cluster, NetworkRole};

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

type Facts = Vec<(&'static str, Option<PlainValue>)>;

impl Transition<'_> {
    /// Of the values that the report gives for every cluster.
    pub fn differences(&self) -> Vec<Difference> {
        self.compare(facts)
    }

    /// Of the settings behind them, and the networks around them.
    pub fn other_differences(&self) -> Vec<Difference> {
        self.compare(other_facts)
    }

    fn compare(&self, facts: fn(&Cluster) -> Facts) -> Vec<Difference> {
        let (Some(before), Some(after)) = (&self.before.cluster, &self.after.cluster) else {
            return Vec::new();
        };
        let mut differences = Vec::new();
        for ((fact, before), (_, after)) in facts(before).into_iter().zip(facts(after)) {
            if essence(fact, &before) != essence(fact, &after) {
                differences.push(Difference { fact, before, after });
            }
        }
        differences
    }
}

/// Without what makes no difference: letter case, and the order of a set.
fn essence(fact: &str, value: &Option<PlainValue>) -> Option<Vec<String>> {
    let items = match value.as_ref()? {
        PlainValue::One(item) => std::slice::from_ref(item),
        PlainValue::Many(items) => items,
    };
    let mut items: Vec<_> = items.iter().map(|item| names::canonical(item)).collect();
    if matches!(fact, "apiServerSans" | "networks") {
        items = sorted_by(items, Ord::cmp);
        items.dedup();
    }
    Some(items)
}

fn other_facts(cluster: &Cluster) -> Facts {
    let masks: Vec<_> = cluster.node_masks.iter().map(|mask| mask.with(format!("/{}", mask.value))).collect();
    let networks = cluster.networks.iter().filter(|network| network.role != NetworkRole::Address);
    let one = |value: &Sourced<String>| PlainValue::One(value.value.clone());
    let version = &cluster.kubernetes_version;
    vec![
        ("kubernetesVersion", (!version.is_assumed()).then(|| PlainValue::One(version.value.to_string()))),
        ("endpoint", cluster.on_change.endpoint.as_ref().map(one)),
        ("nodeMasks", many(&masks)),
        (
            "networks",
            Some(PlainValue::Many(networks.map(|network| network.range.value.to_string()).collect())),
        ),
    ]
}

fn facts(cluster: &Cluster) -> Facts {
    let mut seen = Set::default();
    let sans = cluster.sans.iter().map(|san| san.value.clone()).filter(|san| seen.insert(san.clone()));
    vec![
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
