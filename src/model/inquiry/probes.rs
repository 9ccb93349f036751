//! The commands that tell suspects apart. All go through kubectl, so none needs a shell on a node, which
//! Talos and managed control planes do not have. None holds the user's text.

use super::suspects::Fit;
use crate::base::Suspect::{self, *};
use crate::base::{Finding, Nature};
use crate::model::Model;
use crate::model::health::DnsPods as Pods;
use crate::observed::kubectl::Kind;

pub struct Probe {
    pub command: &'static str,
    /// What its output would tell.
    pub tells: &'static str,
    decides: &'static [Suspect],
    /// Given one of these as the cause, it shows the setting or the reason behind that.
    explains: &'static [Suspect],
    /// `collect` runs it, or one that shows as much. It runs nothing in a pod.
    is_collected: bool,
    /// Most often because the input has its output already.
    is_needless: fn(&Model) -> bool,
}

static PROBES: &[Probe] = &[
    Probe {
        command: "kubectl -n kube-system logs -l k8s-app=kube-proxy --tail=30",
        tells: "It shows why kube-proxy exits, or cannot write its rules.",
        decides: &[],
        explains: &[ServiceProxy],
        is_collected: false,
        is_needless: |model| !has_list(model, Kind::Pod),
    },
    Probe {
        command: "kubectl -n kube-system get pods,services,endpoints -o wide",
        tells: "It shows the DNS Service's address and endpoints, and whether CoreDNS and each node's agents are ready.",
        decides: &[DnsPods, DnsService, Nameserver, ServiceProxy, NodeCache],
        explains: &[DnsService, Nameserver, ServiceProxy, NodeCache, ServiceCidr],
        is_collected: true,
        is_needless: |model| model.effective.is_dns_service_pasted && has_list(model, Kind::Pod),
    },
    Probe {
        command: "kubectl -n NAMESPACE exec POD -- cat /etc/resolv.conf",
        tells: "It shows which server the failing pod asks, and which domains it tries.",
        decides: &[DnsPolicy, Nameserver, ClusterDomain, SearchDomain],
        explains: &[DnsPolicy, ClusterDomain, SearchDomain],
        is_collected: false,
        is_needless: |model| model.observed.resolv_files.iter().any(|file| file.is_pods),
    },
    Probe {
        command: "kubectl get services --all-namespaces",
        tells: "It shows whether a Service has that name, and in which namespace.",
        decides: &[Name, Nameserver, ServiceCidr],
        explains: &[],
        is_collected: true,
        is_needless: |model| model.observed.services.iter().any(|service| !service.is_cluster_dns()),
    },
    Probe {
        command: "kubectl -n kube-system logs -l k8s-app=kube-dns --tail=30",
        tells: "It shows why CoreDNS exits or is not ready, and which upstream server fails.",
        decides: &[Upstream, DnsPods],
        explains: &[DnsPods],
        is_collected: true,
        is_needless: |model| {
            let pods = Pods::of(model);
            model.observed.symptoms.has_dns_log || pods.are_absent() || pods.are_unstarted()
        },
    },
    Probe {
        command: "kubectl -n kube-system describe pods -l k8s-app=kube-dns",
        tells: "Its events show why CoreDNS's pods do not start.",
        decides: &[],
        explains: &[DnsPods],
        is_collected: true,
        is_needless: |model| {
            let pods = Pods::of(model);
            !pods.are_unstarted() || pods.failing.iter().any(|(_, health)| health.complaint.is_some())
        },
    },
    Probe {
        command: "kubectl -n kube-system get configmap coredns -o yaml",
        tells: "It shows the Corefile: the cluster domain, and where other names are sent.",
        decides: &[Corefile, ClusterDomain],
        explains: &[Corefile],
        is_collected: true,
        is_needless: |model| !model.observed.corefiles.is_empty(),
    },
    Probe {
        command: "kubectl get networkpolicies --all-namespaces -o yaml",
        tells: "It shows whether a policy keeps the pod from port 53.",
        decides: &[NetworkPolicy],
        explains: &[],
        is_collected: true,
        is_needless: |model| !model.observed.state.policies.is_empty(),
    },
    Probe {
        command: "kubectl run resolv -i --rm --restart=Never --image=busybox \
            --overrides='{\"spec\":{\"dnsPolicy\":\"Default\"}}' -- cat /etc/resolv.conf",
        tells: "It starts a pod that gets the same nameservers from its node as CoreDNS, and prints them.",
        decides: &[Upstream, SearchDomain],
        explains: &[Upstream],
        is_collected: false,
        is_needless: |model| model.observed.resolv_files.iter().any(|file| file.cluster_suffixes().is_none()),
    },
    Probe {
        command: "kubectl get pods --all-namespaces -o wide",
        tells: "It shows whether the network plugin has a pod on each node. Read the log of one that is not ready.",
        decides: &[],
        explains: &[PodNetwork],
        is_collected: true,
        is_needless: |_| false,
    },
    Probe {
        command: "kubectl get nodes -o yaml",
        tells: "It shows each node's address and its block of the pod CIDR.",
        decides: &[PodCidr, Overlap],
        explains: &[PodCidr],
        is_collected: true,
        is_needless: |model| has_list(model, Kind::Node),
    },
    Probe {
        command: "kubectl -n NAMESPACE exec POD -- nslookup kubernetes.default DNS_POD_IP",
        tells: "It asks a CoreDNS pod directly. With a reply kube-proxy is at fault, and with none the pod network.",
        decides: &[PodNetwork, ServiceProxy],
        explains: &[],
        is_collected: false,
        is_needless: |model| Pods::of(model).are_absent(),
    },
];

