//! Which suspects can give the failure that the input shows.

use crate::base::Suspect::{self, *};
use crate::base::{Finding, Severity};
use crate::model::Model;
use crate::observed::symptom::{Fault, Lookup, Outcome};

/// Each list has the likeliest first.
const NO_REPLY: &[Suspect] = &[
    DnsPods,
    Nameserver,
    DnsService,
    NetworkPolicy,
    ServiceProxy,
    NodeCache,
    PodNetwork,
    Overlap,
    PodCidr,
    ServiceCidr,
];
const SERVICE_NOT_FOUND: &[Suspect] = &[Name, ClusterDomain, DnsPolicy, Nameserver, Corefile];
const OUTSIDE_NOT_FOUND: &[Suspect] = &[Upstream, Corefile, SearchDomain];
const SERVICE_ERROR: &[Suspect] = &[Corefile, ClusterDomain, DnsPods, DnsPolicy];
const OUTSIDE_ERROR: &[Suspect] = &[Upstream, Corefile, SearchDomain, Overlap];
const NO_API: &[Suspect] = &[ServiceProxy, PodNetwork, NetworkPolicy, Overlap, PodCidr, ServiceCidr];

pub struct Fit {
    /// Empty unless lookups fail or the API is out of reach.
    pub suspects: Vec<Suspect>,
    /// The output says enough for their order to mean something.
    pub is_ranked: bool,
    /// Some text tells of a failure that no finding reports.
    pub is_told: bool,
    pub has_failed_lookup: bool,
    pub wants_service: bool,
}

impl Fit {
    pub fn of(model: &Model) -> Fit {
        let symptoms = &model.observed.symptoms;
        let failed = || symptoms.lookups.iter().filter(|lookup| lookup.has_failed());
        let told = &symptoms.complaints;
        // Nobody collects from a cluster that works.
        let is_collected = model.observed.state.lists.is_collected;
        let mut fit = Fit {
            suspects: Vec::new(),
            is_ranked: false,
            is_told: is_collected || told.of_lookups.is_some() || told.in_output.is_some(),
            has_failed_lookup: failed().next().is_some(),
            wants_service: failed().any(|lookup| lookup.is_for_service() || is_short(lookup)),
        };
        for lookup in failed().filter(|lookup| lookup.outcome != Outcome::Failure) {
            fit.is_ranked = true;
            fit.add(of_lookup(lookup));
        }
        if symptoms.of(Fault::ApiUnreachable).next().is_some()
            || (symptoms.waiting_for_api.is_some() && fit.is_told && !is_collected)
        {
            fit.is_ranked = true;
            fit.add(&[NO_API]);
        }
        if symptoms.of(Fault::SilentUpstream).next().is_some() {
            fit.is_ranked = true;
            if symptoms.waiting_for_api.is_some() {
                fit.add(&[NO_API]);
            }
            fit.add(&[&[Upstream, Overlap, NetworkPolicy, PodNetwork]]);
        }
        if !fit.is_ranked {
            failed().for_each(|lookup| fit.add(of_lookup(lookup)));
        }
        if fit.suspects.is_empty() && (is_collected || told.of_lookups.is_some()) {
            fit.add(&[NO_REPLY, OUTSIDE_ERROR, SERVICE_NOT_FOUND]);
        }
        fit
    }

    fn add(&mut self, lists: &[&[Suspect]]) {
        for &suspect in lists.iter().copied().flatten() {
            if !self.suspects.contains(&suspect) {
                self.suspects.push(suspect);
            }
        }
    }

    /// The position of a finding's suspect, if that fits the failure.
    pub fn rank(&self, finding: &Finding) -> Option<usize> {
        // CoreDNS exits on a Corefile that it refuses, so that fails as missing pods do.
        let stops_pods = finding.suspect == Some(Corefile) && finding.rejected_by.is_some();
        self.suspects
            .iter()
            .position(|&suspect| finding.suspect == Some(suspect) || (stops_pods && suspect == DnsPods))
    }

