//! NetworkPolicies that cut a pod off from DNS.

use std::collections::BTreeSet;

use indoc::indoc;

use crate::base::wording::{count, list, quote};
use crate::base::{Example, Findings, Place, Rule, Set, Severity, Suspect};
use crate::model::health::{Client, Isolation, Policies};
use crate::observed::kubectl::{Answer, Kind};
use crate::observed::state::Component;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/policy-blocks-dns",
    title: "A NetworkPolicy blocks DNS",
    severity: Severity::Warning,
    summary: "NetworkPolicies isolate a pod, and none of their rules lets its DNS queries through.",
    explanation: indoc! {"
        Once a policy with the type `Egress` selects a pod, the pod may send only what some rule allows,
        and lookups time out unless one covers UDP port 53 of the DNS pods. The usual mistakes:

        - any `egress` rule turns the type on where `policyTypes` is left out
        - a port with no `protocol` is TCP only
        - a `podSelector` alone looks in the policy's own namespace
        - `kube-system` has the label `kubernetes.io/metadata.name`, and no `name`
        - the node-local cache is on the host network, and needs an `ipBlock`

        A policy in `kube-system` can also shut the DNS pods' ingress. It is a warning, since it holds only
        with a network plugin that enforces policies, and one that is not in the input may allow more.
    "},
    faulty: Example::of(indoc! {"
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: allow-dns, namespace: shop}
        spec:
          podSelector: {}
          egress:
          - ports: [{port: 53}]
    "}),
    sound: Example::of(indoc! {"
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: allow-dns, namespace: shop}
        spec:
          podSelector: {}
          egress:
          - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    "}),
    suspect: Some(Suspect::NetworkPolicy),
    ..Rule::usual()
};

const MOST_RELATED: usize = 12;
const SHOW_POLICIES: &str = "Add `kubectl get namespaces,networkpolicies --all-namespaces -o yaml`";

fn run(model: &Model, findings: &mut Findings) {
    let state = &model.observed.state;
    let policies = Policies::of(model);
    // Such a pod is taken for the one that fails. With none, each policy is judged for those that it selects.
    let has_subject = state
        .pods
        .iter()
        .any(|pod| pod.component == Component::Application && pod.metadata.namespace.is_some());
    let is_survey = state.lists.covers_all_namespaces(Kind::NetworkPolicy);
    let (mut blocking, mut undecided) = (BTreeSet::new(), BTreeSet::new());
    for (client, isolation) in &policies.isolations {
        let (policy, direction) = isolation.policies[0];
        let is_aside =
            client.pods.iter().all(|pod| pod.component != Component::Application) && !isolation.is_ingress;
        let is_sealed_on_purpose = is_aside && (has_subject || is_survey || policy.is_found);
        let reported = if isolation.answer == Answer::No { &mut blocking } else { &mut undecided };
        if !reported.insert(direction.place.key()) {
            continue;
        }
        if isolation.answer == Answer::No {
            // A repository often allows DNS in a chart or a generator, but a rule that was meant to is a slip.
            let may_be_elsewhere = policy.is_found && isolation.near_miss.is_none();
            let severity =
                if is_sealed_on_purpose || may_be_elsewhere { Severity::Info } else { Severity::Warning };
            report(client, isolation, &policies, severity, findings);
        }
        if isolation.answer == Answer::Unknown && !is_sealed_on_purpose && !policy.is_found {
            note_undecided(isolation, &policies, findings);
        } else if is_sealed_on_purpose && is_survey && !has_subject {
            findings.leave_open(
                format!(
                    "Policies may keep {} from DNS, and the input does not show which pod fails.",
                    who(client)
                ),
                "Add that pod with `-o yaml`, or give its namespace and name to `kubeplumb collect`.",
                Some(direction.place.clone()),
            );
        }
    }
    note_rest(model, &policies, findings);
}

fn note_undecided(isolation: &Isolation, policies: &Policies, findings: &mut Findings) {
    let ((policy, direction), server) = (isolation.policies[0], &policies.server);
    let what = format!(
        "The input does not determine whether {} lets DNS queries through.",
        quote(&policy.metadata.name)
    );
    let peers = isolation.near_miss.iter().flat_map(|miss| &miss.rule.peers);
    let mut selectors = peers.filter_map(|peer| peer.namespaces.as_ref());
    match selectors.find(|selector| selector.matches(&server.namespace_labels) == Answer::Unknown) {
        Some(selector) if !isolation.is_ingress => findings.leave_open(
            format!(
                "{what} It needs {} on `{}`, which has no such label unless someone added it.",
                quote(&selector.implied_labels().text()),
                server.namespace
            ),
            "Select it by `kubernetes.io/metadata.name`, or add `kubectl get namespaces --show-labels`.",
            Some(selector.place.clone()),
        ),
        _ => findings.leave_open(
            what,
            format!("{SHOW_POLICIES}, and both the pod and the DNS pods with `-o wide --show-labels`."),
            Some(direction.place.clone()),
        ),
    }
}

fn who(client: &Client) -> String {
    match &client.pods[..] {
        [] if client.namespace.is_empty() => "pods of other namespaces".to_owned(),
        [] => format!("the selected pods in {}", quote(client.namespace)),
        [pod] => quote(&pod.metadata.name),
        [pod, more @ ..] => format!("{} and {}", quote(&pod.metadata.name), count(more.len(), "more pod")),
    }
}

fn report(
    client: &Client,
    isolation: &Isolation,
    policies: &Policies,
    severity: Severity,
    findings: &mut Findings,
) {
    let names = list(isolation.policies.iter().map(|(policy, _)| &policy.metadata.name), "and");
    let (server, who) = (&policies.server, who(client));
    let port = server.port;
    let (message, help) = if isolation.is_ingress {
        (
            format!("Under {names}, the DNS pods take no query from {who}, so lookups time out."),
            format!("Add an ingress rule for port {port}, UDP and TCP, from `namespaceSelector: {{}}`."),
        )
    } else {
        let to = match client.cache {
            Some(address) => format!("an `ipBlock` with the node-local cache's address, `{address}`"),
            None => {
                format!("the namespace with the label `kubernetes.io/metadata.name: {}`", server.namespace)
            }
        };
        (
            format!("Under {names}, no DNS query leaves {who}, so lookups time out."),
            format!(
                "Unless another policy has one, add an egress rule for port {port}, UDP and TCP, to {to}."
            ),
        )
    };
    let (policy, direction) = isolation.policies[0];
    let (place, why) = slip(client, isolation, policies).unwrap_or((&direction.place, String::new()));
    let finding = findings.add(&RULE, place.clone(), message + &why).severity(severity).help(help);
    if *place != direction.place {
        finding.related(Some(&direction.place), "This turns the isolation on");
    }
    if why.is_empty() {
        finding
            .related(direction.rules.first().map(|rule| &rule.place), "Its rules allow other traffic only");
    }
    finding.related(Some(&policy.metadata.place), "The policy");
    finding.related(client.pods.first().map(|pod| &pod.metadata.place), "The pod that asks");
    for (other, _) in isolation.policies.iter().skip(1).take(MOST_RELATED) {
        finding.related(Some(&other.metadata.place), "This policy applies too");
    }
}

/// Where a rule that was meant for DNS goes wrong, with a sentence behind a space.
fn slip<'m>(client: &Client, isolation: &Isolation<'m>, policies: &Policies) -> Option<(&'m Place, String)> {
    let (miss, server) = (isolation.near_miss?, &policies.server);
    if !miss.has_port {
        let port = miss.rule.ports.iter().find(|port| port.numbers == Some((53, 53)))?;
        let why = match server.port {
            53 if port.is_tcp_by_default => {
                " A port with no `protocol` is TCP only, and queries use UDP.".to_owned()
            }
            53 => " This port is for TCP, and queries use UDP.".to_owned(),
            other => format!(" A policy sees the DNS pods' own port, which is {other}."),
        };
        return Some((&port.place, why));
    }
    let peer = miss.rule.peers.first()?;
    match (&peer.namespaces, &peer.pods) {
        _ if isolation.is_ingress => {
            Some((&peer.place, " The rule for that port admits other pods only.".to_owned()))
        }
        _ if client.cache.is_some() => Some((
            &peer.place,
            " The nameserver is the node-local cache, which only an `ipBlock` finds.".to_owned(),
        )),
        (None, Some(pods)) => {
            Some((&pods.place, " A `podSelector` alone looks only in the policy's own namespace.".to_owned()))
        }
        (Some(namespaces), _) if namespaces.matches(&server.namespace_labels) == Answer::No => {
            let labels = quote(&server.namespace_labels.text());
            Some((
                &namespaces.place,
                format!(" This selector misses `{}`, whose labels are {labels}.", server.namespace),
            ))
        }
        (_, Some(pods)) => Some((
            &pods.place,
            format!(" This selector misses the DNS pods, whose labels are {}.", quote(&server.labels.text())),
        )),
        _ => Some((
            &peer.place,
            " This block leaves out both the DNS Service's address and its pods'.".to_owned(),
        )),
    }
}

fn note_rest(model: &Model, policies: &Policies, findings: &mut Findings) {
    let state = &model.observed.state;
    if policies.is_past_limit {
        let what = "There are too many pods and NetworkPolicies to hold each against each.";
        return findings.leave_open(
            what,
            "Give only the failing pod, with the policies of its namespace.",
            None,
        );
    }
    let mut read = Set::default();
    for policy in &state.policies {
        read.insert(policy.metadata.name.clone());
    }
    if let Some(listed) = state.unread_policies.iter().find(|listed| !read.contains(&listed.name)) {
        let what = format!("The table does not show what the policy {} allows.", quote(&listed.name));
        return findings.leave_open(what, format!("{SHOW_POLICIES}."), Some(listed.place.clone()));
    }
    let is_cleared =
        policies.isolations.iter().all(|(client, isolation)| client.pods.is_empty() && !isolation.is_ingress);
    if !state.lists.covers_all_namespaces(Kind::NetworkPolicy) || !is_cleared {
        return;
    }
    if state.policies.is_empty() {
        findings.rule_out(Suspect::NetworkPolicy, "The cluster has no NetworkPolicy.");
    } else if policies.isolations.is_empty() || policies.passing > 0 {
        findings.rule_out(Suspect::NetworkPolicy, "No NetworkPolicy keeps the pods in the input from DNS.");
    }
}
