//! The cluster's own domain, which names it and has nothing to do with Kubernetes.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Rule, Severity, Token, names};
use crate::cluster::{Cluster, DEFAULT_DOMAIN};
use crate::fields::Validator;

pub static NOT_THE_KUBERNETES_DOMAIN: Rule = Rule {
    id: "metropolis/not-the-kubernetes-domain",
    title: "Not the Kubernetes domain",
    severity: Severity::Info,
    summary: "A Metropolis cluster's domain is not the domain of its Services.",
    explanation: indoc! {"
        Metropolis has two things called a cluster domain. The one that you choose, with `--cluster` or
        `cluster_domain`, is the cluster's identity. It is checked and stored, and reaches no kubelet,
        DNS zone or API server certificate. Kubernetes itself is always on `cluster.local`.

        Write Service names as `NAME.NAMESPACE.svc.cluster.local`, or leave the domain off.
    "},
    faulty: Example::of("metroctl install genusb node0.img --bootstrap --cluster=prod.example.com\n"),
    sound: Example::of("metroctl install genusb node1.img\n"),
    has_fix: true,
    ..Rule::usual()
};

pub fn read(domain: &Token, cluster: &mut Cluster, validator: &mut Validator) {
    if let Some(why) = fault(&domain.text) {
        let finding = validator.invalid(domain, why);
        let mended = names::canonical(&domain.text);
        if fault(&mended).is_none() {
            finding.suggest(&mended, domain.replace(&mended));
        } else {
            finding.help("Choose a name such as `prod.example.com` or `cluster.internal`.");
        }
        return;
    }
    cluster.name = Some(domain.text.clone());
    if domain.text != DEFAULT_DOMAIN {
        let message = format!(
            "{} names the Metropolis cluster only. Services stay under `cluster.local`, and the API \
             server's certificate does not hold this name.",
            quote(&domain.text)
        );
        validator.findings.add(&NOT_THE_KUBERNETES_DOMAIN, domain.place.clone(), message);
    }
}

fn fault(domain: &str) -> Option<&'static str> {
    let last = domain.rsplit('.').next().unwrap_or(domain);
    let is_number = match last.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => last.bytes().all(|byte| byte.is_ascii_digit()),
    };
    if domain.len() > 80 {
        return Some("it is longer than 80 characters");
    }
    if domain.split('.').any(|label| label.len() > 63) {
        return Some("a label is longer than 63 characters");
    }
    names::subdomain_fault(domain)
        .or(is_number.then_some("its last label is a number, so it could be taken for an address"))
}