    /// Whether output shows the cause itself, or shows just what it is certain to do.
    pub fn is_settled_by(&self, cause: &Finding, all: &[(usize, &Finding)]) -> bool {
        let is_borne_out = |other: &Finding| {
            !std::ptr::eq(other, cause)
                && other.is_seen
                && other.suspect.zip(cause.suspect).is_some_and(|(seen, cause)| leads_to(cause, seen))
        };
        // A line that says that a server is out of reach does not say why.
        let is_out_of_reach =
            cause.severity == Severity::Warning && matches!(cause.suspect, Some(Upstream | ServiceProxy));
        (cause.is_seen && !is_out_of_reach)
            || (cause.severity == Severity::Error && self.rank(cause).is_some())
            || all.iter().any(|(_, other)| is_borne_out(other))
    }
}

fn is_short(lookup: &Lookup) -> bool {
    !lookup.wanted().is_empty() && !lookup.wanted().contains('.')
}

fn of_lookup(lookup: &Lookup) -> &'static [&'static [Suspect]] {
    let is_inside = lookup.is_for_service() || is_short(lookup);
    // `db.shop` and `example.org` look alike.
    let may_be_either = lookup.wanted().matches('.').count() <= 1 && !lookup.has_top_level_domain();
    match lookup.outcome {
        Outcome::NoReply if is_inside => &[NO_REPLY],
        // CoreDNS waits longer for a silent upstream than most clients wait for CoreDNS.
        Outcome::NoReply => &[NO_REPLY, &[Upstream]],
        Outcome::NoSuchName if is_inside => &[SERVICE_NOT_FOUND],
        Outcome::NoSuchName if may_be_either => &[SERVICE_NOT_FOUND, OUTSIDE_NOT_FOUND],
        Outcome::NoSuchName => &[OUTSIDE_NOT_FOUND],
        // The search got past the cluster's own domains.
        Outcome::ServerFailure
            if is_short(lookup) && lookup.name.contains('.') && !lookup.name.contains(".svc.") =>
        {
            &[SERVICE_NOT_FOUND]
        }
        Outcome::ServerFailure if is_inside => &[SERVICE_ERROR, &[Upstream]],
        Outcome::ServerFailure => &[OUTSIDE_ERROR],
        _ if is_inside => &[SERVICE_NOT_FOUND, NO_REPLY],
        _ => &[NO_REPLY, OUTSIDE_ERROR, SERVICE_NOT_FOUND],
    }
}

/// Those that make a suspect fail in turn. No chain of these leads back.
pub fn roots_of(suspect: Suspect) -> &'static [Suspect] {
    match suspect {
        DnsService => &[DnsPods],
        DnsPods => &[Corefile, Upstream, Certificate, ServiceProxy, PodNetwork, PodCidr, Overlap],
        ServiceProxy | PodNetwork => &[PodCidr, Overlap],
        Upstream => &[Overlap],
        Nameserver => &[DnsPolicy],
        _ => &[],
    }
}

fn leads_to(cause: Suspect, effect: Suspect) -> bool {
    cause == effect || roots_of(effect).iter().any(|&root| leads_to(cause, root))
}

pub fn is_on_way_of_lookups(suspect: Suspect) -> bool {
    suspect <= Upstream
}

pub fn in_words(suspect: Suspect) -> &'static str {
    match suspect {
        DnsPolicy => "The pod has the node's DNS settings, through `hostNetwork` or its `dnsPolicy`.",
        Nameserver => "The pod's nameserver is not the DNS Service's address.",
        ClusterDomain => "The pod, the name and CoreDNS disagree on the cluster domain.",
        Name => "No Service has that name in the namespace where it is looked up.",
        SearchDomain => "A search domain from the node catches the name.",
        NetworkPolicy => "A NetworkPolicy blocks the traffic.",
        NodeCache => "The DNS cache on the pod's node is down.",
        ServiceProxy => "kube-proxy does not run or work on the pod's node.",
        DnsService => "The DNS Service does not lead to its pods.",
        DnsPods => "CoreDNS's pods are not ready.",
        Corefile => "The Corefile sends the name to the wrong place.",
        Upstream => "CoreDNS's upstream servers fail, cannot be reached or do not know the name.",
        PodCidr => "The pod CIDR differs from the network plugin's, or a node has no block of it.",
        Overlap => "The pod or service CIDR overlaps the nodes' network.",
        ServiceCidr => "The service CIDR was changed, and a Service or a node still has the old one.",
        Certificate => "The API server's certificate lacks the name in use.",
        PodNetwork => "The network plugin or a firewall drops traffic between pods or nodes.",
    }
}
