use std::net::IpAddr;

use indoc::indoc;

use super::search::Search;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Place, Rule, Set, Severity, Sourced, Suspect, names, net};
use crate::observed::symptom::{Lookup, Outcome};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/failed-lookup",
    title: "A lookup failed",
    severity: Severity::Warning,
    summary: "Lookup output or an error line shows a name that could not be resolved.",
    explanation: indoc! {"
        The line tells which server was asked and what came back, and that narrows the cause:

        - another server than the DNS Service: the kubelet's `clusterDNS` is wrong, or the pod is on the
          host network without `dnsPolicy: ClusterFirstWithHostNet`
        - a Service name under another domain than the cluster's: the domain is written into the workload
        - no reply: no DNS pod is ready, or the pod network does not carry the query
        - an error from the server: CoreDNS cannot reach its upstream servers

        The more of the cluster is pasted with the line, the more exactly the cause is named.
    "},
    faulty: Example::of("dial tcp: lookup db.shop on 10.96.0.10:53: no such host\n"),
    sound: Example::of("db.shop.svc.cluster.local has address 10.96.4.7\n"),
    nature: Nature::Failure,
    ..Rule::usual()
};

const ASK_FOR_SERVICE: &str = "kubectl -n kube-system get service kube-dns";

struct Cause<'s> {
    text: String,
    help: &'static str,
    side: Option<&'s Place>,
    /// `None` where the line leaves several open.
    suspect: Option<Suspect>,
}

fn run(model: &Model, findings: &mut Findings) {
    let Some(search) = Search::of(model) else { return };
    let servers = &model.effective.dns_addresses;
    let domain = known_domain(model);
    let mut reported = Set::default();

    // The last line of a search is the one that the program gives up on.
    for lookup in model.observed.symptoms.lookups.iter().rev().filter(|lookup| lookup.has_failed()) {
        let name = lookup.wanted();
        if search.catch(lookup).is_some() || !reported.insert(name.to_owned()) {
            continue;
        }
        let certain = other_server(lookup, servers).or_else(|| other_domain(name, domain.as_ref()?, model));
        // Most names do not exist, and some nslookups leave out the search list.
        let is_ordinary = certain.is_none()
            && lookup.outcome == Outcome::NoSuchName
            && lookup.asked.is_some()
            && !name.contains(".svc");
        let is_silent = lookup.server.is_some() && lookup.outcome == Outcome::NoReply;
        if certain.is_none() && servers.is_empty() && is_silent {
            let assumption = "The server that gave no reply is taken to be the DNS Service.";
            findings.assume(assumption, Some(ASK_FOR_SERVICE));
        }
        let cause = certain.unwrap_or_else(|| likely_cause(lookup));
        let subject =
            if name.is_empty() { "A lookup".to_owned() } else { format!("The lookup of {}", quote(name)) };
        findings
            .add(&RULE, lookup.place.clone(), format!("{subject} failed. {}", cause.text))
            .severity(if is_ordinary { Severity::Info } else { Severity::Warning })
            .related(cause.side, "The cluster's own value")
            .blames(cause.suspect)
            .help(cause.help);
    }
}

fn other_server<'s>(lookup: &Lookup, servers: &'s [Sourced<IpAddr>]) -> Option<Cause<'s>> {
    let server = lookup.server.filter(|&server| !net::is_link_local(server))?;
    let is_service_name = lookup.is_for_service();
    let help = "Check the kubelet's `clusterDNS`. A pod on the host network needs `dnsPolicy: \
        ClusterFirstWithHostNet`.";
    if server.is_loopback() && is_service_name {
        let text = format!("It went to `{server}`, the node's own resolver, which knows no Service names.");
        return Some(Cause { text, help, side: None, suspect: Some(Suspect::DnsPolicy) });
    }
    if servers.iter().any(|known| known.value == server) {
        return None;
    }
    let service = servers.first()?;
    let text = format!("It went to `{server}`, but the DNS Service is at `{}`.", service.value);
    (is_service_name || lookup.in_pod || lookup.outcome == Outcome::NoReply).then_some(Cause {
        text,
        help,
        side: service.place.as_ref(),
        suspect: Some(Suspect::Nameserver),
    })
}

/// The cluster domain as the settings have it, or else as the answer for another Service's name shows it.
fn known_domain(model: &Model) -> Option<Sourced<String>> {
    let searched = model.searched_domain();
    if !searched.is_assumed() {
        return Some(searched.clone());
    }
    let lookups = &model.observed.symptoms.lookups;
    let mut answered = lookups.iter().filter(|lookup| matches!(lookup.outcome, Outcome::Answer(Some(_))));
    let shown = answered.find_map(|lookup| {
        Some(Sourced::set(lookup.name.split_once(".svc.")?.1.to_owned(), lookup.place.clone()))
    });
    shown.or_else(|| model.effective.domains.stated.clone())
}

fn other_domain<'s>(name: &str, domain: &'s Sourced<String>, model: &Model) -> Option<Cause<'s>> {
    let (_, written) = name.split_once(".svc.")?;
    let is_other = !domain.value.is_empty() && !names::is_within(written, &names::canonical(&domain.value));
    let is_served_too = model.effective.domains.answered.contains(written);
    (is_other && !is_served_too).then(|| Cause {
        text: format!("It ends in {}, but the cluster domain is {}.", quote(written), quote(&domain.value)),
        help: "End the name at `.svc`, so that the search list adds the right domain.",
        side: domain.place.as_ref(),
        suspect: Some(Suspect::ClusterDomain),
    })
}

fn likely_cause(lookup: &Lookup) -> Cause<'static> {
    let (what, help) = match lookup.outcome {
        Outcome::NoReply => (
            "gave no reply: either it is not the DNS Service's address, or no DNS pod can be reached there",
            "Compare it with the address of the `kube-dns` Service, then check the DNS pods and the pod \
             network.",
        ),
        Outcome::ServerFailure => (
            "answered with an error, as CoreDNS does when its upstream servers fail",
            "Check the Corefile's `forward` line and the resolv.conf that the kubelet reads.",
        ),
        Outcome::NoSuchName => (
            "replied that there is no such name",
            "Check the Service's name and namespace, and that the pod's resolv.conf has the cluster's \
             server and domain.",
        ),
        _ => (
            "gave no address, and the line does not say why",
            "Run `nslookup` for the name in the pod, and paste that with the pod's resolv.conf.",
        ),
    };
    let server = lookup.server.map_or("The server".to_owned(), |server| format!("`{server}`"));
    Cause { text: format!("{server} {what}."), help, side: None, suspect: None }
}
