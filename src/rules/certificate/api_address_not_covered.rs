//! An installer that will issue the certificate for another address than the API Service gets.

use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "certificate/api-address-not-covered",
    title: "The certificate will lack the API's address",
    severity: Severity::Error,
    summary: "The certificate will be issued without the API Service's address.",
    explanation: indoc! {"
        An installer makes the certificate from its own setting for the service CIDR. A flag that is
        passed straight to the API server moves the API Service, and leaves the certificate behind.
        The cluster starts, but no program in a pod can reach the API, cluster DNS included.

        State the CIDR in the installer's own setting, and drop the flag.
    "},
    faulty: Example::of("k3s server --kube-apiserver-arg=service-cluster-ip-range=10.32.0.0/16\n"),
    sound: Example::of("k3s server --service-cidr=10.32.0.0/16\n"),
    suspect: Some(Suspect::Certificate),
    upstream: "kubeadm: `GetAPIServerAltNames` in `cmd/kubeadm/app/util/pkiutil`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = model.cluster.as_ref().filter(|cluster| cluster.lists_its_sans()) else { return };
    let Some(address) = cluster.api_service_ip().filter(|address| !address.is_assumed()) else { return };
    let text = address.value.to_string();
    if cluster.sans.iter().any(|san| san.value == text) {
        return;
    }
    let stray = cluster
        .dns_service_ips
        .iter()
        .find(|dns| !cluster.service_ranges.iter().any(|range| range.value.contains(&dns.value)));
    let also = stray
        .map(|dns| format!(" The DNS Service cannot be created at `{}` either.", dns.value))
        .unwrap_or_default();
    let message = format!(
        "With this CIDR the API Service is at `{text}`, but the certificate is issued without that address, so no program in a pod can reach the API.{also}"
    );
    findings
        .add(&RULE, cluster.place_of(&address), message)
        .unless_refused_here()
        .related(stray.and_then(|dns| dns.place.as_ref()), "The CIDR that the installer uses")
        .help("Remove this argument, and state the CIDR in the installer's own setting for it.");
}
