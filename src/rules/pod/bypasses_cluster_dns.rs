use indoc::indoc;

use super::workloads;
use crate::base::names::is_host_character;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Set, Severity, Suspect, Token};
use crate::observed::workload::Workload;
use crate::request::DnsPolicy;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "pod/bypasses-cluster-dns",
    title: "Pod bypasses cluster DNS",
    severity: Severity::Warning,
    summary: "A pod names a Service, but its policy gives it the node's DNS.",
    explanation: indoc! {"
        On the host network the default policy, `ClusterFirst`, acts as `Default`: the pod gets the
        node's nameservers, which know no Service. `ClusterFirstWithHostNet` keeps cluster DNS.
        Despite its name, `Default` is not the default, and never gives cluster DNS.

        It is a warning where `command`, `args` or `env` holds a `.svc` name or the name of a Service
        in the input. Otherwise it is a note, and for the control plane's own pods not even that.
        `Default` in `kube-system` is taken to be deliberate.
    "},
    faulty: Example::of(
        "kind: Pod\napiVersion: v1\nspec:\n  hostNetwork: true\n  containers:\n  - args: [db.shop.svc]\n",
    ),
    sound: Example::of("hostNetwork: true\ndnsPolicy: ClusterFirstWithHostNet\n"),
    suspect: Some(Suspect::DnsPolicy),
    upstream: "kubelet: `getPodDNSType` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let services = service_names(model);
    for (pod, workload) in workloads(model).filter(|(pod, _)| !pod.asks_for_cluster_dns()) {
        let (place, cause) = match (workload.policy, &workload.host_network) {
            (Some(DnsPolicy::ClusterFirst), Some(place)) => {
                (place, "On the host network with `ClusterFirst`")
            }
            (None, Some(place)) => (place, "Unless the rest of its spec sets another policy"),
            // DNS servers and their caches choose it on purpose, and name Services for other ends.
            (Some(DnsPolicy::Default), _) if pod.namespace != "kube-system" => {
                (&workload.policy_place, "With `dnsPolicy: Default`")
            }
            _ => continue,
        };
        let remedy = if pod.host_network { "ClusterFirstWithHostNet" } else { "ClusterFirst" };
        let Ok(resolv) = model.resolv_of(pod) else { continue };
        if model.node_of(pod).points_at_cluster_dns(&resolv) {
            continue;
        }
        let cause = format!("{cause}, {} gets the node's DNS", quote(&pod.name));
        let help = format!("If it needs Services, set `dnsPolicy: {remedy}`.");
        if workload.policy.is_some()
            && let Some(name) = named_service(workload, &services)
        {
            findings
                .add(&RULE, place.clone(), format!("{cause}, which cannot resolve {}.", quote(&name.text)))
                .related(Some(&name.place), "The Service is named here")
                .help(help)
                .fix(format!("Set `dnsPolicy: {remedy}`"), std::slice::from_ref(&workload.policy_edit));
        } else if workload.policy != Some(DnsPolicy::Default) && !workload.is_control_plane {
            findings
                .add(&RULE, place.clone(), format!("{cause}, which knows no Service."))
                .severity(Severity::Info)
                .help(help);
        }
    }
}

/// Each Service as `name` and as `name.namespace`. A bare `kubernetes` is too common a word.
fn service_names(model: &Model) -> Set {
    let mut names = Set::default();
    names.insert("kubernetes.default".to_owned());
    for service in
        model.observed.services.iter().filter(|service| !matches!(&*service.name, "" | "kubernetes"))
    {
        names.insert(service.name.clone());
        names.insert(format!("{}.{}", service.name, service.namespace));
    }
    names
}

fn named_service(workload: &Workload, services: &Set) -> Option<Token> {
    workload.words.iter().find_map(|word| {
        let mut end = 0;
        word.text.split_inclusive(|character| !is_host_character(character)).find_map(|part| {
            let (start, name) = (end, part.trim_end_matches(|character| !is_host_character(character)));
            end += part.len();
            let before = &word.text[..start];
            let is_in_path = before.ends_with('/') && !before.ends_with("//");
            let is_san = before.ends_with("DNS:");
            let starts_command = ["exec", ";", "&", "|"].iter().any(|end| before.trim_end().ends_with(end));
            let is_program = starts_command || (before.is_empty() && part.ends_with(' '));
            let has_start = !name.starts_with('.') || before.ends_with([')', '}']);
            let is_qualified = has_start && (name.ends_with(".svc") || name.contains(".svc."));
            // A pod's own name is mostly its program or a label, even if its Service has it too.
            let is_listed =
                services.contains(name) && ((name != workload.name && !is_program) || part.ends_with(':'));
            (!is_in_path && !is_san && (is_qualified || is_listed))
                .then(|| word.part(start..start + name.len()))
        })
    })
}
