use indoc::indoc;

use super::corefile_forward;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity};
use crate::dns::{STUB_ADDRESS, UPLINK_PATH, is_loopback};
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::request::DnsPolicy;
use crate::rules::{Check, Site};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/loopback-nameserver",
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
};

fn run(site: &Site, findings: &mut Findings) {
    let setting = site.dns.known_path();
    let affected = site
        .observed
        .workloads
        .iter()
        .find(|own| own.policy == Some(DnsPolicy::Default) && own.host_network.is_none());
    for (lists, file) in site.dns.node_lists(&site.observed) {
        let Some(server) =
            lists.nameservers.iter().take(MAX_NAMESERVERS).find(|server| is_loopback(&server.value))
        else {
            continue;
        };
        let Some(place) = server.place.clone().filter(|_| file.is_some() || site.dns.forwards_to_node) else {
            continue;
        };
        let is_stub = server.value == STUB_ADDRESS;

        let (severity, harm) = if site.dns.may_be_bypassed(server) {
            (
                Severity::Info,
                "That is harmless as long as the kubelet reads another file, as installers arrange",
            )
        } else if !site.dns.forwards_to_node {
            (Severity::Info, "Cluster DNS does not use it, but pods with `dnsPolicy: Default` get no answers")
        } else {
            (Severity::Warning, "CoreDNS inherits it, forwards to itself and exits")
        };
        let message =
            format!("Inside a pod, the nameserver {} is the pod itself. {harm}.", quote(&server.value));
        let help = if is_stub {
            format!("The kubelet's `resolvConf` should be `{UPLINK_PATH}`.")
        } else {
            "Set the kubelet's `resolvConf` to a file that lists the real upstream servers.".to_owned()
        };
        findings
            .add(&RULE, place, message)
            .severity(severity)
            .help(help)
            .related(setting.and_then(|path| path.place.as_ref()), "The kubelet reads that file")
            .related(corefile_forward(site), "CoreDNS forwards to it")
            .related(affected.map(|workload| &workload.policy_place), "This pod gets it too");
    }
}
