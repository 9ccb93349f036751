//! DNS pods that crash, wait or are not there.

use indoc::indoc;

use super::{MOST_RELATED, state_of};
use crate::base::wording::{count, quote};
use crate::base::{Example, Finding, Findings, Nature, Place, Rule, Severity, Suspect};
use crate::model::health::{DnsPods, DnsService};
use crate::observed::kubectl::Kind;
use crate::observed::state::{Component, Health, PodState, Replicas};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "health/dns-pods-down",
    title: "DNS pods are not ready",
    severity: Severity::Error,
    summary: "The pods of cluster DNS are not ready, or there are none.",
    explanation: indoc! {"
        The DNS Service sends queries only to ready pods. READY decides, not STATUS: a pod that fails
        its readiness probe shows `0/1 Running`. With none ready every lookup fails; with one it is a
        warning. An ended pod or an old restart beside ready ones is no fault.

        - `CrashLoopBackOff`: the log of the last run has the reason, and `Last State` shows `OOMKilled`
        - `Pending` or `ContainerCreating`: most often the network plugin is missing or broken
        - `0/1 Running`: CoreDNS cannot reach the API, or may not list what it needs
    "},
    faulty: Example::of("coredns-5d78c9869d-x2x9z   0/1   CrashLoopBackOff   4 (3s ago)   22m\n"),
    sound: Example::of("coredns-5d78c9869d-x2x9z   1/1   Running   4 (3d ago)   22d\n"),
    suspect: Some(Suspect::DnsPods),
    nature: Nature::Failure,
    upstream: "kube-controller-manager: `podToEndpoint` in `k8s.io/endpointslice`",
    ..Rule::usual()
};

const LOGS: &str = "kubectl -n kube-system logs -l k8s-app=kube-dns";
const DESCRIBE: &str = "kubectl -n kube-system describe pods -l k8s-app=kube-dns";

fn run(model: &Model, findings: &mut Findings) {
    let pods = DnsPods::of(model);
    let finding = match (pods.short, pods.absent_from) {
        _ if !pods.failing.is_empty() => of_pods(&pods, findings),
        (Some((controller, replicas)), _) => of_controller(&pods, controller, replicas, findings),
        (None, Some(list)) => return of_list(model, list, findings),
        (None, None) => return rule_out(model, &pods, findings),
    };
    if pods.outage().is_none() {
        finding.severity(Severity::Warning);
    }
    for service in DnsService::all(model) {
        let Some(endpoints) = service.without_endpoints() else { continue };
        finding.seen().related(Some(&endpoints.list_place), "So the DNS Service has no ready endpoint");
    }
}

fn of_pods<'f>(pods: &DnsPods, findings: &'f mut Findings) -> &'f mut Finding {
    let tells_why =
        |(_, health): &&(&PodState, &Health)| health.last_end.is_some() || health.complaint.is_some();
    let &(pod, health) = pods.failing.iter().find(tells_why).unwrap_or(&pods.failing[0]);
    let (state, failing) = (state_of(pod, health), pods.failing.len());
    let lead = if pods.outage().is_some() {
        format!("No DNS pod is ready, so no name resolves in the cluster: {state}.")
    } else if pods.ready > 0 {
        let all = count(failing + pods.ready, "DNS pod");
        format!("Only {} of {all} can answer: {state}. Lookups still work.", pods.ready)
    } else {
        format!("Of the DNS pods, {state}. Lookups fail unless another is ready.")
    };
    let (why, help) = cause(pod, health);
    let finding = findings.add(&RULE, health.status.place.clone(), lead + &why).help(help);
    finding.related(health.last_end.as_ref().map(|end| &end.place), "Why it ended the last time");
    finding.related(health.complaint.as_ref().map(|words| &words.place), "What Kubernetes says of it");
    if is_out_of_memory(health) {
        finding.related(pod.memory_limit.as_ref().map(|limit| &limit.place), "Its memory limit");
    }
    for place in &health.evidence {
        finding.related(Some(place), "It is not ready");
    }
    let others = pods.failing.iter().filter(|(other, _)| !std::ptr::eq(*other, pod));
    for (_, other) in others.take(MOST_RELATED) {
        finding.related(Some(&other.status.place), "This one is not ready either");
    }
    finding.related(pods.short.map(|(_, replicas)| &replicas.place), "The count of ready pods")
}

fn is_out_of_memory(health: &Health) -> bool {
    health.last_end.iter().chain([&health.status]).any(|word| word.text == "OOMKilled")
}