/// For a failure of which nothing more is known.
static COLLECT: Probe = Probe {
    command: "kubeplumb collect -n NAMESPACE POD",
    tells: "It runs the read-only kubectl commands that tell the usual causes apart, and prints one text to check.",
    decides: &[],
    explains: &[],
    is_collected: true,
    is_needless: |_| false,
};

static RETRY: Probe = Probe {
    command: "kubectl -n NAMESPACE exec POD -- nslookup kubernetes.default",
    tells: "Run it once the cause is fixed. An answer shows that nothing else is in the way.",
    decides: &[],
    explains: &[],
    is_collected: false,
    is_needless: |_| false,
};

fn has_list(model: &Model, kind: Kind) -> bool {
    model.observed.state.lists.was_asked(kind)
}

/// What `collect` has run is not asked for again, even if it was refused.
pub fn worth_running(model: &Model) -> Vec<&'static Probe> {
    let has_run = |probe: &Probe| probe.is_collected && model.observed.state.lists.is_collected;
    PROBES.iter().chain([&COLLECT]).filter(|probe| !has_run(probe) && !(probe.is_needless)(model)).collect()
}

pub fn choose(
    probes: &[&'static Probe],
    cause: Option<&Finding>,
    open: &[Suspect],
    fit: &Fit,
) -> Option<&'static Probe> {
    let probes = probes.iter().copied();
    if cause.is_none()
        && !fit.is_ranked
        && let Some(collect) = probes.clone().find(|probe| std::ptr::eq(*probe, &COLLECT))
    {
        return Some(collect);
    }
    let of_output = cause.filter(|cause| cause.rule.nature == Nature::Failure && cause.rejected_by.is_none());
    if let Some(suspect) = of_output.and_then(|cause| cause.suspect)
        && let Some(probe) = probes.clone().find(|probe| probe.explains.contains(&suspect))
    {
        return Some(probe);
    }
    // Each suspect counts for more than the next one.
    let worth = |probe: &Probe| -> usize {
        let decided = open.iter().enumerate().filter(|(_, suspect)| probe.decides.contains(suspect));
        decided.map(|(rank, _)| 100 / (rank + 1)).sum()
    };
    let best = probes.rev().max_by_key(|probe| worth(probe)).filter(|probe| worth(probe) > 0);
    let is_dns_down = fit.has_failed_lookup
        || cause.is_some_and(|cause| {
            matches!(cause.suspect, Some(NetworkPolicy | NodeCache | ServiceProxy | DnsService | DnsPods))
        });
    best.or((cause.is_some() && is_dns_down).then_some(&RETRY))
}
