use indoc::indoc;

use super::workloads;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity};
use crate::dns::is_loopback;
use crate::request::DnsPolicy;
use crate::rules::{Check, Site};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "pod/no-reachable-nameserver",
    severity: Severity::Warning,
    summary: "A pod off the host network gets no nameserver but loopback.",
    explanation: indoc! {"
        `dnsPolicy: Default` copies the node's nameservers. A loopback address that works on the node
        is, inside the pod's own network, the pod itself. With no nameserver at all, resolvers ask
        loopback too. Every lookup fails.

        Where cluster DNS forwards to the same servers, the cause is reported instead, as
        `resolv/loopback-nameserver`, `resolv/no-nameserver` or `kubelet/no-upstream`.
    "},
    faulty: Example::of(
        "$ cat Corefile\n. {\n  forward . 192.0.2.53\n}\n$ cat /etc/resolv.conf\nnameserver ::1\n\
        $ cat pod.yaml\ndnsPolicy: Default\n",
    ),
    sound: Example::of("dnsPolicy: Default\n"),
};

fn run(site: &Site, findings: &mut Findings) {
    if site.dns.forwards_to_node {
        return;
    }
    for (pod, workload) in
        workloads(site).filter(|(pod, _)| pod.policy == Some(DnsPolicy::Default) && !pod.host_network)
    {
        let Ok(resolv) = site.dns.resolv_of(pod, &site.observed) else { continue };
        if !resolv
            .nameservers
            .iter()
            .all(|server| is_loopback(server.text()) && !site.dns.may_be_bypassed(&server.source))
        {
            continue;
        }
        let server = resolv.nameservers.first();
        let gets = server.map_or("no nameserver".to_owned(), |server| {
            format!("the nameserver {}, which is the pod itself", quote(server.text()))
        });
        let message =
            format!("With `dnsPolicy: Default`, {} gets {gets}. Every lookup fails.", quote(&pod.name));
        findings
            .add(&RULE, workload.policy_place.clone(), message)
            .related(server.and_then(|server| server.source.place.as_ref()), "It comes from here")
            .help("Use `ClusterFirst`, or `None` with nameservers in `dnsConfig`.")
            .fix("Set `dnsPolicy: ClusterFirst`", std::slice::from_ref(&workload.policy_edit));
    }
}
