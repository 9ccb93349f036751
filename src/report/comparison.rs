//! What differs from the baseline, as the caller gets it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::location::Locator;
use super::{AddressBlock, Change, Pod, TextRange, address_map};
use crate::base::Place;
use crate::grouping::Group;
use crate::input::Sources;
use crate::installers::title_of;
use crate::model::{self, Model, Transition};

/// A cluster against its baseline. Each side is what those files would make of a fresh cluster.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub changes: Vec<Change>,
    /// The same for `kubernetesVersion`, `nodeMasks`, `networks` and `endpoint`.
    pub other_changes: Vec<Change>,
}

/// What the baseline had and the new files lack. A cluster that is new has no `comparison`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BaselineSummary {
    pub gone_clusters: Vec<GoneCluster>,
    /// How many findings `onlyNew` left out.
    pub known_findings: usize,
}

/// A cluster that only the baseline has.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GoneCluster {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub tool_title: String,
    /// In the baseline.
    pub file: String,
}

/// The line of the baseline that had a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BaselineLine {
    pub file: String,
    pub range: TextRange,
    /// Without its indentation. A long one is cut around the value.
    pub text: String,
}

/// Clusters that are declared as peers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Peering {
    /// Indexes into `clusters`.
    pub clusters: Vec<usize>,
    /// The CIDRs of all of them. `conflicts` are those between two clusters.
    pub address_map: Vec<AddressBlock>,
}

/// What is kept of a transition until the report is built.
pub(crate) struct Compared {
    pub(super) comparison: Option<Comparison>,
    /// By namespace and name. Nodes that differ give one pod several.
    pod_files: BTreeMap<(String, String), Vec<String>>,
}

impl Compared {
    pub fn new(transition: &Transition) -> Compared {
        let Transition { before, after } = transition;
        let mut pod_files: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for pod in &before.pods {
            if let Ok(resolv) = before.resolv_of(pod) {
                pod_files
                    .entry((pod.namespace.clone(), pod.name.clone()))
                    .or_default()
                    .push(before.file_text(pod, &resolv));
            }
        }
        let comparison = (before.cluster.is_some() && after.cluster.is_some()).then(|| Comparison {
            changes: Change::all(transition),
            other_changes: transition.other_differences().into_iter().map(Change::new).collect(),
        });
        Compared { comparison, pod_files }
    }

    pub fn has_clusters(&self) -> bool {
        self.comparison.is_some()
    }

    /// The pod's old file, if it had another.
    pub(super) fn resolv_conf_before(&self, pod: &Pod) -> Option<String> {
        let old = self.pod_files.get(&(pod.namespace.clone(), pod.name.clone()))?;
        let is_same = pod.dns.as_ref().is_some_and(|dns| old.contains(&dns.resolv_conf));
        if is_same { None } else { old.first().cloned() }
    }
}

impl GoneCluster {
    pub(crate) fn new(model: &Model, group: &Group, sources: &Sources) -> Option<GoneCluster> {
        let cluster = model.cluster.as_ref()?;
        Some(GoneCluster {
            name: group.stated.map(|stated| stated.name.clone()).or_else(|| cluster.name.clone()),
            tool_title: title_of(cluster.tool).to_owned(),
            file: sources.files.get(sources.file_of(cluster.place.span))?.name.clone(),
        })
    }
}

impl BaselineLine {
    /// None for a default, whose place is only where its field would go.
    pub(super) fn new(place: &Place, locator: &Locator) -> Option<BaselineLine> {
        let span = place.value_from.unwrap_or(place.span);
        let source = locator.sources.files.get(locator.sources.file_of(span))?;
        let (before, after) = source.text.text().split_at_checked(span.start - source.span.start)?;
        let line = [line_start(before), line_end(after)].concat();
        let key = place.path.as_deref().and_then(|path| path.rsplit('.').next()).unwrap_or("");
        let is_value =
            place.value_from.is_some() || key.ends_with(']') || after.get(..span.len())?.contains('.');
        if !is_value && !line.contains(key) {
            return None;
        }
        Some(BaselineLine {
            file: source.name.clone(),
            range: locator.range(span),
            text: line.trim().to_owned(),
        })
    }
}

/// A line is cut only between words, since a secret is not known by a few of its letters.
const WORD_BREAKS: [char; 2] = [' ', ','];

fn line_start(before: &str) -> String {
    const LONGEST: usize = 60;
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST))..];
    match near.rsplit_once('\n') {
        Some((_, start)) => start.to_owned(),
        None if near.len() == before.len() => near.to_owned(),
        None => format!("… {}", near.split_once(WORD_BREAKS).map_or("", |(_, rest)| rest)),
    }
}

fn line_end(after: &str) -> String {
    const LONGEST: usize = 120;
    let near = &after[..after.floor_char_boundary(LONGEST)];
    match near.split_once('\n') {
        Some((end, _)) => end.to_owned(),
        None if near.len() == after.len() => near.to_owned(),
        None => format!("{} …", near.rsplit_once(WORD_BREAKS).map_or("", |(kept, _)| kept)),
    }
}

impl Peering {
    pub(super) fn new(peering: &model::Peering, locator: &Locator) -> Peering {
        Peering {
            clusters: peering.clusters.clone(),
            address_map: address_map::blocks(&peering.layout, locator),
        }
    }
}