/// A sentence behind a space, or nothing, and the next step.
fn cause(pod: &PodState, health: &Health) -> (String, String) {
    if is_out_of_memory(health) {
        let limit = pod.memory_limit.as_ref().map_or("its limit".to_owned(), |limit| quote(&limit.text));
        let help = "Raise the memory limit in its Deployment. If memory runs out at once, look for a forwarding loop.";
        return (format!(" It was killed for using more memory than {limit}."), help.to_owned());
    }
    let (why, help) = match health.status.text.as_str() {
        "Pending" => (
            " No node takes it, most often because none is ready until a network plugin is installed.",
            format!("Read the scheduler's reason in `{DESCRIBE}`."),
        ),
        "ContainerCreating" => (
            " If that lasts, the network plugin most likely gives it no address.",
            format!("Read the events in `{DESCRIBE}`, and check the network plugin's pods."),
        ),
        "ImagePullBackOff" | "ErrImagePull" | "ErrImageNeverPull" | "InvalidImageName" => {
            (" The node cannot pull its image.", format!("Read the registry's answer in `{DESCRIBE}`."))
        }
        "Running" => (
            " CoreDNS is ready only once it has listed the Services, so it may not reach the API, or lack a right.",
            format!("Read `{LOGS}`."),
        ),
        "CrashLoopBackOff" | "Error" => ("", format!("Read why it exits: `{LOGS} --previous`.")),
        _ => ("", format!("Read its state and events in `{DESCRIBE}`.")),
    };
    match &health.complaint {
        Some(complaint) => (format!(" The last word on it is {}.", quote(&complaint.text)), help),
        None => (why.to_owned(), help),
    }
}

fn of_controller<'f>(
    pods: &DnsPods,
    controller: &PodState,
    replicas: &Replicas,
    findings: &'f mut Findings,
) -> &'f mut Finding {
    let subject = format!("The {} {}", controller.kind.title(), quote(&controller.metadata.name));
    let harm = if pods.has_any_ready { "" } else { ", so no name resolves in the cluster" };
    let (message, help) = match replicas.desired {
        0 => (
            format!("{subject} is scaled to 0{harm}."),
            "Scale it up, and check what scaled it down.".to_owned(),
        ),
        desired => (
            format!(
                "{subject} has {} of {} ready{harm}.",
                replicas.ready.unwrap_or(0),
                count(desired as usize, "pod")
            ),
            format!("Read their state and events in `{DESCRIBE}`."),
        ),
    };
    let finding = findings.add(&RULE, replicas.place.clone(), message);
    // Only a running cluster counts ready pods. A stored manifest shows no failure.
    finding.is_seen = controller.metadata.is_live || replicas.ready.is_some() || pods.absent_from.is_some();
    finding.help(help).related(pods.absent_from, "This lists no DNS pod")
}

/// Some platforms serve DNS with no pod in `kube-system`.
fn of_list(model: &Model, list: &Place, findings: &mut Findings) {
    let observed = &model.observed;
    let services = DnsService::all(model);
    let help = "Check that the DNS add-on is installed: `kubectl get deployments --all-namespaces`.";
    let runs_its_own = [Component::ServiceProxy, Component::NetworkPlugin]
        .into_iter()
        .any(|component| observed.state.pods_of(component).next().is_some());
    let was_sought = observed.state.lists.covering(Kind::Pod, "kube-system", None).is_none();
    if services.is_empty() && !runs_its_own && !was_sought {
        let what =
            "This list has no DNS pod. That is in order only where the platform serves DNS by other means.";
        return findings.leave_open(what, help, Some(list.clone()));
    }
    let message =
        "This list has no DNS pod, so no name resolves unless the platform serves DNS by other means.";
    let finding = findings.add(&RULE, list.clone(), message).severity(Severity::Warning).help(help);
    for endpoints in services.iter().filter_map(DnsService::without_endpoints) {
        finding.related(Some(&endpoints.list_place), "So the DNS Service has no ready endpoint");
    }
}

fn rule_out(model: &Model, pods: &DnsPods, findings: &mut Findings) {
    let counted = model.observed.state.replicas_of(Component::Dns).filter_map(|(_, replicas)| replicas.ready);
    match pods.ready.max(counted.max().unwrap_or(0) as usize) {
        0 => {}
        ready => {
            findings.rule_out(Suspect::DnsPods, format!("Cluster DNS has {}.", count(ready, "ready pod")))
        }
    }
}
