//! A Service's short name, used from a namespace that it is not in.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Finding, Findings, Index, Rule, Severity, Suspect, Token};
use crate::observed::kubectl::{Kind, ObjectIndex, ObjectName};
use crate::observed::service::Service;
use crate::observed::symptom::Outcome;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "pod/name-in-other-namespace",
    title: "The Service is in another namespace",
    severity: Severity::Warning,
    summary: "A pod names a Service of another namespace without that namespace.",
    explanation: indoc! {"
        From the namespace `shop`, the name `db` is looked up in `shop` alone. A Service in `data` is `db.data`.
        An ExternalName Service called `db` in `shop` fixes it too.

        Hosts are taken from URLs, from `host:port`, and from variables and flags with names such as
        `DB_HOST`. It is reported only where a list of Services covers the pod's namespace, or a lookup of
        the name is seen to fail.
    "},
    faulty: Example::of(indoc! {"
        $ kubectl get services --all-namespaces
        data   db   ClusterIP   10.96.103.137   <none>   5432/TCP   9d
        $ kubectl -n shop get pod web -o yaml
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
          - env: [{name: DB_HOST, value: db}]
    "}),
    sound: Example::of(indoc! {"
        $ kubectl get services --all-namespaces
        data   db   ClusterIP   10.96.103.137   <none>   5432/TCP   9d
        $ kubectl -n shop get pod web -o yaml
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
          - env: [{name: DB_HOST, value: db.data}]
    "}),
    suspect: Some(Suspect::Name),
    has_fix: true,
    ..Rule::usual()
};

struct Services<'m> {
    all: &'m [Service],
    by_name: Index,
    by_full_name: ObjectIndex,
}

impl Services<'_> {
    /// A Service of that name, if the namespace has none.
    fn elsewhere(&self, name: &str, namespace: &str) -> Option<&Service> {
        if self.by_full_name.contains_key(&ObjectName::new(namespace, name)) {
            return None;
        }
        Some(&self.all[*self.by_name.get(name)?])
    }
}

fn run(model: &Model, findings: &mut Findings) {
    let observed = &model.observed;
    let mut services =
        Services { all: &observed.services, by_name: Index::new(), by_full_name: ObjectIndex::new() };
    for (position, service) in observed.services.iter().enumerate() {
        services.by_name.entry(service.name.clone()).or_insert(position);
        services.by_full_name.insert(ObjectName::new(&service.namespace, &service.name), position);
    }
    let mut reported = ObjectIndex::new();
    let mut is_new =
        |namespace: &str, name: &str| reported.insert(ObjectName::new(namespace, name), 0).is_none();
    for pod in observed.state.pods.iter().filter(|pod| pod.is_client() && !pod.has_own_names) {
        let Some(namespace) = &pod.metadata.namespace else { continue };
        for name in &pod.short_names {
            let Some(service) = services.elsewhere(&name.text, namespace) else { continue };
            let is_listed = observed.state.lists.covering(Kind::Service, namespace, None).is_some();
            if is_listed && is_new(namespace, &name.text) {
                report(name, namespace, service, findings).fix(
                    format!("Write {}", quote(&qualified(service))),
                    &[name.replace(&qualified(service))],
                );
            }
        }
    }
    let own_file = observed.resolv_files.iter().find_map(|file| file.cluster_suffixes());
    for lookup in observed.symptoms.lookups.iter().filter(|lookup| lookup.outcome == Outcome::NoSuchName) {
        let mut labels = lookup.name.split('.');
        let (name, namespace) = match [labels.next(), labels.next(), labels.next()] {
            [Some(name), Some(namespace), Some("svc")] => (name, Some(namespace)),
            [Some(name), None, None] => (name, own_file.map(|(namespace, _)| namespace)),
            _ => continue,
        };
        let Some(namespace) = namespace else { continue };
        let is_asked_short = lookup.asked.as_ref().is_none_or(|asked| !asked.contains('.'));
        if lookup.is_followed_by_answer || !is_asked_short {
            continue;
        }
        let Some(service) = services.elsewhere(name, namespace) else { continue };
        // Without a column or a flag, a Service's namespace is only a guess.
        if service.is_namespace_shown && is_new(namespace, name) {
            report(&Token::new(name, lookup.place.clone()), namespace, service, findings);
        }
    }
}

fn qualified(service: &Service) -> String {
    format!("{}.{}", service.name, service.namespace)
}

fn report<'f>(
    name: &Token,
    namespace: &str,
    service: &Service,
    findings: &'f mut Findings,
) -> &'f mut Finding {
    let message = format!(
        "{} is looked up in the namespace {}, but the Service of that name is in {}.",
        quote(&name.text),
        quote(namespace),
        quote(&service.namespace)
    );
    findings
        .add(&RULE, name.place.clone(), message)
        .related(Some(&service.place), "The Service")
        .help(format!("Write {}.", quote(&qualified(service))))
}
