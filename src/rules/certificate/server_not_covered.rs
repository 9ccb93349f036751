//! A kubeconfig whose server the API server's certificate does not name.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Set, Severity, Suspect};
use crate::model::Verdict;
use crate::observed::certificate::canonical_host;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "certificate/server-not-covered",
    title: "The certificate lacks the kubeconfig's server",
    severity: Severity::Error,
    summary: "A kubeconfig's server is not among the names of the API server's certificate.",
    explanation: indoc! {"
        kubectl accepts the certificate only if it holds the host of `server`, or `tls-server-name` where that
        is set. A kubeconfig that was copied from a node and pointed at a load balancer, a public address or
        a tunnel is the usual case.

        It is a warning where the names are derived from the cluster's spec and no certificate is pasted.
    "},
    faulty: Example::of(indoc! {"
        DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc, IP Address:192.0.2.10
        $ kubectl config view --minify
        clusters:
        - cluster: {server: 'https://203.0.113.7:6443'}
    "}),
    sound: Example::of(indoc! {"
        DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc, IP Address:192.0.2.10
        $ kubectl config view --minify
        clusters:
        - cluster: {server: 'https://192.0.2.10:6443'}
    "}),
    suspect: Some(Suspect::Certificate),
    upstream: "Go: `VerifyHostname` in `crypto/x509`",
    ..Rule::usual()
};

/// Each is held against every derived name.
const MOST_KUBECONFIGS: usize = 32;

fn run(model: &Model, findings: &mut Findings) {
    let observed = &model.observed;
    // An error line that names the same host says it already.
    let mut seen = Set::default();
    for refused in observed.certificates.iter().filter_map(|certificate| certificate.refused.as_ref()) {
        seen.insert(canonical_host(&refused.text));
    }
    let distinct = observed.kubeconfigs.iter().filter(|kubeconfig| seen.insert(kubeconfig.host.text.clone()));
    for (position, kubeconfig) in distinct.enumerate() {
        let host = &kubeconfig.host;
        if position == MOST_KUBECONFIGS {
            let what = "Only the first 32 servers of kubeconfigs are held against the certificate.";
            return findings.leave_open(
                what,
                "Give only the kubeconfig that fails.",
                Some(host.place.clone()),
            );
        }
        let lacking =
            model.api_certificates().find(|certificate| certificate.covers(&host.text) == Some(false));
        let (verdict, because) = model.verify_host(&host.text);
        if verdict == Verdict::Unknown && !observed.state.lists.has_answers() {
            findings.assume(
                format!(
                    "The certificate is assumed to cover the kubeconfig's server, {}.",
                    quote(&host.text)
                ),
                None,
            );
        }
        if verdict != Verdict::Fails || (lacking.is_none() && observed.state.lists.has_answers()) {
            continue;
        }
        let field = if kubeconfig.is_overridden { "`tls-server-name`" } else { "server" };
        let message = format!(
            "This kubeconfig's {field} is {}, so kubectl refuses the API server. {because}",
            quote(&host.text)
        );
        let how = model
            .cluster
            .as_ref()
            .filter(|cluster| lacking.is_some() && !cluster.extra_sans_field.is_empty());
        let how = how.map_or(String::new(), |cluster| cluster.how_to_add_san(&host.text) + " ");
        findings
            .add(&RULE, host.place.clone(), message)
            .severity(if lacking.is_some() { Severity::Error } else { Severity::Warning })
            .related(lacking.map(|certificate| &certificate.place), "What the certificate holds")
            .help(format!(
                "Set `tls-server-name: kubernetes` beside `server`, or add the name. {how}{}",
                model.reissue_steps()
            ));
    }
}
