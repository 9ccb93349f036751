//! A cluster as the caller gets it.

use serde::Serialize;

use super::location::Locator;
use super::{AddressBlock, Capacity, Fact, SourceLocation, address_map};
use crate::base::Set;
use crate::cluster as model;
use crate::installers::title_of;
pub use crate::model::PlainValue;
use crate::model::{Difference, Model, Transition};

/// What follows from one cluster's input. A value that cannot be known is left out, never guessed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Cluster {
    /// What tells it from the report's other clusters: its name, its API's host, or its file.
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its name in `kubeplumb.yaml`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stated_name: Option<String>,
    /// Of what describes it.
    pub location: SourceLocation,
    pub tool: String,
    /// `tool` as its makers spell it.
    pub tool_title: String,
    pub tool_version: Fact<String>,
    pub kubernetes_version: Fact<String>,
    pub cluster_domain: Fact<String>,
    /// Primary family first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_cidrs: Option<Fact<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_cidrs: Option<Fact<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_service_ip: Option<Fact<String>>,
    /// The cluster DNS Service's address (what the kubelet hands to pods may differ).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dns_service_ips: Option<Fact<Vec<String>>>,
    /// DNS names and addresses that the input determines.
    pub api_server_sans: Vec<Fact<String>>,
    /// SANs known only at run time, in words: "the load balancer's DNS name".
    pub runtime_sans: Vec<String>,
    pub namespaces: Vec<Namespace>,
    /// Indexes into the report's `assumptions`: those that were made for it.
    pub assumptions: Vec<usize>,
    /// Why values are left out.
    pub left_out: Vec<LeftOut>,
    pub capacity: Capacity,
    /// Every range and address in play, by family and then by address, wider ones first.
    pub address_map: Vec<AddressBlock>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<Upgrade>,
    /// Present with a `baseline` that has this cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<super::Comparison>,
}

/// A namespace that exists from the start.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Namespace {
    pub name: String,
    pub deletable: bool,
    /// The API server makes it again when it is missing.
    pub recreated: bool,
    pub because: String,
}

/// A value that the input does not determine.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LeftOut {
    /// A field name of `Cluster`.
    pub fact: String,
    pub because: String,
}

/// What happens on the way to `upgradeTo`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    pub to: String,
    /// Some release on the way refuses the input as it stands.
    pub blocked: bool,
    pub changes: Vec<Change>,
    /// What to do, in order.
    pub steps: Vec<UpgradeStep>,
}

/// `fact` is a field name of `Cluster`; `before` and `after` are its plain values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub fact: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<PlainValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<PlainValue>,
}

/// One thing to do for an upgrade.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct UpgradeStep {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

impl Cluster {
    pub(super) fn new(
        cluster: &model::Cluster,
        model: &Model,
        upgraded: Option<&Model>,
        locator: &Locator,
    ) -> Cluster {
        let mut report = Cluster::facts(cluster, locator);
        report.address_map = address_map::blocks(&model.layout, locator);
        report.namespaces = model
            .system_namespaces()
            .into_iter()
            .map(|namespace| Namespace {
                name: namespace.name.to_owned(),
                deletable: namespace.deletable,
                recreated: true,
                because: namespace.because.to_owned(),
            })
            .collect();
        if let (Some(upgrade), Some(after)) = (&cluster.upgrade, upgraded) {
            report.upgrade = Some(Upgrade::new(upgrade, &Transition { before: model, after }));
        }
        report
    }

    fn facts(cluster: &model::Cluster, locator: &Locator) -> Cluster {
        let mut seen = Set::default();
        let sans = cluster.sans.iter().filter(|san| seen.insert(san.value.clone()));
        let left_out = |unknown: &model::Unknown| LeftOut {
            fact: unknown.fact.to_owned(),
            because: unknown.because.to_string(),
        };
        Cluster {
            label: String::new(),
            name: cluster.name.clone(),
            stated_name: None,
            location: locator.location(&cluster.place),
            tool: cluster.tool.to_owned(),
            tool_title: title_of(cluster.tool).to_owned(),
            tool_version: locator.fact(&cluster.tool_version),
            kubernetes_version: locator.fact(&cluster.kubernetes_version),
            cluster_domain: locator.fact(&cluster.domain),
            service_cidrs: locator.list_fact(&cluster.service_ranges),
            pod_cidrs: locator.list_fact(&cluster.pod_ranges),
            api_service_ip: cluster.api_service_ip().map(|address| locator.fact(&address)),
            dns_service_ips: locator.list_fact(&cluster.dns_service_ips),
            api_server_sans: sans.map(|san| locator.fact(san)).collect(),
            runtime_sans: cluster.runtime_sans.iter().map(|san| san.to_string()).collect(),
            namespaces: Vec::new(),
            assumptions: Vec::new(),
            left_out: cluster.unknown.iter().map(left_out).collect(),
            capacity: Capacity::new(cluster, locator),
            address_map: Vec::new(),
            upgrade: None,
            comparison: None,
        }
    }
}

impl Change {
    pub(super) fn all(transition: &Transition) -> Vec<Change> {
        transition.differences().into_iter().map(Change::new).collect()
    }

    pub(super) fn new(found: Difference) -> Change {
        Change { fact: found.fact.to_owned(), before: found.before, after: found.after }
    }
}

impl Upgrade {
    fn new(upgrade: &model::Upgrade, transition: &Transition) -> Upgrade {
        let step = |step: &model::Step| UpgradeStep {
            text: step.text.to_string(),
            command: step.command.as_deref().map(str::to_owned),
        };
        Upgrade {
            to: upgrade.to.to_string(),
            blocked: upgrade.is_blocked(),
            changes: Change::all(transition),
            steps: upgrade.steps.iter().map(step).collect(),
        }
    }
}
