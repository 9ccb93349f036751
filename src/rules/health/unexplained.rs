//! What fails and is none of DNS's own parts. No rule judges it, and the result is not clean either.

use super::state_of;
use crate::base::Findings;
use crate::base::wording::{capitalised, count, quote};
use crate::observed::kubectl::Kind;
use crate::observed::state::{Component, PodState, Readiness};
use crate::rules::Model;

pub fn note_unexplained(model: &Model, findings: &mut Findings) {
    let state = &model.observed.state;
    let is_other = |pod: &&PodState| matches!(pod.component, Component::Application | Component::System);
    let mut unready = state.pods.iter().filter(is_other).filter(|pod| pod.is(Readiness::Unready));
    if let Some((pod, health)) = unready.next().and_then(|pod| Some((pod, pod.health.as_ref()?))) {
        let mut what = capitalised(state_of(pod, health));
        what += &match unready.count() {
            0 => ".".to_owned(),
            more => format!(", and the same goes for {}.", count(more, "more pod")),
        };
        let to_add = "If it fails to resolve a name, add the error from its log.";
        findings.leave_open(what, to_add, Some(health.status.place.clone()));
    } else if let Some((pod, replicas)) = [Component::Application, Component::System]
        .into_iter()
        .flat_map(|component| state.replicas_of(component))
        .find(|(_, replicas)| replicas.ready == Some(0) && replicas.desired > 0)
    {
        let what = format!("No pod of {} is ready.", quote(&pod.metadata.name));
        findings.leave_open(
            what,
            "If they fail to resolve a name, add the error from a log.",
            Some(replicas.place.clone()),
        );
    }
    let mut ready = state.pods.iter().filter(|pod| pod.is(Readiness::Ready));
    if let Some((pod, restarts)) =
        ready.find_map(|pod| Some((pod, pod.health.as_ref()?.keeps_restarting.as_ref()?)))
    {
        findings.leave_open(
            format!(
                "{} is ready now, but has restarted {} times, last a moment ago.",
                quote(&pod.metadata.name),
                restarts.text
            ),
            "Add `kubectl describe pod` for it, and its log with `--previous`.",
            Some(restarts.place.clone()),
        );
    }
    if let Some(node) = state.nodes.iter().find(|node| node.unready.is_some()) {
        findings.leave_open(
            format!(
                "The node {} is not ready, so pods on it may have no network.",
                quote(&node.metadata.name)
            ),
            "Add its `Conditions` from `kubectl describe node`, and the network plugin's pods.",
            node.unready.clone(),
        );
    }
    let endpoints = model.observed.endpoints.iter().filter(|own| own.is_live && !own.is_of_cluster_dns());
    if let Some(empty) = endpoints.into_iter().find(|own| {
        !own.is_slice && !own.is_partial && own.ready().next().is_none() && own.namespace != "kube-system"
    }) {
        findings.leave_open(
            format!(
                "The Service {} has no ready endpoint, so nothing answers at its name.",
                quote(&empty.service)
            ),
            "Add the Service with `-o wide`, and its pods with `--show-labels`.",
            Some(empty.list_place.clone()),
        );
    }
    if state.lists.was_asked(Kind::Pod) && state.pods_of(Component::Dns).next().is_some() {
        findings.assume(
            "kubectl shows what is ready, and not whether packets pass between nodes. They are assumed to.",
            None,
        );
    }
}
