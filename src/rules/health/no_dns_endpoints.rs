//! A DNS Service with nothing behind it, where the input does not show why.

use indoc::indoc;

use crate::base::wording::count;
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::model::health::{DnsPods, DnsService};
use crate::observed::endpoints::Endpoints;
use crate::observed::kubectl::Kind;
use crate::observed::state::Component;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "health/no-dns-endpoints",
    title: "The DNS Service has no endpoints",
    severity: Severity::Error,
    summary: "The DNS Service has no ready endpoint, or does not exist.",
    explanation: indoc! {"
        Pods send their queries to the DNS Service's address, and kube-proxy rejects them while no ready
        pod is behind it. In `kubectl get endpoints`, a blank cell means that there are pods and none
        is ready. `<none>` means that no pod with an address matches the selector.

        The table of EndpointSlices lists unready addresses like ready ones; only `-o yaml` tells them
        apart. Where the input shows the cause, in the pods or the selector, that is reported instead.
    "},
    faulty: Example::of("NAME       ENDPOINTS   AGE\nkube-dns   <none>      20d\n"),
    sound: Example::of("NAME       ENDPOINTS       AGE\nkube-dns   10.244.1.2:53   20d\n"),
    suspect: Some(Suspect::DnsService),
    nature: Nature::Failure,
    upstream: "kube-controller-manager: `podToEndpoint` in `k8s.io/endpointslice`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let (services, pods) = (DnsService::all(model), DnsPods::of(model));
    let is_explained = pods.has_fault() || pods.absent_from.is_some();
    let is_any_served = services.iter().any(|service| service.ready_endpoints() > 0);
    for service in &services {
        match service.without_endpoints() {
            Some(endpoints) if !is_explained && service.selector_fault().is_none() => {
                report(service, endpoints, &pods, is_any_served, findings);
            }
            None if service.ready_endpoints() > 0 && service.dns_port().is_some() => {
                let endpoints = count(service.ready_endpoints(), "ready endpoint");
                findings.rule_out(
                    Suspect::DnsService,
                    format!("The DNS Service takes UDP port 53 and has {endpoints}."),
                );
            }
            None if pods.ready == 0 && !is_explained && service.ready_endpoints() == 0 => {
                let Some(slice) = service.endpoints.iter().find(|own| own.is_slice) else { continue };
                findings.leave_open(
                    "This does not show whether the DNS Service's endpoints are ready.",
                    "Add `kubectl -n kube-system get pods -l k8s-app=kube-dns`.",
                    Some(slice.place.clone()),
                );
            }
            _ => {}
        }
    }
    if services.is_empty() {
        check_existence(model, findings);
    }
}

fn report(
    service: &DnsService,
    endpoints: &Endpoints,
    pods: &DnsPods,
    is_any_served: bool,
    findings: &mut Findings,
) {
    let why = if endpoints.hides_unready || !endpoints.endpoints.is_empty() {
        " It has pods, and none of them is ready."
    } else if pods.ready > 0 {
        " The DNS pods are ready, so its selector most likely misses them."
    } else {
        ""
    };
    let harm =
        if is_any_served { "pods that ask it resolve nothing" } else { "no name resolves in the cluster" };
    let message = format!("The DNS Service `{}` has no ready endpoint, so {harm}.{why}", service.name);
    findings
        .add(&RULE, endpoints.list_place.clone(), message)
        .severity(if is_any_served { Severity::Warning } else { Severity::Error })
        .related(service.selector().map(|selector| &selector.place), "Its selector")
        .help("Add `kubectl -n kube-system get services,pods -o wide --show-labels`, which shows the pods' state and whether the selector finds them.");
}

/// Only where DNS pods run, since some platforms serve DNS with neither.
fn check_existence(model: &Model, findings: &mut Findings) {
    let observed = &model.observed;
    let Some(pod) = observed.state.pods_of(Component::Dns).next() else { return };
    let namespace = pod.metadata.namespace.as_deref().unwrap_or("kube-system");
    let Some(list) = observed.state.lists.covering(Kind::Service, namespace, None) else { return };
    if !observed.services.iter().any(|service| service.has_dns_port || service.is_cluster_dns()) {
        findings
            .add(
                &RULE,
                list.clone(),
                "There are DNS pods, but this list has no Service for them, so pods' queries go nowhere.",
            )
            .severity(Severity::Warning)
            .related(Some(&pod.metadata.place), "A DNS pod")
            .help("Create the Service again, at the address that the kubelets have as `clusterDNS`.");
    }
}
