//! The requested lookups, as each pod would make them.

use super::Model;
use crate::base::Findings;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::{count, quote};
use crate::dns::{self, Client, Pod, PodOrigin, PodResolv, Server, Trace};
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::request::Resolver;

impl Model<'_> {
    pub fn trace(&self, name: &str, resolver: Resolver, pod: &Pod, resolv: &PodResolv) -> Trace {
        let client = Client {
            resolv,
            resolver,
            host_network: pod.host_network,
            host_aliases: pod.workload(&self.observed).map_or(&[], |workload| &workload.host_aliases),
            searched_domain: &self.node_of(pod).domain().value,
            server: self.server_of(pod, resolv),
        };
        dns::trace(name, &client, &self.records, self.zone.as_ref())
    }

    /// Who is at the pod's nameservers.
    fn server_of(&self, pod: &Pod, resolv: &PodResolv) -> Server {
        let node = self.node_of(pod);
        if !node.points_at_cluster_dns(resolv) {
            return Server::Outside;
        }
        let is_pasted = matches!(pod.origin, PodOrigin::File(_));
        let mut first_fault = None;
        let mut is_any_outside = false;
        for word in resolv.nameservers.iter().take(MAX_NAMESERVERS) {
            // An installer's default may have been changed along with the pasted Service.
            let is_uncertain = word.source.is_assumed()
                || (self.effective.is_dns_service_pasted && !is_pasted && !word.source.is_set());
            let Some(address) = net::parse_ip(word.text(), LeadingZeros::Decimal) else {
                return Server::ClusterDns;
            };
            let (Some(fault), false) = (self.misdirection(address, &node.kubelet), is_uncertain) else {
                return Server::ClusterDns;
            };
            first_fault.get_or_insert(format!("The pod's nameserver is `{address}`, {}.", fault.why));
            is_any_outside |= !self.is_in_service_cidr(address);
        }
        match first_fault {
            Some(because) if !is_any_outside => Server::Nobody(because),
            _ => Server::Outside,
        }
    }
}

/// Tries every pod, also those that the report has no room for. A failure is never a clean result.
pub fn find_failures(model: &Model, findings: &mut Findings) -> Vec<usize> {
    let request = model.settings.request;
    if request.lookups.is_empty() {
        return Vec::new();
    }
    if model.zone.is_none() {
        let text = "Lookups know only the Services in the input, and answers from outside are assumed.";
        findings.assume(text, Some("kubectl get services --all-namespaces"));
    }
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
