use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Place, Rule, Severity};
use crate::dns::COMMON_TLDS;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "pod/namespace-shadows-tld",
    title: "Namespace hides a top-level domain",
    severity: Severity::Warning,
    summary: "A namespace is named like a top-level domain, so its Services hide outside names.",
    explanation: indoc! {"
        Every pod tries `example.com` as `example.com.svc.cluster.local` before it asks outside. That
        is the Service `example` in the namespace `com`. Whoever can create Services there can take
        over such names for the whole cluster.

        Names that are as common for namespaces as for domains, such as `dev`, are only noted, and
        only where the input has a Service in them.
    "},
    faulty: Example::of("apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: com\n"),
    sound: Example::of("apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: dev\n"),
    upstream: "kubelet: `generateSearchesForDNSClusterFirst` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

const ALSO_ORDINARY: [&str; 12] =
    ["ai", "app", "cloud", "co", "de", "dev", "eu", "info", "me", "sh", "uk", "us"];

fn run(model: &Model, findings: &mut Findings) {
    for domain in COMMON_TLDS.into_iter().chain(ALSO_ORDINARY) {
        let is_widely_used = COMMON_TLDS.contains(&domain);
        let service = model.observed.services.iter().find(|service| service.namespace == domain);
        let (place, hidden) = match (service, first_use(model, domain)) {
            (Some(service), place) => {
                (place.unwrap_or(&service.place), format!("the Service {} there", quote(&service.name)))
            }
            (None, Some(place)) if is_widely_used => (place, "a Service `example` there".to_owned()),
            (None, _) => continue,
        };
        let outside = quote(&format!("{}.{domain}", service.map_or("example", |service| &service.name)));
        let message = format!(
            "The namespace `{domain}` is also a top-level domain, so for every pod {hidden} hides \
             the outside name {outside}."
        );
        findings
            .add(&RULE, place.clone(), message)
            .severity(if is_widely_used { Severity::Warning } else { Severity::Info })
            .help("Choose another name for the namespace, or end such outside names with a dot.");
    }
}

fn first_use<'a>(model: &'a Model, namespace: &str) -> Option<&'a Place> {
    let declared = model
        .observed
        .namespaces
        .iter()
        .find(|used| used.exists() && used.name.text == namespace)
        .map(|used| &used.name.place);
    let mut workloads = model.observed.workloads.iter().filter(|workload| workload.namespace == namespace);
    declared.or_else(|| workloads.find_map(|workload| workload.namespace_place.as_ref()))
}
