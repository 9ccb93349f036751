//! The two ends of a query, as a policy's selectors and address blocks see them.

use std::collections::BTreeMap;
use std::net::IpAddr;

use crate::base::Set;
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::model::Model;
use crate::model::health::DnsService;
use crate::observed::kubectl::{Answer, Labels, Selector};
use crate::observed::state::{Component, Peer, PodState, Policy, PortRule, Readiness};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// Clusters take their addresses from these, so a block outside all of them holds none.
const PRIVATE_RANGES: [&str; 7] = [
    "10.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "100.64.0.0/10",
    "198.18.0.0/15",
    "240.0.0.0/4",
    "fc00::/7",
];

/// Pods that no policy can tell apart.
pub struct Client<'m> {
    /// Empty for a pod of any other namespace than those in the input.
    pub namespace: &'m str,
    /// Empty where the input shows none, and this stands for those that a policy selects.
    pub pods: Vec<&'m PodState>,
    labels: Labels,
    namespace_labels: Labels,
    addresses: Vec<IpNet>,
    /// The node-local cache, if that is its nameserver.
    pub cache: Option<IpAddr>,
}

pub struct Server<'m> {
    pub namespace: &'m str,
    pub labels: Labels,
    /// No pod shows them, so they are the usual ones.
    are_labels_assumed: bool,
    pub namespace_labels: Labels,
    /// That of the pods, since a policy sees a query after the Service has been resolved.
    pub port: u16,
    port_names: Option<&'m [(String, u16)]>,
    service_addresses: Vec<IpNet>,
    pod_addresses: Vec<IpNet>,
}

pub fn clients<'m>(model: &'m Model) -> Vec<Client<'m>> {
    let state = &model.observed.state;
    let mut clients: Vec<Client> = Vec::new();
    if state.policies.is_empty() {
        return clients;
    }
    let first_servers = model.nodes.iter().map(|node| node.cluster_servers().first());
    let mut addresses = first_servers.map(|server| net::parse_ip(&server?.value, LeadingZeros::Decimal));
    let cache = addresses.find_map(|address| address.filter(|&address| net::is_link_local(address)));
    let pod_cidrs = pod_cidrs(model);
    let client = |namespace: &'m str, labels: Labels| Client {
        namespace,
        pods: Vec::new(),
        labels,
        namespace_labels: namespace_labels(model, namespace),
        addresses: pod_cidrs.clone(),
        cache,
    };
    let (mut alike, mut inhabited) = (BTreeMap::new(), Set::default());
    for pod in &state.pods {
        let namespace = pod.metadata.namespace.as_deref().unwrap_or(model.settings.namespace);
        inhabited.insert(namespace.to_owned());
        // A workload's row shows neither labels nor whether it has a pod.
        if !pod.is_client() || (pod.health.is_none() && pod.image.is_none()) {
            continue;
        }
        let position = *alike.entry((namespace, pod.labels().clone())).or_insert(clients.len());
        if position == clients.len() {
            clients.push(client(namespace, pod.labels().clone()));
            if let Some(address) = pod.address {
                clients[position].addresses = vec![address.into()];
            }
        }
        clients[position].pods.push(pod);
    }
    let has_application = clients.iter().any(|client| client.pods[0].component == Component::Application);
    for policy in state.policies.iter().filter(|policy| policy.egress.is_some()) {
        let namespace = policy.metadata.namespace.as_deref().unwrap_or(model.settings.namespace);
        // A pod with these labels and no others, so that a policy for all is judged without the narrower ones.
        let labels = Labels::whole(policy.pods.implied_labels());
        if !inhabited.contains(namespace)
            && alike.insert((namespace, labels.clone()), clients.len()).is_none()
        {
            clients.push(client(namespace, labels));
        }
    }
    if !has_application {
        clients.push(client("", Labels::default()));
    }
    clients
}

fn pod_cidrs(model: &Model) -> Vec<IpNet> {
    let stated =
        model.cluster.iter().flat_map(|cluster| &cluster.pod_ranges).filter(|cidr| !cidr.is_assumed());
    stated.chain(&model.observed.host.cni_ranges).take(1).map(|cidr| cidr.value).collect()
}

/// Every namespace has its name as a label.
fn namespace_labels(model: &Model, name: &str) -> Labels {
    let shown = model.observed.state.namespace(name);
    let mut labels = shown.map(|namespace| namespace.labels.clone()).unwrap_or_default();
    if labels.get(NAME_LABEL).is_none() && !name.is_empty() {
        labels.add(NAME_LABEL, Some(name));
    }
    labels
}

impl Client<'_> {
    pub(super) fn is_selected_by(&self, selector: &Selector) -> Answer {
        selector.matches(&self.labels)
    }

    pub(super) fn is_peer(&self, peer: &Peer, policy_namespace: &str) -> Answer {
        if peer.is_unknown || peer.block.is_some() {
            return is_in_block(peer, &self.addresses);
        }
        let in_namespace = match &peer.namespaces {
            Some(selector) => selector.matches(&self.namespace_labels),
            None => Answer::from(self.namespace == policy_namespace),
        };
        in_namespace.min(peer.pods.as_ref().map_or(Answer::Yes, |selector| selector.matches(&self.labels)))
    }
}

