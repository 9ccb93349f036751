//! What NetworkPolicies do to each pod's DNS queries. Policies only add: a pod that any of them isolates
//! may send what one rule of one of them allows.

mod ends;

pub use ends::Client;
use ends::{Server, clients};

use crate::base::Index;
use crate::model::Model;
use crate::observed::kubectl::Answer;
use crate::observed::state::{Component, Direction, Policy, PolicyRule};

/// Each client is held against each rule of its namespace. Past this many such steps the rest is left open.
const MOST_STEPS: usize = 200_000;

pub struct Policies<'m> {
    /// The clients whose queries are not certain to pass.
    pub isolations: Vec<(Client<'m>, Isolation<'m>)>,
    /// The applications in the input whose queries pass.
    pub passing: usize,
    pub is_past_limit: bool,
    pub server: Server<'m>,
}

pub struct Isolation<'m> {
    /// Whether a query passes.
    pub answer: Answer,
    /// It is the DNS pods that are isolated, and not the client.
    pub is_ingress: bool,
    /// Never empty.
    pub policies: Vec<(&'m Policy, &'m Direction)>,
    /// A rule that fails on its peers alone, or on its ports alone.
    pub near_miss: Option<NearMiss<'m>>,
}

#[derive(Clone, Copy)]
pub struct NearMiss<'m> {
    pub rule: &'m PolicyRule,
    pub has_port: bool,
}

impl Isolation<'_> {
    pub fn is_of_whole_namespace(&self) -> bool {
        self.is_ingress || self.policies.iter().all(|(policy, _)| policy.pods.is_empty())
    }
}

impl<'m> Policies<'m> {
    pub fn of(model: &'m Model) -> Policies<'m> {
        let server = Server::of(model);
        let mut found = Policies { isolations: Vec::new(), passing: 0, is_past_limit: false, server };
        let groups = Groups::of(model);
        let mut steps = 0;
        for client in clients(model) {
            let (own, servers) = (groups.get(client.namespace), groups.get(found.server.namespace));
            steps += own.size + servers.size;
            if steps > MOST_STEPS {
                found.is_past_limit = true;
                break;
            }
            let egress = isolation(&own.policies, false, &client, &found.server);
            let ingress = isolation(&servers.policies, true, &client, &found.server);
            match [egress, ingress].into_iter().flatten().min_by_key(|isolation| isolation.answer) {
                Some(mut isolation) => {
                    if model.observed.state.has_other_policies {
                        isolation.answer = Answer::Unknown;
                    }
                    found.isolations.push((client, isolation));
                }
                None => {
                    found.passing +=
                        client.pods.iter().filter(|pod| pod.component == Component::Application).count();
                }
            }
        }
        found
    }
}

/// `None` where the query is certain to pass.
fn isolation<'m>(
    policies: &[&'m Policy],
    is_ingress: bool,
    client: &Client,
    server: &Server,
) -> Option<Isolation<'m>> {
    let mut found = Isolation { answer: Answer::No, is_ingress, policies: Vec::new(), near_miss: None };
    let mut is_isolated = Answer::No;
    for &policy in policies {
        let Some(direction) = (if is_ingress { &policy.ingress } else { &policy.egress }) else { continue };
        let applies = if is_ingress {
            server.is_selected_by(&policy.pods)
        } else {
            client.is_selected_by(&policy.pods)
        };
        if applies == Answer::No {
            continue;
        }
        is_isolated = is_isolated.max(applies);
        found.policies.push((policy, direction));
        if direction.is_partial {
            found.answer = found.answer.max(Answer::Unknown);
        }
        for rule in &direction.rules {
            let port = any(rule.ports.iter().map(|port| server.has_port(port)));
            let peer = any(rule.peers.iter().map(|peer| match is_ingress {
                true => client.is_peer(peer, server.namespace),
                false => server.is_peer(peer, client),
            }));
            found.answer = found.answer.max(applies.min(port).min(peer));
            let names_port = rule.ports.iter().any(|port| port.numbers == Some((53, 53)));
            let has_exceptions = rule.peers.first().is_some_and(|peer| !peer.exceptions.is_empty());
            let is_meant = !rule.ports.is_empty() || has_exceptions || peer == Answer::Unknown;
            if found.near_miss.is_none() && (names_port || (port != Answer::No && is_meant)) {
                found.near_miss = Some(NearMiss { rule, has_port: port != Answer::No });
            }
        }
    }
    if is_isolated == Answer::No || found.answer == Answer::Yes {
        return None;
    }
    if is_isolated == Answer::Unknown {
        found.answer = Answer::Unknown;
    }
    Some(found)
}

/// An empty list matches all.
fn any(answers: impl Iterator<Item = Answer>) -> Answer {
    answers.max().unwrap_or(Answer::Yes)
}

/// The policies of each namespace. The first group is empty.
struct Groups<'m> {
    list: Vec<Group<'m>>,
    by_namespace: Index,
}

#[derive(Default)]
struct Group<'m> {
    policies: Vec<&'m Policy>,
    size: usize,
}

impl<'m> Groups<'m> {
    fn of(model: &'m Model) -> Groups<'m> {
        let mut groups = Groups { list: vec![Group::default()], by_namespace: Index::new() };
        for policy in &model.observed.state.policies {
            let namespace = policy.metadata.namespace.as_deref().unwrap_or(model.settings.namespace);
            let position = *groups.by_namespace.entry(namespace.to_owned()).or_insert(groups.list.len());
            if position == groups.list.len() {
                groups.list.push(Group::default());
            }
            let rules = policy.ingress.iter().chain(&policy.egress).flat_map(|direction| &direction.rules);
            let peers =
                |rule: &PolicyRule| rule.peers.iter().map(|peer| 1 + peer.exceptions.len()).sum::<usize>();
            let group = &mut groups.list[position];
            group.size += 1 + rules.map(|rule| 1 + rule.ports.len() + peers(rule)).sum::<usize>();
            group.policies.push(policy);
        }
        groups
    }

    fn get(&self, namespace: &str) -> &Group<'m> {
        &self.list[self.by_namespace.get(namespace).copied().unwrap_or(0)]
    }
}
