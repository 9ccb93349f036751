//! The report: the only serialisable output, so that the model can change under a fixed interface.

mod address_map;
mod builder;
mod certificate;
mod cluster;
mod comparison;
mod conceal;
mod conclusion;
mod diagnostic;
mod edits;
mod known;
mod location;
mod lookup;
mod node;
mod owners;
mod pod;
mod redaction;
mod rule_page;
mod silence;
mod strings;
mod verdict;

use serde::Serialize;

pub use address_map::{AddressBlock, Capacity};
pub(crate) use builder::Builder;
pub use certificate::*;
pub use cluster::{Change, Cluster, LeftOut, Namespace, PlainValue, Upgrade, UpgradeStep};
pub(crate) use comparison::Compared;
pub use comparison::{BaselineLine, BaselineSummary, Comparison, GoneCluster, Peering};
pub(crate) use conceal::{Texts, conceal};
pub use conclusion::{Cause, Conclusion, NextStep};
pub use diagnostic::{Diagnostic, Fix, Related};
pub use edits::{Edit, apply_edits};
pub(crate) use known::KnownFindings;
pub use location::{Fact, SourceLocation, TextPosition, TextRange};
pub use lookup::{Hop, HopKind, Lookup, LookupStatus, LookupStep, Outcome};
pub use node::{Node, NodeSetting};
pub use pod::*;
pub(crate) use redaction::blank_out;
pub use redaction::{Blanked, Redaction};
pub use rule_page::{RuleExample, RulePage};
pub use verdict::{Gap, ReportVerdict};

pub use crate::base::{Coverage, Origin, Severity};
pub use crate::cluster::layout::BlockRole;

// Released under this path too.
pub use crate::redact::redact;
use crate::request::ReadAs;

/// The answer to a request.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Analysis {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "1"))]
    pub schema_version: u8,
    pub verdict: ReportVerdict,
    /// The verdict in a few words, such as "kubeadm refuses this".
    pub headline: String,
    /// Present where the input shows a failure, or tells of one. It is about the first cluster that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<Conclusion>,
    /// What keeps the verdict from being clean, besides errors and warnings.
    pub gaps: Vec<Gap>,
    /// What each piece of input was taken to be. "Not understood" never looks like "fine".
    pub inputs: Vec<Input>,
    /// What had to be supposed, and what to paste or set in order to know.
    pub assumptions: Vec<String>,
    /// Commands whose output would settle assumptions. The first settles the most.
    pub next_commands: Vec<NextCommand>,
    /// In order of file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// One per cluster that the input describes; none for a lone resolv.conf.
    pub clusters: Vec<Cluster>,
    /// Present where the request has a `baseline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineSummary>,
    /// One per list of peers that names two clusters or more.
    pub peerings: Vec<Peering>,
    /// One per machine or node group that the input tells apart.
    pub nodes: Vec<Node>,
    /// One per pod or workload in the input; with none, a sample pod for each sort of node.
    pub pods: Vec<Pod>,
    /// One per pasted API server certificate.
    pub certificates: Vec<Certificate>,
    /// One per name in the request's `verify`, for each cluster.
    pub verifications: Vec<Verification>,
    /// The version that the first cluster, or the input as a whole, was judged under.
    pub kubernetes_version: Fact<String>,
    /// How many entries were left out at the limits, or by `brief`.
    pub omitted: Omitted,
}

/// One piece of the input.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Input {
    pub file: String,
    /// In words: "kOps Cluster", "node's resolv.conf".
    pub kind: String,
    pub range: TextRange,
    pub status: Coverage,
    /// What was left unchecked, or how a guess was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Index into `clusters`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    /// The further ones that `kubeplumb.yaml` gives its file to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_clusters: Vec<usize>,
    /// How it was read, where a file's `overrides` can say otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_as: Option<ReadAs>,
}

/// A command to run, and to paste the output of.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NextCommand {
    pub command: String,
    /// Indexes into `assumptions`.
    pub settles: Vec<usize>,
}

/// Counts of what the report has no room for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Omitted {
    pub diagnostics: usize,
    pub pods: usize,
    pub nodes: usize,
    pub gaps: usize,
    /// Those that `brief` leaves out. Absent without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<usize>,
}
