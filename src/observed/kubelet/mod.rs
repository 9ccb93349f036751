//! A kubelet's configuration or flags.

mod config;
mod flags;

pub use config::settings as from_config;
pub use flags::settings as from_flags;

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
    /// Flags win over a configuration, wherever they stand in the paste.
    pub is_flags: bool,
    /// Whether it writes something for `clusterDNS`, `clusterDomain` and `resolvConf`, even a blank.
    pub mentions: [bool; 3],
    /// A key or flag has been reported as misspelt, which explains a setting that is missing.
    pub has_unknown_key: bool,
}

const EXPANDED_DNS_CONFIG: &str = "ExpandedDNSConfig";

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let first = findings.mark();
    let Some(seen) = config::read(piece, context, findings).or_else(|| flags::read(piece, findings)) else {
        return;
    };
    let has_unknown_key = findings.since(first).iter().any(|finding| finding.is(&UNKNOWN_KEY));
    observed.kubelets.push(SeenKubelet { has_unknown_key, ..seen });
}

/// What the installer's settings become once the pasted ones are laid over them.
pub fn overlaid(installed: Option<&Kubelet>, seen: &[SeenKubelet]) -> Kubelet {
    let mut kubelet = installed.cloned().unwrap_or_default();
    for flags in [false, true] {
        seen.iter().filter(|seen| seen.is_flags == flags).for_each(|seen| kubelet.overlay(&seen.settings));
    }
    kubelet
}
