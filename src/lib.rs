//! Checks Kubernetes cluster specs and resolv.conf files, and derives the service addresses, the
//! API server certificate's names and the resolv.conf that pods will get.
//!
//! [`analyze`] is a pure function: it reads no file, network or clock.
//!
//! ```
//! use kubeplumb::{File, Request, analyze};
//!
//! let spec = "
//! apiVersion: kubeadm.k8s.io/v1beta4
//! kind: ClusterConfiguration
//! networking:
//!   serviceSubnet: 10.32.0.0/16
//! ";
//! let report = analyze(&Request { files: vec![File::new("kubeadm.yaml", spec)], ..Request::default() })?;
//! assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "10.32.0.1");
//! # Ok::<(), kubeplumb::RequestError>(())
//! ```

mod analyze;
mod base;
mod catalog;
mod cluster;
mod collect;
mod config;
mod dns;
mod fields;
mod folder;
mod grouping;
mod input;
mod installers;
mod model;
mod observed;
mod redact;
pub mod report;
mod request;
mod rules;
mod settings;
mod vocabulary;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use analyze::{analyze, analyze_with_progress};
pub use catalog::rules;
pub use collect::{CollectCommand, CollectPlan, CollectTarget, collect_plan};
pub use folder::{Choice, Listing, can_matter, choose_entries};
pub use input::{Decoded, Encoding, decode};
pub use redact::redact;
pub use report::{Analysis, apply_edits};
pub use request::*;
