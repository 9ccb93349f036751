//! A probe of the CoreDNS container that no plugin answers.

use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::input::corefile::written;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

macro_rules! deployment_with {
    ($plugins:literal) => {
        concat!(
            indoc! {"
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: coredns, namespace: kube-system}
                spec:
                  template:
                    spec:
                      dnsPolicy: Default
                      containers:
                      - name: coredns
                        image: registry.k8s.io/coredns/coredns:v1.12.1
                        readinessProbe:
                          httpGet: {path: /ready, port: 8181}
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: coredns, namespace: kube-system}
                data:
                  Corefile: |
                    .:53 {
                        kubernetes cluster.local in-addr.arpa
                        forward . /etc/resolv.conf
            "},
            $plugins,
            "    }\n"
        )
    };
}

static RULE: Rule = Rule {
    id: "coredns/probe-unserved",
    title: "Nothing answers CoreDNS's probe",
    severity: Severity::Error,
    summary: "CoreDNS's container has a probe that no plugin of its Corefile answers.",
    explanation: indoc! {"
        The `ready` plugin listens at port 8181, and `health` at 8080. Without the first, the
        readiness probe fails, the DNS Service has no endpoint, and no pod can resolve any name.
        Without the second, the kubelet restarts CoreDNS again and again.

        It happens when an old Corefile is kept across an upgrade, or a new one is written by hand.
    "},
    faulty: Example::of(deployment_with!("")),
    sound: Example::of(deployment_with!("        ready\n")),
    suspect: Some(Suspect::DnsPods),
    upstream: "CoreDNS: `onStartup` in `plugin/ready`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for probe in model.observed.unserved_probes() {
        let (plugin, usual_port, harm) = match probe.is_readiness {
            true => ("ready", 8181, "CoreDNS never becomes ready and pods have no DNS"),
            false => ("health", 8080, "the kubelet keeps restarting CoreDNS"),
        };
        let port = probe.port;
        let line = match port {
            8080 => "health".to_owned(),
            _ if port == usual_port => plugin.to_owned(),
            _ => format!("{plugin} :{port}"),
        };
        findings
            .add(
                &RULE,
                probe.place.clone(),
                format!("No plugin listens at port {port} for this probe, so {harm}."),
            )
            .related(written(&model.observed.cluster_dns().place), "The Corefile")
            .help(format!("Add the line `{line}` to the Corefile's root block."));
    }
}
