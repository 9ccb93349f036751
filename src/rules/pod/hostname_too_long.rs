use indoc::indoc;

use super::workloads;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "pod/hostname-too-long",
    title: "The pod's host name is too long",
    severity: Severity::Error,
    summary: "With `setHostnameAsFQDN`, the pod's full name is too long for a host name.",
    explanation: indoc! {"
        The kubelet sets `HOSTNAME.SUBDOMAIN.NAMESPACE.svc.DOMAIN` as the host name, and Linux allows
        64 characters. The API server admits the pod, which then stays in `ContainerCreating`.
    "},
    faulty: Example::of(
        "hostname: replica-with-a-long-name\nsubdomain: orders-database-peers\n\
         setHostnameAsFQDN: true\ndnsPolicy: ClusterFirst\n",
    ),
    sound: Example::of("hostname: db-0\nsubdomain: db\nsetHostnameAsFQDN: true\ndnsPolicy: ClusterFirst\n"),
    upstream: "kubelet: `GetNodenameForKernel` in `pkg/kubelet/util`",
    ..Rule::usual()
};

const LONGEST_HOSTNAME: usize = 64;

fn run(model: &Model, findings: &mut Findings) {
    for (pod, workload) in workloads(model).filter(|(pod, _)| !pod.host_network) {
        let Some(start) = &workload.qualified_hostname else { continue };
        let name = format!("{}.{}.svc.{}", start.text, pod.namespace, model.node_of(pod).domain().value);
        if name.len() > LONGEST_HOSTNAME {
            let message = format!(
                "The host name {} has {} characters and Linux allows 64, so the pod never starts.",
                quote(&name),
                name.len()
            );
            findings
                .add(&RULE, start.place.clone(), message)
                .help("Shorten `hostname` or `subdomain`, or turn this off.");
        }
    }
}
