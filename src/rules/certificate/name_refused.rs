//! A client's own report that a certificate lacks what it connected to.

use indoc::indoc;

use super::history::{history, issued_range, start_of_range};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Rule, Severity, Sourced, Suspect, Token};
use crate::observed::certificate::{Certificate, canonical_host, is_address};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "certificate/name-refused",
    title: "A client refuses the certificate",
    severity: Severity::Error,
    summary: "An error line shows that a certificate lacks the name or address that a client used.",
    explanation: indoc! {"
        The client trusts the certificate's issuer, but connected by something that the certificate
        does not list: often a load balancer, a public address or a tunnel to `127.0.0.1`. The line
        lists only addresses when an address was used, and only names otherwise.

        Add it to the certificate, or connect by something that is in it. A kubeconfig can keep its
        `server` and set `tls-server-name: kubernetes`. Turning verification off hides the fault
        and lets anyone pose as the server.
    "},
    faulty: Example::of("x509: certificate is valid for 10.96.0.1, 192.168.1.10, not 203.0.113.7\n"),
    sound: Example::of("DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc\n"),
    suspect: Some(Suspect::Certificate),
    nature: Nature::Failure,
    upstream: "Go: `VerifyHostname` in `crypto/x509`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let required = model.required_sans();
    for certificate in &model.observed.certificates {
        let Some(wanted) = &certificate.refused else { continue };
        if certificate.is_api_servers {
            of_api_server(model, certificate, wanted, &required, findings);
        } else {
            of_other_server(certificate, wanted, findings);
        }
    }
}

fn of_api_server(
    model: &Model,
    certificate: &Certificate,
    wanted: &Token,
    required: &[Sourced<String>],
    findings: &mut Findings,
) {
    let host = canonical_host(&wanted.text);
    let mut message = format!(
        "The API server's certificate does not cover {}, so the client refuses it.{}{}",
        quote(&wanted.text),
        certificate.near_miss(&host),
        history(model, certificate, &certificate.lacking(required)),
    );
    if let (None, Some(issued), Some(used)) =
        (&model.effective.api_address, issued_range(certificate), start_of_range(&host))
    {
        message += &format!(
            " It seems to have been issued for a service CIDR that starts at `{issued}`, while the cluster's may start at `{used}`."
        );
    }
    let called_for = required.iter().find(|san| san.value == host);
    findings
        .add(&RULE, wanted.place.clone(), message)
        .related(Some(&certificate.place), "What the certificate holds")
        .related(called_for.and_then(|san| san.place.as_ref()), "It follows from this")
        .help(model.how_to_cover(&wanted.text, required));
}

fn of_other_server(certificate: &Certificate, wanted: &Token, findings: &mut Findings) {
    let host = canonical_host(&wanted.text);
    let kind = if is_address(&host) { "address" } else { "DNS name" };
    let holds_none =
        if certificate.sans.is_empty() && !(certificate.hides_names && certificate.hides_addresses) {
            format!(" It holds no {kind} at all.")
        } else {
            String::new()
        };
    let message = format!(
        "The server's certificate does not cover {}, so the client refuses it.{holds_none}{}",
        quote(&wanted.text),
        certificate.near_miss(&host),
    );
    findings.add(&RULE, wanted.place.clone(), message).related(Some(&certificate.place), "What the certificate holds").help(format!(
        "It does not look like an API server's. Check that this {kind} leads to the server that you mean, \
         and if so have that server's certificate issued again."
    ));
}
