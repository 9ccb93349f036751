use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Finding, Findings, Rule, Severity, names};
use crate::input::yaml::Node;
use crate::installers::kops::checks::group::is_reserved_label;
use crate::installers::kops::derive::dns;
use crate::installers::kops::example::example;
use crate::installers::kops::spec::Spec;

pub static UNCHECKED_VALUE: Rule = Rule {
    id: "kops/unchecked-value",
    title: "Value cannot work",
    severity: Severity::Warning,
    summary: "kOps accepts a value that cannot work.",
    explanation: indoc! {"
        kOps never looks at the form of the cluster domain or at the load balancer's type, nor at whether
        `kubeDNS.domain` is the cluster's domain, and it checks `cloudLabels` only on later edits. It stores
        the spec, and the fault shows later: as names that do not resolve, or as an update that fails.
    "},
    faulty: Example::of(example!("  kubeDNS:\n    domain: k8s.internal\n")),
    sound: Example::of(example!("  clusterDNSDomain: k8s.internal\n")),
    has_fix: true,
    upstream: "kOps: `validateClusterCloudLabels` in `pkg/apis/kops/validation`",
    ..Rule::usual()
};

pub fn check(spec: &Spec, findings: &mut Findings) {
    check_domain(spec, findings);

    let balancer_type = spec.at("api.loadBalancer.type");
    if !matches!(balancer_type.str(), "" | "Public" | "Internal") {
        let finding = warn(findings, balancer_type, "it builds only `Public` and `Internal` load balancers");
        if let Some(meant) = names::closest(balancer_type.str(), &mut ["Public", "Internal"].into_iter()) {
            finding.fix(format!("Write `{meant}`"), &[balancer_type.set_string(meant)]);
        }
    }
    for label in spec.at("cloudLabels").fields().filter(|label| is_reserved_label(label.key())) {
        let message = format!(
            "kOps keeps the label {} for itself: `create` lets it through, but `edit` and `replace` refuse it.",
            quote(label.key())
        );
        findings.add(&UNCHECKED_VALUE, label.key_place(), message).help("Choose another key.");
    }
}

fn check_domain(spec: &Spec, findings: &mut Findings) {
    let (written, zone) = (spec.at("clusterDNSDomain"), spec.at("kubeDNS.domain"));
    // An empty label is `kubelet/malformed-domain`'s to report.
    let name = Some(names::canonical(written.str())).filter(|name| !name.split('.').any(str::is_empty));
    if let Some(why) = name.and_then(|name| names::subdomain_fault(&name)) {
        warn(findings, written, &format!("no Service name can end in it: {why}"));
    }
    if let Some((served, domain)) = zone.token().zip(dns::domain(spec))
        && names::canonical(&served.text) != names::canonical(&domain.value)
    {
        let harm =
            format!("the DNS server then serves another zone than the cluster's, {}", quote(&domain.value));
        warn(findings, zone, &harm).related(domain.place_if_set(), "The cluster's domain").help(
            "Set only `clusterDNSDomain`: the DNS server, the kubelets and the certificate all follow it.",
        );
    }
}

fn warn<'f>(findings: &'f mut Findings, node: Node, harm: &str) -> &'f mut Finding {
    let message = format!("kOps accepts {} for {}, but {harm}.", quote(node.str()), quote(&node.path()));
    findings.add(&UNCHECKED_VALUE, node.token().map_or_else(|| node.place(), |token| token.place), message)
}
