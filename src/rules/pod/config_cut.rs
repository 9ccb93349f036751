use indoc::indoc;

use super::workloads;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity};
use crate::dns::Contributor;
use crate::input::resolv_conf::{NAMESERVER, SEARCH};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "pod/config-cut",
    title: "The pod's DNS settings are cut",
    severity: Severity::Warning,
    summary: "Part of a pod's `dnsConfig` does not fit, and is cut.",
    explanation: indoc! {"
        The API server checks `dnsConfig` alone. The kubelet then appends it to what the policy gives
        and cuts the sum to the limits, so the pod's own entries are the first to go.
    "},
    faulty: Example::of("dnsConfig:\n  nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3]\n"),
    sound: Example::of("dnsConfig:\n  nameservers: [192.0.2.1]\n"),
    upstream: "kubelet: `formDNSConfigFitsLimits` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for (pod, _) in workloads(model).filter(|(_, workload)| workload.dns_config.is_some()) {
        let Ok(resolv) = model.resolv_of(pod) else { continue };
        for keyword in [NAMESERVER, SEARCH] {
            let Some((place, cut)) = resolv.cut_from(keyword, Contributor::Pod) else { continue };
            let message = format!("{} does not get {cut} Those of its policy come first.", quote(&pod.name));
            findings
                .add(&RULE, place, message)
                .help("Add fewer, or use `dnsPolicy: None` and list all that the pod needs.");
        }
    }
}
