//! The requested lookups, as each pod would make them.

use super::Model;
use crate::base::Findings;
use crate::base::wording::{count, quote};
use crate::dns::chain::Chain;
use crate::dns::{self, Client, Dns, Pod, PodOrigin, PodResolv, Trace};
use crate::request::Resolver;

impl Model<'_> {
    pub fn trace(&self, name: &str, resolver: Resolver, pod: &Pod, resolv: &PodResolv) -> Trace {
        let host_aliases = pod.workload(&self.observed).map_or(&[][..], |workload| &workload.host_aliases);
        let client = Client { resolv, resolver, host_aliases };
        if let Some(zone) = &self.zone {
            return dns::trace(name, &client, &Dns::Zone(zone));
        }
        let mut chain: Chain = self.chain(self.node_of(pod));
        if pod.host_network {
            chain.sources.clear();
        } else {
            chain.namespace = Some(&pod.namespace);
        }
        dns::trace(name, &client, &Dns::Chain(&chain, &self.nameservers(pod, resolv)))
    }

    /// The requested lookups as the first pod makes them, for rules that weigh what they show.
    pub fn first_traces(&self) -> Vec<Trace> {
        let request = self.settings.request;
        let Some(pod) = self.pods.first() else { return Vec::new() };
        let Ok(resolv) = self.resolv_of(pod) else { return Vec::new() };
        let resolver = request.resolver.unwrap_or_default();
        request.lookups.iter().map(|name| self.trace(name, resolver, pod, &resolv)).collect()
    }
}

fn state_assumptions(model: &Model, findings: &mut Findings) {
    let has_upstreams = !model.settings.request.upstreams.is_empty();
    if model.zone.is_some() {
        if has_upstreams {
            findings.assume("`zone` answers every query, so `upstreams` is not used.", None);
        }
        return;
    }
    let text = match has_upstreams {
        true => "Lookups know only the Services in the input, and the servers in `upstreams`.",
        false => "Lookups know only the Services in the input, and answers from outside are assumed.",
    };
    findings.assume(text, Some("kubectl get services --all-namespaces"));
    if !model.observed.is_cluster_dns_shown() {
        let text = "The input shows no Corefile, so lookups go through the one that installers write.";
        findings.assume(text, Some("kubectl -n kube-system get configmap coredns -o yaml"));
    }
    let node = &model.nodes[0];
    if model.cache_of(node).is_some() && !model.observed.is_node_cache_shown() {
        let text = "The node-local cache is assumed to have its usual Corefile.";
        findings
            .assume(text, Some("kubectl -n kube-system get configmap node-local-dns nodelocaldns -o yaml"));
    }
    if has_upstreams && model.effective.forwards_to_node && model.chain(node).node_servers.is_none() {
        let text = "The input does not show the node's nameservers, so none of `upstreams` is used for them.";
        findings.assume(text, Some("cat /etc/resolv.conf"));
    }
}

/// Tries every pod, also those that the report has no room for. A failure is never a clean result.
pub fn find_failures(model: &Model, findings: &mut Findings) -> Vec<usize> {
    let request = model.settings.request;
    if request.lookups.is_empty() {
        return Vec::new();
    }
    state_assumptions(model, findings);
    let resolver = request.resolver.unwrap_or_default();
    let mut failing_pods = Vec::new();
    let mut failures: Vec<Option<Failure>> = request.lookups.iter().map(|_| None).collect();
    for (position, pod) in model.pods.iter().enumerate() {
        let resolv = model.resolv_of(pod);
        for (name, failure) in request.lookups.iter().zip(&mut failures) {
            let because = match &resolv {
                Err(because) => (*because).to_owned(),
                Ok(resolv) => match model.trace(name, resolver, pod, resolv).failure() {
                    Some(because) => because.to_owned(),
                    None => continue,
                },
            };
            failure.get_or_insert(Failure { pod, because, pods: 0 }).pods += 1;
            if failing_pods.last() != Some(&position) {
                failing_pods.push(position);
            }
        }
    }
    for (name, failure) in request.lookups.iter().zip(failures) {
        if let Some(failure) = failure {
            failure.note(name, findings);
        }
    }
    failing_pods
}

/// The first pod in which one name fails.
struct Failure<'m> {
    pod: &'m Pod,
    because: String,
    pods: usize,
}

impl Failure<'_> {
    fn note(self, name: &str, findings: &mut Findings) {
        let mut who = match self.pod.origin {
            PodOrigin::Sample => "the sample pod".to_owned(),
            _ => format!("the pod {}", quote(&self.pod.name)),
        };
        if self.pods > 1 {
            who += &format!(" and {}", count(self.pods - 1, "more pod"));
        }
        findings.leave_open(
            format!("The lookup of {} gets no address in {who}. {}", quote(name), self.because),
            "Follow its trace. If the name should exist, add its Service or the answers of its DNS server.",
            self.pod.place.clone(),
        );
    }
}
