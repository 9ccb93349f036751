//! Hazards in a node's resolv.conf, and in search domains wherever they are set.

mod search_localhost;

use super::Check;
use crate::base::Finding;
use crate::base::wording::quote;
use crate::dns::{Contributor, Suffix};

pub static CHECKS: &[&Check] = &[&search_localhost::CHECK];

/// How a message says that a search domain gets to pods.
fn reaches_pods(suffix: &Suffix) -> String {
    let who = if suffix.from == Contributor::Pod { "This pod adds" } else { "Pods inherit" };
    format!("{who} the search domain {}", quote(&suffix.name))
}

/// The next step for a search domain that does harm.
fn advise_removal(finding: &mut Finding, suffix: &Suffix) {
    let help = match suffix.from {
        Contributor::Pod => "Take it out of `dnsConfig.searches`.",
        _ => {
            "Remove it from the node's resolv.conf, and from whatever writes that file (DHCP, NetworkManager, \
             the host name). Then recreate the pods. Until then, a final dot on a name skips the search list."
        }
    };
    finding
        .help(help)
        .related(suffix.in_pod_file, "The pod has it here")
        .fix(format!("Remove {}", quote(&suffix.name)), &[suffix.removal()]);
}