impl<'m> Server<'m> {
    pub(super) fn of(model: &'m Model) -> Server<'m> {
        let (observed, services) = (&model.observed, DnsService::all(model));
        let service = services.first();
        let pods = observed
            .state
            .pods
            .iter()
            .filter(|pod| pod.component == Component::Dns && !pod.is(Readiness::Gone));
        let stated = pods.clone().find_map(|pod| pod.metadata.namespace.as_deref());
        let stated = stated.or_else(|| Some(observed.dns_services().next()?.namespace.as_str()));
        let is_openshift = stated
            .map_or_else(|| observed.state.policies.iter().any(names_openshift), |own| own == OPENSHIFT);
        let namespace = if is_openshift { OPENSHIFT } else { "kube-system" };
        let shown = pods.clone().map(PodState::labels).find(|labels| labels.is_complete).cloned();
        let are_labels_assumed = shown.is_none();
        let usual =
            if is_openshift { "dns.operator.openshift.io/daemonset-dns=default" } else { "k8s-app=kube-dns" };
        let selector =
            service.and_then(DnsService::selector).filter(|selector| !selector.is_empty()).cloned();
        let selector = selector.unwrap_or_else(|| Selector::of_text(usual, Default::default()));

        let endpoints = services.iter().flat_map(|service| &service.endpoints).flat_map(|own| own.ready());
        let addresses = pods.filter_map(|pod| pod.address).chain(endpoints.map(|endpoint| endpoint.address));
        let pod_addresses: Vec<IpNet> = addresses.take(8).map(IpNet::from).collect();
        Server {
            namespace,
            labels: shown.unwrap_or_else(|| selector.implied_labels()),
            are_labels_assumed,
            namespace_labels: namespace_labels(model, namespace),
            port: service.and_then(DnsService::target_port).unwrap_or(if is_openshift { 5353 } else { 53 }),
            port_names: service.and_then(DnsService::container_ports),
            service_addresses: model
                .effective
                .dns_addresses
                .iter()
                .take(1)
                .map(|own| own.value.into())
                .collect(),
            pod_addresses: if pod_addresses.is_empty() { pod_cidrs(model) } else { pod_addresses },
        }
    }

    pub(super) fn is_selected_by(&self, selector: &Selector) -> Answer {
        match selector.matches(&self.labels) {
            Answer::No if self.are_labels_assumed => Answer::Unknown,
            answer => answer,
        }
    }

    pub(super) fn has_port(&self, rule: &PortRule) -> Answer {
        match (rule.numbers, &rule.name, self.port_names) {
            _ if rule.is_unknown => Answer::Unknown,
            _ if !rule.is_udp => Answer::No,
            (Some((first, last)), ..) => Answer::from((first..=last).contains(&self.port)),
            (_, Some(name), Some(ports)) => {
                Answer::from(ports.iter().any(|(own, port)| own == name && *port == self.port))
            }
            (_, Some(name), None) if name != "dns" => Answer::Unknown,
            _ => Answer::Yes,
        }
    }

    /// Whether a block sees the Service's address or the pod's is not defined, so both must agree. The cache
    /// is on the host network, where no selector finds it.
    pub(super) fn is_peer(&self, peer: &Peer, client: &Client) -> Answer {
        if let Some(cache) = client.cache {
            let has_block = peer.is_unknown || peer.block.is_some();
            return if has_block { is_in_block(peer, &[cache.into()]) } else { Answer::No };
        }
        if peer.is_unknown || peer.block.is_some() {
            let of_service = is_in_block(peer, &self.service_addresses);
            return if of_service == is_in_block(peer, &self.pod_addresses) {
                of_service
            } else {
                Answer::Unknown
            };
        }
        let in_namespace = match &peer.namespaces {
            Some(selector) => selector.matches(&self.namespace_labels),
            None => Answer::from(client.namespace == self.namespace),
        };
        in_namespace.min(peer.pods.as_ref().map_or(Answer::Yes, |selector| self.is_selected_by(selector)))
    }
}

const OPENSHIFT: &str = "openshift-dns";

fn names_openshift(policy: &Policy) -> bool {
    let mut rules = policy.egress.iter().flat_map(|direction| &direction.rules);
    rules.any(|rule| {
        let mut selectors = rule.peers.iter().filter_map(|peer| peer.namespaces.as_ref());
        selectors.any(|selector| selector.implied_labels().get(NAME_LABEL) == Some(OPENSHIFT))
    })
}

/// With no address to go by, a private one is assumed.
fn is_in_block(peer: &Peer, addresses: &[IpNet]) -> Answer {
    let (Some(block), false) = (peer.block, peer.is_unknown) else { return Answer::Unknown };
    let holds = |range: IpNet| {
        if !net::overlap(block, range) || peer.exceptions.iter().any(|exception| exception.contains(&range)) {
            Answer::No
        } else if block.contains(&range)
            && !peer.exceptions.iter().any(|&exception| net::overlap(exception, range))
        {
            Answer::Yes
        } else {
            Answer::Unknown
        }
    };
    let answers: Vec<Answer> = if addresses.is_empty() {
        // An internet-only rule leaves out the three best-known ranges and no others.
        let count = if block.prefix_len() == 0 && !net::is_ipv6(block) { 3 } else { PRIVATE_RANGES.len() };
        let private = PRIVATE_RANGES[..count].iter().map(|range| net::literal(range));
        private.filter(|&range| net::same_family(range, block)).map(holds).collect()
    } else {
        addresses.iter().copied().map(holds).collect()
    };
    if answers.iter().all(|answer| *answer == answers[0]) { answers[0] } else { Answer::Unknown }
}
