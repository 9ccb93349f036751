//! A node whose kube-proxy, cache or network plugin is down. The three differ only in their words.

use indoc::indoc;

use super::{MOST_RELATED, state_of};
use crate::base::wording::{capitalised, count, quote};
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::model::health::{Absence, Agents};
use crate::observed::state::Component;
use crate::rules::{Check, Model};

pub static PROXY: Check =
    Check { rule: &KUBE_PROXY_DOWN, run: |model, findings| run(&KUBE_PROXY, model, findings) };
pub static CACHE: Check =
    Check { rule: &NODE_CACHE_DOWN, run: |model, findings| run(&NODE_CACHE, model, findings) };
pub static PLUGIN: Check =
    Check { rule: &NETWORK_PLUGIN_DOWN, run: |model, findings| run(&NETWORK_PLUGIN, model, findings) };

static KUBE_PROXY_DOWN: Rule = Rule {
    id: "health/kube-proxy-down",
    title: "kube-proxy is down on a node",
    severity: Severity::Warning,
    summary: "kube-proxy is not ready on a node, or is missing there.",
    explanation: indoc! {"
        kube-proxy turns the DNS Service's address into a DNS pod's, on the node of the pod that asks.
        Where it never ran no Service works. Where it has stopped, its old rules last until the DNS pods move.

        A DaemonSet counts only the nodes that it may run on, so a whole list with `-o wide` is needed to
        show a missing pod. No kube-proxy anywhere is no fault, since some network plugins replace it.
        It is an error on the node of a pod in the input.
    "},
    faulty: Example::of("kube-proxy-tgpmk   0/1   CrashLoopBackOff   4 (3s ago)   66m\n"),
    sound: Example::of("kube-proxy-tgpmk   1/1   Running   0   66m\n"),
    suspect: Some(Suspect::ServiceProxy),
    nature: Nature::Failure,
    ..Rule::usual()
};

static NODE_CACHE_DOWN: Rule = Rule {
    id: "health/node-cache-down",
    title: "The node-local cache is down",
    severity: Severity::Warning,
    summary: "The node-local DNS cache is not ready on a node, or is missing there.",
    explanation: indoc! {"
        Where the kubelet's `clusterDNS` is the cache's link-local address, a node without the cache has
        no DNS at all. The usual reason is a taint that its DaemonSet does not tolerate.

        A cache that listens on the DNS Service's own address is not missed, since queries then go on to
        the Service. It is an error on the node of a pod in the input.
    "},
    faulty: Example::of("node-local-dns-cdrsw   0/1   CrashLoopBackOff   4 (3s ago)   66m\n"),
    sound: Example::of("node-local-dns-cdrsw   1/1   Running   0   66m\n"),
    suspect: Some(Suspect::NodeCache),
    nature: Nature::Failure,
    ..Rule::usual()
};

static NETWORK_PLUGIN_DOWN: Rule = Rule {
    id: "health/network-plugin-down",
    title: "The network plugin is down",
    severity: Severity::Warning,
    summary: "The network plugin's pod is not ready on a node.",
    explanation: indoc! {"
        The plugin gives pods their addresses and carries their packets between nodes. Where it is down,
        new pods stay in `ContainerCreating`, and running ones may not reach a DNS pod on another node.
        Flannel most often exits because its node has no `podCIDR`, or one outside its own `Network`.
    "},
    faulty: Example::of("kube-flannel-ds-7h2pd   0/1   CrashLoopBackOff   4 (3s ago)   66m\n"),
    sound: Example::of("kube-flannel-ds-7h2pd   1/1   Running   0   66m\n"),
    suspect: Some(Suspect::PodNetwork),
    nature: Nature::Failure,
    ..Rule::usual()
};

struct Agent {
    rule: &'static Rule,
    component: Component,
    title: &'static str,
    /// What follows for a node's pods, as the end of a sentence.
    harm: &'static str,
}

static KUBE_PROXY: Agent = Agent {
    rule: &KUBE_PROXY_DOWN,
    component: Component::ServiceProxy,
    title: "kube-proxy",
    harm: "may reach neither the DNS Service nor any other",
};
static NODE_CACHE: Agent = Agent {
    rule: &NODE_CACHE_DOWN,
    component: Component::NodeCache,
    title: "The node-local cache",
    harm: "get no answer from it",
};
static NETWORK_PLUGIN: Agent = Agent {
    rule: &NETWORK_PLUGIN_DOWN,
    component: Component::NetworkPlugin,
    title: "The network plugin",
    harm: "may get no address, or not reach the DNS pods",
};

fn run(agent: &Agent, model: &Model, findings: &mut Findings) {
    let agents = Agents::of(model, agent.component);
    report_failing(agent, &agents, findings);
    report_absences(agent, &agents.absences, model, findings);
    if !agents.failing.is_empty() || !agents.absences.is_empty() {
        return;
    }
    if let Some((daemon_set, replicas)) = agents.short {
        let message = format!(
            "{} is ready on {} of {}. Pods on the others {}.",
            quote(&daemon_set.metadata.name),
            replicas.ready.unwrap_or(0),
            count(replicas.desired as usize, "node"),
            agent.harm
        );
        findings
            .add(agent.rule, replicas.place.clone(), message)
            .help("List its pods with `-o wide` to see which nodes.");
    } else if let (Some(suspect), true) = (agent.rule.suspect, agents.is_placed && agents.ready > 0) {
        // A ready plugin says nothing of a firewall between nodes.
        if agent.component != Component::NetworkPlugin {
            findings
                .rule_out(suspect, format!("{} is ready on {}.", agent.title, count(agents.ready, "node")));
        }
    }
}

fn report_failing(agent: &Agent, agents: &Agents, findings: &mut Findings) {
    let with_client = agents.failing.iter().find(|failing| failing.client.is_some());
    let Some(first) = with_client.or(agents.failing.first()) else { return };
    let node = first.pod.node.as_ref().map_or("its node".to_owned(), |node| quote(&node.text));
    let mut message =
        format!("{}, so pods on {node} {}.", capitalised(state_of(first.pod, first.health)), agent.harm);
    if agents.failing.len() > 1 {
        message += &format!(" The same goes for {}.", count(agents.failing.len() - 1, "more node"));
    }
    let finding = findings
        .add(agent.rule, first.health.status.place.clone(), message)
        .help("Read its log with `kubectl logs --previous`, and its events with `kubectl describe pod`.")
        .related(first.health.last_end.as_ref().map(|end| &end.place), "Why it ended the last time")
        .related(first.client.map(|client| &client.metadata.place), "This pod runs on that node");
    if first.client.is_some() && agent.component != Component::NetworkPlugin {
        finding.severity(Severity::Error);
    }
    for other in agents.failing.iter().filter(|other| !std::ptr::eq(*other, first)).take(MOST_RELATED) {
        finding.related(Some(&other.health.status.place), "This one is not ready either");
    }
}

fn report_absences(agent: &Agent, absences: &[Absence], model: &Model, findings: &mut Findings) {
    let Some(first) = absences.first() else { return };
    let harm = match first.nameserver {
        Some(server) if agent.component == Component::NodeCache => {
            format!("have the nameserver {}, at which nothing listens", quote(&server.value))
        }
        _ => agent.harm.to_owned(),
    };
    let mut message =
        format!("{} has no pod on the node {}, so pods there {harm}.", agent.title, quote(first.node));
    if absences.len() > 1 {
        message += &format!(" The same goes for {}.", count(absences.len() - 1, "more node"));
    }
    let state = &model.observed.state;
    let finding = findings
        .add(agent.rule, first.place.clone(), message)
        .severity(if first.client.is_some() { Severity::Error } else { Severity::Warning })
        .help("Compare the node's taints and labels with the DaemonSet's `tolerations` and `nodeSelector`.")
        .related(
            state.replicas_of(agent.component).next().map(|(_, own)| &own.place),
            "This counts only the nodes that it may run on",
        );
    if agent.component == Component::NodeCache {
        finding.related(first.nameserver.and_then(|server| server.place.as_ref()), "The nameserver");
    }
    for other in absences.iter().skip(1).take(MOST_RELATED) {
        finding.related(Some(other.place), "This node has none either");
    }
    let elsewhere = state.pods_of(agent.component).next();
    finding.related(elsewhere.map(|pod| &pod.metadata.place), "It runs on other nodes");
}
