//! Which part of the cluster a pod is, by the names that installers and charts give it.

use crate::base::among;
use crate::observed::kubectl::Metadata;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Component {
    Dns,
    NodeCache,
    ServiceProxy,
    NetworkPlugin,
    /// Anything else in one of the cluster's own namespaces.
    System,
    #[default]
    Application,
}

const NAMES: [(Component, &str); 3] = [
    (Component::NodeCache, "node-local-dns nodelocaldns"),
    (Component::Dns, "coredns kube-dns rke2-coredns dns-default"),
    (Component::ServiceProxy, "kube-proxy"),
];

/// These run in a namespace of their own as often as in `kube-system`.
const PLUGINS: &str = "kube-flannel flannel calico-node canal rke2-canal cilium weave-net aws-node kindnet \
    kube-router antrea-agent ovnkube-node anetd";

/// Words in the names of pods that only stand beside a component.
const HELPERS: &str = "autoscaler operator envoy termination exporter monitor test debug preflight init etcd";

impl Component {
    pub(super) fn of(metadata: &Metadata) -> Component {
        let namespace = metadata.namespace.as_deref();
        let may_be_system = matches!(namespace, None | Some("kube-system" | "openshift-dns"));
        let is_named = |names: &str| names.split_whitespace().any(|name| has_stem(&metadata.name, name));
        let is_helper = metadata.name.split('-').any(|word| among(HELPERS, word));
        let named = NAMES.iter().find(|(_, names)| is_named(names)).map(|(component, _)| *component);
        match named {
            Some(component) if may_be_system && !is_helper => component,
            _ if is_named(PLUGINS) && !is_helper => Component::NetworkPlugin,
            _ if namespace == Some("kube-system") && metadata.labels.get("k8s-app") == Some("kube-dns") => {
                Component::Dns
            }
            _ if namespace.is_some_and(is_system_namespace) => Component::System,
            _ => Component::Application,
        }
    }
}

fn is_system_namespace(name: &str) -> bool {
    name.starts_with("kube-") || name.starts_with("openshift-") || name.ends_with("-system")
}

fn has_stem(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
