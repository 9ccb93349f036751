//! A pasted certificate that lacks what the rest of the input calls for.

use indoc::indoc;

use super::history::history;
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Rule, Severity, Sourced, Suspect};
use crate::observed::certificate::{Certificate, domain_of};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "certificate/missing-name",
    title: "The certificate lacks a name",
    severity: Severity::Error,
    summary: "The API server's certificate lacks a name or address that clients use.",
    explanation: indoc! {"
        A client accepts the certificate only if it holds the very name or address that the client
        connected to. Programs in pods use the API Service's address, so without that none of them
        reaches the API. A wildcard matches one label, and never an address.

        A certificate outlives the settings that it was made from: changing the service CIDR, the
        endpoint or the list of extra names does not touch it, and renewing it copies the old names.
        It has to be issued again. Names beyond the required ones are harmless.

        This is a warning where only names of the API Service are missing, since most clients in
        pods use its address.
    "},
    faulty: Example::of(indoc! {"
        $ kube-apiserver --service-cluster-ip-range=10.32.0.0/16
        $ openssl x509 -in apiserver.crt -noout -ext subjectAltName
        X509v3 Subject Alternative Name:
            DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc, IP Address:10.96.0.1
    "}),
    sound: Example::of(indoc! {"
        $ kube-apiserver --service-cluster-ip-range=10.32.0.0/16
        $ openssl x509 -in apiserver.crt -noout -ext subjectAltName
        X509v3 Subject Alternative Name:
            DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc, IP Address:10.32.0.1
    "}),
    suspect: Some(Suspect::Certificate),
    upstream: "kubeadm: `GetAPIServerAltNames` in `cmd/kubeadm/app/util/pkiutil`",
    ..Rule::usual()
};

const MOST_RELATED: usize = 12;

fn run(model: &Model, findings: &mut Findings) {
    let required = model.required_sans();
    for certificate in model.api_certificates().filter(|certificate| certificate.refused.is_none()) {
        note_hidden(certificate, &required, findings);
        let mut missing = certificate.lacking(&required);
        missing.retain(|san| !model.refusals.contains(san.place.as_ref()));
        // Another domain alone is one of the sides of `domain/mismatch`.
        let is_domain_alone =
            matches!(missing[..], [san] if !san.is_set() && domain_of(&san.value).is_some());
        if missing.is_empty() || (is_domain_alone && !certificate.domains().is_empty()) {
            continue;
        }
        let message = format!(
            "The certificate does not cover {}, so a client that connects by {} refuses it.{}{}",
            list(missing.iter().map(|san| &san.value), "or"),
            if missing.len() == 1 { "that" } else { "one of those" },
            certificate.near_miss(&missing[0].value),
            history(model, certificate, &missing),
        );
        let finding = findings.add(&RULE, certificate.place.clone(), message).help(model.reissue_steps());
        for san in missing.iter().take(MOST_RELATED) {
            finding.related(san.place.as_ref(), format!("{} follows from this", quote(&san.value)));
        }
        if missing.iter().all(|san| san.value.split('.').next() == Some("kubernetes") && !san.is_set()) {
            finding.severity(Severity::Warning);
        }
    }
}

/// A list that was shortened may lack any name that it does not show.
fn note_hidden(certificate: &Certificate, required: &[Sourced<String>], findings: &mut Findings) {
    let hidden: Vec<_> = required.iter().filter(|san| certificate.covers(&san.value).is_none()).collect();
    if hidden.is_empty() {
        return;
    }
    let names = list(hidden.iter().map(|san| &san.value), "or");
    findings.leave_open(
        format!("The certificate's names are shortened, so it is not known whether it covers {names}."),
        "Paste all that `openssl x509 -in apiserver.crt -noout -ext subjectAltName` prints.",
        Some(certificate.place.clone()),
    );
}
