use indoc::indoc;

use super::{corefile_forward, default_policy};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Sourced, Suspect};
use crate::cluster::{ResolvLists, ResolvSource};
use crate::dns::{STUB_ADDRESS, is_loopback};
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::model::Node;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/loopback-nameserver",
    title: "Nameserver is on loopback",
    severity: Severity::Warning,
    summary: "The node's nameserver is on loopback, which inside a pod is the pod itself.",
    explanation: indoc! {"
        CoreDNS runs with `dnsPolicy: Default` and forwards outside names to the node's nameservers.
        With a loopback address it forwards to itself, detects the loop and exits. Other pods with
        that policy have no DNS at all.

        systemd-resolved's `127.0.0.53` is harmless while the kubelet reads another file, which
        installers arrange. It is only a note unless the input shows that the kubelet reads this one.
    "},
    faulty: Example::of("nameserver 127.0.0.1\n"),
    sound: Example::of("nameserver 192.0.2.53\n"),
    suspect: Some(Suspect::Upstream),
    upstream: "kubelet: `GetPodDNS` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let reaches_pods = model.effective.forwards_to_node || default_policy(model).is_some();
    for node in &model.nodes {
        for file in &node.resolv.read {
            check(&file.lists, file.is_certain, node, model, findings);
        }
        if let (Some(lists), true) = (&node.resolv.lists, node.resolv.read.is_empty() && reaches_pods) {
            check(lists, true, node, model, findings);
        }
    }
}

fn check(lists: &ResolvLists, is_certainly_read: bool, node: &Node, model: &Model, findings: &mut Findings) {
    let server = lists.nameservers.iter().take(MAX_NAMESERVERS).find(|server| is_loopback(&server.value));
    let Some(Sourced { value: server, place: own, .. }) = server else { return };
    // A server that is built into the installer stands nowhere, and only the pod can be changed.
    let Some(place) = own.as_ref().or(default_policy(model)) else { return };
    let (severity, harm) = if server == STUB_ADDRESS && !is_certainly_read {
        (Severity::Info, "That is harmless as long as the kubelet reads another file, as installers arrange")
    } else if model.effective.forwards_to_node {
        (Severity::Warning, "CoreDNS inherits it, forwards to itself and exits")
    } else {
        (Severity::Warning, "Cluster DNS does not use it, but pods with `dnsPolicy: Default` get no answers")
    };
    let (setting, help) = match &node.kubelet.resolv_conf {
        _ if own.is_none() => (None, "Use `ClusterFirst`, or `None` with nameservers in `dnsConfig`."),
        Some(ResolvSource::Written(_)) => (None, "List servers here that pods can reach."),
        source => (
            if let Some(ResolvSource::Path(path)) = source { path.place.as_ref() } else { None },
            "Set the kubelet's `resolvConf` to a file that lists the real upstream servers. With \
             systemd-resolved that is `/run/systemd/resolve/resolv.conf`.",
        ),
    };
    let message = format!("Inside a pod, the nameserver {} is the pod itself. {harm}.", quote(server));
    findings
        .add(&RULE, place.clone(), message)
        .severity(severity)
        .help(help)
        .related(setting, "The file that the kubelet reads")
        .related(corefile_forward(model), "CoreDNS forwards to it")
        .related(own.as_ref().and(default_policy(model)), "This pod gets it too");
}
