//! A Service that insists on an address family that the cluster lacks.

use indoc::indoc;

use super::with_service;
use crate::base::wording::quote;
use crate::base::{Findings, Rule, Severity, net};
use crate::observed::apiserver::PROGRAM;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/family-unavailable",
    title: "No service CIDR for this family",
    severity: Severity::Error,
    summary: "A Service requires an address family that the cluster has no service CIDR for.",
    explanation: indoc! {"
        `ipFamilyPolicy: RequireDualStack` needs a service CIDR of each family, and each entry of
        `ipFamilies` needs one of its own. `PreferDualStack` with no `ipFamilies` takes what there
        is, and so works in every cluster.
    "},
    faulty: with_service!("ipFamilyPolicy: RequireDualStack"),
    sound: with_service!("ipFamilyPolicy: PreferDualStack"),
    upstream: "kube-apiserver: `initIPFamilyFields` in `pkg/registry/core/service/storage`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let ranges = &model.effective.service_cidrs;
    let Some(first) = ranges.first() else { return };
    let has_range = |family: &str| ranges.iter().any(|range| net::family(range.value.network()) == family);
    for service in model.observed.services.iter().filter(|service| !service.is_live) {
        // A fixed address of that family is already refused for lying in no range.
        let has_address =
            |family: &str| service.cluster_ips.iter().any(|address| net::family(address.value) == family);
        for (family, place) in
            service.required_families.iter().filter(|(family, _)| !has_range(family) && !has_address(family))
        {
            let message = format!(
                "The Service {} needs an {family} address, but the cluster has no {family} service CIDR.",
                quote(&service.name)
            );
            findings
                .add(&RULE, place.clone(), message)
                .rejected_by(PROGRAM)
                .related(first.place.as_ref(), "The service CIDR")
                .help("Use `ipFamilyPolicy: PreferDualStack` without `ipFamilies`, or give the cluster a CIDR of each family.");
        }
    }
}
