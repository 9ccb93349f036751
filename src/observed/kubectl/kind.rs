//! The kinds of object that bear on an outage, under the names that kubectl has for them.

use super::Query;
use crate::base::among;
use crate::input::Document;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pod,
    Deployment,
    DaemonSet,
    /// It has a pod template, and its counts say nothing of DNS: an old ReplicaSet is at 0 by design.
    OtherWorkload,
    Service,
    Endpoints,
    EndpointSlice,
    Node,
    Namespace,
    NetworkPolicy,
    ClusterRole,
}

const NAMES: [(Kind, &str); 11] = [
    (Kind::Pod, "pod pods po"),
    (Kind::Deployment, "deployment deployments deploy"),
    (Kind::DaemonSet, "daemonset daemonsets ds"),
    (Kind::OtherWorkload, "statefulset statefulsets sts replicaset replicasets rs job jobs cronjob cronjobs"),
    (Kind::Service, "service services svc"),
    (Kind::Endpoints, "endpoints ep"),
    (Kind::EndpointSlice, "endpointslice endpointslices"),
    (Kind::Node, "node nodes no"),
    (Kind::Namespace, "namespace namespaces ns"),
    (Kind::NetworkPolicy, "networkpolicy networkpolicies netpol"),
    (Kind::ClusterRole, "clusterrole clusterroles"),
];

const GROUPS: &str = "apps batch extensions discovery.k8s.io networking.k8s.io rbac.authorization.k8s.io";

impl Kind {
    /// `deploy`, `Deployment` or `deployments.apps`.
    pub fn of_resource(word: &str) -> Option<Kind> {
        let (name, group) = word.split_once('.').unwrap_or((word, ""));
        Kind::in_group(name, group)
    }

    /// A paste that starts below `kind` is known by the command that printed it.
    pub fn of_manifest(document: &Document, query: &Query) -> Option<Kind> {
        let (root, group) = (document.root(), document.group_and_version().0);
        if !document.kind().is_empty() {
            return Kind::in_group(document.kind(), group);
        }
        let spec = if root.get("spec").is_present() { root.get("spec") } else { root };
        if spec.get("policyTypes").is_present() && spec.get("podSelector").is_present() {
            return Some(Kind::NetworkPolicy);
        }
        query.only_kind()
    }

    fn in_group(name: &str, group: &str) -> Option<Kind> {
        if !group.is_empty() && !among(GROUPS, group) {
            return None;
        }
        let name = name.to_ascii_lowercase();
        NAMES.iter().find(|(_, names)| among(names, &name)).map(|(kind, _)| *kind)
    }

    pub fn plural(self) -> String {
        match self {
            Kind::Endpoints => "Endpoints".to_owned(),
            Kind::NetworkPolicy => "NetworkPolicies".to_owned(),
            _ => format!("{}s", self.title()),
        }
    }

    pub fn with_article(self) -> String {
        match self {
            Kind::Endpoints => "Endpoints".to_owned(),
            Kind::EndpointSlice => "an EndpointSlice".to_owned(),
            _ => format!("a {}", self.title()),
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Kind::Pod => "Pod",
            Kind::Deployment => "Deployment",
            Kind::DaemonSet => "DaemonSet",
            Kind::OtherWorkload => "workload",
            Kind::Service => "Service",
            Kind::Endpoints => "Endpoints",
            Kind::EndpointSlice => "EndpointSlice",
            Kind::Node => "Node",
            Kind::Namespace => "Namespace",
            Kind::NetworkPolicy => "NetworkPolicy",
            Kind::ClusterRole => "ClusterRole",
        }
    }
}
