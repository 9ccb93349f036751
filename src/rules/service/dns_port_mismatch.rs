//! A DNS Service whose UDP port 53 does not lead to the port that CoreDNS listens on.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::model::health::{DnsService, PortFault};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/dns-port-mismatch",
    title: "The DNS Service has the wrong port",
    severity: Severity::Error,
    summary: "The DNS Service does not lead UDP port 53 to the port that CoreDNS listens on.",
    explanation: indoc! {"
        Resolvers ask at UDP port 53, and a port with no `protocol` is TCP. Its `targetPort` has to be
        the port of the Corefile's server blocks, which need not be 53.

        A wrong number looks healthy in every list of endpoints. A name that no container has empties the
        endpoints of that one port, while the others stay.
    "},
    faulty: Example::of("kube-dns   ClusterIP   10.96.0.10   <none>   53/TCP,9153/TCP   5d\n"),
    sound: Example::of("kube-dns   ClusterIP   10.96.0.10   <none>   53/UDP,53/TCP   5d\n"),
    suspect: Some(Suspect::DnsService),
    upstream: "kube-controller-manager: `getEndpointPorts` in `k8s.io/endpointslice`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let services = DnsService::all(model);
    let has_dns_port = services.iter().any(|service| service.dns_port().is_some());
    for service in &services {
        match service.port_fault() {
            // Beside the real one, a Service of such a name is there for metrics.
            Some(PortFault::NoUdp(_) | PortFault::NoUdpEndpoint(_))
                if has_dns_port && service.dns_port().is_none() => {}
            Some(fault) => report(service, &fault, findings),
            None => note_unusual_target(service, model, findings),
        }
    }
}

fn report(service: &DnsService, fault: &PortFault, findings: &mut Findings) {
    let (what, help, side) = match *fault {
        PortFault::NoUdp(_) => (
            "has no UDP port 53".to_owned(),
            "Add a port with `port: 53` and `protocol: UDP`.".to_owned(),
            None,
        ),
        PortFault::NoUdpEndpoint(_) => (
            "has endpoints for TCP only".to_owned(),
            "Check that it has a UDP port 53, and that a container has the port that its `targetPort` names."
                .to_owned(),
            None,
        ),
        PortFault::UnknownName(target, blank) => (
            format!("sends queries to the port named {}, which no DNS container has", quote(&target.text)),
            "Set `targetPort` to the name or the number of the container's UDP port.".to_owned(),
            blank.map(|place| (place, "So this port has no endpoint")),
        ),
        PortFault::NotListening(target, port, place) => (
            format!("sends queries to the pods' port {}, but CoreDNS listens on {port}", quote(&target.text)),
            format!("Set `targetPort: {port}` for UDP and TCP."),
            Some((place, "CoreDNS listens here")),
        ),
    };
    let message = format!("The DNS Service `{}` {what}, so lookups fail.", service.name);
    let finding = findings.add(&RULE, fault.place().clone(), message).help(help);
    if let Some((place, label)) = side {
        finding.related(Some(place), label);
    }
    if !service.is_only_one || (matches!(fault, PortFault::NoUdp(_)) && !service.is_live()) {
        finding.severity(Severity::Warning);
    }
}

/// Only the Corefile settles it, though a container's port of that number makes it likely.
fn note_unusual_target(service: &DnsService, model: &Model, findings: &mut Findings) {
    let Some(number) = service.target_port().filter(|&number| number != 53) else { return };
    let is_declared =
        service.container_ports().is_some_and(|ports| ports.iter().any(|(_, own)| *own == number));
    if !is_declared && !model.observed.is_cluster_dns_shown() {
        findings.leave_open(
            format!("The DNS Service sends queries to the pods' port {number}, and nothing shows that CoreDNS listens there."),
            "Add `kubectl -n kube-system get configmap coredns -o yaml`.",
            service.dns_port().and_then(|port| Some(port.target.as_ref()?.place.clone())),
        );
    }
}
