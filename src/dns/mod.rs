//! The mechanisms of pod DNS: how a kubelet makes a pod's resolv.conf, and what a lookup does with it.
//!
//! What a node's pods share is settled once. A pod's own file is made from that when it is asked for,
//! so pods that are not reported cost next to nothing.

pub mod chain;
mod lookup;
mod node_resolv;
mod pod;
mod runtime;
mod synthesis;

pub use chain::{COMMON_TLDS, Outcome, wildcard_service};
pub use lookup::{Client, Dns, LookupStatus, MUSL_SEARCH_BYTES, Nameserver, Step, Trace, trace};
pub use node_resolv::{NodeResolv, STUB_ADDRESS, Unread, choose_resolv, is_loopback};
pub use pod::{Pod, PodOrigin};
pub use runtime::{file_text, written_by};
pub use synthesis::{Contributor, PodResolv, Synthesis, Wiring, Word};
