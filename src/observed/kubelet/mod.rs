//! A kubelet's configuration or flags.

mod config;
mod flags;

pub use config::settings as from_config;
pub use flags::settings as from_flags;

use super::machine::Whereabouts;
use super::{Context, Observed, Reader};
use crate::base::Findings;
use crate::cluster::Kubelet;
use crate::fields::UNKNOWN_KEY;
use crate::input::Piece;

pub static READER: Reader = Reader { read, rules: &[] };

#[derive(Default)]
pub struct SeenKubelet {
    /// Only what the piece states.
    pub settings: Kubelet,
    /// What it does not state is unset, unless an installer supplies it.
    pub is_whole: bool,
    pub layer: Layer,
    pub from: Whereabouts,
    pub mentions: Mentions,
    /// A key or flag has been reported as misspelt, which explains a setting that is missing.
    pub has_unknown_key: bool,
}

/// On one node, a later layer wins over an earlier one, wherever they stand in the paste.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// What an installer hands to every node: a document of its own file, or its ConfigMap.
    Cluster,
    #[default]
    Config,
    /// A file under `--config-dir`.
    DropIn,
    Flags,
    /// What the running kubelet reports at `/configz`.
    Served,
}

/// The settings for which something is written, even a blank.
#[derive(Clone, Copy, Default)]
pub struct Mentions {
    pub cluster_dns: bool,
    pub cluster_domain: bool,
    pub resolv_conf: bool,
}

const EXPANDED_DNS_CONFIG: &str = "ExpandedDNSConfig";

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let first = findings.mark();
    let Some(seen) = config::read(piece, context, findings).or_else(|| flags::read(piece, findings)) else {
        return;
    };
    let has_unknown_key = findings.since(first).iter().any(|finding| finding.is(&UNKNOWN_KEY));
    let from = Whereabouts::of(piece, context.sources);
    observed.kubelets.push(SeenKubelet { has_unknown_key, from, ..seen });
}
