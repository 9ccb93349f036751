//! A resolv.conf, word by word.

use super::{Excerpt, Provenance};
use crate::request::ReadAs;

/// Whether this form starts at the first line of `rest`.
pub fn starts_at(rest: &str) -> bool {
    matches!(rest.split_whitespace().next(), Some("nameserver" | "search" | "options" | "domain"))
}

/// Whether it is a node's file or a pod's.
pub fn whose(text: &Excerpt, from: &Provenance) -> ReadAs {
    let is_pods = text.text().contains(".svc.") && text.text().contains("ndots:5");
    from.read_as.unwrap_or(if is_pods { ReadAs::PodResolvConf } else { ReadAs::NodeResolvConf })
}
