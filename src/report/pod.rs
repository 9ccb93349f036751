//! Pods as the caller gets them.

use serde::Serialize;

use super::location::Locator;
use super::lookup::{Lookup, lookups};
use super::{Fact, SourceLocation};
use crate::base::sorted_by;
pub use crate::dns::Contributor;
use crate::dns::{self, PodOrigin, PodResolv, Word};
use crate::model::Model;
use crate::request::DnsPolicy;

/// A pod or workload of the input, the pod whose resolv.conf was pasted, or the sample pod.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Pod {
    pub name: String,
    pub namespace: String,
    /// The input states its namespace, so the request's does not apply.
    pub states_namespace: bool,
    /// "Pod", "Deployment" and so on. Absent where no manifest describes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Index into `clusters`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    /// Index into `nodes`: the node that its resolv.conf is for. Absent where that file was pasted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<usize>,
    /// Absent for the sample pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SourceLocation>,
    /// Absent where it is not known, or not one of the four.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dns_policy: Option<DnsPolicy>,
    pub host_network: bool,
    /// Absent where the pod is refused or its sandbox cannot be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dns: Option<PodDns>,
    /// Why `dns` is absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_dns_because: Option<String>,
    /// The file that it got under the `baseline`, if that was another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolv_conf_before: Option<String>,
    pub lookups: Vec<Lookup>,
}

/// A pod's resolv.conf, word by word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PodDns {
    pub nameservers: Vec<DnsWord>,
    pub searches: Vec<DnsWord>,
    pub options: Vec<DnsWord>,
    /// What did not reach the file, each with the reason.
    pub dropped: Vec<Dropped>,
    /// The file as the runtime writes it.
    pub resolv_conf: String,
}

/// A `Fact` that also says who contributed it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DnsWord {
    pub value: String,
    pub origin: super::Origin,
    pub because: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SourceLocation>,
    pub from: Contributor,
}

/// A word that was cut or never passed on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Dropped {
    /// "nameserver", "search" or "options".
    pub list: String,
    pub word: Fact<String>,
}

/// At most `room` pods, in the order of the input. `nodes` has the report's index for each of the model's.
pub(super) fn pods(
    model: &Model,
    cluster: Option<usize>,
    nodes: &[Option<usize>],
    room: usize,
    locator: &Locator,
) -> Vec<Pod> {
    let describe = |pod: &dns::Pod| {
        let resolv = model.resolv_of(pod);
        let workload = pod.workload(&model.observed);
        Pod {
            name: pod.name.clone(),
            namespace: pod.namespace.clone(),
            states_namespace: pod.namespace != model.settings.namespace
                || workload.is_some_and(|workload| workload.namespace_place.is_some()),
            kind: workload.map(|workload| workload.kind.to_owned()),
            cluster,
            node: if matches!(pod.origin, PodOrigin::File(_)) { None } else { nodes[pod.node] },
            location: pod.place.as_ref().map(|place| locator.location(place)),
            dns_policy: pod.policy,
            host_network: pod.host_network,
            dns: resolv.as_ref().ok().map(|resolv| PodDns::new(pod, resolv, model, locator)),
            no_dns_because: resolv.as_ref().err().map(|&because| because.to_owned()),
            lookups: resolv.map(|resolv| lookups(pod, &resolv, model, locator)).unwrap_or_default(),
            resolv_conf_before: None,
        }
    };
    chosen(model, room).into_iter().map(|position| describe(&model.pods[position])).collect()
}

/// Where there is no room for all, those with a failing lookup stay.
fn chosen(model: &Model, room: usize) -> Vec<usize> {
    let order = |&position: &usize| {
        let pod = &model.pods[position];
        let sort = match pod.origin {
            PodOrigin::Workload(_) => 0,
            PodOrigin::File(_) => 1,
            PodOrigin::Sample => 2,
        };
        (sort, pod.place.as_ref().map(|place| place.span.start))
    };
    let is_sound = |position: &usize| model.failing_pods.binary_search(position).is_err();
    let all = (0..model.pods.len()).collect();
    let mut kept = sorted_by(all, |a, b| (is_sound(a), order(a)).cmp(&(is_sound(b), order(b))));
    kept.truncate(room);
    sorted_by(kept, |a, b| (order(a), a).cmp(&(order(b), b)))
}

impl PodDns {
    fn new(pod: &dns::Pod, resolv: &PodResolv, model: &Model, locator: &Locator) -> PodDns {
        let words = |words: &[Word]| words.iter().map(|word| DnsWord::new(word, locator)).collect();
        let cut = resolv.cut.iter().map(|(list, word)| (*list, &word.source));
        let dropped = cut.chain(resolv.dropped.iter().map(|dropped| (dropped.list, &dropped.word)));
        PodDns {
            nameservers: words(&resolv.nameservers),
            searches: words(&resolv.searches),
            options: words(&resolv.options),
            dropped: dropped
                .map(|(list, word)| Dropped { list: list.to_owned(), word: locator.fact(word) })
                .collect(),
            resolv_conf: model.file_text(pod, resolv),
        }
    }
}

impl DnsWord {
    fn new(word: &Word, locator: &Locator) -> DnsWord {
        let Fact { value, origin, because, location } = locator.fact(&word.source);
        DnsWord { value, origin, because, location, from: word.from }
    }
}
