//! What lookups and the pods' settings rule out. Rules add what they see of the cluster's objects.

use std::net::IpAddr;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Findings, RuledOut, Sourced, Suspect, names};
use crate::dns::{Pod, PodOrigin};
use crate::model::Model;
use crate::observed::symptom::{Lookup, Outcome};

pub fn rule_out(model: &Model) -> Vec<RuledOut> {
    let mut findings = Findings::default();
    by_replies(model, &mut findings);
    by_pod(model, &mut findings);
    by_nameserver(model, &mut findings);
    by_domain(model, &mut findings);
    findings.ruled_out().to_vec()
}

fn by_replies(model: &Model, findings: &mut Findings) {
    let lookups = &model.observed.symptoms.lookups;
    // A reply to one pod, or at one moment, says nothing of another that got none.
    if lookups.iter().any(|lookup| matches!(lookup.outcome, Outcome::NoReply | Outcome::Failure)) {
        return;
    }
    let is_answered = |lookup: &Lookup| matches!(lookup.outcome, Outcome::Answer(_));
    let is_from_cluster_dns = |lookup: &Lookup| match lookup.server {
        Some(server) if model.is_dns_address(server) => true,
        _ => is_answered(lookup) && lookup.name.contains(".svc.") && lookup.in_pod,
    };
    let has_reply = lookups.iter().any(|lookup| lookup.server.is_some() || lookup.in_pod);
    if has_reply {
        for suspect in
            [Suspect::NetworkPolicy, Suspect::ServiceProxy, Suspect::DnsService, Suspect::NodeCache]
        {
            findings.rule_out(suspect, "A reply came back, so the pod's queries reach its nameserver.");
        }
    }
    if lookups.iter().any(is_from_cluster_dns) {
        for suspect in [Suspect::DnsPolicy, Suspect::Nameserver] {
            findings.rule_out(suspect, "It is cluster DNS that replies.");
        }
    }
}

fn by_pod(model: &Model, findings: &mut Findings) {
    let files: Vec<_> = model.observed.resolv_files.iter().filter(|file| file.is_pods).collect();
    if !files.is_empty() && files.iter().all(|file| file.cluster_suffixes().is_some()) {
        findings.rule_out(Suspect::DnsPolicy, "The pod has the cluster's DNS settings, not the node's.");
        if files.iter().all(|file| file.other_searches().is_empty()) {
            findings.rule_out(Suspect::SearchDomain, "The pod has no search domain besides the cluster's.");
        }
        return;
    }
    let is_users =
        |pod: &&Pod| matches!(pod.origin, PodOrigin::Workload(_)) && pod.namespace != "kube-system";
    let pods: Vec<_> = model.pods.iter().filter(is_users).collect();
    if files.is_empty()
        && !pods.is_empty()
        && pods.iter().all(|pod| pod.policy.is_some() && pod.asks_for_cluster_dns())
    {
        findings.rule_out(Suspect::DnsPolicy, "The pod's `dnsPolicy` gives it cluster DNS.");
    }
}

/// What an installer would set does not count: a node that differs from that is the very fault.
fn by_nameserver(model: &Model, findings: &mut Findings) {
    let observed = &model.observed;
    let first = |servers: &[Sourced<String>]| net::parse_ip(&servers.first()?.value, LeadingZeros::Decimal);
    let mut servers: Vec<Option<IpAddr>> = Vec::new();
    let files = observed.resolv_files.iter().filter(|file| file.is_pods);
    servers.extend(files.map(|file| first(&file.lists.nameservers)));
    servers.extend(observed.symptoms.lookups.iter().filter_map(|lookup| lookup.server).map(Some));
    let mut subject = "The pod's nameserver";
    if servers.is_empty() && !observed.kubelets.is_empty() {
        subject = "The kubelet's `clusterDNS`";
        servers.extend(model.nodes.iter().map(|node| first(node.kubelet.cluster_dns.as_deref()?)));
    }
    let Some(Some(server)) = servers.first() else { return };
    if servers.iter().all(|server| server.is_some_and(|server| model.is_dns_address(server))) {
        findings
            .rule_out(Suspect::Nameserver, format!("{subject}, `{server}`, is the DNS Service's address."));
    }
    if model.effective.is_dns_service_pasted
        && model.is_in_service_cidr(*server)
        && model.is_dns_address(*server)
    {
        findings.rule_out(Suspect::ServiceCidr, "The DNS Service's address is in the service CIDR.");
    }
}

fn by_domain(model: &Model, findings: &mut Findings) {
    let observed = &model.observed;
    let in_pod_file = observed.resolv_files.iter().find_map(|file| file.cluster_suffixes());
    let in_kubelet = Some(model.searched_domain()).filter(|domain| domain.is_set());
    let searched = in_pod_file.map(|(_, domain)| domain).or(in_kubelet.map(|domain| domain.value.as_str()));
    let Some(searched) = searched.map(names::canonical) else { return };
    let mut zones = observed.corefiles.iter().flat_map(|corefile| &corefile.cluster_zones);
    if zones.any(|zone| zone.text == searched) {
        findings.rule_out(
            Suspect::ClusterDomain,
            format!("CoreDNS serves {}, the domain that pods search.", quote(&searched)),
        );
    }
}
