//! How the pods of cluster DNS are, by their own status and by their Deployment's.

use crate::base::{Place, among};
use crate::model::Model;
use crate::observed::kubectl::Kind;
use crate::observed::state::{Component, Health, PodState, Readiness, Replicas};

const UNSTARTED: &str =
    "Pending ContainerCreating ImagePullBackOff ErrImagePull ErrImageNeverPull InvalidImageName";

pub struct DnsPods<'m> {
    pub ready: usize,
    /// Those that have ended count only where none is left.
    pub failing: Vec<(&'m PodState, &'m Health)>,
    /// A Deployment that has fewer ready pods than it wants, or wants none.
    pub short: Option<(&'m PodState, &'m Replicas)>,
    /// The command whose list would have them, and has none.
    pub absent_from: Option<&'m Place>,
    /// Something shows a ready one, if only at another moment.
    pub has_any_ready: bool,
}

impl<'m> DnsPods<'m> {
    pub fn of(model: &'m Model) -> DnsPods<'m> {
        let observed = &model.observed;
        let pods = observed.state.pods_of(Component::Dns);
        let controllers = observed.state.replicas_of(Component::Dns);
        let ready = pods.clone().filter(|pod| pod.is(Readiness::Ready)).count();
        let in_state = |readiness| {
            let with_health = pods.clone().filter_map(|pod| Some((pod, pod.health.as_ref()?)));
            with_health.filter(|(_, health)| health.readiness == readiness).collect::<Vec<_>>()
        };
        let mut failing = in_state(Readiness::Unready);
        let has_any_ready = ready > 0
            || failing.iter().any(|(_, health)| health.was_ready)
            || controllers.clone().any(|(_, replicas)| {
                replicas.ready.unwrap_or(replicas.desired) > 0
                    && (replicas.ready.is_some() || failing.is_empty())
            })
            || observed
                .endpoints
                .iter()
                .any(|own| own.is_live && own.is_of_cluster_dns() && own.ready().next().is_some());
        if failing.is_empty() && !has_any_ready {
            failing = in_state(Readiness::Gone);
            failing.retain(|(_, health)| !health.is_picked);
        }
        // kube-dns is often left at 0 beside the CoreDNS that replaced it.
        let is_short = |(_, replicas): &(&PodState, &Replicas)| match replicas.desired {
            0 => !has_any_ready,
            desired => replicas.ready.is_some_and(|ready| ready < desired),
        };
        let list = observed.state.lists.covering(Kind::Pod, "kube-system", Some("k8s-app=kube-dns"));
        DnsPods {
            ready,
            failing,
            short: controllers.clone().find(is_short),
            absent_from: if pods.clone().next().is_none() && !has_any_ready { list } else { None },
            has_any_ready,
        }
    }

    /// Where it shows that none is ready, if that is certain.
    pub fn outage(&self) -> Option<&'m Place> {
        if self.has_any_ready {
            return None;
        }
        if let Some((_, health)) = self.failing.iter().find(|(_, health)| !health.is_picked) {
            return Some(&health.status.place);
        }
        self.short.filter(|(controller, _)| controller.metadata.is_live).map(|(_, replicas)| &replicas.place)
    }

    /// There is no DNS pod at all.
    pub fn are_absent(&self) -> bool {
        let is_scaled_away = self.short.is_some_and(|(_, replicas)| replicas.desired == 0);
        self.failing.is_empty() && (is_scaled_away || self.absent_from.is_some())
    }

    /// Those that fail have not started a container, and so have no log.
    pub fn are_unstarted(&self) -> bool {
        let is_unstarted = |(_, health): &(&PodState, &Health)| among(UNSTARTED, &health.status.text);
        !self.failing.is_empty() && self.failing.iter().all(is_unstarted)
    }

    pub fn has_fault(&self) -> bool {
        !self.failing.is_empty() || self.short.is_some()
    }
}
