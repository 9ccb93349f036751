//! A CoreDNS that may not read what it serves.

use indoc::indoc;

use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect, Version};
use crate::model::health::DnsPods;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "health/dns-permission-missing",
    title: "CoreDNS lacks a permission",
    severity: Severity::Error,
    summary: "CoreDNS may not list and watch something that it needs.",
    explanation: indoc! {"
        CoreDNS reports ready only once it has listed Services, Namespaces and their endpoints. Without
        one of these rights its pods stay at `0/1 Running`, and out of the DNS Service.

        From 1.8.1 it reads `endpointslices` in the group `discovery.k8s.io` instead of `endpoints`, so
        this often follows a new image beside an old ClusterRole. A role alone gives a warning, since
        another one may grant the rest. In a folder that does not show CoreDNS's version, a role that
        lacks only `endpointslices` gives a note.
    "},
    faulty: Example::of(indoc! {r#"
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: "system:coredns"}
        rules:
        - {apiGroups: [""], resources: [endpoints, services, pods, namespaces], verbs: [list, watch]}
    "#}),
    sound: Example::of(indoc! {r#"
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: "system:coredns"}
        rules:
        - {apiGroups: [""], resources: [endpoints, services, pods, namespaces], verbs: [list, watch]}
        - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
    "#}),
    suspect: Some(Suspect::DnsPods),
    nature: Nature::Failure,
    upstream: "CoreDNS: `HasSynced` in `plugin/kubernetes`",
    ..Rule::usual()
};

const HARM: &str = "so its pods never become ready";

fn run(model: &Model, findings: &mut Findings) {
    let permissions = &model.observed.state.permissions;
    if let Some(denied) = &permissions.denied {
        let message = format!("The API server does not let CoreDNS list {}, {HARM}.", quote(&denied.text));
        let finding = findings.add(&RULE, denied.place.clone(), message).help(help(&[&denied.text]));
        finding.related(permissions.roles.first().map(|role| &role.rules_place), "Its ClusterRole");
        return;
    }
    let pods = DnsPods::of(model);
    let are_pods_well = pods.has_any_ready && !pods.has_fault();
    let release = model.observed.coredns_release();
    let unused = if release.is_some_and(|release| release < Version::new(1, 8, 1)) {
        "endpointslices"
    } else {
        "endpoints"
    };
    for role in &permissions.roles {
        let lacks: Vec<&str> = role.lacks.iter().copied().filter(|resource| *resource != unused).collect();
        if lacks.is_empty() {
            continue;
        }
        let depends_on_release = release.is_none() && lacks == ["endpointslices"];
        let since = if depends_on_release { " from 1.8.1 on" } else { "" };
        let message =
            format!("This role does not let CoreDNS list and watch {}, {HARM}{since}.", list(&lacks, "and"));
        let finding = findings
            .add(&RULE, role.rules_place.clone(), message)
            .severity(if depends_on_release && role.is_found { Severity::Info } else { Severity::Warning })
            .related(Some(&role.metadata.place), "The role")
            .help(help(&lacks));
        finding.is_seen = role.metadata.is_live && !are_pods_well && finding.severity != Severity::Info;
    }
}

fn help(resources: &[&str]) -> String {
    let group = if resources.contains(&"endpointslices") {
        " EndpointSlices are in the API group `discovery.k8s.io`."
    } else {
        ""
    };
    format!("Allow `list` and `watch` on {} in CoreDNS's ClusterRole.{group}", list(resources, "and"))
}
